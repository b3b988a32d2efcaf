"""What was issued: question sources, variants and papers. Rows here never change."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import JSON, Column, Connection, ForeignKey, Integer, Table, Text, bindparam, select

from quizzer_db.columns import Exact, Moment, batches, insert_new, metadata

Values = Mapping[str, Any]

sources = Table(
    "sources",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("question", Text, nullable=False),
    Column("files", JSON, nullable=False),
)

variants = Table(
    "variants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("source", ForeignKey(sources.c.hash), nullable=False),
    Column("given", JSON, nullable=False),
    Column("targets", JSON, nullable=False),
)

papers = Table(
    "papers",
    metadata,
    Column("id", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("student", Text, nullable=False, index=True),
    Column("language", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
)

paper_items = Table(
    "paper_items",
    metadata,
    Column("paper", ForeignKey(papers.c.id), primary_key=True),
    Column("item", Integer, primary_key=True),
    Column("variant", ForeignKey(variants.c.id), nullable=False),
    Column("points", Exact, nullable=False),
)


def add_variants(connection: Connection, source_rows: Sequence[Values], rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(insert_new(connection, sources), source_rows)
        connection.execute(variants.insert(), rows)


def add_papers(connection: Connection, rows: Sequence[Values], item_rows: Sequence[Values]) -> None:
    if item_rows:
        connection.execute(papers.insert(), rows)
        connection.execute(paper_items.insert(), item_rows)


@cache
def _among(column: Column[Any]) -> Any:
    return select(column.table).where(column.in_(bindparam("among", expanding=True)))


def rows_where(connection: Connection, column: Column[Any], values: Iterable[Any]) -> list[Any]:
    """The rows of the column's table that have one of these values in it."""
    return [row for batch in batches(values) for row in connection.execute(_among(column), {"among": batch})]


def paper_ids(connection: Connection, student: str) -> list[str]:
    return list(connection.scalars(select(papers.c.id).where(papers.c.student == student)))
