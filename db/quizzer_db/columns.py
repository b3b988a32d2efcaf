"""The metadata, column types and statement helpers that every table module uses."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, DateTime, Dialect, MetaData, Table, Text, TypeDecorator

from quizzer_db.errors import DamagedValue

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
        try:
            return None if value is None else Fraction(*map(int, value.split("/")))
        except (ValueError, TypeError, ZeroDivisionError) as error:
            raise DamagedValue(repr(value)[:40]) from error


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], datetime | None]:
        parse = super().result_processor(dialect, coltype)  # SQLite stores a time as text.

        def process(stored: Any) -> datetime | None:
            try:
                value: datetime | None = parse(stored) if parse else stored
            except (ValueError, TypeError) as error:
                raise DamagedValue(repr(stored)[:40]) from error
            return value and value.replace(tzinfo=UTC)

        return process


def _dialect_insert(dialect: str, table: Table) -> Any:
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)


def upsert(connection: Connection, table: Table) -> Any:
    """An insert with `on_conflict_do_nothing` and `on_conflict_do_update`, which both dialects have."""
    return _dialect_insert(connection.dialect.name, table)


def insert_new(connection: Connection, table: Table, *returned: str) -> Any:
    """An insert that passes over rows that are there already, and gives these columns of the others."""
    return _insert_new(connection.dialect.name, table, returned)


@cache
def _insert_new(dialect: str, table: Table, returned: tuple[str, ...]) -> Any:
    insert = _dialect_insert(dialect, table).on_conflict_do_nothing()
    return insert.returning(*table.c[returned]) if returned else insert


def batches(values: Iterable[T]) -> Iterator[list[T]]:
    """The values in lists short enough for one `IN`."""
    remaining = iter(values)
    while batch := list(islice(remaining, _BATCH)):
        yield batch
