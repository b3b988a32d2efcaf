"""Links, passwords, sessions and tokens. The instructor is the local user, whose student id is empty."""

import secrets
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.common.storage import LOCAL_STUDENT
from quizzer_db import accounts as tables
from quizzer_db.database import Database

LIFETIMES = {"link": timedelta(days=14), "session": timedelta(days=30), "token": timedelta(days=180)}
INSTRUCTOR_LINK_LIFETIME = timedelta(hours=12)
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 200
MOST_TOKENS = 20

TRIES_WINDOW = timedelta(minutes=5)
TRIES_AN_ACCOUNT = 10
# A class may share one address, so an address that keeps failing is slowed and never shut out.
TRIES_AN_ADDRESS, TRIES_AN_ACCOUNT_FROM_THERE = 200, 2

# OWASP's settings. The library's own take four times as long, and a class signs in all at once.
_hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class TooManyTries(UserError):
    pass


def digest(secret: str) -> str:
    """A fast hash is enough for secrets that are long and random."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def _grant(
    connection: Connection, kind: str, students: Collection[str], now: datetime, label: str = ""
) -> dict[str, str]:
    granted = {student: secrets.token_urlsafe(32) for student in students}
    brief = kind == "link" and LOCAL_STUDENT in students
    expires_at = now + (INSTRUCTOR_LINK_LIFETIME if brief else LIFETIMES[kind])
    rows = [
        {"digest": digest(secret), "kind": kind, "student": student, "label": label, "expires_at": expires_at}
        for student, secret in granted.items()
    ]
    tables.add_credentials(connection, rows, now)
    return granted


def grant(db: Database, kind: str, student: str, now: datetime) -> str:
    with db.write() as connection:
        return _grant(connection, kind, [student], now)[student]


def holder(connection: Connection, kind: str, secret: str, now: datetime) -> str | None:
    return tables.holder(connection, kind, digest(secret), now)


def invite(db: Database, students: Collection[str], now: datetime) -> dict[str, str]:
    """A one-time secret for each student, in place of any that they had."""
    with db.write() as connection:
        tables.revoke_all(connection, students, ["link"])
        return _grant(connection, "link", students, now)


def new_token(db: Database, student: str, label: str, now: datetime) -> str:
    with db.write() as connection:
        if len(tables.credentials_of(connection, student, "token", now)) >= MOST_TOKENS:
            raise UserError(
                say(
                    f"You have {MOST_TOKENS} tokens. Revoke one first.",
                    f"你已有 {MOST_TOKENS} 个令牌，请先撤销一个。",
                )
            )
        return _grant(connection, "token", [student], now, printable(label).strip())[student]


def _normal(password: str) -> bytes:
    # A Chinese input method may type full-width letters on one day and not on the next.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _hashed(password: str, student: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD or _normal(password) == _normal(student):
        raise UserError(
            say(
                f"Choose a password of {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters, not your id.",
                f"密码须为 {SHORTEST_PASSWORD} 到 {LONGEST_PASSWORD} 个字符，且不能与学号相同。",
            )
        )
    return _hasher.hash(_normal(password))


def _start_afresh(connection: Connection, student: str, hashed: str, now: datetime) -> str:
    """Whoever held the account before loses it. Gives a new session."""
    tables.set_password_hash(connection, student, hashed)
    tables.revoke_all(connection, [student], list(LIFETIMES))
    tables.forget_tries(connection, f"account {student}")
    return _grant(connection, "session", [student], now)[student]


def join(db: Database, student: str, link: str, password: str, now: datetime) -> str | None:
    """Use up the link to set a password. Gives a session, or None if the link has just been used."""
    hashed = _hashed(password, student)
    with db.write() as connection:
        is_first = tables.revoke(connection, student, digest(link))
        return _start_afresh(connection, student, hashed, now) if is_first else None


@cache
def _decoy() -> str:
    """Checked in place of an unknown account's hash, so that the time taken does not tell who has one."""
    return _hasher.hash(secrets.token_bytes())


def _check_password(db: Database, student: str, password: str, address: str, now: datetime) -> None:
    # A try is counted before it is checked, or many sent at once would all get in under the limit.
    with db.write() as connection:
        tables.forget_old_tries(connection, now)
        tries = tables.count_try(connection, f"account {student}", now + TRIES_WINDOW)
        suspect = tables.tries(connection, f"address {address}") >= TRIES_AN_ADDRESS
        stored = tables.password_hash(connection, student)
    if tries > (TRIES_AN_ACCOUNT_FROM_THERE if suspect else TRIES_AN_ACCOUNT):
        raise TooManyTries(
            say(
                "Too many tries for this id. Wait five minutes, or ask your instructor for a new link.",
                "该学号的尝试次数过多。请等待五分钟，或向教师索取新的登录链接。",
            )
        )
    with suppress(VerifyMismatchError):
        if _hasher.verify(stored or _decoy(), _normal(password)):
            return
    with db.write() as connection:
        tables.count_try(connection, f"address {address}", now + TRIES_WINDOW)
    raise UserError(say("The id or the password is wrong.", "学号或密码不正确。"))


def sign_in(db: Database, student: str, password: str, address: str, now: datetime) -> str:
    """A new session."""
    _check_password(db, student, password, address, now)
    with db.write() as connection:
        tables.forget_tries(connection, f"account {student}")
        return _grant(connection, "session", [student], now)[student]


def change_password(db: Database, student: str, old: str, new: str, address: str, now: datetime) -> str:
    """Ends every session and token, and gives a new session."""
    hashed = _hashed(new, student)
    _check_password(db, student, old, address, now)
    with db.write() as connection:
        return _start_afresh(connection, student, hashed, now)
