"""Judging a chain of lines that leads from a start to the key."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from quizzer.marking.comparing import Difference
from quizzer.marking.forms import Form
from quizzer.marking.formulas import (
    SHAPE_FAULTS,
    FormulaJudge,
    authors_tree,
    differs,
    names_in,
    refuse_if_undefined,
    rounds_a_constant,
    subject_of,
)
from quizzer.marking.limits import MOST_LINES, MOST_WORK, Budget
from quizzer.marking.marks import Mark, Note, Span, Unreadable, authored
from quizzer.marking.printing import latex, plain
from quizzer.marking.reading import left_side, read_chain, read_one
from quizzer.marking.relations import always_true
from quizzer.marking.sheets import Formula
from quizzer.marking.symbols import GAP, legible
from quizzer.marking.tidying import tidy
from quizzer.marking.tree import Node, has_derivative, size, walk
from quizzer.marking.vocabulary import Vocabulary

_NUMBERING = re.compile(r" *(?:\(([0-9]{1,2})\)|([0-9]{1,2})[.):]) ")

_ASIDE = re.compile(rf"[ {GAP}]*+(?:(?:[Ll]et|[Ww]here|[Ss]ince|[Ww]ith)\b|令|设|其中|因为),?")


class Line(NamedTuple):
    number: int
    span: Span
    text: str
    steps: list[Node]
    left: str | None  # what stands before its first equals sign: "" if it goes on from the line above


class Fault(NamedTuple):
    line: Line
    formula: Formula
    note: Note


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
            for match in re.finditer(r"[^\n⇒]+" if self.style.lists else r"[^\n;⇒]+", text)
            if match[0].strip(" ;" + GAP)
        ]
        if not found or len(found) > MOST_LINES:
            raise Unreadable("too-many-lines", MOST_LINES) if found else Unreadable("empty")
        lines, carried = [], False
        for number, match in enumerate(found, 1):
            line = match[0]
            if len(found) > 1 and (label := _NUMBERING.match(line)) and str(number) in label.groups():
                line = " " * label.end() + line[label.end() :]
            if aside := _ASIDE.match(line):
                line = " " * aside.end() + line[aside.end() :]
            left = "" if carried else left_side(line)
            carried = number < len(found) and line.rstrip(" " + GAP).endswith("=")
            line = line.rstrip(" " + GAP)[:-1] if carried else line
            with _InLine(number, match.span()):
                lines.append(Line(number, match.span(), line, self._read_line(line, budget), left))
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
        chains, last, doubt = _chains(lines), None, None
        final = chains[-1]
        while chains:
            chain = chains.pop(0)
            fault = next(filter(None, (self._fault(line, line is lines[-1], budget) for line in chain)), None)
            if fault is None:
                last = chain[-1]
                continue
            with _InLine(chain[0].number, chain[0].span):
                if rest := self._resumed(chain, fault, budget):
                    chain = chain[: -len(rest)]
                    chains.insert(0, rest)
                fault, unchecked = self._as_side_lines(chain, final, fault, budget)
            if fault:
                mistake = self.mistake(fault.formula, budget)
                return self._marked(
                    lines, verdict="incorrect", note=fault.note, span=fault.line.span, mistake=mistake
                )
            doubt = doubt or unchecked
        if doubt:
            with _InLine(doubt.number, doubt.span):
                raise Unreadable("side-line", legible(doubt.left or ""))
        note = self._stops_short(last.steps[-1], budget) if last else Note("last-line", ("give-more-lines",))
        if note:
            return self._marked(lines, verdict="incorrect", note=note, span=(last or lines[-1]).span)
        return self._marked(lines, verdict="correct")

    def _stops_short(self, last: Node, budget: Budget) -> Note | None:
        if note := self._unfinished(last):
            return note
        fault = self.cancelled(last, budget)
        return fault and Note("last-line", (fault.code, *fault.args))

    def _formula(self, step: Node) -> Formula:
        return Formula(step, self.vocabulary, self.key, True, self.start.primed)

    def _fault(self, line: Line, final: bool, budget: Budget) -> Fault | None:
        with _InLine(line.number, line.span):
            try:
                wrong = self._first_wrong(line.steps, final, budget)
            except Unreadable as error:
                if error.note.code in SHAPE_FAULTS and line.left and not final:  # a side line may be a vector
                    raise Unreadable("side-line", legible(line.left)) from None
                raise
            if not wrong or self._holds_otherwise(line, final, budget):
                return None
            formula, found = wrong
            self.refuse_extra_condition(formula.tree, budget)
            if rounds_a_constant(formula, found, budget):
                return Fault(line, formula, Note("in-line", (str(line.number), "nearly-constant")))
        return Fault(line, formula, _failure(line.number, found))

    def _resumed(self, chain: list[Line], fault: Fault, budget: Budget) -> list[Line]:
        """The lines that take up the derivation again, with an equals sign, after a side line."""
        if fault.line is chain[0] and chain[0].left and self._subject(chain[0].left, budget):
            for place in range(1, len(chain)):
                if not self._first_wrong(chain[place].steps[:1], False, budget):
                    return chain[place:]
        return []

    def _as_side_lines(
        self, chain: list[Line], final: list[Line], fault: Fault, budget: Budget
    ) -> tuple[Fault | None, Line | None]:
        """A chain that is not the key may still be true in itself, as `dh/dz = h(1 - h)` is.

        Gives the fault that is left, if any, and the chain's first line if it cannot be checked.
        """
        first, steps = chain[0], [(line, self._formula(step)) for line in chain for step in line.steps]
        if self.relation:
            return (None if all(always_true(step, budget) for _, step in steps) else fault), None
        if not first.left or fault.line is not first:
            return fault, None
        subject = self._subject(first.left, budget)
        if subject is None:
            main = chain is final or first.left == final[0].left
            main = main or any(not differs(self.key, step, budget) for _, step in steps)
            return (fault, None) if main else (None, first)
        if not differs(self.key, subject, budget):
            return fault, None
        for line, step in steps:
            if found := differs(subject, step, budget):
                own = chain is not final and not found.undefined
                return (
                    Fault(line, step, _failure(line.number, found, "side-line-fails")) if own else fault
                ), None
        return None, None

    def _subject(self, left: str, budget: Budget) -> Formula | None:
        """A line's left side, unless the question leaves its value open."""
        try:
            tree = read_one(left, self.style, budget)
            subject = self._formula(tree)
            subject.sheet(0, budget)
        except Unreadable:
            return None
        named = tree.args[0] if tree.kind in ("diff", "prime") else tree
        variable = self.vocabulary.variables.get(named.text) if named.kind == "name" else None
        return None if variable and variable.domain else subject

    def _first_wrong(
        self, steps: list[Node], final: bool, budget: Budget
    ) -> tuple[Formula, Difference] | None:
        """Every earlier step equals the key, so a step follows exactly if it does too."""
        for step in steps:
            formula = self._formula(step)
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
            if set(last.indices) == {"="}:
                last = Node("relation", (last.args[0], last.args[-1]), indices=("=",))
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


def _chains(lines: list[Line]) -> list[list[Line]]:
    """Each line together with those that go on from it with an equals sign."""
    chains: list[list[Line]] = []
    for line in lines:
        if line.left == "" and chains:
            chains[-1].append(line)
        else:
            chains.append([line])
    return chains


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


def _failure(number: int, found: Difference, code: str = "line-fails") -> Note:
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
    return Note(code, (str(number), found.point() or "-", *values))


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
