"""quizzer preview"""

from random import Random

import click

from quizzer.bank import draw
from quizzer.cli import shell
from quizzer.common.language import say
from quizzer.render import question as text


@click.command(
    help=say(
        "Show a variant of a question, with its keys and solution.", "显示某题的一个变式及其答案和解答。"
    ),
    epilog="\b\nquizzer preview metrics/precision --seed 1",
)
@click.argument("name", metavar="QUESTION")
@shell.seed_option
@shell.json_option
def preview(name: str, seed: int | None, as_json: bool) -> None:
    question = shell.current_bank().find(name)
    variant = draw(question, Random(seed))
    if as_json:
        keys = variant.full_marks
        shell.show_json(
            {
                "question": question.id,
                "given": variant.given,
                "text": shell.plain_text(text.whole_text(variant)),
                "solution": shell.plain_text(text.solution(variant)),
                "parts": [
                    {"name": one.name, "kind": one.kind, "key": keys[one.name]} for one in question.parts
                ],
            }
        )
    else:
        heading = say("### Solution", "### 解答")
        shell.show(
            text.paragraphs(
                f"# {text.title(variant)}", text.whole_text(variant), heading, text.solution(variant)
            )
        )
