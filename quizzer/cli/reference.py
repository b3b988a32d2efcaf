"""The command reference, from the commands' own help: python -m quizzer.cli.reference docs/commands.md"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from quizzer.cli import OPTIONS, quizzer
from quizzer.common.markdown import table

_OPENING = """\
# Commands

Generated from each command's `--help` by `python -m quizzer.cli.reference docs/commands.md`.
[Exit codes](answers-file.md#exit-codes) are the same for all, and
[Tab can complete them](students.md#tab-completion)."""


def _cell(text: str) -> str:
    return text.replace("|", r"\|")


def _options(context: click.Context) -> str:
    rows = []
    for option in context.command.params:
        if isinstance(option, click.Option) and not option.hidden:
            value = "" if option.is_flag else " " + option.make_metavar(context)
            names = ", ".join(sorted([*option.opts, *option.secondary_opts], key=len))
            default = f" Default: {option.default}." if option.show_default else ""
            rows.append([_cell(f"`{names}{value}`"), _cell(f"{option.help}{default}")])
    return table(["Option", "Meaning"], rows) if rows else ""


def _commands(context: click.Context) -> Iterator[click.Context]:
    """Every command below this one, each group before its members."""
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            if (command := group.get_command(context, name)) and not command.hidden:
                below = click.Context(command, context, name)
                yield below
                yield from _commands(below)


def _section(context: click.Context) -> list[str]:
    command, path = context.command, context.command_path
    usage = " ".join([path, *command.collect_usage_pieces(context)])
    examples = (command.epilog or "").replace("\b", "").strip()
    return [
        f"{'#' * (path.count(' ') + 1)} {path.partition(' ')[2]}",
        f"`{usage}`",
        re.sub(r"(?<!\n)\n(?!\n)", " ", command.help or ""),
        _options(context),
        examples and f"```text\n{examples}\n```",
    ]


def commands_page() -> str:
    root = click.Context(quizzer, info_name="quizzer")
    sections = [block for context in _commands(root) for block in _section(context)]
    links = " · ".join(f"[{name}](#{name})" for name in quizzer.list_commands(root))
    rows = [[_cell(f"`{name}`"), f"{english}."] for name, (english, _) in OPTIONS.items()]
    shared = table(["Before the command", "Meaning"], rows)
    return "\n\n".join(filter(None, [_OPENING, links, shared, *sections])) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(commands_page(), encoding="utf-8", newline="\n")
