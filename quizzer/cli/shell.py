"""What the commands share: options, output, and how errors end a run."""

import json
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.common.storage import LOCAL_STUDENT, describe, open_store
from quizzer_db.errors import StoreError

if TYPE_CHECKING:
    from quizzer.bank import Bank
    from quizzer_db.database import Database

T = TypeVar("T")
Command = TypeVar("Command", bound=Callable[..., Any])

SOMETHING_REFUSED = 1
NOTHING_DONE = 2
WIDEST = 100
PATIENCE = 1.0  # seconds


def json_option(command: Command) -> Command:
    """Adds `--json`, passed as `as_json`."""
    return click.option("--json", "as_json", is_flag=True, help=say("Print only JSON.", "只输出 JSON。"))(
        command
    )


def _chosen_student(context: click.Context, _option: click.Parameter, typed: str | None) -> str:
    typed = typed or context.find_root().params.get("student")
    if not typed:
        return LOCAL_STUDENT
    from quizzer.grading.submissions import identifier

    return identifier(typed, "--student") or LOCAL_STUDENT


def student_option(command: Command) -> Command:
    """Adds `--student`, which may also stand before the command."""
    text = say("Whose history to use in a class database.", "使用班级数据库中某位学生的记录。")
    return click.option("--student", metavar="ID", callback=_chosen_student, help=text)(command)


def without_option(command: Command) -> Command:
    """Adds `--without`, passed as a frozenset of tags."""
    return click.option(
        "--without",
        multiple=True,
        metavar="TAG",
        type=click.Choice(["supplementary", "optional"], case_sensitive=False),
        callback=lambda _context, _option, tags: frozenset(tags),
        help=say(
            "Leave out supplementary or optional material; may be repeated.",
            "排除补充（supplementary）或选学（optional）内容，可重复。",
        ),
    )(command)


def seed_option(command: Command) -> Command:
    text = say("Draw the same numbers each time.", "固定随机种子，每次抽到相同的数。")
    return click.option("--seed", type=int, metavar="N", help=text)(command)


def complete_names(context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    """For Tab in a shell: topics, and once only one fits, its questions too."""
    from quizzer.bank import open_bank

    try:
        bank = open_bank(map(Path, context.find_root().params.get("banks") or ()))
    except (UserError, OSError):
        return []
    topics = [topic for topic in bank.topics if topic.startswith(typed)]
    if len(topics) > 1:
        return topics
    return topics + bank.offered(question for question in bank.ids if question.startswith(typed))


def complete_topics(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in complete_names(context, parameter, typed) if "/" not in name]


def extra_banks() -> list[Path]:
    """The folders given with `--bank`."""
    return [Path(folder) for folder in click.get_current_context().find_root().params.get("banks", ())]


def current_bank() -> "Bank":
    from quizzer.bank import open_bank

    return open_bank(extra_banks())


def current_store() -> "Database":
    """The database, closed when the command ends."""
    db = open_store()
    click.get_current_context().call_on_close(db.close)
    return db


def now() -> datetime:
    return datetime.now(UTC)


def width() -> int:
    return min(shutil.get_terminal_size().columns, WIDEST)


def colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def plain_text(markdown: str) -> str:
    """As the terminal shows it, without colour."""
    from quizzer.render.terminal import to_terminal

    return to_terminal(markdown, width())


def show(markdown: str, **style: Any) -> None:
    """Print Markdown. A `style`, as for `click.style`, replaces its own colours."""
    from quizzer.render.terminal import to_terminal

    with working():
        text = to_terminal(markdown, width(), colour() and not style)
    click.echo(click.style(text, **style) if style and colour() else text)


def show_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None))


def warn(message: object) -> None:
    """Plain text on standard error."""
    click.echo(printable(str(message)), err=True)


def finish(problems: Iterable[object]) -> None:
    """List what was refused or faulty, and exit with 1 if anything was."""
    listed = [str(problem) for problem in problems]
    if listed:
        warn("\n".join(listed))
        raise click.exceptions.Exit(SOMETHING_REFUSED)


@contextmanager
def meter(total: int, label: str = "") -> Iterator[Callable[[int], object]]:
    """A bar on standard error, if that is a terminal. Tell the function how many more are done."""
    hidden = total < 2 or not sys.stderr.isatty()
    with click.progressbar(
        length=total,
        label=label,
        hidden=hidden,
        file=sys.stderr,
        width=30,  # Click would fill the line, but takes a Chinese label for half its width.
        update_min_steps=max(1, total // 200),
    ) as bar:
        yield bar.update


@contextmanager
def working() -> Iterator[None]:
    """If work with no steps to count lasts, a terminal shows the seconds. Don't print or fork in it."""
    done, text = threading.Event(), say("Working: {:.0f} s", "处理中：{:.0f} 秒")

    def tick() -> None:
        seconds, line = 0.0, ""
        while not done.wait(PATIENCE):
            seconds += PATIENCE
            click.echo(line := f"\r{text.format(seconds)}", nl=False, err=True)
        if line:  # A Chinese character fills two columns.
            click.echo(f"\r{'  ' * len(line)}\r", nl=False, err=True)

    if not sys.stderr.isatty():
        yield
        return
    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def progress_bar(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    with meter(total, label) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Click ends quietly on this.
    except (UserError, StoreError, OSError) as error:
        if isinstance(error, OSError):
            where = f"{error.filename}: " if error.filename else ""
            warn(say("Cannot go on: ", "无法继续：") + where + (error.strerror or str(error)))
        else:
            warn(describe(error) if isinstance(error, StoreError) else error)
        raise click.exceptions.Exit(NOTHING_DONE) from error
