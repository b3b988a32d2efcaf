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
_INDEX_RANGE = r"[ijk] ?(?:= ?[01][ ,.12]{2,12}[mnNKt]|∈ ?[{\[](?:[01][ ,.12]{1,12})?[mnNK][}\]])"
_EVERY = r"(?:∀|for (?:all|each|every)|对(?:所有|任意)的?)"
_FOR_ALL = re.compile(
    rf"(?:,[{_BLANKS}]{{0,6}})?(?:{_EVERY}[{_BLANKS}]{{0,3}}(?:{_INDEX_RANGE}|[ijk])"
    rf"|(?:for |(?<=[, ])){_INDEX_RANGE}|\({_EVERY}? ?{_INDEX_RANGE}\))\Z"
)
_SUBJECT_TO = re.compile(rf"\A[{_BLANKS}]*+(?:s\.t\.|subject to)")
_STATIONARY = re.compile(r"\A[^=⇒]{0,12}[∂∇][^=⇒]{1,30}= ?0 ?(?:⇒|=>)")
_GOAL = re.compile(
    rf"\A[{_BLANKS}]*+(?:(?:min|max)(?:imi[sz]e)?(?:_\{{[^{{}}]{{1,20}}\}}|_\w|(?=[ ⅟Σ]))|最[小大]化)"
    rf"(?![{_BLANKS}]*+[(\[{{][^()]*,)"
)
_DERIVATIVE_LABEL = re.compile(
    r"(?:⅟\{)?[∂d]\w{1,6}(?:\([\w,]{1,20}\))?(?:/|\}\{)[∂d][\w{}]{1,12}|∇[\w{}]{1,12}(?:\([\w,]{1,20}\))?"
)
_A_POWER = re.compile(r"\Ae\^|\^\{?[2-9]\}?\Z")
_DECIMAL_COMMA = re.compile(r"[=<>] ?-?[0-9]+,[0-9]+\Z")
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
    objective: bool = False  # the key takes no minimum or maximum, so a leading one only states the goal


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
    text = text.rstrip(_BLANKS)
    text = _ENDING.sub("", text) if text.endswith((".", ",", ";")) else text
    if text.endswith("**") and text.lstrip().startswith("**"):  # Markdown's bold
        text = text[:-2].replace("**", "  ", 1)
    if caption := _CAPTION.match(text):
        text = " " * caption.end() + text[caption.end() :]
    return _blanked(_DTYPE, text) if "dtype" in text else text


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: " " * len(match[0]), text)


def with_rows(text: str) -> str:
    return _ROW_BREAK.sub(";", re.sub(r"(?<! )( ++)\n", "\n\\1", text)) if "\n" in text else text


def read_chain(text: str, style: Style, budget: Budget) -> list[Node]:
    """The steps of `p = 30/40 = 0.75`. The last is the answer, and labels are left out."""
    text = unwrapped(text)
    if style.relations:
        return [_read_relation(text, style, budget)]
    if style.objective and ("m" in text or "最" in text):
        text = _blanked(_GOAL, text)
    if "<-" in text and (arrow := _ARROW.match(text)):
        return [read_one(text, style, budget, arrow.end())]
    if "=" not in text and "≈" not in text:
        return [read_one(text, style, budget)]
    text = _blanked(_FOR_ALL, text)
    steps, start = [], 0
    for joint in _joints(text):
        steps += _step(text, style, budget, start, joint.start())
        start = joint.end()
    return [*steps, read_one(text, style, budget, start)]


def left_side(text: str) -> str | None:
    """What stands before the first equals sign, if there is one."""
    text = unwrapped(text)
    joints = _joints(text)
    return text[: joints[0].start()].strip(_BLANKS) if joints else None


def _read_relation(text: str, style: Style, budget: Budget) -> Node:
    """Without the words round it, or the label in `∂L/∂b = b - 1 = 0`."""
    for decoration in (_FOR_ALL, _SUBJECT_TO, _OPTIMUM, _STATIONARY):
        text = _blanked(decoration, text)
    if _DECIMAL_COMMA.search(text) and text.count(",") == 1:
        style = style._replace(decimal_commas=True)
    joints = _joints(text)
    if len(joints) > 1:
        label = text[: joints[0].start()]
        if _DERIVATIVE_LABEL.fullmatch(label.replace(GAP, "").replace(" ", "")):
            return read_one(text, style, budget, joints[0].end())
    return read_one(text, style, budget)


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
    named = not start and (not bare or (_A_NAME.fullmatch(bare) and not _A_POWER.search(bare)))
    if named and "(" not in bare:
        return []
    try:
        step = read_one(text, style, budget, start, end)
        return (
            [] if named and step.kind not in ("call", "slope") else [step]
        )  # h(x) is a name, but ln(2) is a value
    except Unreadable as error:
        hedged = _NOT_A_LABEL.search(_ARGUMENTS.sub("()", piece))
        if hedged or budget.left < 0 or (start and error.note.code not in _FOREIGN):
            raise
    return []
