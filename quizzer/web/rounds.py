"""A practice question between requests. Its rules are those of `quizzer.study.practice`."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from itertools import islice
from random import Random
from typing import Any

from sqlalchemy import Connection, Row

from quizzer.bank import Part, Target, Variant
from quizzer.common.errors import UserError
from quizzer.grading.marks import Marks, PartMark
from quizzer.grading.papers import load_questions, new_variant_id, store_variants
from quizzer.grading.record import digest_of
from quizzer.render.question import whole_text
from quizzer.study.coach import Pick, picks
from quizzer.study.practice import Round, submit, with_hint
from quizzer.web.access import StudyVisit, not_found
from quizzer_db import rounds as tables

_PATIENCE = 20  # picks in a row that cannot be asked


@dataclass(frozen=True)
class Scope:
    """What to practise. With no names, the coach follows the plan."""

    names: list[str]
    mistakes: bool = False


@dataclass(frozen=True)
class OpenRound:
    current: Round
    marks: tuple[PartMark, ...]  # as stored, for the parts that were answered
    scope: Scope
    reason: str
    created_at: datetime
    given_up: bool = False

    @property
    def next_part(self) -> Part | None:
        """None once it is over, and the solution may be shown."""
        return None if self.given_up else self.current.next_part


def _first_drawn(visit: StudyVisit, offers: Iterator[Pick]) -> tuple[Variant, str]:
    problems = []
    for pick in islice(offers, _PATIENCE):
        try:
            variant = visit.embargo.draw(pick.question, Random())
            whole_text(variant)
        except UserError as error:
            problems.append(error)
        else:
            return variant, pick.reason
    raise problems[0]


def start_round(visit: StudyVisit, scope: Scope) -> OpenRound:
    db, bank = visit.site.db, visit.site.bank
    ids = visit.embargo.among(bank.select(scope.names)) if scope.names else None
    offers = picks(db, bank, visit.student, ids, Random(), mistakes=scope.mistakes, clock=visit.site.clock)
    variant, reason = _first_drawn(visit, offers)
    variant_id = new_variant_id()
    current = Round(visit.student, variant, stored_variant=variant_id)
    row = {"token": current.token, "student": visit.student, "variant": variant_id, "scope": asdict(scope)}
    with db.write() as connection:
        store_variants(connection, [(variant_id, variant)])
        connection.execute(
            tables.rounds.insert(),
            row | {"reason": reason, "hinted": [], "given_up": False, "created_at": visit.now},
        )
    return OpenRound(current, (), scope, reason, visit.now)


def stored_variant(connection: Connection, row: Row[Any]) -> Variant:
    """From a row that was joined with its variant, which saves a query."""
    question = load_questions(connection, {row.source})[row.source]
    return Variant(question, row.given, {name: Target(**data) for name, data in row.targets.items()})


def load_round(visit: StudyVisit, token: str) -> OpenRound:
    with visit.site.db.glance() as connection:
        row = tables.round_row(connection, visit.student, token, digest_of(visit.student, token))
        if row is None:
            raise not_found()
        variant = stored_variant(connection, row)
    visit.embargo.check_variant(variant)
    marks = tuple(mark for mark in Marks.from_data(row.parts or []).parts if mark.typed)
    typed = {mark.name: mark.typed for mark in marks}
    current = Round(visit.student, variant, token, row.variant, typed, frozenset(row.hinted))
    return OpenRound(current, marks, Scope(**row.scope), row.reason, row.created_at, row.given_up)


def answer(visit: StudyVisit, held: OpenRound, part: Part, typed: str) -> tuple[OpenRound, PartMark]:
    seconds = (visit.now - held.created_at).total_seconds()
    current, mark = submit(visit.site.db, held.current, part, typed, visit.now, seconds)
    marks = (*held.marks, mark) if part.name in current.typed else held.marks
    return replace(held, current=current, marks=marks), mark


def take_hint(visit: StudyVisit, held: OpenRound, part: Part) -> OpenRound:
    current = with_hint(held.current, part)
    with visit.site.db.write() as connection:
        tables.update_round(connection, current.token, {"hinted": sorted(current.hinted)})
    return replace(held, current=current)


def give_up(visit: StudyVisit, held: OpenRound) -> None:
    with visit.site.db.write() as connection:
        tables.update_round(connection, held.current.token, {"given_up": True})
