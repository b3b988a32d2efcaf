"""A student's history as CSV, a row an attempt."""

import csv
from typing import Any, TextIO

from sqlalchemy import Row

from quizzer.common.cells import inert
from quizzer.grading.marks import json_score
from quizzer.study.history import marked_attempts
from quizzer_db.database import Database

COLUMNS = (
    "time",
    "question",
    "origin",
    "score",
    "max_score",
    "hints",
    "seconds",
    "answers",
    "verdicts",
    "mistakes",
)


def write_history(db: Database, student: str, file: TextIO) -> None:
    """Oldest first, with current marks. An instructor's exams are left out."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(COLUMNS)
    with db.read() as connection:
        attempts = marked_attempts(connection, student)
        writer.writerows(_cells(attempt.row) for attempt in attempts if attempt.visible)


def _cells(row: Row[Any]) -> list[object]:
    return [
        row.created_at.isoformat(timespec="seconds"),
        inert(row.question),
        row.origin,
        json_score(row.score),
        json_score(row.max_score),
        row.hints,
        "" if row.seconds is None else round(row.seconds),
        # With its part's name before it, a spreadsheet cannot take 3/4 for a date.
        inert("; ".join(f"{part['name']}: {part['typed']}" for part in row.parts if part["typed"])),
        "; ".join(part["verdict"] for part in row.parts),
        inert("; ".join(part["mistake"] for part in row.parts if part.get("mistake"))),
    ]
