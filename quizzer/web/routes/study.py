"""The home page, revision sheets, derivations, progress and the plan."""

from io import StringIO
from typing import Annotated

from fastapi import APIRouter, Form, Response

from quizzer.bank.derived import CATALOGUE, derivation
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.sitting import current_standings
from quizzer.study import progress_text
from quizzer.study.course import in_course_order
from quizzer.study.dates import short_date
from quizzer.study.export import write_history
from quizzer.study.history import load_history
from quizzer.study.planning import USUAL_MINUTES, current_plan, revise_plan, save_plan, schedule_of
from quizzer.study.progress import progress_of
from quizzer.study.readiness import by_topic
from quizzer.study.wording import exam_day
from quizzer.web.access import SignedIn, Studying, Visit, not_found
from quizzer.web.pages import download, page, redirect

router = APIRouter()


def open_topics(visit: Visit) -> dict[str, list[str]]:
    """The topics that have something to practise, with those questions."""
    return by_topic(in_course_order(visit.site.bank.offered(visit.site.bank.ids)))


@router.get("/")
def home(visit: SignedIn) -> Response:
    db, bank = visit.site.db, visit.site.bank
    standings = current_standings(db, visit.student, visit.now)
    for standing in standings:
        if standing.is_running:
            return redirect(f"/exams/{standing.paper}")
    return page(
        visit.request,
        "home",
        topics=open_topics(visit),
        progress=progress_of(db, bank, visit.student, visit.now),
        status_name=progress_text.status_name,
        open_exams=[standing for standing in standings if standing.phase(visit.now) == "open"],
    )


@router.get("/topics/{name}")
def topic(visit: Studying, name: str) -> Response:
    bank, ids = visit.site.bank, open_topics(visit).get(name)
    if ids is None:
        raise not_found()
    return page(
        visit.request,
        "topic",
        topic=bank.topic(name),
        questions=list(bank.questions(ids, [])),
        derivations={key: entry for key, entry in CATALOGUE.items() if entry.topic == name},
    )


@router.get("/derivations/{name}")
def derivation_page(visit: Studying, name: str) -> Response:
    if name not in CATALOGUE:
        raise not_found()
    visit.embargo.check_derivation(name)
    steps = derivation(name)
    return page(visit.request, "derivation", entry=CATALOGUE[name], steps=say(steps.en, steps.zh))


@router.get("/progress")
def progress(visit: Studying) -> Response:
    found = progress_of(visit.site.db, visit.site.bank, visit.student, visit.now)
    return page(visit.request, "progress", progress=found, wording=progress_text)


@router.get("/progress/history.csv")
def history(visit: Studying) -> Response:
    file = StringIO()
    write_history(visit.site.db, visit.student, file)
    return download(file.getvalue().encode("utf-8-sig"), "history.csv", "text/csv")


def _plan_page(visit: Visit, problem: str = "", typed: tuple[str, int, list[str]] | None = None) -> Response:
    db, bank = visit.site.db, visit.site.bank
    plan = current_plan(db, visit.student, visit.now)
    stored = (plan.exam.isoformat(), plan.minutes, plan.names) if plan else ("", USUAL_MINUTES, [])
    return page(
        visit.request,
        "plan",
        400 if problem else 200,
        plan=plan,
        day=plan and exam_day(plan.exam, visit.now.date()),
        schedule=plan and schedule_of(plan, bank, load_history(db, bank, visit.student).learner, visit.now),
        short_date=short_date,
        topics=open_topics(visit),
        form=typed or stored,
        problem=problem,
    )


@router.get("/plan")
def plan_page(visit: Studying) -> Response:
    return _plan_page(visit)


@router.post("/plan")
def set_plan(
    visit: Studying,
    exam: Annotated[str, Form(max_length=100)],
    minutes: Annotated[int, Form()],
    names: Annotated[list[str], Form(default_factory=list, max_length=500)],
) -> Response:
    site = visit.site
    try:
        revise_plan(site.db, site.bank, visit.student, visit.now, exam=exam, minutes=minutes, names=names)
    except UserError as error:
        return _plan_page(visit, str(error), (exam, minutes, names))
    return redirect("/plan")


@router.post("/plan/clear")
def clear_plan(visit: Studying) -> Response:
    save_plan(visit.site.db, visit.student, None)
    return redirect("/plan")
