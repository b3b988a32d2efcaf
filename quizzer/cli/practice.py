"""quizzer practice"""

from itertools import islice
from random import Random

import click

from quizzer.cli import shell
from quizzer.common.language import say


@click.command(
    help=say(
        "Answer fresh questions, chosen to raise your exam score. Each answer is saved at once.",
        "练习新抽的题目，优先选择最能提分的内容。每个答案都会立即保存。",
    ),
    epilog="\b\nquizzer practice\nquizzer practice metrics svm --count 5\n"
    "quizzer practice metrics/precision --seed 7",
)
@click.argument("names", metavar="[TOPIC or QUESTION]...", nargs=-1, shell_complete=shell.complete_names)
@click.option(
    "--count", type=click.IntRange(1), metavar="N", help=say("Stop after N questions.", "做完 N 题后结束。")
)
@click.option(
    "--mistakes", is_flag=True, help=say("Drill the mistakes you keep making.", "专练反复出现的错误。")
)
@shell.without_option
@shell.seed_option
@shell.student_option
def practice(
    names: tuple[str, ...],
    count: int | None,
    mistakes: bool,
    without: frozenset[str],
    seed: int | None,
    student: str,
) -> None:
    # Imported here, as in the other commands, so that help and Tab in a shell need not wait for them.
    from quizzer.cli.asking import practise
    from quizzer.study.coach import drawn, picks

    bank = shell.current_bank()
    ids = bank.select(names) if names else None
    db, faults = shell.current_store(), dict[str, str]()
    offers = picks(db, bank, student, ids, Random(seed), mistakes=mistakes, without=without, faults=faults)
    practise(db, student, islice(drawn(offers, seed, faults), count), count)
    if faults:
        shell.warn(say("\nThese questions are faulty, and were passed over:", "\n以下题目有错误，已略过："))
    shell.finish(faults.values())
