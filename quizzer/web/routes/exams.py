"""A student's exams: starting, saving, handing in, and the marks once they are released."""

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from quizzer.bank import Variant
from quizzer.exams import sitting
from quizzer.exams.embargo import embargo_on
from quizzer.exams.exam import find_exam, paper_sittings
from quizzer.exams.results import Result, sitting_result
from quizzer.grading.papers import load_papers
from quizzer.web.access import SignedIn, Visit, not_found
from quizzer.web.pages import page, redirect
from quizzer.web.paper import ItemNumber, Save, Timing, late_question, paper_page, part_at, saved, timing
from quizzer.web.rounds import stored_variant
from quizzer_db import sittings as tables

router = APIRouter()


def _among(standings: list[sitting.Standing], paper: str) -> sitting.Standing:
    for standing in standings:
        if standing.paper == paper:
            return standing
    raise not_found()


def own_standing(visit: Visit, paper: str) -> sitting.Standing:
    with visit.site.db.glance() as connection:
        standings = sitting.standings_of(connection, visit.student)
    if any(standing.phase(visit.now) == "overdue" for standing in standings):
        standings = sitting.current_standings(visit.site.db, visit.student, visit.now)
    return _among(standings, paper)


def released_result(visit: Visit, standing: sitting.Standing) -> Result | None:
    """None before release. It is withheld while it could give away another exam of theirs."""
    if not standing.may_see_marks:
        return None
    with visit.site.db.read() as connection:
        embargo = embargo_on(connection, visit.student, visit.now)
        embargo.check_not_sitting()
        place = paper_sittings(connection, [standing.paper])[standing.paper]
        result = sitting_result(connection, find_exam(connection, standing.exam), place)
    for item in result.items:
        embargo.check(item.variant.question)
    return result


@router.get("/exams")
def exams(visit: SignedIn) -> Response:
    standings = sitting.current_standings(visit.site.db, visit.student, visit.now)
    return page(visit.request, "exams", standings=standings, now=visit.now)


@router.get("/exams/{paper}")
def exam(visit: SignedIn, paper: str) -> Response:
    standing = own_standing(visit, paper)
    if not standing.is_running:
        result = released_result(visit, standing)
        return page(visit.request, "exam", standing=standing, now=visit.now, result=result)
    with visit.site.db.glance() as connection:
        issued, drafts = load_papers(connection, [paper])[paper], sitting.saved_drafts(connection, paper)
    last_stamp = max((draft.stamp for draft in drafts), default=0)
    title = standing.title or standing.exam
    return paper_page(visit, title, issued, sitting.as_answers(drafts), standing.deadline, last_stamp)


@router.post("/exams/{paper}/start")
def start(visit: SignedIn, paper: str) -> Response:
    sitting.start(visit.site.db, own_standing(visit, paper).paper, visit.now)
    return redirect(f"/exams/{paper}")


def _check_sitting(visit: Visit, paper: str) -> sitting.Standing:
    standing = own_standing(visit, paper)
    sitting.check_sitting(standing, visit.now)
    return standing


def _own_item(connection: Connection, visit: Visit, paper: str, item: int) -> Variant | None:
    row = tables.item_variant(connection, visit.student, paper, item)
    return stored_variant(connection, row) if row else None


@router.post("/exams/{paper}/answers")
def save(visit: SignedIn, paper: str, sent: Save) -> Response:
    with visit.site.db.glance() as connection:
        variant = _own_item(connection, visit, paper, sent.item)
    if variant is None or sent.part >= len(variant.question.parts):
        _check_sitting(visit, paper)  # First, or a 404 would tell the paper's shape.
        raise not_found()
    draft = sitting.Draft(sent.item, part_at(variant, sent.part).name, sent.typed, sent.stamp)
    draft, standing = sitting.save(visit.site.db, paper, draft, visit.now)
    return saved(visit, variant, draft, standing.deadline)


@router.get("/exams/{paper}/stems/{item}")
def stem(visit: SignedIn, paper: str, item: ItemNumber) -> Response:
    with visit.site.db.glance() as connection:
        standing = _among(sitting.standings_of(connection, visit.student), paper)
        sitting.check_sitting(standing, visit.now)
        if (variant := _own_item(connection, visit, paper, item)) is None:
            raise not_found()
        drafts = sitting.saved_drafts(connection, paper)  # Another window may have answered it meanwhile.
    return late_question(visit, item, variant, sitting.as_answers(drafts).get(item, {}))


@router.get("/exams/{paper}/clock")
def clock(visit: SignedIn, paper: str) -> Timing:
    return timing(visit, _check_sitting(visit, paper).deadline)


@router.post("/exams/{paper}/hand-in")
def hand_in(visit: SignedIn, paper: str) -> Response:
    sitting.hand_in(visit.site.db, own_standing(visit, paper).paper, visit.now)
    return redirect(f"/exams/{paper}")
