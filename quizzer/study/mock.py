"""A mock exam: a stored paper with a deadline and saved answers, marked only once it is handed in."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from itertools import accumulate
from math import ceil
from random import Random

from sqlalchemy import Connection

from quizzer.bank import Bank, Variant, draw
from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say
from quizzer.grading.grade import Graded, mark_paper, record_graded
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import PartMark
from quizzer.grading.papers import Item, Paper, load_papers, new_paper, store_papers
from quizzer.study.planning import current_plan, exam_ids
from quizzer.study.worksheet import Drawing, draw_worksheet
from quizzer_db import study as tables
from quizzer_db.database import Database

USUAL_MINUTES = 45
MOST_MINUTES, MOST_QUESTIONS = 300, 100
POINTS = Fraction(10)  # for each question: the forecast, too, counts them all alike


@dataclass(frozen=True)
class Mock:
    paper: Paper
    deadline: datetime
    finished_at: datetime | None
    answers: dict[int, dict[str, str]]  # by item number and part name

    def is_open(self, now: datetime) -> bool:
        return self.finished_at is None and now < self.deadline

    def minutes_left(self, now: datetime) -> int:
        return max(0, ceil((self.deadline - now) / timedelta(minutes=1)))

    def typed(self, item: Item, part: str) -> str:
        return self.answers.get(item.number, {}).get(part, "")

    @property
    def unanswered(self) -> list[Item]:
        """The items with a part still blank."""
        return [
            item
            for item in self.paper.items
            if not all(self.typed(item, part.name) for part in item.variant.question.parts)
        ]


@dataclass(frozen=True)
class Setting:
    """Given only minutes, the paper is filled to take that long. Given only a count, it gets time enough."""

    ids: Sequence[str] | None = None  # None: the topics of the student's plan
    minutes: int | None = None
    count: int | None = None
    without: frozenset[str] = frozenset()


def start_mock(
    db: Database,
    bank: Bank,
    student: str,
    setting: Setting,
    rng: Random,
    now: datetime,
    problems: list[str],
    drawing: Drawing = draw,
) -> Mock:
    """Faulty questions are passed over, and added to `problems`."""
    ids = setting.ids or exam_ids(bank, current_plan(db, student, now))
    variants, minutes = _draw(bank, ids, setting, rng, problems, drawing)
    paper = new_paper("mock", student, current_language(), [(variant, POINTS) for variant in variants], now)
    mock = Mock(paper, now + timedelta(minutes=minutes), None, {})
    with db.write() as connection:
        store_papers(connection, [paper])
        connection.execute(tables.mocks.insert(), {"paper": paper.id, "deadline": mock.deadline})
    return mock


def _draw(
    bank: Bank, ids: Sequence[str], setting: Setting, rng: Random, problems: list[str], drawing: Drawing
) -> tuple[list[Variant], int]:
    minutes = USUAL_MINUTES if setting.minutes is None else setting.minutes
    count = min(len(ids), minutes, MOST_QUESTIONS) if setting.count is None else setting.count
    if not (1 <= minutes <= MOST_MINUTES and 1 <= count <= MOST_QUESTIONS):
        raise UserError(
            say(
                f"A mock takes 1 to {MOST_MINUTES} minutes, and has 1 to {MOST_QUESTIONS} questions.",
                f"模拟考试的时长须为 1 到 {MOST_MINUTES} 分钟，题数须为 1 到 {MOST_QUESTIONS} 道。",
            )
        )
    variants = draw_worksheet(bank, ids, count, rng, setting.without, problems, drawing)
    if setting.count is None:
        variants = list({variant.question.id: variant for variant in variants}.values())
        elapsed = accumulate(variant.question.minutes for variant in variants)
        variants = variants[: max(1, sum(total <= minutes for total in elapsed))]
    return variants, setting.minutes or ceil(sum(variant.question.minutes for variant in variants))


def load_mock(db: Database, student: str, paper_id: str | None = None) -> Mock | None:
    """That mock of the student's, or their latest."""
    with db.read() as connection:
        return _load(connection, student, paper_id)


def _load(connection: Connection, student: str, paper_id: str | None) -> Mock | None:
    row = tables.mock_row(connection, student, paper_id)
    if row is None:
        return None
    answers: dict[int, dict[str, str]] = {}
    for saved in tables.mock_answer_rows(connection, row.paper):
        answers.setdefault(saved.item, {})[saved.part] = saved.typed
    return Mock(load_papers(connection, [row.paper])[row.paper], row.deadline, row.finished_at, answers)


def reading(item: Item, part: str, typed: str) -> PartMark:
    """How an answer is read, with no verdict: it is `invalid` if unreadable, and otherwise `blank`."""
    mark = mark_answers(item.variant, {part: typed}).part(part)
    if mark.verdict == "invalid":
        return mark
    return PartMark(part, typed, "blank", Fraction(), mark.max_score, mark.read_as)


def save_answer(
    db: Database,
    paper: Paper,
    item: Item,
    part: str,
    typed: str,
    now: datetime,
    typed_at: datetime | None = None,
) -> bool:
    """False, with nothing saved, if time is up or the paper was handed in.

    Of two saves that cross on a network, the one with the later `typed_at` stands.
    """
    with db.write() as connection:
        row = tables.mock_row(connection, paper.student, paper.id, lock=True)
        if row is None or row.finished_at or now >= row.deadline:
            return False
        values = {"paper": paper.id, "item": item.number, "part": part, "typed": typed}
        connection.execute(tables.mock_answers.insert(), values | {"created_at": typed_at or now})
    return True


def hand_in(db: Database, paper: Paper, now: datetime) -> Graded:
    """Mark and record what was saved. Doing it again records nothing, and gives the same marks."""
    with db.write() as connection:
        tables.finish_mock(connection, paper.id, now)
        mock = _load(connection, paper.student, paper.id)
        answers, when = (mock.answers, min(now, mock.deadline)) if mock else ({}, now)
        return record_graded(connection, [mark_paper(paper, paper.student, answers)], when)[0]
