"""What the exam commands that write files share."""

from collections.abc import Callable
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.cli.shell import Command
from quizzer.common.language import say
from quizzer.exams.saving import refuse_overwriting, save


def output_options(metavar: str, text: str) -> Callable[[Command], Command]:
    """Adds `--out`, a DIR or a FILE, and `--replace`."""
    place = click.Path(file_okay=metavar != "DIR", dir_okay=metavar == "DIR", path_type=Path)
    out = click.option("--out", "-o", type=place, metavar=metavar, help=text)
    replace = click.option(
        "--replace", is_flag=True, help=say("Overwrite what is there.", "覆盖已有的文件。")
    )
    return lambda command: out(replace(command))


def write_file(path: Path, data: bytes, replace: bool) -> None:
    if not replace:
        refuse_overwriting([path])
    save(path, data)
    shell.warn(say(f"Wrote {path}.", f"已写入 {path}。"))
