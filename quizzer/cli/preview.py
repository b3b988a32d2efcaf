"""quizzer preview"""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import click

from quizzer.authoring import preview as previews
from quizzer.authoring.folder import locate, own_banks
from quizzer.authoring.showing import markup_faults
from quizzer.bank import Variant
from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import PartMark, json_score
from quizzer.render import question as text

_SEEDS = 10_000
_POLL_SECONDS = 0.2


def _as_json(variant: Variant, seed: int, marks: list[PartMark]) -> dict[str, Any]:
    keys = variant.full_marks
    return {
        "question": variant.question.id,
        "seed": seed,
        "given": variant.given,
        "text": shell.plain_text(text.whole_text(variant)),
        "solution": shell.plain_text(text.solution(variant)),
        "parts": [
            {
                "name": part.name,
                "kind": part.kind,
                "key": keys[part.name],
                "mistakes": previews.mistake_values(variant, part),
            }
            for part in variant.question.parts
        ],
        "marks": [
            {
                "name": mark.name,
                "verdict": mark.verdict,
                "score": json_score(mark.score),
                "mistake": mark.mistake,
            }
            for mark in marks
        ],
    }


def _stamp(stem: Path) -> list[tuple[str, int, int]]:
    """Changes whenever the question or a translation is saved, added or removed."""
    with suppress(OSError):  # Some editors replace the file, so for a moment it is not there.
        paths = (path for path in stem.parent.iterdir() if path.name.startswith(f"{stem.name}."))
        return sorted((path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)
    return []


def _follow(stem: Path, show: Callable[[], None]) -> None:
    shown = None
    with suppress(KeyboardInterrupt):
        while True:
            if (stamp := _stamp(stem)) != shown:
                shown = stamp
                click.clear()
                try:
                    show()
                except UserError as error:
                    shell.warn(error)
                shell.warn(say("\nWatching for edits. Ctrl-C stops.", "\n正在监视修改，按 Ctrl-C 停止。"))
            time.sleep(_POLL_SECONDS)


@click.command(
    help=say(
        "Show a variant of a question, with its keys, mistakes and solution. QUESTION is an id or a file.",
        "显示某题的一个变式及其答案、常见错误和解答。QUESTION 可以是题号或文件。",
    ),
    epilog="\b\nquizzer preview metrics/precision --seed 1\n"
    'quizzer preview metrics/precision --given "tp=30, fp=10" -a 3/4',
)
@click.argument("name", metavar="QUESTION", shell_complete=shell.complete_names)
@shell.seed_option
@click.option(
    "--given",
    metavar="VALUES",
    help=say("Use these values: JSON, or tp=30, fp=10.", "使用指定的取值：JSON，或形如 tp=30, fp=10。"),
)
@click.option(
    "--answer",
    "-a",
    "typed",
    multiple=True,
    metavar="[PART=]TEXT",
    help=say("Try an answer; repeat it for more parts or lines.", "试答；多个小题或多行推导可重复使用。"),
)
@click.option("--watch", is_flag=True, help=say("Show it again on each edit.", "每次修改后重新显示。"))
@shell.json_option
def preview(
    name: str, seed: int | None, given: str | None, typed: tuple[str, ...], watch: bool, as_json: bool
) -> None:
    chosen = Random().randrange(_SEEDS) if seed is None else seed
    values = None if given is None else previews.read_given(given)
    own = own_banks(shell.extra_banks())

    def show() -> None:
        bank, question_id = locate(name, own)
        variant = previews.variant_of(bank.find(question_id), chosen, values)
        answers = previews.read_answers(variant.question, typed)
        marks = [mark for mark in mark_answers(variant, answers).parts if mark.name in answers]
        if as_json:
            shell.show_json(_as_json(variant, chosen, marks))
        else:
            shell.show(previews.preview_text(variant, chosen, marks))
            for _, fault in markup_faults(text.paragraphs(text.whole_text(variant), text.solution(variant))):
                shell.warn(fault)

    if watch:
        bank, question_id = locate(name, own)
        _follow(Path((bank.entries.get(question_id) or bank.entries[bank.find(question_id).id]).stem), show)
    else:
        show()
