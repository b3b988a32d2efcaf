"""The instructor's pages for an exam's marks: review, overrides, regrades, statistics and the gradebook."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from quizzer.bank import Bank
from quizzer.common.files import decode
from quizzer.exams import corrections, review_text
from quizzer.exams.exam import Exam, exam_questions, find_sitting
from quizzer.exams.explain import explain, rule_text
from quizzer.exams.gradebook import gradebook
from quizzer.exams.override import find_answer, override_answers
from quizzer.exams.regrade import Regraded, regrade
from quizzer.exams.review import find_group, review_exam
from quizzer.exams.stats import exam_stats
from quizzer.exams.stats_text import stats_text
from quizzer.exams.tables import csv_bytes, xlsx_bytes
from quizzer.web.access import Teaching, Visit
from quizzer.web.pages import download, page
from quizzer.web.routes.teaching import Field, Switch, back_to, collected_exam

router = APIRouter(prefix="/teach/exam")

_GROUPS_SHOWN = 100
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Correction(BaseModel):
    exam: str
    question: str
    way: Literal["bank", "tolerance", "source", "drop", "credit", "restore"]
    part: str = ""
    tolerance: str = ""
    source: str = ""
    reason: str = ""


class CorrectionForm(Correction):
    apply: bool = False


@router.get("/review")
def review(visit: Teaching, exam: str, everything: bool = False) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        queue = review_exam(connection, found)
    groups = queue.groups if everything else queue.pressing
    return page(
        visit.request,
        "teach/review",
        exam=found,
        review=queue,
        groups=groups[:_GROUPS_SHOWN],
        waiting=len(groups),
    )


@router.post("/review")
def decide_group(visit: Teaching, exam: Field, group: Field, score: Field, reason: Field) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        answers = find_group(review_exam(connection, found), group).answers
    with visit.site.db.write() as connection:
        override_answers(connection, found, answers, score, reason, visit.now)
    return back_to(found, "/review")


@router.get("/paper")
def paper(visit: Teaching, exam: str, student: str) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        explanation = explain(connection, found, find_sitting(connection, found, student))
    return page(visit.request, "teach/paper", exam=found, explanation=explanation, rule_text=rule_text)


@router.post("/paper")
def override(
    visit: Teaching,
    exam: Field,
    student: Field,
    item: Annotated[int, Form()],
    part: Field,
    reason: Field,
    score: Field = "",
    undo: Switch = False,
) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.write() as connection:
        answer = find_answer(connection, found, student, item, part)
        override_answers(connection, found, [answer], None if undo else score, reason, visit.now)
    return back_to(found, "/paper", f"#item-{item}", student=student)


def _regrade_page(
    visit: Visit, exam: Exam, asked: Correction | None = None, outcome: Regraded | None = None
) -> Response:
    with visit.site.db.read() as connection:
        questions = exam_questions(connection, exam)
    return page(
        visit.request,
        "teach/regrade",
        exam=exam,
        questions=questions,
        asked=asked and asked.model_dump(include=set(Correction.model_fields)),
        outcome=outcome,
        source_text=corrections.source_text,
        regrade_line=review_text.regrade_line,
    )


@router.get("/regrade")
def regrade_page(visit: Teaching, exam: str) -> Response:
    return _regrade_page(visit, collected_exam(visit, exam))


def _change(visit: Visit, exam: Exam, asked: Correction) -> corrections.Change:
    with visit.site.db.read() as connection:
        stored = corrections.exam_question(exam, exam_questions(connection, exam), asked.question)
    if asked.way == "bank":  # Read afresh, since the point is that a file has been edited.
        return corrections.from_bank(Bank(visit.site.bank.folders), stored)
    if asked.way == "source":
        return corrections.from_text(stored, decode(asked.source.encode(errors="replace"), stored.id))
    if asked.way == "tolerance":
        return corrections.with_tolerance(stored, asked.part or None, asked.tolerance)
    return corrections.Change(asked.way, stored)


@router.post("/regrade")
def preview_or_apply(visit: Teaching, asked: Annotated[CorrectionForm, Form()]) -> Response:
    found = collected_exam(visit, asked.exam)
    change = _change(visit, found, asked)
    outcome = regrade(visit.site.db, found.name, [change], asked.reason, asked.apply, visit.now)
    return _regrade_page(visit, collected_exam(visit, found.name), asked, outcome)


@router.get("/statistics")
def statistics(visit: Teaching, exam: str) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        stats = exam_stats(connection, found)
    return page(visit.request, "teach/statistics", exam=found, report=stats_text(stats))


@router.get("/gradebook")
def download_gradebook(visit: Teaching, exam: str, form: Literal["csv", "xlsx"] = "csv") -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        rows = gradebook(connection, found)
    body, media_type = (csv_bytes(rows), "text/csv") if form == "csv" else (xlsx_bytes(rows), _XLSX)
    return download(body, f"gradebook.{form}", media_type)
