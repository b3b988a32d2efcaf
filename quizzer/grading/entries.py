"""An entry of a file or spreadsheet as the text typed for each part."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from quizzer.bank import Part, Question
from quizzer.bank.given import resolve_name
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.grading.papers import Item, Paper
from quizzer.grading.submissions import Entry, Problem, Submission


def _typed_text(value: Any, part: Part) -> str:
    """A JSON value as the student would have typed it."""
    if value is None or isinstance(value, str):
        return value or ""
    if not isinstance(value, list):
        raise UserError(
            say(
                f"The answer to `{part.name}` must be text, a number or a list.",
                f"`{part.name}` 的答案须为文本、数或列表。",
            )
        )
    entries = [_typed_text(entry, part) for entry in value]
    if part.kind == "derivation" or not "".join(entries).strip():
        return "\n".join(entries)
    return ", ".join(entries) if part.kind == "choice" else f"[{', '.join(entries)}]"


def _by_part(cells: Mapping[str, str], names: list[str]) -> Any:
    """A spreadsheet's cells for one item. Labels are part names, or positions as 1, 2 or a, b."""
    letters = {label.lower() for label in cells}
    lettered = letters == set(ascii_lowercase[: len(cells)]) and not letters <= set(map(str.lower, names))
    places = {str(place + 1): name for place, name in enumerate(names)}
    if lettered:
        places.update(zip(ascii_lowercase, names, strict=False))
    filled = [(label, text) for label, text in cells.items() if text]
    if len(filled) == 1 and filled[0][0] == "":
        return filled[0][1]
    by_part = {places.get(label.lower(), label): text for label, text in filled}
    return by_part if len(by_part) == len(filled) else dict(filled)


def typed_answers(question: Question, entry: Entry, problems: list[Problem]) -> dict[str, str]:
    """The entry's text by part name. A part that is at fault is left out, and the others still count."""
    names = [part.name for part in question.parts]
    answer = _by_part(entry.answer, names) if entry.by_column else entry.answer
    if not isinstance(answer, dict):
        if len(names) > 1 and answer not in (None, ""):
            shape = "{" + ", ".join(f'"{name}": ""' for name in names) + "}"
            raise UserError(
                say(f"Answer {question.id} by part: {shape}.", f"{question.id} 须按小题作答：{shape}。")
            )
        answer = {names[0]: answer}
    typed: dict[str, str] = {}
    for written, value in answer.items():
        name = resolve_name(written, names)
        try:
            if name is None or name in typed:
                listing = ", ".join(names)
                raise UserError(
                    say(
                        f"`{written[:60]}` is not a part of {question.id}, which has each of: {listing}.",
                        f"`{written[:60]}` 不是 {question.id} 的小题，该题的小题（各一次）为：{listing}。",
                    )
                    + suggestion(written, (one for one in names if one not in answer))
                )
            typed[name] = _typed_text(value, question.part(name))
        except UserError as error:
            problems.append(Problem(entry.where, str(error)))
    return typed


def _unheaded(item: Item, cells: Mapping[str, str] | None) -> list[str]:
    """The item, or those of its parts, that a spreadsheet has no column for."""
    if cells is None:
        return [str(item.number)]
    names = [part.name for part in item.variant.question.parts]
    if "" in cells or len(cells) >= len(names):
        return []
    headed = {resolve_name(label, names) for label in _by_part(dict.fromkeys(cells, "?"), names)}
    return [f"{item.number}.{name}" for name in names if name not in headed]


def check_columns(paper: Paper, submission: Submission, problems: list[Problem]) -> None:
    """A spreadsheet that lacks a column is more often a slip than a class that left it blank."""
    headed = {entry.item: entry.answer for entry in submission.entries}
    if missing := ", ".join(one for item in paper.items for one in _unheaded(item, headed.get(item.number))):
        message = say(
            f"There is no column for item {missing}, so it is marked blank.",
            f"第 {missing} 题没有对应的列，按未作答处理。",
        )
        problems.append(Problem(replace(submission.where, line=1), message))
