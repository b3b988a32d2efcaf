"""The class's marks as a table."""

from fractions import Fraction

from sqlalchemy import Connection

from quizzer.exams.exam import Exam
from quizzer.exams.results import Result, iter_results
from quizzer.exams.tables import Cell

COLUMNS = ("id", "name", "section", "score", "max_score", "status", "paper")


def _status(result: Result) -> str:
    return "no paper" if result.paper is None else "absent" if result.absent else "marked"


def gradebook(connection: Connection, exam: Exam) -> list[list[Cell]]:
    """A header, then a row for each student on the roster. An absent student's scores are None."""
    numbers = range(1, exam.item_count + 1)
    rows: list[list[Cell]] = [[*COLUMNS, *(f"item_{number}" for number in numbers)]]
    for result in iter_results(connection, exam):
        student = result.student
        scores: dict[int, Fraction] = {item.number: item.score for item in result.items if item.points}
        who = [student.id, student.name, student.section]
        total = [result.score, result.max_score, _status(result), result.paper]
        rows.append([*who, *total, *map(scores.get, numbers)])
    return rows
