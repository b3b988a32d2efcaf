"""One practice question, from the draw to its last part. Each answered part is stored at once."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from quizzer.bank import Part, Variant
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import Marks, PartMark
from quizzer.grading.papers import new_variant_id
from quizzer.grading.record import Attempt, digest_of, record_progress
from quizzer_db.database import Database


@dataclass(frozen=True)
class Round:
    student: str
    variant: Variant
    token: str = field(default_factory=new_variant_id)  # Tells this round from another on equal numbers.
    stored_variant: str | None = None
    typed: dict[str, str] = field(default_factory=dict)
    hinted: frozenset[str] = frozenset()

    @property
    def next_part(self) -> Part | None:
        return next((part for part in self.variant.question.parts if part.name not in self.typed), None)

    @property
    def marks(self) -> Marks:
        return mark_answers(self.variant, self.typed)


def with_hint(current: Round, part: Part) -> Round:
    return replace(current, hinted=current.hinted | {part.name})


def try_answer(current: Round, part: Part, typed: str) -> PartMark:
    """The mark that this would get. Nothing is stored."""
    return mark_answers(current.variant, {**current.typed, part.name: typed}).part(part.name)


def submit(
    db: Database, current: Round, part: Part, typed: str, now: datetime, seconds: float | None
) -> tuple[Round, PartMark]:
    """Mark and store an answer. One that is blank or unreadable costs nothing, and the part stays open."""
    answered = replace(current, typed={**current.typed, part.name: typed})
    marks = answered.marks
    mark = marks.part(part.name)
    if mark.verdict in ("blank", "invalid"):
        return current, mark
    attempt = Attempt(
        digest_of(current.student, current.token),
        current.student,
        "practice",
        current.variant,
        marks,
        current.stored_variant,
        hints=len(current.hinted),
        seconds=seconds,
    )
    with db.write() as connection:
        record_progress(connection, attempt, now)
    return answered, mark
