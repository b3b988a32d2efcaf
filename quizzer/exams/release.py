"""Letting students see their marks, keys and solutions."""

from datetime import datetime

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.exam import Exam, release
from quizzer.exams.sitting import collect_overdue, still_sitting
from quizzer.render.listing import some_of
from quizzer_db.database import Database


def release_marks(db: Database, exam: Exam, now: datetime) -> None:
    """Refused while anyone is still sitting the exam."""
    collect_overdue(db, now)
    if students := still_sitting(db, exam.name, now):
        listing = some_of(students)
        raise UserError(
            say(
                f"Still sitting {exam.name}: {listing}. Release the marks once they have handed in.",
                f"以下学生仍在参加 {exam.name}：{listing}。请待其交卷后再公布成绩。",
            )
        )
    with db.write() as connection:
        release(connection, exam, now)


def withhold_marks(db: Database, exam: Exam) -> None:
    with db.write() as connection:
        release(connection, exam, None)
