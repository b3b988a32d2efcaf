"""What a student may not be shown, because it would give away part of a paper whose marks are not released.

A refusal is itself a hint. So a question is refused by name only once they have seen their paper; before
that, practice quietly draws other numbers.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Question, Variant, draw
from quizzer.bank.given import options_name
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.sitting import standings_of
from quizzer.grading.papers import load_papers

_REDRAWS = 30


class Withheld(UserError):
    pass


def _substance(variant: Variant) -> dict[str, Any]:
    """What makes it the same exercise: its numbers and which options are shown, in whatever order."""
    orders = {options_name(part) for part in variant.question.parts}
    return {name: sorted(value) if name in orders else value for name, value in variant.given.items()}


def _not_now() -> Withheld:
    return Withheld(
        say(
            "This is kept back until the marks of your exam are released.",
            "该内容在你的考试成绩公布之前暂不开放。",
        )
    )


@dataclass(frozen=True)
class Embargo:
    is_sitting: bool = False
    may_be_sitting: bool = False  # An exam is open or has no times, so they could be holding it on paper.
    seen: Sequence[Variant] = ()
    unseen: Sequence[Variant] = ()

    def check_not_sitting(self) -> None:
        if self.is_sitting:
            raise Withheld(
                say("This is closed until you hand in your exam.", "考试进行中，交卷后才能使用此功能。")
            )

    def _covers(self, question: Question) -> bool:
        """Whatever its numbers, since a worked solution serves for any."""
        return _is_among(question, self.seen)

    def check(self, question: Question) -> None:
        if self._covers(question):
            raise _not_now()

    def among(self, ids: Sequence[str]) -> list[str]:
        """Those that are left to practise."""
        kept_back = {variant.question.id for variant in self.seen}
        if not (left := [question for question in ids if question not in kept_back]):
            raise _not_now()
        return left

    def _gives_away(self, variant: Variant) -> bool:
        same = (one for one in self.unseen if _is_among(variant.question, [one]))
        return self._covers(variant.question) or any(_substance(one) == _substance(variant) for one in same)

    def check_variant(self, variant: Variant) -> None:
        if self._gives_away(variant):
            raise _not_now()

    def draw(self, question: Question, rng: Random) -> Variant:
        self.check(question)
        for _ in range(_REDRAWS):
            if not self._gives_away(variant := draw(question, rng)):
                return variant
        raise _not_now()

    def check_derivation(self, name: str) -> None:
        uses = [f"{quote}{name}{end}" for quote in "\"'" for end in (quote, ".")]
        sources = (source for variant in self.seen for source in variant.question.files.values())
        if any(use in source for source in sources for use in uses):
            raise _not_now()

    def check_own_numbers(self, question: Question) -> None:
        """With numbers of the student's choosing, marking can work out any paper's keys."""
        if question.exam_only:
            raise Withheld(say(f"{question.id} is for exams only.", f"{question.id} 仅用于考试。"))
        if self.is_sitting or self.may_be_sitting:
            raise Withheld(
                say(
                    "Questions with your own numbers are not marked while you have an exam to hand in.",
                    "你有尚未提交的考试，在此期间不批改自带数值的题目。",
                )
            )
        self.check(question)


def _is_among(question: Question, variants: Iterable[Variant]) -> bool:
    names = {question.id, *question.formerly}
    return any(variant.question.id in names for variant in variants)


def embargo_on(connection: Connection, student: str, now: datetime) -> Embargo:
    phases = {one.paper: one.phase(now) for one in standings_of(connection, student) if not one.may_see_marks}
    if not phases or "sitting" in phases.values():
        return Embargo(is_sitting=bool(phases))
    seen: list[Variant] = []
    unseen: list[Variant] = []
    for paper in load_papers(connection, phases).values():
        # A missed exam counts as seen: it may have been sat on paper, and not yet typed in.
        is_seen = phases[paper.id] in ("overdue", "handed-in", "missed")
        (seen if is_seen else unseen).extend(item.variant for item in paper.items)
    return Embargo(False, not {"open", "waiting"}.isdisjoint(phases.values()), seen, unseen)
