"""quizzer restore"""

from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.common import backup
from quizzer.common.language import say
from quizzer.common.markdown import escape


@click.command(
    help=say(
        "Bring back a backup, into SQLite or PostgreSQL. Nothing is overwritten unasked.",
        "把备份恢复到 SQLite 或 PostgreSQL。未经要求不会覆盖已有数据。",
    ),
    epilog="\b\nquizzer restore before-midterm.zip --replace",
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--replace",
    is_flag=True,
    help=say("Overwrite what is there, after backing it up.", "先备份现有数据，再将其覆盖。"),
)
@shell.json_option
def restore(file: Path, replace: bool, as_json: bool) -> None:
    restored = backup.restore(file, replace, shell.now(), shell.meter)
    aside = restored.set_aside and str(restored.set_aside)
    if as_json:
        shell.show_json({"attempts": restored.attempts, "set_aside": aside})
        return
    shell.show(say(f"Restored. Attempts: {restored.attempts}.", f"已恢复，共 {restored.attempts} 次作答。"))
    if aside:
        shell.show(say(f"What was there before is in {escape(aside)}.", f"原有数据保存在 {escape(aside)}。"))
