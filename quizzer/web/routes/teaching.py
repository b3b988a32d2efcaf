"""The instructor's pages: the class, its links, its mistakes, the questions, and running an exam."""

from collections import Counter
from random import Random
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response

from quizzer.bank import draw
from quizzer.exams import sitting
from quizzer.exams.class_mistakes import class_mistakes
from quizzer.exams.exam import Exam, find_exam, find_sitting, list_exams, set_extra_minutes
from quizzer.exams.release import release_marks, withhold_marks
from quizzer.exams.roster import find_student, load_roster
from quizzer.exams.tables import csv_bytes
from quizzer.study.course import in_course_order
from quizzer.study.readiness import by_topic
from quizzer.web import accounts
from quizzer.web.access import Teaching, Visit
from quizzer.web.pages import download, page, redirect
from quizzer_db import accounts as account_tables
from quizzer_db.sittings import set_door

router = APIRouter(prefix="/teach")

Field = Annotated[str, Form()]
Switch = Annotated[bool, Form()]

_MISTAKES_SHOWN = 50


def collected_exam(visit: Visit, name: str) -> Exam:
    """With every paper that ran out of time handed in."""
    sitting.collect_overdue(visit.site.db, visit.now)
    with visit.site.db.read() as connection:
        return find_exam(connection, name)


def back_to(exam: Exam, tab: str = "", anchor: str = "", **query: str) -> Response:
    return redirect(f"/teach/exam{tab}?{urlencode({'exam': exam.name, **query})}{anchor}")


@router.get("")
def overview(visit: Teaching) -> Response:
    with visit.site.db.read() as connection:
        exams = [(exam, sitting.standings_in(connection, exam.name)) for exam in list_exams(connection)]
    return page(visit.request, "teach/overview", exams=exams[::-1], now=visit.now)


@router.get("/students")
def students(visit: Teaching) -> Response:
    with visit.site.db.read() as connection:
        roster, joined = load_roster(connection), account_tables.with_password(connection)
        invited = account_tables.invited(connection, visit.now)
    return page(visit.request, "teach/students", roster=roster, joined=joined, invited=invited)


def _link(visit: Visit, secret: str) -> str:
    return f"{visit.site.address.public or str(visit.request.base_url).rstrip('/')}/join/{secret}"


@router.post("/students/link")
def invite_one(visit: Teaching, student: Field) -> Response:
    with visit.site.db.read() as connection:
        found = find_student(connection, student)
    secret = accounts.invite(visit.site.db, [found.id], visit.now)[found.id]
    return page(visit.request, "teach/link", student=found, link=_link(visit, secret))


@router.post("/students/links")
def invite_the_rest(visit: Teaching, again: Switch = False) -> Response:
    """Those with no password. A link that may already have been sent is replaced only if asked."""
    with visit.site.db.read() as connection:
        served = account_tables.with_password(connection)
        served |= set() if again else account_tables.invited(connection, visit.now)
        waiting = [student for student in load_roster(connection) if student.id not in served]
    secrets = accounts.invite(visit.site.db, [student.id for student in waiting], visit.now)
    rows = [[one.id, one.name, one.email, _link(visit, secrets[one.id])] for one in waiting]
    return download(csv_bytes([["id", "name", "email", "link"], *rows]), "links.csv", "text/csv")


@router.get("/mistakes")
def mistakes(visit: Teaching) -> Response:
    with visit.site.db.read() as connection:
        found = class_mistakes(connection)[:_MISTAKES_SHOWN]
    return page(visit.request, "teach/mistakes", mistakes=found)


@router.get("/questions")
def questions(visit: Teaching) -> Response:
    bank, problems = visit.site.bank, list[str]()
    grouped = by_topic(in_course_order(bank.ids))
    topics = {topic: list(bank.questions(ids, problems)) for topic, ids in grouped.items()}
    return page(visit.request, "teach/questions", topics=topics, problems=problems)


@router.get("/preview")
def preview(visit: Teaching, question: str, seed: int = 1) -> Response:
    variant = draw(visit.site.bank.find(question), Random(seed))
    return page(visit.request, "teach/preview", variant=variant, seed=seed)


@router.get("/exam")
def monitor(visit: Teaching, exam: str) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        standings = sorted(sitting.standings_in(connection, found.name), key=lambda one: one.student)
        names = {student.id: student.name for student in load_roster(connection)}
    counts = Counter(standing.phase(visit.now) for standing in standings)
    return page(
        visit.request,
        "teach/monitor",
        exam=found,
        standings=standings,
        names=names,
        counts=counts,
        now=visit.now,
    )


@router.post("/exam/door")
def open_or_close(visit: Teaching, exam: Field, is_open: Switch) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.write() as connection:
        set_door(connection, found.name, is_open)
    return back_to(found)


@router.post("/exam/extra")
def give_extra_time(
    visit: Teaching, exam: Field, student: Field, minutes: Annotated[int, Form()]
) -> Response:
    found = collected_exam(visit, exam)
    with visit.site.db.write() as connection:
        set_extra_minutes(connection, find_sitting(connection, found, student), minutes)
    return back_to(found)


@router.post("/exam/collect")
def collect(visit: Teaching, exam: Field, student: Field) -> Response:
    """The only end for an abandoned sitting that has no deadline."""
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        paper = find_sitting(connection, found, student).paper
    sitting.hand_in(visit.site.db, paper, visit.now)
    return back_to(found)


@router.post("/exam/release")
def release(visit: Teaching, exam: Field, is_released: Switch) -> Response:
    found = collected_exam(visit, exam)
    if is_released:
        release_marks(visit.site.db, found, visit.now)
    else:
        withhold_marks(visit.site.db, found)
    return back_to(found)
