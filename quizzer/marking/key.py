"""The key: one right answer, and everything needed to mark typed text against it."""

import json
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from quizzer.marking.marks import BadKey, Mark, Note, Value
from quizzer.marking.tolerance import tolerance_from
from quizzer.marking.values import entries, negated, shape_of, typeset, value_from, written


def _read(text: str) -> Value:
    text = text.strip()
    if "," in text and text[0] not in "([":
        text = f"[{text}]"
    quoted = re.sub(r"[-0-9./e]+", r'"\g<0>"', text.replace("(", "[").replace(")", "]"))

    def convert(data: Any) -> Any:
        return [convert(item) for item in data] if isinstance(data, list) else Fraction(data)

    try:
        return value_from(convert(json.loads(quoted)))
    except (ValueError, TypeError, ZeroDivisionError):
        raise BadKey("not-a-number", text) from None


class Key:
    def __init__(
        self,
        answer: object,
        *,
        variables: Mapping[str, Any] | None = None,
        tolerance: str | None = None,
        up_to_sign: bool = False,
        any_order: bool = False,
        decimal: bool = False,
        spellings: Mapping[str, str] | None = None,
        using: Sequence[str] = (),
        without: Sequence[str] = (),
        mistakes: Mapping[str, Any] | None = None,
        start: str | None = None,
    ) -> None:
        self.value = _read(answer) if isinstance(answer, str) else value_from(answer)
        self.kind = ("number", "vector", "matrix")[len(shape_of(self.value))]
        self._tolerance = tolerance_from(tolerance)
        self._up_to_sign, self._any_order, self._mistakes = up_to_sign, any_order, mistakes or {}

    @property
    def shown(self) -> str:
        return written(self.value, self._tolerance.show)

    @property
    def latex(self) -> str:
        return typeset(self.value, self._tolerance.show)

    @property
    def margin(self) -> Fraction:
        return min(map(self._tolerance.margin, entries(self.value)))

    def instruction(self, language: str) -> str:
        return self._tolerance.instruction().worded(language)

    def accepts(self, value: object) -> bool:
        try:
            return self._near(self.value, _read(value) if isinstance(value, str) else value_from(value))
        except BadKey:
            return False

    def _near(self, key: Value, given: Value) -> bool:
        order = sorted if self._any_order else list
        return shape_of(key) == shape_of(given) and any(
            all(
                abs(a - b) <= self._tolerance.margin(a)
                for a, b in zip(order(entries(key)), order(entries(signed)), strict=True)
            )
            for signed in ([given, negated(given)] if self._up_to_sign else [given])
        )

    def mark(self, text: str) -> Mark:
        try:
            value = _read(text)
        except BadKey:
            return Mark("invalid", note=Note("not-a-number", (text,)))
        if self._near(self.value, value):
            return Mark("correct", text, value)
        found = (n for n, v in self._mistakes.items() if v is not None and self._near(value_from(v), value))
        return Mark("incorrect", text, value, next(found, None))
