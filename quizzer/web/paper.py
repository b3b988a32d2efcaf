"""What the pages of an exam and of a mock share: a whole paper whose answers are saved as they are typed."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Annotated

from fastapi import Path, Response
from pydantic import BaseModel, Field

from quizzer.bank import Part, Variant
from quizzer.exams.sitting import Draft
from quizzer.grading.papers import Paper
from quizzer.web.access import Visit, not_found
from quizzer.web.answers import Reading, Typed, reading
from quizzer.web.pages import as_json, page
from quizzer.web.site import RUSH

_ALWAYS_SENT = 2  # questions
_YEAR_2200 = 7_258_118_400_000

ItemNumber = Annotated[int, Path(ge=1, le=10_000)]


class Save(BaseModel):
    """Parts go by their place, since a name such as `recall` could be a hint."""

    item: Annotated[int, Field(ge=1, le=10_000)]
    part: Annotated[int, Field(ge=0)]
    typed: Typed
    stamp: Annotated[int, Field(ge=0, le=_YEAR_2200)]


class Timing(BaseModel):
    now: int
    deadline: int | None


class Saved(Timing):
    """What the database now holds for the part."""

    typed: str
    stamp: int
    reading: Reading


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def timing(visit: Visit, deadline: datetime | None) -> Timing:
    return Timing(now=milliseconds(visit.site.clock()), deadline=milliseconds(deadline) if deadline else None)


def part_at(variant: Variant, place: int) -> Part:
    if place >= len(variant.question.parts):
        raise not_found()
    return variant.question.parts[place]


def late_question(visit: Visit, number: int, variant: Variant, answers: Mapping[str, str]) -> Response:
    """One that the page left out."""
    return page(visit.request, "late_question", number=number, variant=variant, answers=answers)


def saved(visit: Visit, variant: Variant, draft: Draft, deadline: datetime | None) -> Response:
    read = reading(variant, variant.question.part(draft.part), draft.typed)
    return as_json(Saved(**vars(timing(visit, deadline)), typed=draft.typed, stamp=draft.stamp, reading=read))


def _is_rush(visit: Visit) -> bool:
    """Then a page comes with its first questions and fetches the rest, which spreads out the work."""
    openings = visit.site.openings
    openings.append(visit.now)
    return len(openings) == RUSH and visit.now - openings[0] < timedelta(seconds=1)


def paper_page(
    visit: Visit,
    title: str,
    paper: Paper,
    answers: Mapping[int, Mapping[str, str]],
    deadline: datetime | None,
    last_stamp: int = 0,
) -> Response:
    return page(
        visit.request,
        "paper",
        title=title,
        paper=paper,
        answers=answers,
        always_sent=_ALWAYS_SENT if _is_rush(visit) else len(paper.items),
        timing=timing(visit, deadline),
        last_stamp=last_stamp,
    )
