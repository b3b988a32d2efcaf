"""A student's stored attempts, folded into all that the coach knows of them.

The fold is stored as a summary up to some attempt, and only later attempts are replayed. Marks are
append-only, so the summary still holds if those attempts have as many marks as when it was made.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from quizzer.bank import Bank
from quizzer.study.learner import Learner
from quizzer.study.weights import WEIGHTS
from quizzer_db import study as tables
from quizzer_db.database import Database
from quizzer_db.errors import DamagedValue

# Raise the number whenever the fold changes, so that stored summaries are rebuilt.
BASIS = [1, *WEIGHTS]
OPEN_ATTEMPTS = 25  # The latest stay out of the summary, since they may yet gain parts.
SCORES_KEPT = 200
CLEARED_AFTER = 2  # full marks in a row


class Slip(NamedTuple):
    """One named mistake in one question."""

    times: int
    clean: int  # full marks on the question since it was last made


@dataclass
class History:
    learner: Learner = field(default_factory=Learner)
    attempts: int = 0
    last_attempt: int = 0
    marks: int = 0
    ids: dict[str, str] = field(default_factory=dict)  # Each stored question id, and what it is now.
    slips: dict[str, dict[str, Slip]] = field(default_factory=dict)  # by question and mistake
    scores: list[float] = field(default_factory=list)
    latest: list[tuple[int, str]] = field(default_factory=list)  # attempt ids and questions

    def open_slips(self, question: str) -> dict[str, int]:
        """How often each mistake was made, if it has not been put right since."""
        slips = self.slips.get(question, {})
        return {name: slip.times for name, slip in slips.items() if slip.clean < CLEARED_AFTER}


class Marked(NamedTuple):
    """An attempt with its current mark."""

    row: Row[Any]
    marks: int
    visible: bool


def marked_attempts(connection: Connection, student: str, after: int = 0) -> Iterator[Marked]:
    for _, rows in groupby(tables.marks_after(connection, student, after), lambda row: row[0]):
        *superseded, row = rows
        # An exam's marks are the instructor's to release, so none of them reaches the coach.
        yield Marked(row, len(superseded) + 1, row.origin != "exam")


def load_history(db: Database, bank: Bank, student: str) -> History:
    """The same as a replay of every attempt, in a time that does not depend on how many there are."""
    with db.read() as connection:
        history = _summary(connection, bank, student) or History()
        summarised = history.attempts
        newest: deque[Marked] = deque()
        for attempt in marked_attempts(connection, student, history.last_attempt):
            newest.append(attempt)
            if len(newest) > OPEN_ATTEMPTS:
                _fold(history, bank, newest.popleft())
    if history.attempts - summarised >= OPEN_ATTEMPTS:
        state = vars(history) | {"learner": history.learner.snapshot(), "basis": BASIS}
        with db.write() as connection:
            tables.put_row(connection, tables.summaries, student, {"state": state})
    for attempt in newest:
        _fold(history, bank, attempt)
    return history


def _summary(connection: Connection, bank: Bank, student: str) -> History | None:
    try:
        stored = tables.row_of(connection, tables.summaries, student)
    except DamagedValue:
        return None  # It is only a cache.
    if stored is None or (state := dict(stored.state)).pop("basis") != BASIS:
        return None
    if tables.count_marks(connection, student, state["last_attempt"]) != state["marks"]:
        return None
    if any(bank.current_id(stored_id) != now for stored_id, now in state["ids"].items()):
        return None
    state["learner"] = Learner.restore(state["learner"])
    state["latest"] = [tuple(pair) for pair in state["latest"]]
    for slips in state["slips"].values():
        slips.update({name: Slip(*slip) for name, slip in slips.items()})
    return History(**state)


def _fold(history: History, bank: Bank, attempt: Marked) -> None:
    row = attempt.row
    attempt_id, stored_id, parts, hints = row.id, row.question, row.parts, row.hints
    history.attempts += 1
    history.last_attempt = attempt_id
    history.marks += attempt.marks
    answered = sum(part["verdict"] not in ("blank", "invalid") for part in parts) / len(parts)
    if not (attempt.visible and answered):
        return
    question = history.ids[stored_id] = bank.current_id(stored_id)
    share = float(row.score) / float(row.max_score)
    if answered < 1:
        # A part may be left because it is too hard, or for lack of time: it gets half the rate of the others.
        share = min(1, share / answered) * (1 + answered) / 2
    history.learner.observe(
        question, share, row.created_at, hinted=bool(hints), guess=_guess(row.targets.values())
    )
    _note_slips(history, question, parts, share == 1 and not hints)
    history.scores.append(round(share, 3))
    history.latest.append((attempt_id, question))
    del history.scores[:-SCORES_KEPT], history.latest[:-OPEN_ATTEMPTS]


def _guess(targets: Iterable[Mapping[str, Any]]) -> float:
    """The share of the parts that picking options at random would get right."""
    odds = [
        0
        if not (options := len(target.get("options", ())))
        else 1 / (options if len(target["key"]) == 1 else 2**options - 1)
        for target in targets
    ]
    return sum(odds) / len(odds)


def _note_slips(history: History, question: str, parts: list[dict[str, Any]], is_clean: bool) -> None:
    if is_clean and (slips := history.slips.get(question)):
        slips.update({name: Slip(slip.times, slip.clean + 1) for name, slip in slips.items()})
    for name in dict.fromkeys(part["mistake"] for part in parts if part.get("mistake")):
        slips = history.slips.setdefault(question, {})
        slips[name] = Slip(slips[name].times + 1 if name in slips else 1, 0)
