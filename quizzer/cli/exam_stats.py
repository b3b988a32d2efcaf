"""quizzer exam stats"""

from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.cli.exam_files import output_options, write_file
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.exams.stats import exam_stats
from quizzer.exams.stats_text import stats_json, stats_page, stats_text


@click.command(
    help=say(
        "Show the scores, each question's difficulty and discrimination, common mistakes and doubtful keys.",
        "显示成绩分布、各题的难度和区分度、典型错误以及可疑的答案。",
    ),
    epilog="\b\nquizzer exam stats midterm\nquizzer exam stats midterm --out report.html",
)
@click.argument("name")
@output_options("FILE", say("Also write a web page with plots.", "同时生成带图表的网页报告。"))
@shell.json_option
def stats(name: str, out: Path | None, replace: bool, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.read() as connection, shell.working():
        found = exam_stats(connection, exam)
    if out:
        write_file(out, stats_page(found).encode(), replace)
    if as_json:
        shell.show_json(stats_json(found))
    else:
        shell.show(f"# {escape(exam.title)}\n\n{stats_text(found, brief=True)}")
