"""quizzer backup"""

from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.common.backup import back_up, default_name
from quizzer.common.language import say
from quizzer.common.markdown import escape


@click.command(
    help=say(
        "Save the database and the added banks in one file. A running server goes on working.",
        "把数据库和已添加的题库保存为一个文件。不影响正在运行的服务。",
    ),
    epilog="\b\nquizzer backup\nquizzer backup before-midterm.zip",
)
@click.argument("file", required=False, type=click.Path(path_type=Path))
@shell.json_option
def backup(file: Path | None, as_json: bool) -> None:
    path = file or Path()
    if path.is_dir():
        path /= default_name(shell.now())
    attempts = back_up(shell.current_store(), path, shell.meter)
    if as_json:
        shell.show_json({"file": str(path), "attempts": attempts})
    else:
        name = escape(str(path))
        shell.show(
            say(f"Saved {name}. Attempts in it: {attempts}.", f"已保存 {name}，含 {attempts} 次作答。")
        )
