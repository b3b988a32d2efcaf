"""The rules of an exam sat online. Nothing runs in the background: each call goes by the time given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.submit import submit_paper
from quizzer_db import sittings as tables
from quizzer_db.database import Database

# waiting: for the instructor to open it by hand. overdue: out of time, and not yet collected.
Phase = Literal["waiting", "upcoming", "open", "sitting", "overdue", "handed-in", "missed"]
Answers = dict[int, dict[str, str]]  # by item number and part name


class Closed(UserError):
    """The paper cannot be started or changed now."""


@dataclass(frozen=True)
class Standing:
    """Where one student stands in one exam."""

    paper: str
    exam: str
    student: str
    extra_minutes: int
    counted: int | None
    title: str
    opens: datetime | None
    closes: datetime | None
    minutes: int | None
    released_at: datetime | None
    door_is_open: bool | None
    started_at: datetime | None
    handed_in_at: datetime | None

    @property
    def own_close(self) -> datetime | None:
        """Extra time puts off the close as well, or it would be no use where all start together."""
        return self.closes and self.closes + timedelta(minutes=self.extra_minutes)

    @property
    def own_minutes(self) -> int | None:
        return self.minutes and self.minutes + self.extra_minutes

    @property
    def deadline(self) -> datetime | None:
        limit = self.own_minutes and self.started_at and self.started_at + timedelta(minutes=self.own_minutes)
        return min((end for end in (limit, self.own_close) if end), default=None)

    @property
    def is_running(self) -> bool:
        return self.started_at is not None and self.handed_in_at is None

    @property
    def may_see_marks(self) -> bool:
        return self.released_at is not None and not self.is_running

    def phase(self, now: datetime) -> Phase:
        if self.is_running:
            return "overdue" if self.deadline and now >= self.deadline else "sitting"
        if self.handed_in_at or self.counted is not None:
            return "handed-in"
        if self.released_at or (self.own_close and now >= self.own_close):
            return "missed"
        if self.opens or self.closes:
            return "upcoming" if self.opens and now < self.opens else "open"
        # With no times it may be meant for paper, and must not be readable from the day it is issued.
        return "open" if self.door_is_open else "waiting"


@dataclass(frozen=True)
class Draft:
    item: int
    part: str
    typed: str
    stamp: int  # When it was typed, by the student's page, in milliseconds.


def standings_of(connection: Connection, student: str) -> list[Standing]:
    """The newest exam first."""
    return [Standing(*row) for row in tables.standings_of_student(connection, student)]


def standings_in(connection: Connection, exam: str) -> list[Standing]:
    return [Standing(*row) for row in tables.standings_in_exam(connection, exam)]


def _locked(connection: Connection, paper: str) -> Standing:
    return Standing(*tables.locked_standing(connection, paper))


def _closed(phase: Phase) -> Closed:
    if phase in ("waiting", "upcoming"):
        return Closed(say("This exam is not open now.", "本场考试现在未开放。"))
    if phase == "open":
        return Closed(say("Start the exam first.", "请先开始考试。"))
    if phase == "handed-in":
        return Closed(say("This paper has been handed in.", "这份试卷已经提交。"))
    return Closed(say("Time is up.", "考试时间已到。"))


def check_sitting(standing: Standing, now: datetime) -> None:
    if (phase := standing.phase(now)) != "sitting":
        raise _closed(phase)


def start(db: Database, paper: str, now: datetime) -> None:
    with db.write() as connection:
        phase = _locked(connection, paper).phase(now)
        if phase not in ("open", "sitting"):
            raise _closed(phase)
        tables.start_clock(connection, paper, now)


def save(db: Database, paper: str, draft: Draft, now: datetime) -> tuple[Draft, Standing]:
    """Returns after the commit, with the part's answer: this one, unless a later one overtook it."""
    with db.write() as connection:
        standing = _locked(connection, paper)
        check_sitting(standing, now)
        newest = tables.newest_draft(connection, paper, draft.item, draft.part)
        tables.add_draft(connection, {"paper": paper, "created_at": now, **vars(draft)})
    if newest and newest.stamp > draft.stamp:
        draft = Draft(draft.item, draft.part, newest.typed, newest.stamp)
    return draft, standing


def saved_drafts(connection: Connection, paper: str) -> list[Draft]:
    """The answer to each part that has one."""
    newest = {(row.item, row.part): row for row in tables.draft_rows(connection, paper)}
    return [Draft(row.item, row.part, row.typed, row.stamp) for row in newest.values()]


def as_answers(drafts: Iterable[Draft]) -> Answers:
    answers: Answers = {}
    for draft in drafts:
        answers.setdefault(draft.item, {})[draft.part] = draft.typed
    return answers


def _hand_in(connection: Connection, standing: Standing, answers: Answers, now: datetime) -> None:
    when = min(now, standing.deadline or now)
    tables.stop_clock(connection, standing.paper, when)
    submit_paper(connection, standing.paper, answers, when)


def hand_in(db: Database, paper: str, now: datetime, only_overdue: bool = False) -> None:
    """Mark what was saved. Doing it again does nothing."""
    with db.write() as connection:
        standing = _locked(connection, paper)
        if standing.phase(now) == "overdue" or (standing.is_running and not only_overdue):
            _hand_in(connection, standing, as_answers(saved_drafts(connection, paper)), now)


def hand_in_answers(
    db: Database, paper: str, answers: Mapping[int, Mapping[str, str]], now: datetime
) -> None:
    """End a sitting with the student's own file. A part that it leaves blank keeps what was saved."""
    with db.write() as connection:
        standing = _locked(connection, paper)
        check_sitting(standing, now)
        merged = as_answers(saved_drafts(connection, paper))
        for item, parts in answers.items():
            merged.setdefault(item, {}).update(parts)
        _hand_in(connection, standing, merged, now)


def _running(db: Database) -> list[Standing]:
    with db.read() as connection:
        return [Standing(*row) for row in tables.running_standings(connection)]


def collect_overdue(db: Database, now: datetime) -> None:
    """Hand in every paper whose time ran out. Whatever reads an exam's marks calls this first."""
    for standing in _running(db):
        if standing.phase(now) == "overdue":
            hand_in(db, standing.paper, now, only_overdue=True)


def current_standings(db: Database, student: str, now: datetime) -> list[Standing]:
    """With any of the student's papers that ran out of time handed in."""
    with db.read() as connection:
        standings = standings_of(connection, student)
    overdue = [standing for standing in standings if standing.phase(now) == "overdue"]
    for standing in overdue:
        hand_in(db, standing.paper, now, only_overdue=True)
    return current_standings(db, student, now) if overdue else standings


def still_sitting(db: Database, exam: str, now: datetime) -> list[str]:
    """The students who are in the middle of it."""
    return sorted(one.student for one in _running(db) if one.exam == exam and one.phase(now) == "sitting")
