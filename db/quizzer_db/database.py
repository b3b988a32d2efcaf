"""Opening SQLite or PostgreSQL, and transactions on it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from quizzer_db import schema
from quizzer_db.errors import Reason, StoreError

BUSY_SECONDS = 30

_SCHEMA_LOCK = 0x7175697A
_SQLITE_REASONS: dict[int, Reason] = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "full",
    sqlite3.SQLITE_READONLY: "read-only",
    sqlite3.SQLITE_CANTOPEN: "read-only",
    sqlite3.SQLITE_PERM: "read-only",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
}
_POSTGRES_REASONS: dict[str, Reason] = {"53100": "full", "25006": "read-only", "42501": "read-only"}


def _primary_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@dataclass(frozen=True)
class Database:
    engine: Engine

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @property
    def location(self) -> str:
        """Without any password."""
        url = self.engine.url
        return str(url.database) if self.is_sqlite else url.set(query={}).render_as_string()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Commits durably when the block ends, and not at all if it raises."""
        # SQLite refuses at once to turn a stale read into a write, but waits for a lock asked for up front.
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql(begin)
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            reason = _SQLITE_REASONS.get(_primary_code(cause)) or _POSTGRES_REASONS.get(
                getattr(cause, "sqlstate", "")
            )
            if reason is None and (self.is_sqlite or isinstance(error, IntegrityError | ProgrammingError)):
                raise
            raise StoreError(reason or "unreachable", self.location, str(cause).partition("\n")[0]) from error

    def close(self) -> None:
        self.engine.dispose()


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # Transactions are begun by `Database`, for reads and DDL too.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _use_wal(database: Database) -> None:
    # The switch does not wait for other connections as ordinary statements do.
    deadline = time.monotonic() + BUSY_SECONDS
    with database._transaction("SELECT 1") as connection:
        while True:
            try:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except DBAPIError as error:
                if _primary_code(error.orig) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)


def _engine(address: str | URL) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError) as error:
        raise StoreError("url", "") from error
    if url.drivername in ("sqlite", "sqlite+pysqlite") and url.database not in (None, "", ":memory:"):
        engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise StoreError("url", "")
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
    except ImportError as error:
        raise StoreError("driver", "") from error


def _checked_revision(database: Database, connection: Connection) -> str | None:
    # One listing answers both questions, so another process making the schema cannot come between them.
    tables = set(inspect(connection).get_table_names())
    revision = schema.stored_revision(connection) if schema.version_table.name in tables else None
    if revision is not None and revision not in schema.revisions():
        raise StoreError("newer", database.location, revision)
    if revision is None and (clash := tables.intersection(schema.all_tables().tables)):
        raise StoreError("foreign", database.location, min(clash))
    return revision


def _bring_up_to_date(database: Database) -> None:
    with database.read() as connection:
        revision = _checked_revision(database, connection)
    if database.is_sqlite:
        _use_wal(database)
    if revision == schema.revisions()[-1]:
        return
    with database.write() as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
        # Another process may have done the work while this one waited for the lock.
        revision = _checked_revision(database, connection)
        if revision is None:
            schema.create(connection)
        elif revision != schema.revisions()[-1]:
            schema.migrate(connection)


def open_database(address: str | URL) -> Database:
    """Creates or upgrades the schema. A database from a newer release is refused before any write."""
    database = Database(_engine(address))
    try:
        _bring_up_to_date(database)
    except StoreError:
        database.close()
        raise
    return database
