"""Exams sat online: each student's clock, and their answers as they were typed."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Row,
    Table,
    Text,
    bindparam,
    func,
    select,
)

from quizzer_db.columns import Moment, insert_new, metadata, upsert
from quizzer_db.exams import exams, sittings
from quizzer_db.papers import Values, paper_items, variants

# For an exam with no times of its own, which the instructor opens and closes by hand.
doors = Table(
    "doors",
    metadata,
    Column("exam", ForeignKey(exams.c.name), primary_key=True),
    Column("is_open", Boolean, nullable=False),
)

clocks = Table(
    "clocks",
    metadata,
    Column("paper", ForeignKey(sittings.c.paper), primary_key=True),
    Column("started_at", Moment, nullable=False),
    Column("handed_in_at", Moment),
)

# Append-only. A part's answer is the row that was typed last, which need not be the last to arrive.
drafts = Table(
    "drafts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper", ForeignKey(clocks.c.paper), nullable=False),
    Column("item", Integer, nullable=False),
    Column("part", Text, nullable=False),
    Column("typed", Text, nullable=False),
    Column("stamp", BigInteger, nullable=False),  # When it was typed, in milliseconds.
    Column("created_at", Moment, nullable=False),
    Index(None, "paper", "item", "part"),
)

_STANDINGS = (
    select(*sittings.c["paper", "exam", "student", "extra_minutes", "counted"])
    .add_columns(*exams.c["title", "opens", "closes", "minutes", "released_at"], doors.c.is_open)
    .add_columns(*clocks.c["started_at", "handed_in_at"])
    .select_from(sittings.join(exams).outerjoin(doors).outerjoin(clocks))
)
# These run at every request or save, so they are built once.
_OF_STUDENT = _STANDINGS.where(sittings.c.student == bindparam("student")).order_by(exams.c.created_at.desc())
_OF_PAPER = _STANDINGS.where(sittings.c.paper == bindparam("paper"))
_LOCK = select(clocks.c.paper).where(clocks.c.paper == bindparam("paper")).with_for_update(key_share=True)
_ITEM = (
    select(*variants.c["source", "given", "targets"])
    .select_from(paper_items.join(variants).join(sittings, sittings.c.paper == paper_items.c.paper))
    .where(paper_items.c.paper == bindparam("paper"), paper_items.c.item == bindparam("item"))
    .where(sittings.c.student == bindparam("student"))
)
_DRAFTS = select(drafts).where(drafts.c.paper == bindparam("paper"))
_ADD_DRAFT = drafts.insert()
_IN_ORDER = _DRAFTS.order_by(drafts.c.stamp, drafts.c.id)
_NEWEST = (
    _DRAFTS.where(drafts.c.item == bindparam("item"), drafts.c.part == bindparam("part"))
    .order_by(drafts.c.stamp.desc(), drafts.c.id.desc())
    .limit(1)
)


def standings_of_student(connection: Connection, student: str) -> Sequence[Any]:
    return connection.execute(_OF_STUDENT, {"student": student}).all()


def standings_in_exam(connection: Connection, exam: str) -> Sequence[Any]:
    return connection.execute(_STANDINGS.where(sittings.c.exam == exam)).all()


def running_standings(connection: Connection) -> Sequence[Any]:
    running = _STANDINGS.where(clocks.c.started_at.is_not(None), clocks.c.handed_in_at.is_(None))
    return connection.execute(running).all()


def locked_standing(connection: Connection, paper: str) -> Any:
    """Until the write ends, nobody else saves to this paper or hands it in."""
    if connection.dialect.name == "postgresql":
        connection.execute(_LOCK, {"paper": paper})
    return connection.execute(_OF_PAPER, {"paper": paper}).one()


def set_door(connection: Connection, exam: str, is_open: bool) -> None:
    insert = upsert(connection, doors).values(exam=exam, is_open=is_open)
    connection.execute(insert.on_conflict_do_update(index_elements=["exam"], set_={"is_open": is_open}))


def start_clock(connection: Connection, paper: str, now: datetime) -> None:
    """A clock that is running is never restarted."""
    connection.execute(insert_new(connection, clocks), {"paper": paper, "started_at": now})


def stop_clock(connection: Connection, paper: str, now: datetime) -> None:
    connection.execute(clocks.update().filter_by(paper=paper), {"handed_in_at": now})


def item_variant(connection: Connection, student: str, paper: str, item: int) -> Row[Any] | None:
    """None unless the paper is theirs and has such an item."""
    return connection.execute(_ITEM, {"student": student, "paper": paper, "item": item}).first()


def sample_variants(connection: Connection, exam: str) -> Sequence[str]:
    """The id of one variant of each question on the exam's papers."""
    issued = paper_items.join(variants).join(sittings, sittings.c.paper == paper_items.c.paper)
    query = select(func.min(variants.c.id)).select_from(issued).where(sittings.c.exam == exam)
    return connection.scalars(query.group_by(variants.c.source)).all()


def unreleased_exams(connection: Connection) -> Sequence[str]:
    """Those that have papers."""
    query = select(exams.c.name).join_from(exams, sittings).where(exams.c.released_at.is_(None))
    return connection.scalars(query.distinct()).all()


def add_draft(connection: Connection, row: Values) -> None:
    connection.execute(_ADD_DRAFT, row)


def newest_draft(connection: Connection, paper: str, item: int, part: str) -> Row[Any] | None:
    return connection.execute(_NEWEST, {"paper": paper, "item": item, "part": part}).first()


def draft_rows(connection: Connection, paper: str) -> Sequence[Any]:
    """In the order typed."""
    return connection.execute(_IN_ORDER, {"paper": paper}).all()
