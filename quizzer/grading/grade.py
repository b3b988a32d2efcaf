"""Grading submissions: each entry matched to its variant, marked, and recorded once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Bank, Part, Question, QuestionError, Variant, bind
from quizzer.bank.given import resolve_name
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import Marks
from quizzer.grading.papers import Item, Paper
from quizzer.grading.record import Attempt, own_numbers_attempt, paper_attempt, record_attempts
from quizzer.grading.submissions import Entry, Problem, Submission, id_core


@dataclass(frozen=True)
class GradedItem:
    attempt: Attempt
    points: Fraction
    attempt_id: int | None = None  # Set once it is recorded, which a blank one is only in an exam.
    is_new: bool = False
    overrides: Mapping[str, str] = field(default_factory=dict)  # Why a person set a part's score.

    @property
    def marks(self) -> Marks:
        return self.attempt.marks

    @cached_property
    def scale(self) -> Fraction:
        """From the question's own points to the paper's."""
        return self.points / self.marks.max_score

    @cached_property
    def score(self) -> Fraction:
        return self.marks.score * self.scale


@dataclass(frozen=True)
class Standing:
    """Where a submission to an exam stands among its student's."""

    exam: str
    number: int
    counted: int  # The number of the one that counts.
    is_new: bool

    @property
    def counts(self) -> bool:
        return self.number == self.counted


@dataclass(frozen=True)
class Graded:
    student: str
    paper: Paper | None
    items: tuple[GradedItem, ...]
    standing: Standing | None = None  # Set once an exam paper is recorded.

    @property
    def is_exam(self) -> bool:
        return self.paper is not None and self.paper.kind == "exam"

    @property
    def is_new(self) -> bool:
        return self.standing.is_new if self.standing else any(item.is_new for item in self.items)

    @property
    def score(self) -> Fraction:
        return sum((item.score for item in self.items), Fraction())

    @property
    def max_score(self) -> Fraction:
        return sum((item.points for item in self.items), Fraction())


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


def _own_variant(bank: Bank, entry: Entry) -> Variant:
    if entry.question is None:
        raise UserError(
            say(
                "Name a `question` with its `given` values, or put the `paper` at the top for an `item`.",
                "请写明 `question` 及其 `given` 取值；若用 `item` 作答，请在开头写明 `paper`。",
            )
        )
    question = bank.find(entry.question)
    try:
        return bind(question, entry.given or {})
    except QuestionError as error:
        reason = error.faults[0].message
        raise UserError(
            say(
                f"{question.id} has no answer for these values: {reason}.",
                f"{question.id} 在这些取值下没有答案：{reason}。",
            )
        ) from error


def _grade_own_numbers(bank: Bank, submission: Submission, student: str, problems: list[Problem]) -> Graded:
    items = []
    for entry in submission.entries:
        try:
            variant = _own_variant(bank, entry)
            marks = mark_answers(variant, typed_answers(variant.question, entry, problems))
            items.append(GradedItem(own_numbers_attempt(student, variant, marks), variant.question.points))
        except UserError as error:
            problems.append(Problem(entry.where, str(error)))
    return Graded(student, None, tuple(items))


def _paper_item(paper: Paper, entry: Entry, problems: list[Problem]) -> Item:
    if entry.item is None or not 1 <= entry.item <= len(paper.items):
        raise UserError(
            say(
                f"Each entry for paper {paper.id} needs an `item` from 1 to {len(paper.items)}."
                " Questions with their own numbers go in a submission with no `paper`.",
                f"试卷 {paper.id} 的每一项都需要 1 到 {len(paper.items)} 的 `item`。"
                "自带数值的题目请放在不含 `paper` 的答卷中。",
            )
        )
    if entry.given is not None:
        ignored = say(
            "`given` was ignored: a paper keeps its own numbers.", "已忽略 `given`：试卷以发卷时的数值为准。"
        )
        problems.append(Problem(entry.where, ignored))
    return paper.items[entry.item - 1]


def paper_answers(paper: Paper, submission: Submission, problems: list[Problem]) -> dict[int, dict[str, str]]:
    """The typed text by item number and part name."""
    answers: dict[int, dict[str, str]] = {item.number: {} for item in paper.items}
    for entry in submission.entries:
        try:
            item = _paper_item(paper, entry, problems)
            typed = typed_answers(item.variant.question, entry, problems)
            filled = {name: text for name, text in typed.items() if text.strip()}
            answers[item.number] = filled | answers[item.number]
            if not filled.items() <= answers[item.number].items():
                raise UserError(
                    say(
                        f"Item {item.number} is answered twice; the first answer counts.",
                        f"第 {item.number} 题作答了两次，以第一次为准。",
                    )
                )
        except UserError as error:
            problems.append(Problem(entry.where, str(error)))
    return answers


