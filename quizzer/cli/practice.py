"""quizzer practice"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from random import Random

import click

from quizzer.bank import Variant, draw
from quizzer.cli import shell
from quizzer.cli.asking import Asking, show_keys
from quizzer.cli.keyboard import Action
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.grading.marks import score_text
from quizzer.render import question as text
from quizzer.study.coach import Pick, picks
from quizzer.study.practice import Round

# How many picks in a row may fail before no question is taken to work.
_PATIENCE = 50


def _drawn(
    offers: Iterator[Pick], seed: int | None, problems: dict[str, str]
) -> Iterator[tuple[Variant, str]]:
    """Each variant with the reason for it. A question that cannot be drawn is noted and passed over."""
    failures = asked = 0
    while failures < _PATIENCE:
        pick = next(offers)
        failures += 1
        if pick.question.id in problems:
            continue
        try:
            # The first is the variant that `preview` shows for this seed.
            variant = draw(pick.question, Random(None if seed is None else seed + asked))
            text.whole_text(variant)
        except UserError as error:
            problems[pick.question.id] = str(error)
            continue
        failures, asked = 0, asked + 1
        yield variant, pick.reason
    if not asked:
        raise UserError("\n".join(problems.values()))


def _introduce(number: str, variant: Variant, reason: str) -> None:
    names = {"supplementary": say("supplementary", "补充内容"), "optional": say("optional", "选学内容")}
    tags = [name for tag, name in names.items() if tag in variant.question.tags]
    click.echo()
    shell.show(f"# {number} · {text.title(variant)}")
    shell.show(escape(" · ".join(filter(None, [variant.question.id, *tags, reason]))), dim=True)
    if stem := text.stem(variant):
        click.echo()
        shell.show(stem)


def _summary(rounds: list[Round]) -> str:
    heading = say("## Summary", "## 小结")
    marked = [(one.variant, one.marks) for one in rounds if one.typed]
    if not marked:
        return text.paragraphs(heading, say("Nothing was answered.", "本次没有作答。"))
    score = score_text(sum((marks.score for _, marks in marked), Fraction()))
    out_of = score_text(sum((marks.max_score for _, marks in marked), Fraction()))
    right, count = sum(marks.share == 1 for _, marks in marked), len(marked)
    rows = [
        [text.title(v), f"{score_text(marks.score)}/{score_text(marks.max_score)}"] for v, marks in marked
    ]
    slips = Counter(
        mark.mistake
        for variant, marks in marked
        for mark in marks.parts
        if mark.mistake and not variant.targets[mark.name].options
    )
    named = ", ".join(f"{escape(name)} ×{times}" for name, times in slips.most_common(5))
    return text.paragraphs(
        heading,
        table([say("Question", "题目"), say("Score", "得分")], rows),
        say(
            f"**{right} of {count} right, {score}/{out_of} points.**",
            f"**{count} 题中答对 {right} 题，得分 {score}/{out_of}**。",
        ),
        named and say(f"Mistakes to watch: {named}", f"需要注意的错误：{named}"),
        say(
            "All saved. `quizzer progress` shows where you stand.",
            "均已保存。可用 `quizzer progress` 查看进度。",
        ),
    )


@click.command(
    help=say(
        "Answer fresh questions, chosen to raise your exam score. Each answer is saved at once.",
        "练习新抽的题目，优先选择最能提分的内容。每个答案都会立即保存。",
    ),
    epilog="\b\nquizzer practice\nquizzer practice metrics svm/margin --count 5",
)
@click.argument("names", metavar="[TOPIC or QUESTION]...", nargs=-1)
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
    bank = shell.current_bank()
    ids = bank.select(names) if names else None
    db = shell.current_store()
    offers = picks(db, bank, student, ids, Random(seed), mistakes=mistakes, without=without)
    problems: dict[str, str] = {}
    asked: list[Asking] = []
    with suppress(KeyboardInterrupt):
        for number, (variant, reason) in enumerate(islice(_drawn(offers, seed, problems), count), 1):
            if number == 1:
                show_keys()
            _introduce(f"{number}/{count}" if count else str(number), variant, reason)
            asked.append(Asking(db, Round(student, variant)))
            if asked[-1].ask() is Action.QUIT:
                break
            click.echo()
            shell.show(text.paragraphs(say("### Solution", "### 解答"), text.solution(variant)))
    click.echo()
    shell.show(_summary([one.current for one in asked]))
    shell.finish(problems.values())
