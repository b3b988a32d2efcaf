"""Regrading on the original numbers. A preview runs the same code as the real thing, and writes nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from fractions import Fraction
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Question, Variant, bind
from quizzer.bank.given import given_names
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.exams.corrections import Change
from quizzer.exams.exam import (
    Exam,
    Regrade,
    Sitting,
    exam_questions,
    exam_sittings,
    find_exam,
    in_batches,
    locked_exam,
)
from quizzer.exams.override import checked_reason, decisions_in, superseding
from quizzer.exams.results import items_of, submissions_of, weights
from quizzer.exams.roster import Student
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import SCORING, Marks
from quizzer.grading.papers import load_variants, new_variant_id, source_rows, store_variants
from quizzer.render.question import whole_text
from quizzer_db import exams as tables
from quizzer_db.attempts import add_marks
from quizzer_db.database import Database

Progress = Callable[[Sequence[Sequence[Sitting]]], Iterable[Sequence[Sitting]]]
Place = tuple[str, int]  # A paper and an item.


@dataclass(frozen=True)
class Move:
    student: Student
    before: Fraction
    after: Fraction
    items: tuple[int, ...]  # Those marked differently.


@dataclass(frozen=True)
class Flag:
    student: str
    item: int
    message: str

    def __str__(self) -> str:
        return say(
            f"Student {self.student}, item {self.item}: the mark is kept and flagged. {self.message}",
            f"学生 {self.student} 第 {self.item} 题：保留原分并已标记。{self.message}",
        )


@dataclass(frozen=True)
class Regraded:
    regrades: tuple[Regrade, ...]  # Empty if there is nothing to do.
    applied: bool
    moves: list[Move] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    reworded: set[str] = field(default_factory=set)  # Questions that now ask something else.
    held_down: list[tuple[str, str]] = field(default_factory=list)  # Students and parts, as in 3.w1.


@dataclass
class _Job:
    connection: Connection
    before: Exam
    after: Exam
    corrected: Mapping[str, tuple[Question, Regrade]]
    outcome: Regraded
    compared: set[str] = field(default_factory=set)


def _check_parts(stored: Question, corrected: Question) -> None:
    names = [part.name for part in stored.parts]
    if sorted(names) != sorted(part.name for part in corrected.parts):
        listing = ", ".join(names)
        raise UserError(
            say(
                f"{stored.id} must keep the parts that students answered: {listing}. To stop one counting,"
                " give it `(0 points)`. Nothing was changed.",
                f"{stored.id} 须保留学生作答时的小题：{listing}。如需某小题不计分，请标为 `(0 分)`。"
                "未作任何改动。",
            )
        )


def _check_draws(issued: Variant, corrected: Question) -> None:
    if missing := ", ".join(name for name in given_names(corrected) if name not in issued.given):
        raise UserError(
            say(
                f"The corrected {corrected.id} draws {missing}, which the papers do not have. Keep the names"
                " of the drawn values as they were. Nothing was changed.",
                f"更正后的 {corrected.id} 需要抽取 {missing}，而试卷中没有这些值。请保持抽取值的名称不变。"
                "未作任何改动。",
            )
        )


def _regrades(
    exam: Exam, stored: Mapping[str, Question], changes: Sequence[Change], reason: str, now: datetime
) -> list[Regrade]:
    """Those changes that change anything."""
    regrades: list[Regrade] = []
    for change in {change.question.id: change for change in changes}.values():
        question, current = change.question, stored[change.question.id]
        dropped = exam.dropped.get(question.id)
        if change.action == "correct":
            if question.content_hash == current.content_hash:
                continue
            _check_parts(current, question)
        elif change.action == (dropped.action if dropped else "restore"):
            continue
        source = question if change.action == "correct" else current
        number, in_bank = len(exam.regrades) + len(regrades) + 1, change.in_bank or exam.in_bank[question.id]
        regrades.append(
            Regrade(number, question.id, change.action, source.content_hash, in_bank, reason, now)
        )
    return regrades


def _rebound(job: _Job, issued: Variant, question: Question) -> Variant:
    variant = bind(question, {name: issued.given[name] for name in given_names(question)})
    if question.id not in job.compared:
        if whole_text(replace(variant, targets=issued.targets)) != whole_text(issued):
            job.outcome.reworded.add(question.id)
        job.compared.add(question.id)
    return variant


def _held_down(row: Any, new: Marks) -> list[str]:
    """The parts that have become right, yet keep the lower score that a person gave them when wrong."""
    decisions = decisions_in(row.parts)
    was_wrong = {part["name"] for part in row.parts if part["verdict"] not in SCORING}
    lowered = {name for name, decision in decisions.items() if decision.share < 1} & was_wrong
    return [part.name for part in new.parts if part.name in lowered and part.verdict in SCORING]


def _remark(
    job: _Job, sittings: Sequence[Sitting], items: Sequence[Any], current: dict[int, Any]
) -> dict[int, Fraction]:
    """Correct these items, and every answer ever given to them. Gives each attempt's new share."""
    connection, students = job.connection, {sitting.paper: sitting.student.id for sitting in sittings}
    issued = load_variants(connection, [item.variant for item in items])
    earlier = tables.latest_corrections(connection, students)
    answered: dict[Place, list[Any]] = {}
    for row in current.values():
        answered.setdefault((row.paper, row.item), []).append(row)
    variants, corrections = [], []
    marks: list[dict[str, Any]] = []
    for item in items:
        (question, regrade), place = job.corrected[item.question], (item.paper, item.item)
        _check_draws(issued[item.variant], question)
        variant_id, flag = new_variant_id(), ""
        try:
            variant = _rebound(job, issued[item.variant], question)
            marked = [
                (row, mark_answers(variant, Marks.from_data(row.parts).typed))
                for row in answered.get(place, ())
            ]
        except UserError as error:
            variant_id, flag = earlier.get(place, item).variant, printable(str(error))
            job.outcome.flags.append(Flag(students[item.paper], item.item, flag))
        else:
            variants.append((variant_id, variant))
            held = dict.fromkeys(name for row, new in marked for name in _held_down(row, new))
            job.outcome.held_down.extend((students[item.paper], f"{item.item}.{name}") for name in held)
            marks += [
                superseding(row, new, decisions_in(row.parts), "regrade", regrade.reason, regrade.created_at)
                | {"variant": variant_id}
                for row, new in marked
            ]
        corrections.append(
            {
                "paper": item.paper,
                "item": item.item,
                "regrade": regrade.number,
                "variant": variant_id,
                "flag": flag,
            }
        )
    if job.outcome.applied:
        store_variants(connection, variants)
        tables.add_rows(connection, tables.corrections, corrections)
        add_marks(connection, marks)
    return {row["attempt"]: row["score"] / row["max_score"] for row in marks}


