"""Writing attempts and their marks to the store."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Variant
from quizzer.grading.marks import Marks
from quizzer.grading.papers import Item, Paper, new_variant_id, store_variants
from quizzer_db import attempts as tables


@dataclass(frozen=True)
class Attempt:
    """A marked answer. Two with one digest are the same attempt."""

    digest: str
    student: str
    origin: str
    variant: Variant
    marks: Marks
    variant_id: str | None = None  # None until the variant is stored.
    paper: str | None = None
    item: int | None = None
    hints: int = 0
    seconds: float | None = None


@dataclass(frozen=True)
class Recorded:
    """What the store holds for an attempt, which may have been regraded or overridden since."""

    attempt_id: int
    marks: Marks
    is_new: bool
    overrides: Mapping[str, str] = field(default_factory=dict)


def digest_of(*identity: Any) -> str:
    return sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:32]


def paper_attempt(student: str, paper: Paper, item: Item, marks: Marks) -> Attempt:
    digest = digest_of(student, paper.id, item.number, marks.typed)
    return Attempt(digest, student, paper.kind, item.variant, marks, item.variant_id, paper.id, item.number)


def own_numbers_attempt(student: str, variant: Variant, marks: Marks) -> Attempt:
    digest = digest_of(student, variant.question.id, variant.given, marks.typed)
    return Attempt(digest, student, "file", variant, marks)


def mark_row(attempt_id: int, student: str, variant_id: str, marks: Marks, now: datetime) -> dict[str, Any]:
    """A first mark. A later one also sets `supersedes`, and perhaps `cause` and `reason`."""
    return {
        "attempt": attempt_id,
        "student": student,
        "variant": variant_id,
        "supersedes": None,
        "cause": "answer",
        "reason": "",
        "score": marks.score,
        "max_score": marks.max_score,
        "parts": marks.as_data(),
        "hints": 0,
        "seconds": None,
        "created_at": now,
    }


def overrides_in(parts: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """The reason for each stored part whose score a person set."""
    return {part["name"]: part["override"] for part in parts if "override" in part}


def _attempt_row(attempt: Attempt, now: datetime) -> dict[str, Any]:
    return {
        "digest": attempt.digest,
        "student": attempt.student,
        "question": attempt.variant.question.id,
        "origin": attempt.origin,
        "paper": attempt.paper,
        "item": attempt.item,
        "created_at": now,
    }


def _effort(attempt: Attempt) -> dict[str, Any]:
    return {"hints": attempt.hints, "seconds": attempt.seconds}


def _add_new(connection: Connection, distinct: dict[str, Attempt], now: datetime) -> dict[str, int]:
    """Store those that are new, each with its first mark. Gives their ids by digest."""
    added = tables.add_attempts(connection, [_attempt_row(attempt, now) for attempt in distinct.values()])
    new = [
        (attempt, attempt.variant_id or new_variant_id()) for key, attempt in distinct.items() if key in added
    ]
    store_variants(connection, [(variant_id, one.variant) for one, variant_id in new if not one.variant_id])
    tables.add_marks(
        connection,
        [
            mark_row(added[one.digest], one.student, variant_id, one.marks, now) | _effort(one)
            for one, variant_id in new
        ],
    )
    return added


def record_attempts(connection: Connection, attempts: Sequence[Attempt], now: datetime) -> list[Recorded]:
    """Store those that are new. The result has one for each, in order."""
    distinct = {attempt.digest: attempt for attempt in attempts}
    added = _add_new(connection, distinct, now)
    known = {
        key: Recorded(row.attempt, Marks.from_data(row.parts), False, overrides_in(row.parts))
        for key, row in tables.current_marks(connection, distinct.keys() - added.keys()).items()
    }
    results = []
    for attempt in attempts:
        key = attempt.digest
        results.append(known.get(key) or Recorded(added[key], attempt.marks, True))
        known.setdefault(key, Recorded(results[-1].attempt_id, attempt.marks, False))
    return results


def record_progress(connection: Connection, attempt: Attempt, now: datetime) -> None:
    """Store an attempt that grows a part at a time, superseding what it held before."""
    if not _add_new(connection, {attempt.digest: attempt}, now):
        earlier = tables.current_marks(connection, [attempt.digest])[attempt.digest]
        row = mark_row(earlier.attempt, attempt.student, earlier.variant, attempt.marks, now)
        tables.add_marks(connection, [row | _effort(attempt) | {"supersedes": earlier.id}])
