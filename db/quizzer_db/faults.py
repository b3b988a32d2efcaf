"""What each error of SQLite and PostgreSQL means for the user."""

import sqlite3

from sqlalchemy import exc

from quizzer_db.errors import DamagedValue, Reason

DEADLOCK = "40P01"

_SQLITE: dict[int, Reason] = {
    sqlite3.SQLITE_BUSY: "locked",
    sqlite3.SQLITE_LOCKED: "locked",
    sqlite3.SQLITE_PROTOCOL: "locked",
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_IOERR: "disk",  # Also a quota, and a disk too full for the -shm file.
    sqlite3.SQLITE_READONLY: "read-only",
    sqlite3.SQLITE_CANTOPEN: "read-only",
    sqlite3.SQLITE_PERM: "read-only",
    sqlite3.SQLITE_CORRUPT: "damaged",
    sqlite3.SQLITE_NOTADB: "damaged",
    sqlite3.SQLITE_TOOBIG: "value",
}
# Damage for which SQLite and Python's driver have no code of their own.
_SQLITE_DAMAGE = ("no such table", "no such column", "unsupported file format", "Could not decode to UTF-8")

_POSTGRES: dict[str, Reason] = {
    "55P03": "locked",
    DEADLOCK: "conflict",
    "40001": "conflict",
    "23505": "conflict",  # Two writers added one row, where SQLite would have made them take turns.
    "53100": "full",
    "58030": "disk",
    "25006": "denied",
    "42501": "denied",
    "3F000": "denied",
    "XX001": "damaged",
    "XX002": "damaged",
    "42P01": "damaged",
    "42703": "damaged",
    "54000": "value",
}

FAULTS = (exc.DBAPIError, exc.TimeoutError, sqlite3.Error, DamagedValue)


def cause_of(error: BaseException) -> BaseException:
    """The driver's own error."""
    return getattr(error, "orig", None) or error


def sqlstate(error: BaseException) -> str:
    return getattr(cause_of(error), "sqlstate", None) or ""


def reason_for(error: BaseException) -> Reason | None:
    """None for a mistake in our own statement, which no user can mend."""
    cause = cause_of(error)
    if isinstance(cause, DamagedValue):
        return "damaged"
    if isinstance(cause, exc.TimeoutError):  # Every connection of the pool stayed in use.
        return "locked"
    if isinstance(cause, sqlite3.Error):
        primary_code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        return "damaged" if str(cause).startswith(_SQLITE_DAMAGE) else _SQLITE.get(primary_code)
    if known := _POSTGRES.get(sqlstate(error)):
        return known
    if isinstance(error, exc.DataError):
        return "value"
    # With no SQLSTATE the server never saw a statement: the driver refused the address's options.
    is_ours = isinstance(error, exc.IntegrityError | exc.ProgrammingError) and sqlstate(error)
    return None if is_ours else "unreachable"
