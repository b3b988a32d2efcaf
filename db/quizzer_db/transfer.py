"""Copying every row from one database to another, of either kind."""

from collections.abc import Callable

from sqlalchemy import Connection, Table, func, select

from quizzer_db.schema import all_tables

_ROWS_AT_ONCE = 2000


def begin_snapshot(connection: Connection) -> None:
    """Make the transaction's reads see one moment, as SQLite's always do. Call it before any of them."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def keep_out_writers(connection: Connection) -> None:
    """Until the transaction ends, as a write to SQLite always does."""
    if connection.dialect.name == "postgresql":
        names = map(connection.dialect.identifier_preparer.format_table, all_tables().sorted_tables)
        connection.exec_driver_sql(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")


def row_counts(connection: Connection) -> dict[str, int]:
    return {
        table.name: connection.scalar(select(func.count()).select_from(table)) or 0
        for table in all_tables().sorted_tables
    }


def _continue_numbering(connection: Connection, table: Table) -> None:
    # PostgreSQL's sequences do not notice ids that are inserted explicitly.
    if connection.dialect.name == "postgresql" and (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(column), 0) + 1, False)))


def replace_rows(source: Connection, target: Connection, advance: Callable[[int], object]) -> None:
    """Make the target hold what the source holds. `advance` is told how many more rows are done."""
    tables = all_tables().sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
        for rows in source.execute(query).mappings().partitions():
            target.execute(table.insert(), list(rows))
            advance(len(rows))
        _continue_numbering(target, table)
