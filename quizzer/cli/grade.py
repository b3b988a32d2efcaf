"""quizzer grade"""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.common.language import say
from quizzer.exams.intake import Intake, grade_intake, read_paths
from quizzer.grading.grade import Graded
from quizzer.render.report import graded_json, graded_text, line_of, lines_text, recorded_text

IN_FULL_UP_TO = 3  # submissions


def _print_json(gradeds: Iterable[Graded], intake: Intake) -> int:
    # Each is kept as text: a class's worth of marks and variants would fill the memory.
    submissions = [json.dumps(graded_json(graded), ensure_ascii=False) for graded in gradeds]
    problems = json.dumps([problem.as_json() for problem in intake.placed_problems()], ensure_ascii=False)
    click.echo('{"submissions": [', nl=False)
    for place, submission in enumerate(submissions):
        click.echo(",\n" * bool(place) + submission, nl=False)
    click.echo(f'], "problems": {problems}}}')
    return len(submissions)


def _print_text(gradeds: Iterable[Graded], intake: Intake, in_full: bool, solutions: bool) -> int:
    lines = []
    for graded in gradeds:
        lines.append(line_of(graded))
        if in_full:
            with shell.working():
                text = graded_text(graded, solutions)
            shell.show(text)
    if lines:
        if not in_full:
            shell.show(lines_text(lines))
        click.echo()
        shell.show(recorded_text(lines))
    for problem in intake.placed_problems():
        shell.warn(problem)
    return len(lines)


@click.command(
    help=say(
        "Mark answers files, folders or spreadsheets of them, and record what is new. Of a student's"
        " submissions to an exam all are kept, and the last new one counts.",
        "批改答案文件、文件夹或答案表格，并记录其中的新作答。同一学生对一场考试的多次提交都会保留，"
        "以最后一次新提交为准。",
    ),
    epilog="\b\nquizzer grade answers.json --solutions\nquizzer grade handed-in/\n"
    "quizzer grade typed.xlsx --exam midterm",
)
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False)
)
@click.option("--solutions", is_flag=True, help=say("Show the worked solutions too.", "同时显示解答。"))
@click.option(
    "--details",
    is_flag=True,
    help=say("Show every answer, however many.", "无论多少份答卷，都显示每个作答。"),
)
@click.option(
    "--exam",
    metavar="NAME",
    help=say("The exam, for answers that name no paper.", "答案未写试卷号时，指明是哪场考试。"),
)
@shell.student_option
@shell.json_option
def grade(
    files: tuple[Path, ...], solutions: bool, details: bool, exam: str | None, student: str, as_json: bool
) -> None:
    db, bank, intake = shell.current_store(), shell.current_bank(), read_paths(files)
    count = len(intake.submissions)
    in_full = not as_json and (solutions or details or count <= IN_FULL_UP_TO)
    gradeds = grade_intake(db, bank, intake, student, shell.now(), exam, every_core=True)
    if count <= IN_FULL_UP_TO:  # Too few for a bar, but one may hold thousands of answers.
        with shell.working():
            gradeds = iter(list(gradeds))
    elif not in_full:
        gradeds = shell.progress_bar(gradeds, count, say("Grading", "批改中"))
    done = _print_json(gradeds, intake) if as_json else _print_text(gradeds, intake, in_full, solutions)
    for note in intake.notes:
        shell.warn(note)
    if intake.problems:
        raise click.exceptions.Exit(shell.SOMETHING_REFUSED if done else shell.NOTHING_DONE)
