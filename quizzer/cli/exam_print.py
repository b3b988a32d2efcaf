"""quizzer exam print"""

from collections.abc import Callable
from pathlib import Path

import click
from sqlalchemy import Connection

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.cli.exam_files import output_options
from quizzer.cli.shell import Command
from quizzer.common.language import say
from quizzer.exams.handouts import Handouts, plan_handouts, write_handouts


def _chosen_students(
    context: click.Context, _option: click.Parameter, ids: tuple[str, ...]
) -> tuple[str, ...]:
    before_the_command = context.find_root().params.get("student")
    return (before_the_command, *ids) if before_the_command else ids


def handout_options(default_format: str) -> Callable[[Command], Command]:
    formats = click.option(
        "--format",
        "file_format",
        type=click.Choice(["pdf", "html"], case_sensitive=False),
        default=default_format,
        show_default=True,
        help=say("The kind of file.", "文件格式。"),
    )
    students = click.option(
        "--student",
        "students",
        multiple=True,
        metavar="ID",
        callback=_chosen_students,
        help=say("Only this student; may be repeated.", "只生成这位学生的，可重复。"),
    )
    output = output_options(
        "DIR", say("By default, a folder named after the exam.", "默认写入以考试命名的文件夹。")
    )
    return lambda command: formats(students(output(shell.json_option(command))))


def hand_out(connection: Connection, job: Handouts, replace: bool, as_json: bool) -> None:
    with shell.meter(job.steps, say("Writing", "正在生成")) as advance:
        write_handouts(connection, job, replace, advance)
    if as_json:
        files = [
            {"student": sitting.student.id, "paper": sitting.paper, "file": str(path)}
            for sitting, path in zip(job.sittings, job.files, strict=True)
        ]
        shell.show_json(
            {"folder": str(job.folder), "files": files, "for_printer": list(map(str, job.stacks))}
        )
        return
    count = len(job.sittings)
    if count == 1:
        click.echo(say(f"Wrote {job.files[0]}.", f"已写入 {job.files[0]}。"))
    else:
        click.echo(
            say(
                f"Wrote {count} students' files in {job.folder}.",
                f"已在 {job.folder} 中写入 {count} 位学生的文件。",
            )
        )
    for stack in job.stacks:
        click.echo(
            say(
                f"For the printer, one- or two-sided: {stack}", f"供打印的合并文件（单面、双面均可）：{stack}"
            )
        )


@click.command(
    "print",
    help=say(
        "Write each student's paper: a PDF to print, or an offline web page that saves answers.json.",
        "生成每位学生的试卷：用于打印的 PDF，或可离线作答并保存 answers.json 的网页。",
    ),
    epilog="\b\nquizzer exam print midterm\nquizzer exam print midterm --keys\n"
    "quizzer exam print midterm --format html --student 0429",
)
@click.argument("name")
@click.option("--keys", is_flag=True, help=say("Write the answer keys instead.", "改为生成标准答案。"))
@handout_options("pdf")
def print_papers(
    name: str,
    keys: bool,
    file_format: str,
    students: tuple[str, ...],
    out: Path | None,
    replace: bool,
    as_json: bool,
) -> None:
    db, exam = open_exam(name)
    with db.read() as connection:
        job = plan_handouts(connection, exam, "KEY" if keys else "paper", file_format, out, students)
        hand_out(connection, job, replace, as_json)
