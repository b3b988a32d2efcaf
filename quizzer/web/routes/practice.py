"""Practice, a question a page. It works by plain forms; scripts add the preview and the grids."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel

from quizzer.grading.marks import PartMark
from quizzer.study.practice import try_answer
from quizzer.web import rounds
from quizzer.web.access import Studying, Visit
from quizzer.web.answers import Reading, Typed, reading
from quizzer.web.pages import page, redirect

router = APIRouter()


class Step(BaseModel):
    part: str
    action: Literal["answer", "hint", "give-up"] = "answer"
    answer: list[Typed] = []  # A value for each ticked option, or else the one text.


class Unsent(BaseModel):
    typed: Typed


def _round_page(
    visit: Visit, held: rounds.OpenRound, typed: str = "", remark: PartMark | None = None
) -> Response:
    return page(visit.request, "round", held=held, variant=held.current.variant, typed=typed, remark=remark)


@router.post("/practice")
def start(
    visit: Studying,
    names: Annotated[list[str], Form(default_factory=list, max_length=500)],
    mistakes: Annotated[bool, Form()] = False,
) -> Response:
    held = rounds.start_round(visit, rounds.Scope(names, mistakes))
    return redirect(f"/practice/{held.current.token}")


@router.get("/practice/{token}")
def show(visit: Studying, token: str) -> Response:
    return _round_page(visit, rounds.load_round(visit, token))


@router.post("/practice/{token}")
def step(visit: Studying, token: str, sent: Annotated[Step, Form()]) -> Response:
    held, typed = rounds.load_round(visit, token), ", ".join(sent.answer)
    part, again = held.next_part, redirect(f"/practice/{token}")
    if part is None or part.name != sent.part:
        return again  # The form was sent twice, or from an old page.
    if sent.action == "hint":
        return _round_page(visit, rounds.take_hint(visit, held, part), typed)
    if part.kind == "derivation" and (mark := try_answer(held.current, part, typed)).is_unfinished:
        if sent.action == "answer":
            return _round_page(visit, held, typed.rstrip() + "\n", mark)
        rounds.answer(visit, held, part, typed)
    if sent.action == "give-up":
        rounds.give_up(visit, held)
        return again
    held, mark = rounds.answer(visit, held, part, typed)
    return _round_page(visit, held, typed, mark) if held.next_part is part else again


@router.post("/practice/{token}/reading")
def preview(visit: Studying, token: str, sent: Unsent) -> Reading:
    held = rounds.load_round(visit, token)
    return reading(held.current.variant, held.next_part, sent.typed) if held.next_part else Reading()
