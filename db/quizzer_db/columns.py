"""The metadata, column types and statement helpers that every table module uses."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from fractions import Fraction
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, DateTime, Dialect, MetaData, Table, Text, TypeDecorator

T = TypeVar("T")

# Well under the number of parameters that SQLite and PostgreSQL allow in one statement.
_BATCH = 900

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class Exact(TypeDecorator[Fraction]):
    """A fraction, stored as text such as 2/3."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Fraction | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> Fraction | None:
        return None if value is None else Fraction(*map(int, value.split("/")))


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def upsert(connection: Connection, table: Table) -> Any:
    """An insert with `on_conflict_do_nothing` and `on_conflict_do_update`, which both dialects have."""
    return import_module(f"sqlalchemy.dialects.{connection.dialect.name}").insert(table)


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    """The values in lists short enough for one `IN`."""
    remaining = iter(values)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
