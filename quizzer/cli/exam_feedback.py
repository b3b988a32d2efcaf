"""quizzer exam feedback"""

from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.cli.exam_print import hand_out, handout_options
from quizzer.common.language import say
from quizzer.exams.handouts import plan_handouts


@click.command(
    help=say(
        "Write a sheet for each student who handed in: their answers, marks, the keys and worked solutions.",
        "为每位交卷的学生生成反馈单：包括作答、得分、标准答案和解答。",
    ),
    epilog="\b\nquizzer exam feedback midterm\nquizzer exam feedback midterm --format pdf --student 0429",
)
@click.argument("name")
@handout_options("html")
def feedback(
    name: str, file_format: str, students: tuple[str, ...], out: Path | None, replace: bool, as_json: bool
) -> None:
    db, exam = open_exam(name)
    with db.read() as connection:
        job = plan_handouts(connection, exam, "feedback", file_format, out, students)
        hand_out(connection, job, replace, as_json)
    if not exam.released:
        shell.warn(
            say(
                "Marks are not released, and these sheets show keys. Keep them until everyone has sat.",
                "成绩尚未公布，而反馈单含有答案。请等所有人考完后再发放。",
            )
        )
