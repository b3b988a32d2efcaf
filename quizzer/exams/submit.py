"""Recording what is handed in for an exam paper.

Every different submission is kept, and the last one received counts. One that was received before changes
nothing. A blank one, or one that comes after the marks were released, never displaces another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.exams.exam import Exam, Sitting, locked_exam, paper_sittings
from quizzer.exams.override import carry_overrides, checked_reason
from quizzer.exams.results import corrected_papers, submissions_of, weights, with_credit
from quizzer.grading.grade import Graded, GradedItem, Standing, mark_paper
from quizzer.grading.papers import load_papers
from quizzer.grading.record import Recorded, record_attempts
from quizzer_db import exams as tables


def _up_to_date(connection: Connection, gradeds: Sequence[Graded]) -> list[Graded]:
    """Marked again, if a regrade was applied between the marking and the lock."""
    latest = tables.latest_corrections(connection, {graded.paper.id for graded in gradeds if graded.paper})

    def fresh(graded: Graded) -> Graded:
        paper = graded.paper
        if paper is None or all(
            row.variant == item.variant_id
            for item in paper.items
            if (row := latest.get((paper.id, item.number)))
        ):
            return graded
        answers = {number: item.marks.typed for number, item in enumerate(graded.items, 1)}
        return mark_paper(corrected_papers(connection, [paper])[0], graded.student, answers)

    return list(map(fresh, gradeds))


def _as_recorded(exam: Exam, graded: Graded, records: Sequence[Recorded], standing: Standing) -> Graded:
    questions = [item.attempt.variant.question.id for item in graded.items]
    worth = weights(exam, [(one, item.points) for one, item in zip(questions, graded.items, strict=True)])
    items = []
    for item, record, question, points in zip(graded.items, records, questions, worth, strict=True):
        marks, overrides = with_credit(exam, question, points, record.marks, record.overrides)
        attempt = item.attempt if marks is item.marks else replace(item.attempt, marks=marks)
        items.append(GradedItem(attempt, points, record.attempt_id, record.is_new, overrides))
    return replace(graded, items=tuple(items), standing=standing)


def _standing(exam: Exam, graded: Graded, attempts: list[int], earlier: list[Any], counted: int) -> Standing:
    if attempts in earlier:
        return Standing(exam.name, earlier.index(attempts) + 1, counted, is_new=False)
    number = len(earlier) + 1
    held_back = exam.released or all(item.marks.is_blank for item in graded.items)
    return Standing(exam.name, number, counted if counted and held_back else number, is_new=True)


def _locked(connection: Connection, paper_ids: Sequence[str]) -> tuple[dict[str, Exam], dict[str, Sitting]]:
    names = {sitting.exam for sitting in paper_sittings(connection, paper_ids).values()}
    exams = {name: locked_exam(connection, name, shared=True) for name in sorted(names)}
    tables.lock_sittings(connection, paper_ids)
    return exams, paper_sittings(connection, paper_ids)


def record_submissions(
    connection: Connection, gradeds: Sequence[Graded], sources: Sequence[str], now: datetime
) -> list[Graded]:
    """Record marked exam papers in the order received. They come back with their stored marks."""
    paper_ids = [graded.paper.id for graded in gradeds if graded.paper]
    exams, sittings = _locked(connection, paper_ids)
    earlier = {
        paper: [row.attempts for row in rows] for paper, rows in submissions_of(connection, paper_ids).items()
    }
    counted = {paper: sitting.counted or 0 for paper, sitting in sittings.items()}
    gradeds = _up_to_date(connection, gradeds)
    stored = iter(record_attempts(connection, [item.attempt for one in gradeds for item in one.items], now))
    rows, chosen, recorded = [], {}, []
    for paper, graded, source in zip(paper_ids, gradeds, sources, strict=True):
        records, exam = [next(stored) for _ in graded.items], exams[sittings[paper].exam]
        attempts = [record.attempt_id for record in records]
        standing = _standing(exam, graded, attempts, earlier[paper], counted[paper])
        if standing.is_new:
            if counted[paper]:
                records = carry_overrides(connection, paper, earlier[paper][counted[paper] - 1], records, now)
            earlier[paper].append(attempts)
            row = {"paper": paper, "number": standing.number, "attempts": attempts}
            rows.append(row | {"source": printable(source), "created_at": now})
            if standing.counts:
                counted[paper], chosen[paper] = standing.number, {"counted": standing.number, "reason": ""}
        recorded.append(_as_recorded(exam, graded, records, standing))
    tables.add_rows(connection, tables.submissions, rows)
    tables.update_sittings(connection, chosen)
    return recorded


def submit_paper(
    connection: Connection, paper_id: str, answers: Mapping[int, Mapping[str, str]], now: datetime
) -> Graded:
    """Mark and record the typed text, by item number and part name, within the caller's write."""
    paper = corrected_papers(connection, [load_papers(connection, [paper_id])[paper_id]])[0]
    return record_submissions(connection, [mark_paper(paper, paper.student, answers)], ["online"], now)[0]


def choose_submission(connection: Connection, sitting: Sitting, number: int, reason: str) -> None:
    """Make this one count, until another arrives. With 0, none does: the student is absent."""
    _locked(connection, [sitting.paper])
    count = len(submissions_of(connection, [sitting.paper])[sitting.paper])
    if not 0 <= number <= count:
        raise UserError(
            say(
                f"Student {sitting.student.id} has no submission {number}; there are {count}.",
                f"学生 {sitting.student.id} 没有第 {number} 次提交，共有 {count} 次。",
            )
        )
    tables.update_sittings(
        connection, {sitting.paper: {"counted": number or None, "reason": checked_reason(reason)}}
    )
