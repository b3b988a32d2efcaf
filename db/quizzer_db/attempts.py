"""What was answered and how it was marked. Both tables are append-only.

An attempt is one student's answer to one variant. Its current mark is its newest row in `marks`: a further
part, a regrade or an override adds a row that names the one it supersedes.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Float,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from quizzer_db.columns import Exact, Moment, batches, insert_new, metadata
from quizzer_db.papers import Values, papers, variants

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # What makes it distinct, so it is recorded once.
    Column("student", Text, nullable=False),  # Empty for the local user.
    Column("question", Text, nullable=False),
    Column("origin", Text, nullable=False),  # practice, file, or the kind of its paper
    Column("paper", ForeignKey(papers.c.id), index=True),
    Column("item", Integer),
    Column("created_at", Moment, nullable=False),
    Index(None, "student", "id"),
)

marks = Table(
    "marks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("attempt", ForeignKey(attempts.c.id), nullable=False, index=True),
    Column("student", Text, nullable=False),
    Column("variant", ForeignKey(variants.c.id), nullable=False),
    Column("supersedes", ForeignKey("marks.id"), unique=True),
    Column("cause", Text, nullable=False),  # answer, regrade or override
    Column("reason", Text, nullable=False),
    Column("score", Exact, nullable=False),
    Column("max_score", Exact, nullable=False),
    Column("parts", JSON, nullable=False),  # For each part, what was typed and what it earned.
    Column("hints", Integer, nullable=False),
    Column("seconds", Float),
    Column("created_at", Moment, nullable=False),
    Index(None, "student", "id"),
)

_BATCH_LOCK = 0x7175697B
_ADD_MARKS = marks.insert().inline()
_MARKS = (
    select(attempts.c.digest, marks)
    .join_from(attempts, marks)
    .where(attempts.c.digest.in_(bindparam("digests", expanding=True)))
    .order_by(marks.c.id)
)


def add_attempts(connection: Connection, rows: Sequence[Values]) -> dict[str, int]:
    """The ids of those that are new, by digest."""
    if not rows:
        return {}
    if connection.dialect.name == "postgresql" and len(rows) > 1 and rows[0]["origin"] != "exam":
        # Two batches that share answers in different orders would deadlock. An exam's lock their papers.
        connection.execute(select(func.pg_advisory_xact_lock(_BATCH_LOCK)))
    insert = insert_new(connection, attempts, "digest", "id")
    return {row.digest: row.id for row in connection.execute(insert, rows)}


def add_marks(connection: Connection, rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(_ADD_MARKS, rows)


def current_marks(connection: Connection, digests: Iterable[str]) -> dict[str, Any]:
    """The newest mark of each of these attempts that exists, by digest."""
    return {
        row.digest: row
        for batch in batches(digests)
        for row in connection.execute(_MARKS, {"digests": batch})
    }


def count_attempts(connection: Connection, student: str) -> int:
    return connection.scalar(select(func.count()).where(attempts.c.student == student)) or 0
