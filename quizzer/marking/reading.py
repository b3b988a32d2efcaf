"""A whole typed answer: its wrapping, its label and its chain of equals signs."""

import re
from typing import NamedTuple

from quizzer.marking.limits import Budget
from quizzer.marking.marks import Unreadable
from quizzer.marking.parser import Parser
from quizzer.marking.symbols import GAP
from quizzer.marking.tokens import Scanner
from quizzer.marking.tree import Node
from quizzer.marking.vocabulary import Vocabulary

_BLANKS = " \n" + GAP
_ENDING = re.compile(r"(?:\.\.\.|[.,;])\Z")
_CAPTION = re.compile(
    rf"[{_BLANKS}]*(?:[^\W\d]\w{{0,19}} ?:(?!=)|(?:[Tt]he )?[Aa]nswer is|答案[是为]|⇒|<?=>|∴)"
)
_DTYPE = re.compile(r", ?dtype=[\w.]{1,20}(?=\))")
_ROW_BREAK = re.compile(r"(?<=[\w.%})])\n(?= *[-\w.⅟])")
_JOINTS = re.compile(r"[(\[{]|[)\]}]|(?<![-+/^<>!=])(?<!sum_.)(?<!prod_.)(?<![ΣΠ]_.)(?:=≈|≈=|[=≈](?![=>]))")
_NOT_A_LABEL = re.compile(r"[<>;≠或不]|\b(?:or|and|if|not)\b|^[^(\[{]*,|[-+/^] *$")
_DECORATION = r"['*]|[_^][{(]{1,2}[\w+*, ]{1,9}[})]{1,2}|\^[\w*]|\((?:[\w, ]{1,20}|t\+1)\)"
_A_NAME = re.compile(rf"[^\W\d]\w{{0,30}}?(?:{_DECORATION}){{0,4}}")
_ARROW = re.compile(r" *[^\W\d]\w{0,30}'? +<- ")
_ARGUMENTS = re.compile(r"(?<=\w)\([^()]{1,30}\)")
_FOR_ALL = re.compile(
    r"(?:,|∀|\\forall|for all) ?(?:∀|\\forall|for all)? ?[ijk](?: ?= ?1[ ,.2]{2,12}[mnN])?\Z"
)
_SUBJECT_TO = re.compile(rf"\A[{_BLANKS}]*+(?:s\.t\.|subject to)")
_OPTIMUM = re.compile(r"(?<=\w)\^(?:\*|\{\*\})")
_FOREIGN = ("unknown-name", "not-a-number", "words", "unknown-command", "bad-derivative")
_TOKEN_WORK = 8


class Style(NamedTuple):
    """What the question expects, where that decides between readings."""

    vocabulary: Vocabulary
    lists: bool = False
    relations: bool = False
    decimal_commas: bool = True
    wide: bool | None = None


def read_one(text: str, style: Style, budget: Budget, start: int = 0, end: int | None = None) -> Node:
    scanner = Scanner(" " * start + text[start:end], style.vocabulary, style.decimal_commas)
    try:
        tokens = scanner.tokens()
    finally:
        budget.spend(_TOKEN_WORK * len(scanner.found))
    if len(tokens) == 1:
        raise Unreadable("unfinished", "=", span=(start - 1, start)) if start else Unreadable("empty")
    return Parser(scanner.text, tokens, style.vocabulary, style.lists, style.wide).whole(style.relations)


def unwrapped(text: str) -> str:
    """Without a caption or closing punctuation. What is left keeps its place."""
    text = _ENDING.sub("", text.rstrip(_BLANKS))
    if caption := _CAPTION.match(text):
        text = " " * caption.end() + text[caption.end() :]
    return _DTYPE.sub(lambda match: " " * len(match[0]), text) if "dtype" in text else text


def with_rows(text: str) -> str:
    return _ROW_BREAK.sub(";", re.sub(r"(?<! )( ++)\n", "\n\\1", text)) if "\n" in text else text


def read_chain(text: str, style: Style, budget: Budget) -> list[Node]:
    """The steps of `p = 30/40 = 0.75`. The last is the answer, and labels are left out."""
    text = unwrapped(text)
    if style.relations:
        for decoration in (_FOR_ALL, _SUBJECT_TO, _OPTIMUM):
            text = decoration.sub(lambda match: " " * len(match[0]), text)
    if not style.relations and "<-" in text and (arrow := _ARROW.match(text)):
        return [read_one(text, style, budget, arrow.end())]
    if style.relations or ("=" not in text and "≈" not in text):
        return [read_one(text, style, budget)]
    steps, start = [], 0
    for joint in _joints(text):
        steps += _step(text, style, budget, start, joint.start())
        start = joint.end()
    return [*steps, read_one(text, style, budget, start)]


def _joints(text: str) -> list[re.Match[str]]:
    depth, found = 0, []
    for match in _JOINTS.finditer(text):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if not depth and match[0][0] in "=≈":
            found.append(match)
    return found


def _step(text: str, style: Style, budget: Budget, start: int, end: int) -> list[Node]:
    piece = text[start:end]
    budget.spend(_TOKEN_WORK * 8)
    bare = piece.strip(_BLANKS)
    named = not start and (not bare or _A_NAME.fullmatch(bare))
    if named and "(" not in bare:
        return []
    try:
        step = read_one(text, style, budget, start, end)
        return [] if named and step.kind != "call" else [step]  # h(x) is a name, but ln(2) is a value
    except Unreadable as error:
        hedged = _NOT_A_LABEL.search(_ARGUMENTS.sub("()", piece))
        if hedged or budget.left < 0 or (start and error.note.code not in _FOREIGN):
            raise
    return []
