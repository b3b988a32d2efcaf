"""Connecting to SQLite or PostgreSQL, with the settings that make a commit durable and a wait finite."""

import json
import os
import re
import sqlite3
from contextlib import suppress
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from quizzer_db.errors import DamagedValue, StoreError

BUSY_SECONDS = 30
CONNECT_SECONDS = 10

_OLDEST_SQLITE = (3, 35)  # The first with RETURNING.
_LOG_BYTES_KEPT = 16 << 20
# SQLAlchemy ends a password at its first @, and the rest would be looked up and shown as the host.
_BARE_AT_IN_PASSWORD = re.compile(r"[^/]*//[^:/]*:[^@]*@.*@")


def location_of(url: URL) -> str:
    """Without any password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string()


def _stored_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise DamagedValue(f"JSON: {error}") from error


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # Transactions are begun by `Database`, for reads and DDL too.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # On macOS a plain fsync stops at the drive's cache.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES_KEPT}")


def _sqlite_engine(url: URL, path: str) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError("old-sqlite", path, sqlite3.sqlite_version)
    # SQLite would let everyone read a new file. Its side files copy this mode, and it reports any failure.
    with suppress(OSError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    engine = create_engine(
        url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1, json_deserializer=_stored_json
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _postgres_engine(url: URL) -> Engine:
    # Left alone, the driver waits over two minutes for a host that does not answer.
    query = {"connect_timeout": str(CONNECT_SECONDS), **url.query, "client_encoding": "utf8"}
    engine = create_engine(url.set(drivername="postgresql+psycopg", query=query), pool_pre_ping=True)

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _record: Any) -> None:
        encoding = connection.info.parameter_status("server_encoding")
        if encoding not in ("UTF8", "SQL_ASCII"):  # The second stores whatever bytes it is given.
            raise StoreError("encoding", location_of(url), encoding)
        connection.execute(
            f"SET lock_timeout = {BUSY_SECONDS * 1000:.0f};"
            # Row locks order our writes, and each must then see what the last one wrote.
            "SET default_transaction_isolation = 'read committed';"
            "SELECT set_config('synchronous_commit', 'on', false)"
            " WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.commit()

    return engine


def engine_for(address: str | URL) -> Engine:
    try:
        url = make_url(address)
        if url.drivername in ("sqlite", "sqlite+pysqlite") and url.database and url.database != ":memory:":
            return _sqlite_engine(url, url.database)
        is_postgres = url.get_backend_name() in ("postgresql", "postgres")
        if is_postgres and not _BARE_AT_IN_PASSWORD.match(str(address)):
            return _postgres_engine(url)
    except (ArgumentError, ValueError):
        raise StoreError("url", "") from None  # Their text may quote the password.
    except ImportError as error:
        raise StoreError("driver", "") from error
    raise StoreError("url", "")
