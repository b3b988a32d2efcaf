"""What the coach keeps: a summary of each history, recent offers, plans and mock exams."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Column, Connection, Date, ForeignKey, Integer, Row, Table, Text, func, select

from quizzer_db.attempts import attempts, marks
from quizzer_db.columns import Moment, metadata, upsert
from quizzer_db.papers import Values, papers, variants


def _by_student(name: str, *columns: Column[Any]) -> Table:
    return Table(name, metadata, Column("student", Text, primary_key=True), *columns)


# A cache: any row can be deleted, and is rebuilt from the attempts.
summaries = _by_student("summaries", Column("state", JSON, nullable=False))

offers = _by_student("offers", Column("recent", JSON, nullable=False))

plans = _by_student(
    "plans",
    Column("exam", Date, nullable=False),
    Column("minutes", Integer, nullable=False),
    Column("names", JSON, nullable=False),
    Column("pace", JSON, nullable=False),
    Column("left_out", JSON, nullable=False),
)

mocks = Table(
    "mocks",
    metadata,
    Column("paper", ForeignKey(papers.c.id), primary_key=True),
    Column("deadline", Moment, nullable=False),
    Column("finished_at", Moment),
)

# Append-only: a part's answer is its newest row.
mock_answers = Table(
    "mock_answers",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper", ForeignKey(mocks.c.paper), nullable=False, index=True),
    Column("item", Integer, nullable=False),
    Column("part", Text, nullable=False),
    Column("typed", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
)


def row_of(connection: Connection, table: Table, student: str) -> Row[Any] | None:
    return connection.execute(select(table).where(table.c.student == student)).first()


def put_row(connection: Connection, table: Table, student: str, values: Values) -> None:
    insert = upsert(connection, table).values(student=student, **values)
    connection.execute(insert.on_conflict_do_update(index_elements=[table.c.student], set_=values))


def delete_row(connection: Connection, table: Table, student: str) -> None:
    connection.execute(table.delete().where(table.c.student == student))


def count_marks(connection: Connection, student: str, up_to: int) -> int:
    """How many marks, superseded ones too, belong to the student's attempts up to this id."""
    every = select(func.count()).where(marks.c.student == student)
    later = (
        select(func.count())
        .join_from(attempts, marks)
        .where(attempts.c.student == student, attempts.c.id > up_to)
    )
    return connection.scalar(select(every.scalar_subquery() - later.scalar_subquery())) or 0


def marks_after(connection: Connection, student: str, after: int) -> Iterable[Row[Any]]:
    """Every mark of the student's attempts after this id, by attempt and then oldest first."""
    query = (
        select(*attempts.c["id", "question", "origin", "created_at"])
        .add_columns(*marks.c["score", "max_score", "parts", "hints", "seconds"], variants.c.targets)
        .select_from(attempts.join(marks).join(variants))
        .where(attempts.c.student == student, attempts.c.id > after)
        .order_by(attempts.c.id, marks.c.id)
    )
    return connection.execute(query)


def mock_row(connection: Connection, student: str, paper: str | None, lock: bool = False) -> Row[Any] | None:
    """That mock of the student's, or their latest. Locked, it is not handed in until the write ends."""
    query = select(mocks).join(papers).where(papers.c.student == student)
    if paper is not None:
        query = query.where(mocks.c.paper == paper)
    query = query.order_by(papers.c.created_at.desc()).limit(1)
    return connection.execute(query.with_for_update(of=mocks) if lock else query).first()


def mock_answer_rows(connection: Connection, paper: str) -> Iterable[Row[Any]]:
    return connection.execute(
        select(mock_answers)
        .where(mock_answers.c.paper == paper)
        .order_by(*mock_answers.c["created_at", "id"])
    )


def finish_mock(connection: Connection, paper: str, now: datetime) -> None:
    connection.execute(
        mocks.update().where(mocks.c.paper == paper, mocks.c.finished_at.is_(None)), {"finished_at": now}
    )