def _total(exam: Exam, items: Sequence[Any], shares: Sequence[Fraction]) -> Fraction:
    worth, dropped = weights(exam, [(item.question, item.points) for item in items]), exam.dropped
    earned = (1 if item.question in dropped else share for item, share in zip(items, shares, strict=True))
    return sum((points * share for points, share in zip(worth, earned, strict=True)), Fraction())


def _regrade_batch(job: _Job, sittings: Sequence[Sitting]) -> None:
    connection, paper_ids = job.connection, [sitting.paper for sitting in sittings]
    items, handed_in = items_of(connection, paper_ids), submissions_of(connection, paper_ids)
    current = {row.attempt: row for row in tables.mark_rows(connection, paper_ids)}
    touched = [item for rows in items.values() for item in rows if item.question in job.corrected]
    new_shares = _remark(job, sittings, touched, current)
    named = {regrade.question for regrade in job.outcome.regrades if regrade.action != "correct"}
    for sitting in sittings:
        if sitting.counted:
            rows, counted = items[sitting.paper], handed_in[sitting.paper][sitting.counted - 1].attempts
            old = [current[attempt].score / current[attempt].max_score for attempt in counted]
            new = [new_shares.get(attempt, share) for attempt, share in zip(counted, old, strict=True)]
            before, after = _total(job.before, rows, old), _total(job.after, rows, new)
            moved = tuple(
                row.item for row, a, b in zip(rows, old, new, strict=True) if a != b or row.question in named
            )
            if before != after or old != new:
                job.outcome.moves.append(Move(sitting.student, before, after, moved))


def regrade(
    db: Database,
    name: str,
    changes: Sequence[Change],
    reason: str,
    apply: bool,
    now: datetime,
    progress: Progress = iter,
) -> Regraded:
    """Who changes, and by how much. With `apply` it is written in one transaction: all of it or none."""
    with (db.write if apply else db.read)() as connection:
        exam = (
            locked_exam(connection, find_exam(connection, name).name)
            if apply
            else find_exam(connection, name)
        )
        regrades = _regrades(
            exam, exam_questions(connection, exam), changes, reason and checked_reason(reason), now
        )
        outcome = Regraded(tuple(regrades), applied=apply and bool(regrades))
        if not regrades:
            return outcome
        questions = {change.question.id: change.question for change in changes}
        corrected = {
            one.question: (questions[one.question], one) for one in regrades if one.action == "correct"
        }
        if apply:
            tables.add_sources(connection, source_rows(questions.values()))
            tables.add_rows(
                connection, tables.regrades, [{"exam": exam.name, **asdict(one)} for one in regrades]
            )
        job = _Job(connection, exam, replace(exam, regrades=(*exam.regrades, *regrades)), corrected, outcome)
        for sittings in progress(list(in_batches(exam_sittings(connection, exam)))):
            _regrade_batch(job, sittings)
        return outcome
