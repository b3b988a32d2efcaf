"""Draw questions, mark answers, hand in answers files and read results.

Make a token on the account page, and send it as `Authorization: Bearer TOKEN`.
Text comes in English or Chinese, by `Accept-Language`.
"""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from quizzer.common.files import decode
from quizzer.common.language import current_language, say
from quizzer.exams.embargo import Withheld
from quizzer.exams.intake import grade_text
from quizzer.exams.own_work import OwnWork, grade_own_work
from quizzer.exams.results import ItemResult, Result, iter_results
from quizzer.exams.sitting import Standing, current_standings
from quizzer.grading.feedback import instruction
from quizzer.render import question as text
from quizzer.render.report import part_json, report_json
from quizzer.study.progress import progress_json, progress_of
from quizzer.web import rounds, shapes
from quizzer.web.access import ApiCaller, ApiStudying, ApiTeaching, Visit
from quizzer.web.pages import as_json
from quizzer.web.routes.exams import released_result
from quizzer.web.routes.teaching import collected_exam

_FAILURES = {
    400: "It cannot be done; `detail` says why.",
    401: "The token is missing, wrong or expired.",
    403: "It is the instructor's, or is kept back until an exam is handed in or its marks are released.",
    404: "There is no such thing, or it is someone else's.",
    409: "That part is not the one to answer now.",
    422: "The request is not of the documented shape.",
}
_FILE_NAME = "answers.json"
_ANSWERS_FILE = {
    "schema": {"type": ["object", "array"], "description": "One submission, or a list of them."},
    "example": {
        "answers": [
            {
                "question": "metrics/precision",
                "given": {"tp": 30, "fp": 10, "fn": 20, "tn": 140},
                "answer": "3/4",
            }
        ]
    },
}

router = APIRouter(
    prefix="/api",
    responses={status: {"model": shapes.Failure, "description": why} for status, why in _FAILURES.items()},
    generate_unique_id_function=lambda route: route.name,
)


def _next_part(held: rounds.OpenRound) -> shapes.AskedPart | None:
    variant, part = held.current.variant, held.next_part
    if part is None:
        return None
    return shapes.AskedPart(
        name=part.name,
        kind=part.kind,
        prompt=text.prompt(variant, part),
        instruction=instruction(variant, part),
        options=text.options(variant, part),
    )


def _draw(held: rounds.OpenRound) -> shapes.Draw:
    variant = held.current.variant
    return shapes.Draw(
        id=held.current.token,
        question=variant.question.id,
        title=text.title(variant),
        text=text.stem(variant),
        marks=[shapes.MarkedPart(**part_json(variant, mark)) for mark in held.marks],
        next_part=_next_part(held),
        solution=None if held.next_part else text.solution(variant),
    )


@router.post("/draws/{draw}/answers", response_model=shapes.Marked)
def mark_answer(visit: ApiStudying, draw: str, sent: shapes.Answer) -> Response:
    """Mark the next part of a draw, and record it as practice."""
    held = rounds.load_round(visit, draw)
    if held.next_part is None or held.next_part.name != sent.part:
        raise HTTPException(409, say("That part is not the one to answer now.", "现在不应回答这个小题。"))
    held, mark = rounds.answer(visit, held, held.next_part, sent.answer)
    marked = shapes.MarkedPart(**part_json(held.current.variant, mark))
    return as_json(shapes.Marked(mark=marked, next_part=_next_part(held)))


@router.post("/draws")
def draw_question(visit: ApiStudying, sent: shapes.Wanted) -> shapes.Draw:
    """Draw a question with fresh numbers. Its keys stay on the server."""
    return _draw(rounds.start_round(visit, rounds.Scope(sent.names)))


@router.get("/draws/{draw}")
def read_draw(visit: ApiStudying, draw: str) -> shapes.Draw:
    """A draw with its marks so far, and its solution once it is finished."""
    return _draw(rounds.load_round(visit, draw))


@router.get("/questions")
def list_questions(visit: ApiStudying) -> list[shapes.QuestionSummary]:
    """Those that can be practised."""
    bank = visit.site.bank
    return [
        shapes.QuestionSummary(
            id=one.id,
            topic=one.topic,
            title=one.title(current_language()),
            kinds=one.kinds,
            languages=one.languages,
        )
        for one in bank.questions(bank.offered(bank.ids), [])
    ]


async def _body(request: Request) -> bytes:
    return await request.body()


@router.post(
    "/submissions",
    openapi_extra={"requestBody": {"required": True, "content": {"application/json": _ANSWERS_FILE}}},
)
def submit_answers_file(visit: ApiCaller, body: Annotated[bytes, Depends(_body)]) -> shapes.Report:
    """Grade and record an answers.json, as `quizzer grade` does. A faulty entry is listed in `problems`.

    A student may send only their own work. Their exam paper is handed in, if the exam is open for them.
    """
    arguments = visit.site.db, visit.site.bank, decode(body, _FILE_NAME), _FILE_NAME, visit.student, visit.now
    if visit.is_instructor:
        graded, problems = grade_text(*arguments)
        work = OwnWork(graded, [], problems)
    else:
        work = grade_own_work(*arguments)
    return shapes.Report(**report_json(work.graded, work.problems), handed_in=work.handed_in)


@router.get("/progress")
def read_progress(visit: ApiStudying) -> dict[str, Any]:
    """The same as `quizzer progress --json`."""
    return progress_json(progress_of(visit.site.db, visit.site.bank, visit.student, visit.now))


def _marked_item(item: ItemResult) -> shapes.MarkedItem:
    parts = [
        part_json(item.variant, mark) | {"score": item.part_score(mark), "max_score": item.part_points(mark)}
        for mark in item.marks.parts
    ]
    return shapes.MarkedItem(
        item=item.number,
        question=item.question,
        score=float(item.score),
        max_score=float(item.points),
        parts=[shapes.MarkedPart.model_validate(part) for part in parts],
    )


def _marked_paper(result: Result) -> shapes.MarkedPaper:
    return shapes.MarkedPaper(
        student=result.student.id,
        paper=result.paper,
        score=None if result.score is None else float(result.score),
        max_score=float(result.max_score),
        items=list(map(_marked_item, result.items)),
    )


def _own_exam(visit: Visit, standing: Standing) -> shapes.OwnExam:
    result = None
    with suppress(Withheld):
        result = released_result(visit, standing)
    return shapes.OwnExam(
        exam=standing.exam,
        title=standing.title,
        paper=standing.paper,
        phase=standing.phase(visit.now),
        opens=standing.opens,
        deadline=standing.deadline,
        result=_marked_paper(result) if result else None,
    )


@router.get("/exams")
def read_own_exams(visit: ApiCaller) -> list[shapes.OwnExam]:
    """The student's exams, each with its result once that is released."""
    return [_own_exam(visit, one) for one in current_standings(visit.site.db, visit.student, visit.now)]


@router.get("/results")
def read_class_results(visit: ApiTeaching, exam: str) -> list[shapes.MarkedPaper]:
    """For the instructor: everyone's result in an exam, released or not."""
    found = collected_exam(visit, exam)
    with visit.site.db.read() as connection:
        return list(map(_marked_paper, iter_results(connection, found)))