def _unheaded(item: Item, cells: Mapping[str, str] | None) -> list[str]:
    """The item, or those of its parts, that a spreadsheet has no column for."""
    if cells is None:
        return [str(item.number)]
    names = [part.name for part in item.variant.question.parts]
    if "" in cells or len(cells) >= len(names):
        return []
    headed = {resolve_name(label, names) for label in _by_part(dict.fromkeys(cells, "?"), names)}
    return [f"{item.number}.{name}" for name in names if name not in headed]


def _check_columns(paper: Paper, submission: Submission, problems: list[Problem]) -> None:
    """A spreadsheet that lacks a column is more often a slip than a class that left it blank."""
    headed = {entry.item: entry.answer for entry in submission.entries}
    if missing := ", ".join(one for item in paper.items for one in _unheaded(item, headed.get(item.number))):
        message = say(
            f"There is no column for item {missing}, so it is marked blank.",
            f"第 {missing} 题没有对应的列，按未作答处理。",
        )
        problems.append(Problem(replace(submission.where, line=1), message))


def mark_paper(paper: Paper, student: str, answers: Mapping[int, Mapping[str, str]]) -> Graded:
    """Every item of the paper, from its stored variant. One that is missing is blank."""
    marked = ((item, mark_answers(item.variant, answers.get(item.number, {}))) for item in paper.items)
    items = (GradedItem(paper_attempt(student, paper, item, marks), item.points) for item, marks in marked)
    return Graded(student, paper, tuple(items))


def _owner(paper: Paper, student: str) -> str:
    """Whose work this is. A worksheet made for nobody in particular may be handed in by anyone."""
    if LOCAL_STUDENT not in (paper.student, student) and student != paper.student:
        alike = id_core(student) == id_core(paper.student)
        raise UserError(
            say(
                f"Paper {paper.id} belongs to another student than {student}.",
                f"试卷 {paper.id} 不属于学生 {student}。",
            )
            + (suggestion(paper.student, [paper.student]) if alike else "")
        )
    return student or paper.student


def grade_submission(
    bank: Bank, papers: Mapping[str, Paper], submission: Submission, student: str, problems: list[Problem]
) -> Graded | None:
    """Marks it without recording. `student` is whose it is if it does not say; `papers` has its paper."""
    student = submission.student or student
    if submission.paper is None:
        graded = _grade_own_numbers(bank, submission, student, problems)
        return graded if graded.items else None
    try:
        paper = papers.get(submission.paper)
        if paper is None:
            raise UserError(
                say(
                    f"There is no paper {submission.paper} here. Grade it where it was issued.",
                    f"此处没有试卷 {submission.paper}。请在发出该试卷的地方批改。",
                )
            )
        owner, before = _owner(paper, student), len(problems)
        graded = mark_paper(paper, owner, paper_answers(paper, submission, problems))
        at_fault = submission.refused or len(problems) > before
        if graded.is_exam and at_fault and all(item.marks.is_blank for item in graded.items):
            raise UserError(
                say(
                    "No answer in this submission could be read, so it was not recorded.",
                    "这份答卷中没有可读取的作答，因此未予记录。",
                )
            )
        if submission.from_sheet:
            _check_columns(paper, submission, problems)
        return graded
    except UserError as error:
        problems.append(Problem(submission.where, str(error)))
        return None


def record_graded(connection: Connection, gradeds: Sequence[Graded], now: datetime) -> list[Graded]:
    """Record what is new. An item of a paper that was recorded before comes back with its stored mark."""
    answered = [item.attempt for graded in gradeds for item in graded.items if not item.marks.is_blank]
    records = iter(record_attempts(connection, answered, now))

    def recorded(item: GradedItem) -> GradedItem:
        if item.marks.is_blank:
            return item
        record = next(records)
        stands = item.attempt.paper and not record.is_new
        attempt = replace(item.attempt, marks=record.marks) if stands else item.attempt
        return GradedItem(attempt, item.points, record.attempt_id, record.is_new)

    return [replace(graded, items=tuple(map(recorded, graded.items))) for graded in gradeds]
