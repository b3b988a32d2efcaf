"""Practice questions that the service has drawn. What was answered is in `attempts`, as for any practice."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import JSON, Boolean, Column, Connection, ForeignKey, Row, Table, Text, bindparam, select

from quizzer_db.attempts import attempts, marks
from quizzer_db.columns import Moment, metadata
from quizzer_db.papers import Values, variants

rounds = Table(
    "rounds",
    metadata,
    Column("token", Text, primary_key=True),
    Column("student", Text, nullable=False),
    Column("variant", ForeignKey(variants.c.id), nullable=False),
    Column("scope", JSON, nullable=False),  # What the student asked to practise, for the next question.
    Column("reason", Text, nullable=False),
    Column("hinted", JSON, nullable=False),
    Column("given_up", Boolean, nullable=False),
    Column("created_at", Moment, nullable=False),
)

_PARTS = (
    select(marks.c.parts)
    .join_from(attempts, marks)
    .where(attempts.c.digest == bindparam("digest"))
    .order_by(marks.c.id.desc())
    .limit(1)
)
_ROUND = (
    select(rounds, *variants.c["source", "given", "targets"], _PARTS.scalar_subquery().label("parts"))
    .join_from(rounds, variants)
    .where(rounds.c.token == bindparam("token"), rounds.c.student == bindparam("student"))
)


def round_row(connection: Connection, student: str, token: str, digest: str) -> Row[Any] | None:
    """With its variant, and `parts`: the current marks of the attempt that has this digest."""
    return connection.execute(_ROUND, {"student": student, "token": token, "digest": digest}).first()


def update_round(connection: Connection, token: str, values: Values) -> None:
    connection.execute(rounds.update().filter_by(token=token), values)


def latest_practice(connection: Connection, count: int) -> Sequence[Any]:
    """The class's marks outside exams, newest first."""
    query = select(*marks.c["attempt", "student", "parts"], attempts.c.question).join_from(attempts, marks)
    query = query.where(attempts.c.origin != "exam", attempts.c.student != "")
    return connection.execute(query.order_by(marks.c.id.desc()).limit(count)).all()
