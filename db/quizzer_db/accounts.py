"""Who may use the service. Passwords, links, sessions and tokens are kept only as hashes."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, Index, Integer, Row, Table, Text, bindparam, select

from quizzer_db.columns import Moment, batches, metadata, upsert
from quizzer_db.papers import Values

passwords = Table(
    "passwords",
    metadata,
    Column("student", Text, primary_key=True),
    Column("hash", Text, nullable=False),
)

credentials = Table(
    "credentials",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("kind", Text, nullable=False),  # link, session or token
    Column("student", Text, nullable=False),  # Empty for the instructor.
    Column("label", Text, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
    Index(None, "student", "kind"),
)

# Sign-ins that have not succeeded, counted by account and by address until the row expires.
sign_in_tries = Table(
    "sign_in_tries",
    metadata,
    Column("key", Text, primary_key=True),
    Column("tries", Integer, nullable=False),
    Column("expires_at", Moment, nullable=False, index=True),
)

_HOLDER = select(credentials.c.student).where(
    credentials.c.digest == bindparam("digest"),
    credentials.c.kind == bindparam("kind"),
    credentials.c.expires_at > bindparam("now"),
)


def holder(connection: Connection, kind: str, digest: str, now: datetime) -> str | None:
    student: str | None = connection.scalar(_HOLDER, {"digest": digest, "kind": kind, "now": now})
    return student


def add_credentials(connection: Connection, rows: Sequence[Values], now: datetime) -> None:
    connection.execute(credentials.delete().where(credentials.c.expires_at <= now))
    if rows:
        connection.execute(credentials.insert(), rows)


def credentials_of(connection: Connection, student: str, kind: str, now: datetime) -> Sequence[Row[Any]]:
    query = select(credentials).filter_by(student=student, kind=kind).where(credentials.c.expires_at > now)
    return connection.execute(query.order_by(credentials.c.expires_at)).all()


def revoke(connection: Connection, student: str, digest: str) -> bool:
    """Whether it was still there, so that of two racing uses of a link only one wins."""
    return bool(connection.execute(credentials.delete().filter_by(student=student, digest=digest)).rowcount)


def revoke_all(connection: Connection, students: Collection[str], kinds: Collection[str]) -> None:
    for batch in batches(students):
        connection.execute(
            credentials.delete().where(credentials.c.student.in_(batch), credentials.c.kind.in_(kinds))
        )


def invited(connection: Connection, now: datetime) -> set[str]:
    query = select(credentials.c.student).filter_by(kind="link").where(credentials.c.expires_at > now)
    return set(connection.scalars(query))


def with_password(connection: Connection) -> set[str]:
    return set(connection.scalars(select(passwords.c.student)))


def password_hash(connection: Connection, student: str) -> str | None:
    stored: str | None = connection.scalar(select(passwords.c.hash).filter_by(student=student))
    return stored


def set_password_hash(connection: Connection, student: str, hashed: str) -> None:
    insert = upsert(connection, passwords).values(student=student, hash=hashed)
    connection.execute(insert.on_conflict_do_update(index_elements=["student"], set_={"hash": hashed}))


def count_try(connection: Connection, key: str, expires_at: datetime) -> int:
    """The tries under this key so far, with this one."""
    insert = upsert(connection, sign_in_tries).values(key=key, tries=1, expires_at=expires_at)
    counting = insert.on_conflict_do_update(index_elements=["key"], set_={"tries": sign_in_tries.c.tries + 1})
    return int(connection.scalar(counting.returning(sign_in_tries.c.tries)))


def tries(connection: Connection, key: str) -> int:
    return connection.scalar(select(sign_in_tries.c.tries).filter_by(key=key)) or 0


def forget_tries(connection: Connection, key: str) -> None:
    connection.execute(sign_in_tries.delete().filter_by(key=key))


def forget_old_tries(connection: Connection, now: datetime) -> None:
    connection.execute(sign_in_tries.delete().where(sign_in_tries.c.expires_at <= now))
