"""quizzer progress"""

import sys
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.language import say


def _export(student: str, name: str) -> None:
    from quizzer.study.export import write_history

    db = shell.current_store()
    if name == "-":
        write_history(db, student, sys.stdout)
        return
    if Path(name).exists():
        raise UserError(
            say(f"{name} exists already. Choose another name.", f"{name} 已存在，请换一个文件名。")
        )
    # Excel needs the byte-order mark to read UTF-8.
    with Path(name).open("x", encoding="utf-8-sig", newline="") as file:
        write_history(db, student, file)
    shell.warn(say(f"Wrote {name}.", f"已写入 {name}。"))


@click.command(
    help=say(
        "Show mastery by topic, your forecast exam score, the trend, recurring mistakes and what to do next.",
        "显示各主题的掌握程度、预测考试得分、趋势、反复出现的错误和下一步建议。",
    ),
    epilog="\b\nquizzer progress\nquizzer progress --csv history.csv",
)
@click.option(
    "--csv",
    "csv_name",
    metavar="[FILE]",
    is_flag=False,
    flag_value="-",
    help=say("Export your history, to FILE or standard output.", "导出作答记录，写入 FILE 或标准输出。"),
)
@shell.student_option
@shell.json_option
def progress(csv_name: str | None, student: str, as_json: bool) -> None:
    from quizzer.study.progress import progress_json, progress_of
    from quizzer.study.progress_text import progress_text

    if csv_name is not None:
        if as_json:
            raise UserError(say("Choose one of --csv and --json.", "--csv 和 --json 只能选一个。"))
        _export(student, csv_name)
        return
    bank = shell.current_bank()
    report = progress_of(shell.current_store(), bank, student, shell.now().astimezone())
    if as_json:
        shell.show_json(progress_json(report))
    else:
        shell.show(progress_text(bank, report))
