"""Judging a number, a vector or a matrix."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from quizzer.marking.decimals import clean, decade, power_of_ten, simplest
from quizzer.marking.limits import check_length
from quizzer.marking.marks import BadKey, Mark, Note, Unreadable, Value, authored
from quizzer.marking.symbols import respelt
from quizzer.marking.tolerance import DEFAULT, Tolerance
from quizzer.marking.values import (
    entries,
    negated,
    rational,
    reshaped,
    shape_of,
    typeset,
    value_from,
    written,
)

if TYPE_CHECKING:
    from quizzer.marking.arithmetic import Reading

_ONE = Fraction(1)
_NEARLY, _WRONG_SIGN = Note("nearly"), Note("wrong-sign")


@cache
def _reader() -> ModuleType:
    """Loaded with the first text: drawing a variant builds keys and reads none."""
    from quizzer.marking import arithmetic

    return arithmetic


def _authors_reading(text: str) -> "Reading":
    with authored(text):
        check_length(text)
        reading: Reading = _reader().read_key(respelt(text))
    if isinstance(reading.value, tuple):
        value_from(reading.value)  # not too many entries
    return reading


class NumericJudge:
    def __init__(
        self,
        answer: object,
        tolerance: Tolerance,
        up_to_sign: bool,
        any_order: bool,
        decimal: bool,
        mistakes: Mapping[str, object],
        labels: Sequence[str],
    ) -> None:
        self.tolerance, self.mistakes = tolerance, mistakes
        self.up_to_sign, self.any_order, self.decimal = up_to_sign, any_order, decimal
        self._exact = tolerance.rule == "exactly"
        self._reading = _authors_reading(answer) if isinstance(answer, str) else None
        self.value = rational(self._reading.value) if self._reading else self._converted(answer)
        self.shape = shape_of(self.value)
        self.kind = ("number", "vector", "matrix")[len(self.shape)]
        # A double says nothing past its twelfth figure, so neither can `exactly`.
        self._from_doubles = self._exact and not self._reading
        self._margins: list[Fraction] = []
        self._mistaken: dict[str, Value | None] = {}
        self.labels = tuple(map(str, labels)) if labels and isinstance(labels, list | tuple) else ()
        if labels and (len(self.labels),) != self.shape:
            raise BadKey("bad-labels")
        if decimal and self._exact and "/" in written(self.value, tolerance.show):
            raise BadKey("never-a-decimal")

    def _converted(self, data: object) -> Value:
        if isinstance(data, str):
            return rational(_authors_reading(data).value)
        return value_from(data, simplest if self._exact else clean)

    def _margin(self, key: Fraction) -> Fraction:
        if self._from_doubles and key.denominator > 10**4 and key == clean(float(key)):
            return power_of_ten(decade(key) - 11) / 2
        return self.tolerance.margin(key)

    @property
    def margins(self) -> list[Fraction]:
        if not self._margins:
            self._margins = list(map(self._margin, entries(self.value)))
        return self._margins

    @property
    def _as_written(self) -> "Reading | None":
        """An exact key such as sqrt(2) has no better spelling than its author's."""
        endless = any(entry.denominator > 10**20 for entry in entries(self.value))
        return self._reading if self._exact and endless and not self.decimal else None

    @property
    def shown(self) -> str:
        reading = self._as_written if self._reading else None
        return reading.read_as if reading else written(self.value, self.tolerance.show)

    @property
    def latex(self) -> str:
        return (
            reading.typeset() if (reading := self._as_written) else typeset(self.value, self.tolerance.show)
        )

    def instructions(self) -> list[Note]:
        notes = []
        if len(self.shape) == 2:
            notes.append(Note("give-matrix", tuple(map(str, self.shape))))
        elif self.shape:
            notes.append(Note("give-set") if self.any_order else Note("give-vector", (str(self.shape[0]),)))
        flags = {
            "give-rows-in-any-order": self.any_order and len(self.shape) == 2,
            "give-either-sign": self.up_to_sign,
            "give-decimal": self.decimal,
        }
        return [
            *notes,
            self.tolerance.instruction(),
            *(Note(code) for code, wanted in flags.items() if wanted),
        ]

    def accepts(self, data: object) -> bool:
        try:
            value = self._converted(data)
        except BadKey:
            return False
        return self._matches(self.value, reshaped(value, self.shape) if isinstance(data, str) else value)

    def _matches(self, key: Value, given: Value) -> bool:
        return self._agrees(key, given) or (self.up_to_sign and self._agrees(key, negated(given)))

    def _agrees(self, key: Value, given: Value, ordered: bool = False) -> bool:
        if not isinstance(key, tuple):
            margin = self.margins[0] if key is self.value else self._margin(key)
            return not isinstance(given, tuple) and _within(key, given, margin)
        if not isinstance(given, tuple) or shape_of(key) != shape_of(given):
            return False
        if self.any_order and not ordered:
            return self._agrees_unordered(key, given)
        margins = self.margins if key is self.value else map(self._margin, entries(key))
        return all(map(_within, entries(key), entries(given), margins))

    def _agrees_unordered(self, key: tuple[Value, ...], given: tuple[Value, ...]) -> bool:
        unused = sorted(map(entries, given))
        for row in sorted(map(entries, key)):
            margins = [self._margin(entry) for entry in row]
            match = next((other for other in unused if all(map(_within, row, other, margins))), None)
            if match is None:
                return False
            unused.remove(match)
        return True

    def _read(self, text: str) -> "Reading":
        reader = _reader()
        reading: Reading = (
            reader.read_list(text, self.shape, self.labels) if self.shape else reader.read_number(text)
        )
        if self._exact:
            reading = reading._replace(value=rational(reading.value))
        if self.shape:
            reading = reading._replace(value=reshaped(reading.value, self.shape))
            listed = text.lstrip()[:1] == "[" and " " not in reading.read_as  # [1 - 2] may mean two entries
            if not isinstance(reading.value, tuple) and (self.any_order or listed):
                reading = reading._replace(value=(reading.value,), read_as=f"[{reading.read_as}]")
        if isinstance(reading.value, tuple) != bool(self.shape):
            raise Unreadable(f"expected-{self.kind}")
        if self.decimal and not reading.decimal:
            raise Unreadable("give-decimal")
        return reading

    def read(self, text: str) -> Mark:
        reading = self._read(text)
        return Mark("unmarked", reading.read_as, reading.value, typeset=reading.typeset)

    def mark(self, text: str) -> Mark:
        value, read_as, typesetter, working = self._read(text)
        if not self._matches(self.value, value):
            if self._exact and "..." in text:  # the figures that were left out may be right
                raise Unreadable("give-exact")
            mistake = self._mistake(value) if self.mistakes else None
            return Mark(
                "incorrect", read_as, value, mistake, None if mistake else self._seen(value), None, typesetter
            )
        if working and not all(self._leads_to(step, value) for step in working):
            raise Unreadable("sides-differ")
        return Mark("correct", read_as, value, None, None, None, typesetter)

    def _leads_to(self, step: Value, value: Value) -> bool:
        """Working may be rounded along the way, but must be working towards this answer."""
        pairs = zip(entries(step), entries(value), strict=True)
        slack = 2 * max(self.margins)
        return len(entries(step)) == len(entries(value)) and all(
            _within(a, b, abs(b) / 50 + slack) for a, b in pairs
        )

    def _mistake(self, value: Value) -> str | None:
        for name, data in self.mistakes.items():
            if self._far(data, value):
                continue
            if name not in self._mistaken:
                try:
                    self._mistaken[name] = reshaped(self._converted(data), self.shape)
                except BadKey:
                    self._mistaken[name] = None
            if (wrong := self._mistaken[name]) is not None and self._matches(wrong, value):
                return name
        return None

    def _far(self, data: object, value: Value) -> bool:
        """Most mistakes are plainly not the answer, which doubles show without exact arithmetic."""
        if self.tolerance is not DEFAULT or self.any_order:
            return False
        if isinstance(data, list | tuple) and isinstance(value, tuple):
            return any(map(self._far, data, value))
        if type(data) is not float or isinstance(value, tuple):
            return False
        return abs(abs(_quotient(value, _ONE)) - abs(data)) > abs(data) / 100 + 1e-8

    def check_mistakes(self) -> None:
        for data in self.mistakes.values():
            if data is not None:
                self._converted(data)

    def _seen(self, value: Value) -> Note | None:
        """What can be said of a wrong answer without giving the key."""
        key = self.value
        if not isinstance(key, tuple):
            return None if isinstance(value, tuple) else self._seen_in_number(key, value, self.margins[0])
        if not isinstance(value, tuple):
            return None
        if isinstance(value[0], tuple):
            columns = tuple(zip(*map(entries, value), strict=True))
            if self._matches(key, columns):
                return Note("transposed")
        if shape_of(value) != self.shape:
            return Note(
                "wrong-count" if self.any_order else "wrong-shape",
                tuple(map(_size, (value, key)))[: 2 - self.any_order],
            )
        if self._agrees(key, negated(value)):
            return _WRONG_SIGN
        if self._agrees_unordered(key, value):
            return Note("wrong-order")
        return None if self.any_order else self._seen_in_entries(entries(key), entries(value))

    def _seen_in_number(self, key: Fraction, given: Fraction, margin: Fraction) -> Note | None:
        ratio = _quotient(given, key)
        if 0.8 < ratio < 1.2:
            return _NEARLY if self._nearly(key, given, margin) else None
        slack = _quotient(margin, key) * 1.000001
        if not ratio or not math.isfinite(ratio) or abs(slack) > 0.1:
            return None
        if abs(ratio + 1) <= abs(slack):
            return _WRONG_SIGN
        if abs(ratio - 100) <= abs(100 * slack) and 0 < key < 1:
            return Note("percent-sign")
        power = round(math.log10(abs(ratio)))
        if power and abs(power) < 99 and abs(ratio / 10.0**power - 1) <= abs(slack):
            return Note("power-of-ten")
        return Note("constant-factor") if min(abs(ratio / 2 - 1), abs(ratio * 2 - 1)) <= abs(slack) else None

    def _nearly(self, key: Fraction, given: Fraction, margin: Fraction) -> bool:
        """Just outside the tolerance, or the key cut short: 0.71 or 0.7 for 0.7115."""
        (p, q), (r, s), (t, u) = key.as_integer_ratio(), given.as_integer_ratio(), margin.as_integer_ratio()
        gap = abs(p * s - r * q)
        if gap * u <= 3 * t * q * s:
            return True
        if 10**30 % s or (s == 1 and self._exact):
            return False
        unit = 1
        while unit % s:
            unit *= 10
        return gap * unit < q * s

    def _seen_in_entries(self, key: list[Fraction], given: list[Fraction]) -> Note:
        triples = list(zip(key, given, self.margins, strict=True))
        wrong = [place for place, triple in enumerate(triples) if not _within(*triple)]
        if all(self._seen_in_number(*triples[place]) is _NEARLY for place in wrong):
            return _NEARLY
        largest = max(range(len(key)), key=lambda place: abs(key[place]))
        if given[largest] and sum(map(bool, key)) > 1:
            scale = key[largest] / given[largest]
            if all(_within(a, b * scale, abs(a) / 100) for a, b, _ in triples) and len(wrong) > 1:
                return Note("constant-factor")
        width = self.shape[-1]
        names = [
            f"({p // width + 1}, {p % width + 1})" if len(self.shape) == 2 else str(p + 1) for p in wrong
        ]
        return Note("wrong-entry" if len(wrong) == 1 else "wrong-entries", (", ".join(names[:20]),))


def _within(a: Fraction, b: Fraction, margin: Fraction) -> bool:
    (p, q), (r, s), (t, u) = a.as_integer_ratio(), b.as_integer_ratio(), margin.as_integer_ratio()
    return abs(p * s - r * q) * u <= t * q * s


def _quotient(a: Fraction, b: Fraction) -> float:
    (p, q), (r, s) = a.as_integer_ratio(), b.as_integer_ratio()
    try:
        return (p * s) / (q * r)
    except (OverflowError, ZeroDivisionError):
        return math.inf


def _size(value: Value) -> str:
    return "×".join(map(str, shape_of(value)))
