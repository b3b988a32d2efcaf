"""Mock exams, on the same page as a real one."""

from datetime import UTC, datetime
from random import Random
from typing import Annotated

from fastapi import APIRouter, Form, Response

from quizzer.common.language import say
from quizzer.exams.sitting import Closed, Draft
from quizzer.grading.papers import Item
from quizzer.study import mock as mocks
from quizzer.study.planning import current_plan, exam_ids
from quizzer.web.access import Studying, StudyVisit, not_found
from quizzer.web.pages import page, redirect
from quizzer.web.paper import ItemNumber, Save, Timing, late_question, paper_page, part_at, saved, timing
from quizzer.web.routes.study import open_topics

router = APIRouter()


def _own_mock(visit: StudyVisit, paper: str) -> mocks.Mock:
    if mock := mocks.load_mock(visit.site.db, visit.student, paper):
        return mock
    raise not_found()


def _item(mock: mocks.Mock, number: int) -> Item:
    if number > len(mock.paper.items):
        raise not_found()
    return mock.paper.items[number - 1]


def _over() -> Closed:
    return Closed(say("This mock exam is over.", "本场模拟考试已结束。"))


@router.get("/mock")
def mock_page(visit: Studying) -> Response:
    latest = mocks.load_mock(visit.site.db, visit.student)
    return page(visit.request, "mock", latest=latest, topics=open_topics(visit), limits=mocks)


@router.post("/mock")
def start(
    visit: Studying,
    minutes: Annotated[int, Form()],
    names: Annotated[list[str], Form(default_factory=list, max_length=500)],
) -> Response:
    db, bank = visit.site.db, visit.site.bank
    latest = mocks.load_mock(db, visit.student)
    if latest is None or latest.finished_at:
        ids = bank.select(names) if names else exam_ids(bank, current_plan(db, visit.student, visit.now))
        setting = mocks.Setting(visit.embargo.among(ids), minutes)
        latest = mocks.start_mock(
            db, bank, visit.student, setting, Random(), visit.now, [], visit.embargo.draw
        )
    return redirect(f"/mock/{latest.paper.id}")


@router.get("/mock/{paper}")
def show(visit: Studying, paper: str) -> Response:
    mock = _own_mock(visit, paper)
    if mock.is_open(visit.now):
        return paper_page(visit, say("Mock exam", "模拟考试"), mock.paper, mock.answers, mock.deadline)
    graded = mocks.hand_in(visit.site.db, mock.paper, visit.now)
    for item in mock.paper.items:
        visit.embargo.check(item.variant.question)
    return page(visit.request, "mock_review", graded=graded)


@router.post("/mock/{paper}/answers")
def save(visit: Studying, paper: str, sent: Save) -> Response:
    mock = _own_mock(visit, paper)
    item = _item(mock, sent.item)
    part, typed_at = part_at(item.variant, sent.part), datetime.fromtimestamp(sent.stamp / 1000, UTC)
    if not mocks.save_answer(visit.site.db, mock.paper, item, part.name, sent.typed, visit.now, typed_at):
        raise _over()
    held = _own_mock(visit, paper).typed(item, part.name)
    return saved(visit, item.variant, Draft(item.number, part.name, held, sent.stamp), mock.deadline)


@router.get("/mock/{paper}/stems/{item}")
def stem(visit: Studying, paper: str, item: ItemNumber) -> Response:
    mock = _own_mock(visit, paper)
    return late_question(visit, item, _item(mock, item).variant, mock.answers.get(item, {}))


@router.get("/mock/{paper}/clock")
def clock(visit: Studying, paper: str) -> Timing:
    mock = _own_mock(visit, paper)
    if not mock.is_open(visit.now):
        raise _over()
    return timing(visit, mock.deadline)


@router.post("/mock/{paper}/hand-in")
def hand_in(visit: Studying, paper: str) -> Response:
    mocks.hand_in(visit.site.db, _own_mock(visit, paper).paper, visit.now)
    return redirect(f"/mock/{paper}")
