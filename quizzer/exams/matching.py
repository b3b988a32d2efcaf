"""Finding the paper of a submission that names only its student."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.exam import Exam, exam_sittings, find_exam, find_sitting, list_exams
from quizzer.exams.roster import load_roster, unknown_student
from quizzer.grading.submissions import Problem, Submission, id_core


def _only_exam(connection: Connection) -> Exam:
    exams = list_exams(connection)
    if len(exams) == 1:
        return exams[0]
    names = ", ".join(exam.name for exam in exams) or "-"
    raise UserError(
        say(
            f"Say which exam this is with --exam NAME, or add a `paper` column. The exams are: {names}.",
            f"请用 --exam NAME 指明是哪场考试，或增加 `paper` 列。现有的考试：{names}。",
        )
    )


def match_papers(
    connection: Connection, submissions: Sequence[Submission], name: str | None, problems: list[Problem]
) -> list[Submission]:
    """With a `name`, a paper of any other exam is refused. Without, there must be only one exam."""
    exam = find_exam(connection, name) if name else None
    try:
        exam = exam or _only_exam(connection)
    except UserError as error:
        unplaced = {one.where.file: one.where for one in submissions if one.lacks_paper and one.from_sheet}
        problems += [Problem(replace(where, line=1), str(error)) for where in unplaced.values()]
        return [one for one in submissions if not (one.lacks_paper and one.from_sheet)]
    roster = load_roster(connection)
    papers = {sitting.student.id: sitting.paper for sitting in exam_sittings(connection, exam)}
    alike = {id_core(student.id): [student.id] for student in roster}
    emails = Counter(student.email.casefold() for student in roster)
    by_email = {one.email.casefold(): one.id for one in roster if emails[one.email.casefold()] == 1}
    enrolled, its_own, matched = {student.id for student in roster}, set(papers.values()), []
    for one in submissions:
        try:
            if one.lacks_paper and one.student:
                who = one.student if one.student in enrolled else by_email.get(one.student.casefold())
                if who is None:
                    raise unknown_student(one.student, alike.get(id_core(one.student), ()))
                one = replace(
                    one, student=who, paper=papers.get(who) or find_sitting(connection, exam, who).paper
                )
            elif name and one.paper and one.paper not in its_own:
                raise UserError(
                    say(f"Paper {one.paper} is not of {exam.name}.", f"试卷 {one.paper} 不属于 {exam.name}。")
                )
            matched.append(one)
        except UserError as error:
            problems.append(Problem(one.where, str(error)))
    return matched
