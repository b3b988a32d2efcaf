"""Grading an answers file for a student who may hand in only their own work, and must learn no key early."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from quizzer.bank import Bank, bind
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.storage import LOCAL_STUDENT
from quizzer.exams.embargo import Embargo, embargo_on
from quizzer.exams.intake import Intake, grade_intake
from quizzer.exams.sitting import hand_in_answers, start
from quizzer.grading.grade import Graded, paper_answers
from quizzer.grading.papers import Paper, load_papers
from quizzer.grading.submissions import Entry, Problem, Submission
from quizzer_db.database import Database

MOST_ENTRIES = 200


@dataclass(frozen=True)
class OwnWork:
    graded: list[Graded]
    handed_in: list[str]  # Exam papers. Their marks wait for release.
    problems: list[Problem]


def _allowed_entries(bank: Bank, embargo: Embargo, submission: Submission, intake: Intake) -> list[Entry]:
    allowed = []
    for entry in submission.entries:
        try:
            if entry.question is not None:
                question, variant = bank.find(entry.question), None
                embargo.check_own_numbers(question)
                with suppress(UserError):  # Grading says what is wrong with the numbers.
                    variant = bind(question, entry.given or {})
                if variant:
                    embargo.check_variant(variant)
            allowed.append(entry)
        except UserError as error:
            intake.problems.append(Problem(entry.where, str(error)))
    return allowed


def _own_paper(db: Database, paper_id: str, student: str) -> Paper:
    """One reply for all that is not theirs, so that it does not tell which papers exist."""
    with db.read() as connection:
        paper = load_papers(connection, [paper_id]).get(paper_id)
    owners = {"exam": [student], "worksheet": [student, LOCAL_STUDENT]}
    if paper is None or paper.student not in owners.get(paper.kind, []):
        raise UserError(
            say(
                f"You have no exam paper or worksheet {paper_id}.",
                f"你没有编号为 {paper_id} 的试卷或练习卷。",
            )
        )
    return paper


def _hand_in(db: Database, paper: Paper, submission: Submission, intake: Intake, now: datetime) -> None:
    start(db, paper.id, now)  # First, since a fault in the file may name one of the paper's questions.
    answers, place = paper_answers(paper, submission, intake.problems), submission.where.path
    if any(problem.where.path[: len(place)] == place for problem in intake.problems):
        raise UserError(
            say(
                "Nothing was handed in, since that can be done only once. Mend the file and send it again.",
                "试卷只能提交一次，因此本次未提交。请修正文件后重新发送。",
            )
        )
    hand_in_answers(db, paper.id, answers, now)


def grade_own_work(db: Database, bank: Bank, text: str, name: str, student: str, now: datetime) -> OwnWork:
    intake, practice, handed_in = Intake(), [], []
    intake.add_json(text, name)
    if sum(len(one.entries) or 1 for one in intake.submissions) > MOST_ENTRIES:
        raise UserError(
            say(f"Send at most {MOST_ENTRIES} answers at a time.", f"一次最多发送 {MOST_ENTRIES} 条作答。")
        )
    with db.read() as connection:
        embargo = embargo_on(connection, student, now)
    for submission in intake.submissions:
        try:
            if submission.student not in (None, student):
                raise UserError(say("You may hand in only your own work.", "只能提交你自己的答卷。"))
            paper = _own_paper(db, submission.paper, student) if submission.paper else None
            if paper is None:
                practice.append(
                    replace(submission, entries=_allowed_entries(bank, embargo, submission, intake))
                )
            elif paper.kind == "exam":
                _hand_in(db, paper, submission, intake, now)
                handed_in.append(paper.id)
            else:
                embargo.check_not_sitting()
                for item in paper.items:
                    embargo.check_variant(item.variant)
                practice.append(submission)
        except UserError as error:
            intake.problems.append(Problem(submission.where, str(error)))
    intake.submissions = practice
    return OwnWork(list(grade_intake(db, bank, intake, student, now)), handed_in, intake.placed_problems())
