"""Reading a student's lines: with editing, history and shortcut keys at a terminal, plainly from a pipe."""

import sys
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any

import click

from quizzer.common.markdown import printable

_LONGEST_ECHO = 200


class Action(Enum):
    HINT = ("?", "？", "h", "hint", ":h", "提示")
    SKIP = ("s", "skip", ":s", "跳过")
    QUIT = ("q", "quit", "exit", ":q", "退出")


def action_named(typed: str) -> Action | None:
    return next((action for action in Action if typed.strip().lower() in action.value), None)


def at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@cache
def _editor() -> Callable[..., str | Action]:
    # Imported only once the first question is on the screen, while the student reads it.
    from prompt_toolkit import PromptSession
    from prompt_toolkit.application import get_app
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.key_binding import KeyBindings

    keys = KeyBindings()
    nothing_typed = Condition(lambda: not get_app().current_buffer.text)

    def bind(key: str, action: Action) -> None:
        keys.add(key, filter=nothing_typed)(lambda event: event.app.exit(result=action))

    for key, action in (("?", Action.HINT), ("？", Action.HINT), ("tab", Action.SKIP)):
        bind(key, action)
    session: PromptSession[Any] = PromptSession(key_bindings=keys)
    return session.prompt


def read_line(prompt: str) -> str | Action:
    """A line, or the action of a shortcut key. Ctrl-C, Ctrl-D and the end of input are `QUIT`."""
    try:
        if at_terminal():
            return _editor()(prompt)
        click.echo(prompt, nl=False)
        line = sys.stdin.readline()
        typed = line.strip("\ufeff\r\n")
        click.echo(printable(typed[:_LONGEST_ECHO]))
        return typed if line else Action.QUIT
    except (EOFError, KeyboardInterrupt):
        return Action.QUIT
