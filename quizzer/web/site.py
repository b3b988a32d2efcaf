"""All that one server holds. Whatever must outlive a request is in the database."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from threading import Lock

from fastapi import Request
from sqlalchemy import Connection

from quizzer.bank import Bank
from quizzer.study.coach import local_now
from quizzer.web.address import Address
from quizzer_db.database import Database

RUSH = 6  # papers opened in a second


@dataclass(frozen=True)
class QueuedDatabase(Database):
    """Writers in this process take turns. Left to SQLite they poll with long sleeps, and some starve."""

    turn: Lock = field(default_factory=Lock)

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self.turn if self.is_sqlite else nullcontext(), super().write() as connection:
            yield connection


@dataclass(frozen=True)
class Site:
    db: Database
    bank: Bank
    address: Address = field(default_factory=Address)
    clock: Callable[[], datetime] = local_now
    openings: deque[datetime] = field(default_factory=lambda: deque(maxlen=RUSH))  # The latest, of papers.


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site
