"""Exams, who has which paper, what was handed in, and regrades. The marks themselves are in `attempts`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    bindparam,
    select,
)

from quizzer_db.attempts import attempts, marks
from quizzer_db.columns import Moment, batches, insert_new, metadata
from quizzer_db.papers import Values, paper_items, papers, sources, variants
from quizzer_db.roster import students

exams = Table(
    "exams",
    metadata,
    Column("name", Text, primary_key=True),
    Column("title", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("opens", Moment),
    Column("closes", Moment),
    Column("minutes", Integer),
    Column("pools", JSON, nullable=False),  # Each [[item]] of the file, with the questions it stood for.
    Column("sources", JSON, nullable=False),  # The hash of each question as first issued.
    Column("released_at", Moment),
    Column("created_at", Moment, nullable=False),
)

sittings = Table(
    "sittings",
    metadata,
    Column("paper", ForeignKey(papers.c.id), primary_key=True),
    Column("exam", ForeignKey(exams.c.name), nullable=False),
    Column("student", ForeignKey(students.c.id), nullable=False, index=True),
    Column("digest", Text, nullable=False),  # Of the paper's questions and numbers.
    Column("extra_minutes", Integer, nullable=False),
    Column("counted", Integer),  # The number of the submission that counts; none while absent.
    Column("reason", Text, nullable=False),  # Why it counts, if a person chose it.
    UniqueConstraint("exam", "student"),
)

# The tables from here on are append-only.
submissions = Table(
    "submissions",
    metadata,
    Column("paper", ForeignKey(sittings.c.paper), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("attempts", JSON, nullable=False),  # An attempt's id for each item.
    Column("source", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
)

regrades = Table(
    "regrades",
    metadata,
    Column("exam", ForeignKey(exams.c.name), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("question", Text, nullable=False),
    Column("action", Text, nullable=False),  # correct, drop, credit or restore
    Column("source", ForeignKey(sources.c.hash), nullable=False),
    Column("in_bank", Text, nullable=False),  # The hash of the bank's version, as last looked at.
    Column("reason", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
)

# An item is marked against the variant of its newest row here, or else as it was issued.
corrections = Table(
    "corrections",
    metadata,
    Column("paper", ForeignKey(sittings.c.paper), primary_key=True),
    Column("item", Integer, primary_key=True),
    Column("regrade", Integer, primary_key=True),
    Column("variant", ForeignKey(variants.c.id), nullable=False),
    Column("flag", Text, nullable=False),  # Why the regrade failed here, leaving the variant as it was.
)


def add_rows(connection: Connection, table: Table, rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(table.insert(), rows)


def add_sources(connection: Connection, rows: Sequence[Values]) -> None:
    connection.execute(insert_new(connection, sources), rows)


def add_exam(connection: Connection, values: Values) -> None:
    """Unless another process just has."""
    connection.execute(insert_new(connection, exams), values)


def update_exam(connection: Connection, name: str, values: Values) -> None:
    connection.execute(exams.update().where(exams.c.name == name), values)


def exam_rows(connection: Connection) -> list[Any]:
    return list(connection.execute(select(exams).order_by(exams.c.created_at, exams.c.name)))


def exam_row(connection: Connection, name: str) -> Any:
    return connection.execute(select(exams).where(exams.c.name == name)).first()


def lock_exam(connection: Connection, name: str, shared: bool = False) -> None:
    """Until the transaction ends. On SQLite a write already has the whole database."""
    query = select(exams.c.name).where(exams.c.name == name)
    connection.execute(query.with_for_update(read=shared, key_share=not shared))


def regrade_rows(connection: Connection, exam: str) -> list[Any]:
    query = select(regrades).where(regrades.c.exam == exam)
    return list(connection.execute(query.order_by(regrades.c.number)))


def sitting_rows(connection: Connection, *conditions: Any) -> list[Any]:
    """With each student's details."""
    return list(connection.execute(select(sittings, students).join(students).where(*conditions)))


def lock_sittings(connection: Connection, paper_ids: Sequence[str]) -> None:
    """In one order for everyone, so that no two processes wait for each other."""
    query = select(sittings.c.paper).where(sittings.c.paper.in_(paper_ids)).order_by(sittings.c.paper)
    connection.execute(query.with_for_update(key_share=True))


def update_sittings(connection: Connection, changes: Mapping[str, Values]) -> None:
    """By paper, each with the same columns."""
    if changes:
        rows = [{"which": paper, **values} for paper, values in changes.items()]
        connection.execute(sittings.update().where(sittings.c.paper == bindparam("which")), rows)


def latest_corrections(connection: Connection, paper_ids: Iterable[str]) -> dict[tuple[str, int], Any]:
    """By paper and item."""
    query = select(corrections).order_by(corrections.c.regrade)
    return {
        (row.paper, row.item): row
        for batch in batches(paper_ids)
        for row in connection.execute(query.where(corrections.c.paper.in_(batch)))
    }


def item_rows(connection: Connection, paper_ids: Iterable[str]) -> list[Any]:
    """The papers' items as issued, each with its question, in order."""
    query = select(paper_items, sources.c.question).select_from(paper_items.join(variants).join(sources))
    query = query.order_by(paper_items.c.paper, paper_items.c.item)
    return [
        row
        for batch in batches(paper_ids)
        for row in connection.execute(query.where(paper_items.c.paper.in_(batch)))
    ]


def mark_rows(connection: Connection, paper_ids: Iterable[str], *conditions: Any) -> list[Any]:
    """Every mark on these papers, with its paper and item; each attempt's oldest first."""
    query = select(marks, attempts.c.paper, attempts.c.item).join_from(attempts, marks).where(*conditions)
    return [
        row
        for batch in batches(paper_ids)
        for row in connection.execute(query.where(attempts.c.paper.in_(batch)).order_by(marks.c.id))
    ]
