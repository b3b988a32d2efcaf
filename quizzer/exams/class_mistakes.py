"""The named mistakes that the class makes in practice."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection

from quizzer_db.rounds import latest_practice

MARKS_READ = 50_000


@dataclass(frozen=True)
class ClassMistake:
    question: str
    name: str
    students: int  # who made it
    tried_by: int  # who tried the question
    times: int


def class_mistakes(connection: Connection) -> list[ClassMistake]:
    """From the latest practice, those that the most students make first."""
    current = {row.attempt: row for row in reversed(latest_practice(connection, MARKS_READ))}
    tried = defaultdict[str, set[str]](set)
    made = defaultdict[tuple[str, str], Counter[str]](Counter)
    for row in current.values():
        tried[row.question].add(row.student)
        for name in {part["mistake"] for part in row.parts if part.get("mistake")}:
            made[row.question, name][row.student] += 1
    found = (
        ClassMistake(question, name, len(times), len(tried[question]), times.total())
        for (question, name), times in made.items()
    )
    return sorted(found, key=lambda one: (-one.students, -one.times, one.question, one.name))
