"""Opening SQLite or PostgreSQL, and transactions on it."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import cast

from sqlalchemy import URL, Connection, Engine, func, inspect, select

from quizzer_db import engines, schema
from quizzer_db.errors import DamagedValue, StoreError
from quizzer_db.faults import FAULTS, cause_of, reason_for

QUIET_SECONDS = 2  # How long a wait for SQLite's lock goes unmentioned.

_SCHEMA_LOCK = 0x7175697A
_TRY_MILLISECONDS = 100

# Told where the database is, when a write has been kept waiting.
OnWait = Callable[[str], object]


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


@dataclass(frozen=True)
class Database:
    engine: Engine
    on_wait: OnWait | None = field(default=None, kw_only=True)

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @property
    def location(self) -> str:
        return engines.location_of(self.engine.url)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Every statement in the block sees the same moment."""
        with self._connection() as connection:
            if self.is_sqlite:
                _driver(connection).execute("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            with connection.begin():
                yield connection

    @contextmanager
    def glance(self) -> Iterator[Connection]:
        """A read with no transaction, which saves two round trips. Each statement sees its own moment."""
        with self._connection() as connection:
            if not self.is_sqlite:
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Commits durably when the block ends, and not at all if it raises."""
        with self._connection() as connection, connection.begin():
            if self.is_sqlite:
                # SQLite refuses to turn a stale read into a write, so the lock is asked for up front.
                self._patiently(connection, "BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except FAULTS as error:
            if (reason := reason_for(error)) is None:
                raise
            raise StoreError(reason, self.location, str(cause_of(error)).partition("\n")[0]) from error

    def _patiently(self, connection: Connection, statement: str) -> None:
        """In short tries: SQLite's own wait is deaf to Ctrl-C, and a switch to WAL does not use it."""
        driver, started, on_wait = _driver(connection), time.monotonic(), self.on_wait
        driver.execute(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
        try:
            while True:
                try:
                    driver.execute(statement).close()
                    return
                except sqlite3.OperationalError as error:
                    waited = time.monotonic() - started
                    if reason_for(error) != "locked" or waited > engines.BUSY_SECONDS:
                        raise
                if on_wait and waited > QUIET_SECONDS:
                    on_wait(self.location)
                    on_wait = None
                time.sleep(0.005)
        finally:
            driver.execute(f"PRAGMA busy_timeout = {engines.BUSY_SECONDS * 1000:.0f}")

    def close(self) -> None:
        self.engine.dispose()


def _checked_revision(database: Database, connection: Connection) -> str | None:
    tables = set(inspect(connection).get_table_names())
    ours = tables.intersection(schema.FIRST_TABLES)
    revision = schema.stored_revision(connection) if schema.version_table.name in tables else None
    if revision is None:
        if clash := tables.intersection(schema.all_tables().tables):
            raise StoreError("foreign", database.location, min(clash))
    elif revision not in schema.revisions() or not ours:
        # Every program that uses Alembic has a table of this name.
        if ours and revision.isdecimal():
            raise StoreError("newer", database.location, revision)
        raise StoreError("foreign", database.location, schema.version_table.name)
    return revision


def _change_schema(database: Database) -> None:
    with database._connection() as connection, connection.begin():
        connection.detach()  # It closes afterwards, so no other transaction gets these settings.
        if database.is_sqlite:
            # Alembic alters a table by copying and dropping it, which foreign keys forbid. The pragma
            # does nothing inside a transaction, and the keys are checked before the commit instead.
            _driver(connection).execute("PRAGMA foreign_keys = OFF")
            database._patiently(connection, "BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
        # Another process may have done the work while this one waited for the lock.
        revision = _checked_revision(database, connection)
        if revision is None:
            schema.create(connection)
        elif revision != schema.revisions()[-1]:
            schema.migrate(connection)
            if database.is_sqlite and (row := connection.exec_driver_sql("PRAGMA foreign_key_check").first()):
                raise DamagedValue(f"{row[0]} → {row[2]}")


def _bring_up_to_date(database: Database) -> None:
    with database.read() as connection:
        revision = _checked_revision(database, connection)
    if database.is_sqlite:
        with database._connection() as connection:
            database._patiently(connection, "PRAGMA journal_mode = WAL")
    if revision != schema.revisions()[-1]:
        _change_schema(database)


def open_database(address: str | URL, on_wait: OnWait | None = None) -> Database:
    """Creates or upgrades the schema. A database from a newer release is refused before any write."""
    database = Database(engines.engine_for(address), on_wait=on_wait)
    try:
        _bring_up_to_date(database)
    except StoreError:
        database.close()
        raise
    return database
