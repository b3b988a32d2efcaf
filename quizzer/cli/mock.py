"""quizzer mock"""

from random import Random

import click

from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.language import say


@click.command(
    help=say(
        "Sit a timed paper on the exam's topics, with no feedback until the review at the end."
        " If one is unfinished, go on with it.",
        "就考试范围做一套限时试卷，交卷后才给出讲评。如有未完成的试卷，则继续作答。",
    ),
    epilog="\b\nquizzer mock\nquizzer mock metrics svm --minutes 20",
)
@click.argument("names", metavar="[TOPIC]...", nargs=-1, shell_complete=shell.complete_topics)
@click.option(
    "--minutes",
    type=int,
    metavar="N",
    help=say("The time allowed; about 45 by default.", "考试时长，默认约 45 分钟。"),
)
@click.option(
    "--count",
    type=int,
    metavar="N",
    help=say("How many questions; by default, what fits.", "题数，默认按时长确定。"),
)
@click.option(
    "--finish",
    "--review",
    is_flag=True,
    help=say("Hand in the latest mock, and show its review.", "为最近一场模拟考试交卷并显示讲评。"),
)
@shell.without_option
@shell.seed_option
@shell.student_option
@shell.json_option
def mock(
    names: tuple[str, ...],
    minutes: int | None,
    count: int | None,
    finish: bool,
    without: frozenset[str],
    seed: int | None,
    student: str,
    as_json: bool,
) -> None:
    from quizzer.cli.sitting import sit_mock
    from quizzer.study.mock import Setting, hand_in, load_mock, start_mock
    from quizzer.study.mock_text import open_json, review_json, review_text

    db, bank, problems = shell.current_store(), shell.current_bank(), list[str]()
    setting = Setting(bank.select(names) if names else None, minutes, count, without)
    sat = latest = load_mock(db, student)
    if sat is None and finish:
        raise UserError(
            say(
                "You have sat no mock yet. `quizzer mock` starts one.",
                "还没有模拟考试记录。可用 `quizzer mock` 开始一场。",
            )
        )
    if sat is None or (sat.finished_at and not finish):
        with shell.working():
            sat = start_mock(db, bank, student, setting, Random(seed), shell.now().astimezone(), problems)
    to_sit = sat.is_open(shell.now()) and not finish
    if as_json:
        shell.show_json(
            open_json(sat, shell.now()) if to_sit else review_json(hand_in(db, sat.paper, shell.now()))
        )
    elif not to_sit or sit_mock(db, sat, resumed=sat is latest):
        if not sat.finished_at and shell.now() >= sat.deadline:
            shell.show(
                say(
                    "**Time is up.** What you had saved by then is marked.",
                    "**时间到**。按此前保存的答案评分。",
                )
            )
        click.echo()
        with shell.working():
            review = review_text(bank, hand_in(db, sat.paper, shell.now()))
        shell.show(review)
    shell.finish(problems)
