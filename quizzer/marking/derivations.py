"""Judging a chain of lines that leads from a start to the key."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from quizzer.marking.comparing import Difference
from quizzer.marking.forms import Form
from quizzer.marking.formulas import (
    FormulaJudge,
    authors_tree,
    differs,
    names_in,
    refuse_if_undefined,
    subject_of,
)
from quizzer.marking.limits import MOST_LINES, MOST_WORK, Budget
from quizzer.marking.marks import Mark, Note, Span, Unreadable, authored
from quizzer.marking.printing import latex, plain
from quizzer.marking.reading import read_chain
from quizzer.marking.sheets import Formula
from quizzer.marking.symbols import GAP
from quizzer.marking.tidying import tidy
from quizzer.marking.tree import Node, has_derivative, size, walk
from quizzer.marking.vocabulary import Vocabulary

_NUMBERING = re.compile(r" *(?:\(([0-9]{1,2})\)|([0-9]{1,2})[.):]) ")


class Line(NamedTuple):
    number: int
    span: Span
    text: str
    steps: list[Node]


@lru_cache(maxsize=256)
def _start(text: str, key: Formula) -> Formula:
    """The first line, checked to lead to the key. A prime means the derivative that it takes."""
    tree, vocabulary = authors_tree(text, key.vocabulary), key.vocabulary
    variables = [node.args[1] for node in walk(tree) if node.kind == "diff"]
    if not variables and len(vocabulary.variables) == 1:
        variables = [Node("name", (), name) for name in vocabulary.variables]
    start = Formula(tree, vocabulary, key, True, variables[0] if variables else None)
    if differs(key, start, Budget()):
        raise Unreadable("start-differs")
    return start


class DerivationJudge(FormulaJudge):
    kind = "derivation"

    def __init__(
        self, answer: str, start: str, vocabulary: Vocabulary, form: Form, mistakes: Mapping[str, str]
    ) -> None:
        super().__init__(answer, vocabulary, form, False, mistakes)
        with authored(start):
            self.start = _start(start, self.key)
            if self._unfinished(self.key.tree):
                raise Unreadable("start-is-key")

    def instructions(self) -> list[Note]:
        notes = super().instructions()
        return [Note("give-lines", (plain(self.start.tree), *notes[0].args)), *notes[1:]]

    def _lines(self, text: str, budget: Budget) -> list[Line]:
        found = [
            match
            for match in re.finditer(r"[^\n]+" if self.style.lists else r"[^\n;]+", text)
            if match[0].strip(" ;" + GAP)
        ]
        if not found or len(found) > MOST_LINES:
            raise Unreadable("too-many-lines", MOST_LINES) if found else Unreadable("empty")
        lines = []
        for number, match in enumerate(found, 1):
            line = match[0]
            if len(found) > 1 and (label := _NUMBERING.match(line)) and str(number) in label.groups():
                line = " " * label.end() + line[label.end() :]
            with _InLine(number, match.span()):
                lines.append(Line(number, match.span(), line, self._read_line(line, budget)))
        return lines

    def _read_line(self, text: str, budget: Budget, wide: bool | None = None) -> list[Node]:
        steps = read_chain(text, self.style._replace(wide=wide), budget)
        return [self.completed(step) for step in steps]

    def _marked(self, lines: list[Line], **fields: object) -> Mark:
        read_as = "\n".join(" = ".join(map(plain, line.steps)) for line in lines)
        return Mark(read_as=read_as, typeset=partial(_typeset, lines), **fields)  # type: ignore[arg-type]

    def read(self, text: str) -> Mark:
        return self._marked(self._lines(text, Budget()), verdict="unmarked")

    def judged(self, text: str) -> Mark:
        budget = Budget()
        lines = self._lines(text, budget)
        for line in lines:
            with _InLine(line.number, line.span):
                wrong = self._first_wrong(line.steps, line is lines[-1], budget)
                if wrong and not self._holds_otherwise(line, line is lines[-1], budget):
                    mistake = self.mistake(wrong[0], budget)
                    note = _failure(line.number, wrong[1])
                    return self._marked(
                        lines, verdict="incorrect", note=note, span=line.span, mistake=mistake
                    )
        if fault := self._unfinished(lines[-1].steps[-1]):
            return self._marked(lines, verdict="incorrect", note=fault, span=lines[-1].span)
        return self._marked(lines, verdict="correct")

    def _first_wrong(
        self, steps: list[Node], final: bool, budget: Budget
    ) -> tuple[Formula, Difference] | None:
        """Every earlier step equals the key, so a step follows exactly if it does too."""
        for step in steps:
            formula = Formula(step, self.vocabulary, self.key, True, self.start.primed)
            if not final:  # the longest sums are kept for the last line, to leave work for many lines
                formula.worlds = formula.worlds[:2]
            if found := differs(self.key, formula, budget):
                refuse_if_undefined(found, budget)
                return formula, found
        return None

    def _holds_otherwise(self, line: Line, final: bool, budget: Budget) -> bool:
        """Books differ on how far d/dz reaches, so a line stands if either convention makes it true."""
        for wide in (True, False) if any(map(has_derivative, line.steps)) else ():
            with suppress(Unreadable):
                steps = self._read_line(line.text, budget, wide)
                if steps != line.steps and not self._first_wrong(steps, final, budget):
                    return True
        return False

    def _unfinished(self, last: Node) -> Note | None:
        start, key = self.start.tree, self.key.tree
        if _outline(tidy(last)) == _outline(tidy(start)):
            return Note("restated")
        if self._takes_derivative(last):
            return Note("derivative-left")
        if fault := self.form.fault(last, self.vocabulary):
            return Note("last-line", (fault.code, *fault.args))
        if subject := subject_of(key):
            sides = (last, last._replace(args=last.args[::-1]))
            if not any((found := subject_of(side)) and found.text == subject.text for side in sides):
                return Note("not-solved", (plain(subject),))
        elif not has_derivative(start) and not self.form.fault(start, self.vocabulary):
            return None if self._simplified(last) else Note("not-simplified")
        return None

    def _takes_derivative(self, tree: Node) -> bool:
        """A prime may be a derivative or a transpose, which shows only once the tree is given a meaning."""
        try:
            if has_derivative(tree):
                Formula(tree, self.vocabulary, self.key).sheet(0, Budget(MOST_WORK // 4))
        except Unreadable:
            return True
        return False

    def _simplified(self, last: Node) -> bool:
        """With no form to tell them apart, the last line must be more like the key than like the start."""
        start, key = self.start.tree, self.key.tree
        if (names_in(start) - names_in(key)) & names_in(last) & set(self.vocabulary.variables):
            return False
        ours, theirs, given = size(tidy(key)), size(tidy(start)), size(tidy(last))
        return ours >= theirs or given <= min(ours * 3 // 2 + 1, theirs - 1)


def _outline(node: Node) -> tuple[object, ...]:
    """A tree without the order of its terms and factors, or the spelling of exp."""
    if node.kind == "pow" and node.args[0].text == "e":
        node = Node("call", node.args[1:], "exp")
    parts = [_outline(arg) for arg in node.args]
    unordered = node.kind in ("add", "mul") or node.indices == ("=",)
    return node.kind, node.text, node.indices, sorted(parts) if unordered else parts


def _typeset(lines: list[Line]) -> str:
    rows = r" \\ ".join("& " + " = ".join(map(latex, line.steps)) for line in lines)
    return rf"\begin{{aligned}} {rows} \end{{aligned}}"


def _failure(number: int, found: Difference) -> Note:
    if found.row < 0:
        return Note("line-other-solutions", (str(number),))
    if not found.found:
        return Note("line-only-one-holds", (str(number), found.point()))
    if found.undefined:
        return Note("in-line", (str(number), "undefined-at", found.point()))
    ours, theirs = next((a, b) for a, b in zip(found.expected, found.found, strict=True) if not a.overlaps(b))
    for figures in (4, 8, 16, 32):
        values = theirs.mid().str(figures, radius=False), ours.mid().str(figures, radius=False)
        if values[0] != values[1]:
            break
    return Note("line-fails", (str(number), found.point() or "-", *values))


class _InLine:
    """Says which line an error is in, and moves its place there."""

    def __init__(self, number: int, span: Span) -> None:
        self.number, self.span = number, span

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Unreadable):
            span = (self.span[0] + error.span[0], self.span[0] + error.span[1]) if error.span else self.span
            raise Unreadable("in-line", self.number, error.note.code, *error.note.args, span=span) from None
