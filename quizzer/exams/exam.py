"""An issued exam, and who has which of its papers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import Connection

from quizzer.bank import Question
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.exams.roster import Student, find_student
from quizzer.grading.papers import Paper, load_papers, load_questions
from quizzer_db import exams as tables

T = TypeVar("T")

PAPERS_AT_ONCE = 25  # Bounds memory, how long the database stays locked, and how long a bar stands still.
MAX_MINUTES = 100_000


@dataclass(frozen=True)
class Pool:
    """One `[[item]]` of the exam file: `count` of these questions, worth `points` each."""

    names: tuple[str, ...]
    count: int
    points: Fraction
    questions: tuple[str, ...]


@dataclass(frozen=True)
class Regrade:
    number: int
    question: str
    action: str  # correct, drop, credit or restore
    source: str
    in_bank: str
    reason: str
    created_at: datetime


@dataclass(frozen=True)
class Exam:
    name: str
    title: str
    language: str
    opens: datetime | None
    closes: datetime | None
    minutes: int | None
    pools: tuple[Pool, ...]
    sources: Mapping[str, str]  # The hash of each question as first issued.
    released_at: datetime | None
    created_at: datetime
    regrades: tuple[Regrade, ...]

    @property
    def points(self) -> Fraction:
        """The total of every paper, whatever is dropped."""
        return sum((pool.count * pool.points for pool in self.pools), Fraction())

    @property
    def item_count(self) -> int:
        return sum(pool.count for pool in self.pools)

    @property
    def released(self) -> bool:
        return self.released_at is not None

    @property
    def in_bank(self) -> dict[str, str]:
        """The hash that each question had in the bank when it was last issued or regraded."""
        return {**self.sources, **{one.question: one.in_bank for one in self.regrades}}

    @cached_property
    def dropped(self) -> dict[str, Regrade]:
        """The regrade by which each question is now dropped or credited to all."""
        latest = {one.question: one for one in self.regrades if one.action != "correct"}
        return {question: one for question, one in latest.items() if one.action != "restore"}


@dataclass(frozen=True)
class Sitting:
    """One student's place in an exam."""

    exam: str
    student: Student
    paper: str
    extra_minutes: int
    counted: int | None  # The number of the submission that counts; None until one is handed in.
    reason: str  # Why it counts, if a person chose it.


def _exam(connection: Connection, row: Any) -> Exam:
    pools = tuple(
        Pool(tuple(pool["names"]), pool["count"], Fraction(pool["points"]), tuple(pool["questions"]))
        for pool in row.pools
    )
    regrades = tuple(Regrade(*one[1:]) for one in tables.regrade_rows(connection, row.name))
    return Exam(**row._asdict() | {"pools": pools, "regrades": regrades})


def list_exams(connection: Connection) -> list[Exam]:
    """Oldest first."""
    return [_exam(connection, row) for row in tables.exam_rows(connection)]


def exam_named(connection: Connection, name: str) -> Exam | None:
    """In any letter case."""
    if name.isprintable() and (row := tables.exam_row(connection, name)):
        return _exam(connection, row)
    rows = (row for row in tables.exam_rows(connection) if row.name.casefold() == name.strip().casefold())
    return next((_exam(connection, row) for row in rows), None)


def find_exam(connection: Connection, name: str) -> Exam:
    if exam := exam_named(connection, name):
        return exam
    near = suggestion(name, [row.name for row in tables.exam_rows(connection)])
    raise UserError(
        say(f"There is no exam `{name[:100]}`.", f"没有名为 `{name[:100]}` 的考试。")
        + (
            near
            or say(" `quizzer exam list` shows those issued.", "可用 `quizzer exam list` 查看已发的考试。")
        )
    )


def locked_exam(connection: Connection, name: str, shared: bool = False) -> Exam:
    """As it is now. Until the write ends, nobody else changes its marks unless both have it `shared`."""
    tables.lock_exam(connection, name, shared)
    return find_exam(connection, name)


def exam_questions(connection: Connection, exam: Exam) -> dict[str, Question]:
    """Every question that a paper may hold, by id, as stored and since corrected."""
    hashes = {**exam.sources, **{one.question: one.source for one in exam.regrades}}
    questions = load_questions(connection, set(hashes.values()))
    return {question: questions[key] for question, key in hashes.items()}


def _sittings(connection: Connection, *conditions: Any) -> list[Sitting]:
    rows = sorted(tables.sitting_rows(connection, *conditions), key=lambda row: (row.student, row.exam))
    return [
        Sitting(
            row.exam,
            Student(row.id, row.name, row.email, row.section, row.login),
            row.paper,
            row.extra_minutes,
            row.counted,
            row.reason,
        )
        for row in rows
    ]


def exam_sittings(connection: Connection, exam: Exam) -> list[Sitting]:
    """In order of student id."""
    return _sittings(connection, tables.sittings.c.exam == exam.name)


def student_sittings(connection: Connection, student: str) -> list[Sitting]:
    return _sittings(connection, tables.sittings.c.student == student)


def paper_sittings(connection: Connection, paper_ids: Sequence[str]) -> dict[str, Sitting]:
    """Those that are exam papers, by paper."""
    return {
        sitting.paper: sitting
        for batch in in_batches(paper_ids)
        for sitting in _sittings(connection, tables.sittings.c.paper.in_(batch))
    }


def find_sitting(connection: Connection, exam: Exam, student: str) -> Sitting:
    student = find_student(connection, student).id
    for sitting in student_sittings(connection, student):
        if sitting.exam == exam.name:
            return sitting
    raise UserError(
        say(
            f"Student {student} has no paper for {exam.name}. Run `quizzer exam issue` again to add one.",
            f"学生 {student} 没有 {exam.name} 的试卷。再次运行 `quizzer exam issue` 即可补发。",
        )
    )


def in_batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    return (values[start : start + PAPERS_AT_ONCE] for start in range(0, len(values), PAPERS_AT_ONCE))


def issued_papers(connection: Connection, sittings: Sequence[Sitting]) -> Iterator[tuple[Sitting, Paper]]:
    """As the students see them. No regrade changes these."""
    for batch in in_batches(sittings):
        papers = load_papers(connection, [sitting.paper for sitting in batch])
        yield from ((sitting, papers[sitting.paper]) for sitting in batch)


def release(connection: Connection, exam: Exam, now: datetime | None) -> None:
    """Let students see their marks from `now`; None hides them again."""
    tables.update_exam(connection, exam.name, {"released_at": now and (exam.released_at or now)})


def set_extra_minutes(connection: Connection, sitting: Sitting, minutes: int) -> None:
    if not 0 <= minutes <= MAX_MINUTES:
        raise UserError(
            say(
                f"Extra time is from 0 to {MAX_MINUTES:,} minutes.",
                f"加时须在 0 到 {MAX_MINUTES:,} 分钟之间。",
            )
        )
    tables.update_sittings(connection, {sitting.paper: {"extra_minutes": minutes}})
