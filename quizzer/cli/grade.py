"""quizzer grade"""

from pathlib import Path

import click

from quizzer.bank import Bank
from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.files import read_text
from quizzer.common.language import say
from quizzer.grading.grade import Graded, grade_submission, record_graded
from quizzer.grading.papers import load_papers
from quizzer.grading.submissions import MAX_FILE_BYTES, Problem, Where, read_submissions, with_lines
from quizzer.render.report import graded_text, report_json
from quizzer_db.database import Database


def _grade_file(db: Database, bank: Bank, path: Path, student: str) -> tuple[list[Graded], list[Problem]]:
    try:
        text = read_text(path, MAX_FILE_BYTES)
    except UserError as error:
        return [], [Problem(Where(str(path)), str(error))]
    problems: list[Problem] = []
    submissions = read_submissions(text, str(path), problems)
    with db.read() as connection:
        papers = load_papers(connection, {one.paper for one in submissions if one.paper})
    marked = [grade_submission(bank, papers, one, student, problems) for one in submissions]
    with db.write() as connection:
        recorded = record_graded(connection, [graded for graded in marked if graded], shell.now())
    return recorded, with_lines(problems, text)


@click.command(
    help=say("Mark answers files, and record what is new in them.", "批改答案文件，并记录其中的新作答。"),
    epilog="\b\nquizzer grade answers.json --solutions",
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--solutions", is_flag=True, help=say("Show the worked solutions too.", "同时显示解答。"))
@shell.student_option
@shell.json_option
def grade(files: tuple[Path, ...], solutions: bool, student: str, as_json: bool) -> None:
    db, bank = shell.current_store(), shell.current_bank()
    results = [_grade_file(db, bank, path, student) for path in files]
    gradeds = [graded for recorded, _ in results for graded in recorded]
    problems = [problem for _, found in results for problem in found]
    if as_json:
        shell.show_json(report_json(gradeds, problems))
    else:
        for graded in gradeds:
            shell.show(graded_text(graded, solutions))
        for problem in problems:
            shell.warn(problem)
    if problems:
        raise click.exceptions.Exit(shell.SOMETHING_REFUSED if gradeds else shell.NOTHING_DONE)
