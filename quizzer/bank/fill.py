"""A variant's prose as Markdown, with its values inserted."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from quizzer import marking
from quizzer.bank.code import Expression
from quizzer.bank.displays import between
from quizzer.bank.faults import QuestionError
from quizzer.bank.numbers import IN_FULL, ROUNDED, number_text, placed
from quizzer.bank.parse import visible_parts
from quizzer.bank.question import Slot
from quizzer.bank.run import Run
from quizzer.bank.template import Template
from quizzer.bank.values import (
    Bilingual,
    CodeError,
    Figure,
    Formula,
    Joined,
    LimitError,
    Literal,
    Scope,
    Table,
    as_data,
    is_number,
)
from quizzer.bank.variant import Variant
from quizzer.common import markdown
from quizzer.common.language import say

MAX_LENGTH = 200_000
MAX_PHRASE_DEPTH = 5

Strings = list[tuple[Expression, str]]

_DOLLARS = re.compile(r"\\.|(\$\$?)", re.DOTALL)
_BLANK_LINES = re.compile(r"\n{3,}")
_ASKED = ("text", "prompt", "option")


@dataclass
class _Writer:
    variant: Variant
    language: str
    scope: Scope
    figures: int
    strict: bool
    run: Run = field(default_factory=Run)
    strings: Strings | None = None
    room: int = MAX_LENGTH
    text: str = ""
    maths: bool = False
    depth: int = 0

    def literal(self, text: str) -> None:
        self.text += text
        if "$" in text:
            self.maths ^= sum(map(bool, _DOLLARS.findall(text))) % 2 == 1

    def template(self, template: Template, after: str = "") -> None:
        for piece, following in zip(template.pieces, (*template.pieces[1:], after), strict=True):
            if isinstance(piece, str):
                self.literal(piece)
            else:
                self.insert(piece, following if isinstance(following, str) else "")

    def insert(self, insert: Expression, after: str) -> None:
        try:
            insert.value(self.scope, self.run, lambda value: self.inserted(insert, value, after))
        except QuestionError:
            # A student's own numbers may leave one step of a solution undefined; the rest still helps.
            if self.strict:
                raise
            self.text += "?"

    def inserted(self, insert: Expression, value: Any, after: str) -> None:
        if self.strings is not None and type(value) is str and not self.maths:
            self.strings.append((insert, value))
        target = self.variant.targets.get(insert.source)
        is_key = target and is_number(value) and value == target.key
        if target and is_key and str(target.settings.get("tolerance")).startswith("to "):
            self.text += placed(target.shown, self.text, after, self.maths)
        else:
            self.value(value, after)

    def value(self, value: Any, after: str = "") -> None:
        self.run.spend(8 + len(self.text) // 2000)
        if len(self.text) > self.room:
            raise LimitError(say("the text is too long", "文本过长"))
        if isinstance(value, Formula):
            self.joined(Joined((Literal(marking.to_latex(value)),)), after)
        elif isinstance(value, str):
            self.string(value, after)
        elif isinstance(value, Joined):
            self.joined(value, after)
        elif isinstance(value, Bilingual):
            self.block(value.zh if self.language == "zh" else value.en)
        elif isinstance(value, Table):
            rows = [[self.aside(cell) for cell in row] for row in (value.header, *value.rows)]
            self.block(markdown.table(rows[0], rows[1:]))
        elif isinstance(value, Figure):
            self.block(f"```figure\n{json.dumps(self.figure(value), ensure_ascii=False)}\n```")
        elif isinstance(value, list | tuple | np.ndarray):
            self.joined(_array(value), after)
        elif isinstance(value := as_data(value), int | float):
            self.text += placed(number_text(value, self.figures, self.maths), self.text, after, self.maths)
        else:
            raise CodeError(say("this value cannot be shown", "这个值无法显示"))

    def string(self, value: str, after: str) -> None:
        phrase = None if isinstance(value, Literal) else self.phrase(value)
        if phrase is None:
            self.literal(value)
            return
        if self.depth >= MAX_PHRASE_DEPTH:
            raise LimitError(say("phrases nest too deeply", "短语嵌套过深"))
        self.depth += 1
        try:
            self.template(phrase, after)
        finally:
            self.depth -= 1

    def phrase(self, name: str) -> Template | None:
        return self.variant.question.template(("phrase", name), self.language)

    def joined(self, row: Joined, after: str) -> None:
        dollar = "$" if row.maths and not self.maths else ""
        self.literal(dollar)
        for piece, following in zip(row.pieces, (*row.pieces[1:], dollar or after), strict=False):
            self.value(piece, following if isinstance(following, str) else "")
        self.literal(dollar)

    def block(self, text: str) -> None:
        self.literal(f"\n\n{text}\n\n")

    def aside(self, value: Any) -> str:
        """A value by itself on one line, for a cell or a label."""
        writer = replace(self, text="", maths=False)
        writer.value(value)
        self.run.spend(len(writer.text))
        return " ".join(writer.text.split())

    def figure(self, figure: Figure) -> dict[str, Any]:
        series = [
            vars(one) | {"label": self.aside(one.label), "names": [self.aside(name) for name in one.names]}
            for one in figure.series
        ]
        return {"x": self.aside(figure.x), "y": self.aside(figure.y), "equal": figure.equal, "series": series}


def _array(value: Any) -> Joined:
    items = list(value)
    if items and all(isinstance(row, list | tuple | np.ndarray) for row in items):
        rows = [Joined(between(" & ", [[entry] for entry in row])) for row in items]
        body = between(r" \\ ", [[row] for row in rows])
        return Joined((Literal(r"\begin{bmatrix} "), *body, Literal(r" \end{bmatrix}")))
    return Joined((Literal("("), *between(", ", [[item] for item in items]), Literal(")")), maths=False)


def _tidy(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", text).strip()


def fill(
    variant: Variant, slot: Slot, language: str, strict: bool = False, strings: Strings | None = None
) -> str:
    """One piece of prose; empty if the question has none.

    In what is asked, a value that fails raises `QuestionError`. Elsewhere it shows as "?", unless `strict`.
    Each string that is inserted outside maths is added to `strings`.
    """
    question = variant.question
    template = question.template(slot, language)
    if template is None:
        return ""
    costs = variant.shown.setdefault(language, {})
    if not template.inserts:
        text = "".join(map(str, template.pieces))
        costs[slot] = 0.0, len(text)
        return _tidy(text)
    scope = variant.scope(visible_parts(slot, question.parts))
    figures = IN_FULL if slot[0] in ("text", "prompt") else ROUNDED
    writer = _Writer(variant, language, scope, figures, strict or slot[0] in _ASKED, strings=strings)
    others = [cost for other, cost in list(costs.items()) if other != slot]
    already = sum(seconds for seconds, _ in others)
    writer.run.started -= already
    writer.room -= sum(length for _, length in others)
    try:
        writer.template(template)
    finally:
        costs[slot] = writer.run.seconds - already, len(writer.text)
    return _tidy(writer.text)
