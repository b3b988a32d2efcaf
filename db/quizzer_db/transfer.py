"""Copying every row from one database to another, of either kind."""

import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DBAPIError

from quizzer_db.errors import DamagedValue
from quizzer_db.faults import DEADLOCK, reason_for, sqlstate
from quizzer_db.schema import all_tables

_ROWS_AT_ONCE = 2000
_LOCK_TRIES = 10


def _table_list(connection: Connection) -> str:
    return ", ".join(map(connection.dialect.identifier_preparer.format_table, all_tables().sorted_tables))


def keep_out_restores(connection: Connection) -> None:
    """Call it first in a read: to a snapshot taken before a TRUNCATE, the tables look empty."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"LOCK TABLE {_table_list(connection)} IN ACCESS SHARE MODE")


def keep_out_others(connection: Connection) -> None:
    """Until the transaction ends. A write to SQLite always keeps out other writers."""
    if connection.dialect.name != "postgresql":
        return
    # The tables are locked one by one, so a server's transaction may hold one and want another.
    for tries_left in reversed(range(_LOCK_TRIES)):
        try:
            with connection.begin_nested():
                connection.exec_driver_sql(f"LOCK TABLE {_table_list(connection)} IN ACCESS EXCLUSIVE MODE")
            return
        except DBAPIError as error:
            if sqlstate(error) != DEADLOCK or not tries_left:
                raise


def check_whole(connection: Connection) -> None:
    """SQLite notices damage only on the pages that a statement reads."""
    if connection.dialect.name == "sqlite":
        found = str(connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar())
        if found != "ok":
            raise DamagedValue(found.splitlines()[-1])


def _every_row(connection: Connection, table: Table) -> Iterator[Sequence[Any]]:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    return connection.execute(query).mappings().partitions()


def check_readable(connection: Connection) -> None:
    """Every page, and every value on them."""
    check_whole(connection)
    for table in all_tables().sorted_tables:
        deque(_every_row(connection, table), maxlen=0)


def is_in_use(path: Path) -> bool:
    """Whether another connection has this SQLite file open, even if the file is damaged."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            return reason_for(error) == "locked"
    return False


def row_counts(connection: Connection) -> dict[str, int]:
    return {
        table.name: connection.scalar(select(func.count()).select_from(table)) or 0
        for table in all_tables().sorted_tables
    }


def _continue_numbering(connection: Connection, table: Table) -> None:
    # PostgreSQL's sequences do not notice ids that are inserted explicitly. A rollback does not undo
    # setval, so they only ever go up.
    if connection.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        highest = select(func.max(column)).scalar_subquery()
        connection.execute(select(func.setval(sequence, func.greatest(highest, func.nextval(sequence)))))


def _empty(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        # DELETE would scan every deleted mark again for each variant, to check the foreign key.
        connection.exec_driver_sql(f"TRUNCATE {_table_list(connection)}")
    else:
        for table in reversed(all_tables().sorted_tables):
            connection.execute(table.delete())


def replace_rows(source: Connection, target: Connection, advance: Callable[[int], object]) -> None:
    """Make the target hold what the source holds. `advance` is told how many more rows are done."""
    _empty(target)
    for table in all_tables().sorted_tables:
        for rows in _every_row(source, table):
            target.execute(table.insert(), list(rows))
            advance(len(rows))
        _continue_numbering(target, table)
