"""quizzer exam gradebook"""

from fractions import Fraction
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.cli.exam_files import output_options, write_file
from quizzer.common.files import read_bytes
from quizzer.common.language import say
from quizzer.exams.gradebook import gradebook as gradebook_rows
from quizzer.exams.lms_gradebook import fill, import_bytes, points_in, summary
from quizzer.exams.sheets import MAX_FILE_BYTES
from quizzer.exams.tables import csv_text, file_bytes, rows_json


def _points(typed: str) -> Fraction:
    if not (points := points_in(typed)):
        raise ValueError(say("give a number over 0, such as 100", "请给出大于 0 的数，例如 100"))
    return points


@click.command(
    help=say(
        "Print the marks as CSV, a row a student. An absent student's score is empty.",
        "以 CSV 格式输出成绩，每位学生一行。缺考学生的成绩留空。",
    ),
    epilog="\b\nquizzer exam gradebook midterm --out marks.xlsx\n"
    "quizzer exam gradebook midterm --fill canvas.csv --out upload.csv",
)
@click.argument("name")
@output_options("FILE", say("Write a .csv or .xlsx file instead.", "改为写入 .csv 或 .xlsx 文件。"))
@click.option(
    "--fill",
    "exported",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help=say(
        "Fill in this export of a Canvas or Moodle gradebook.", "把成绩填入 Canvas 或 Moodle 导出的成绩册。"
    ),
)
@click.option(
    "--column",
    metavar="TITLE",
    help=say(
        "The assignment to fill; by default, the one named as the exam.",
        "要填写的作业，默认为与考试同名的那一项。",
    ),
)
@click.option(
    "--out-of",
    type=_points,
    metavar="POINTS",
    help=say("Scale the filled scores to this total.", "把填入的成绩按此满分换算。"),
)
@shell.json_option
def gradebook(
    name: str,
    out: Path | None,
    replace: bool,
    exported: Path | None,
    column: str | None,
    out_of: Fraction | None,
    as_json: bool,
) -> None:
    if (column or out_of) and not exported:
        raise click.UsageError(
            say("--column and --out-of go with --fill.", "--column 和 --out-of 须与 --fill 一起使用。")
        )
    db, exam = open_exam(name)
    with db.read() as connection, shell.working():
        if exported:
            filled = fill(
                connection, exam, read_bytes(exported, MAX_FILE_BYTES), str(exported), column, out_of
            )
        rows = filled.rows if exported else gradebook_rows(connection, exam)
    if out:
        write_file(out, import_bytes(filled, out) if exported else file_bytes(rows, out), replace)
    if as_json:
        shell.show_json(rows_json(rows))
    elif not out:
        click.echo(csv_text(rows), nl=False)
    if exported:
        shell.warn(summary(filled))
        shell.finish(filled.problems)
