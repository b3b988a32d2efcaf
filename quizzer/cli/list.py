"""quizzer list"""

from itertools import groupby

import click

from quizzer.bank import Bank, Question
from quizzer.cli import shell
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, table
from quizzer.render.terminal import to_line

_SIGNS = {"supplementary": r" \[+\]", "optional": r" \[opt\]"}


def _as_json(question: Question) -> dict[str, object]:
    return {
        "id": question.id,
        "topic": question.topic,
        "title": to_line(question.title(current_language())),
        "kinds": question.kinds,
        "languages": question.languages,
        "tags": sorted(question.tags),
    }


def _topic_text(bank: Bank, topic: str, questions: list[Question]) -> str:
    language = current_language()
    rows = [
        [escape(one.id), one.title(language) + "".join(_SIGNS[tag] for tag in sorted(one.tags))]
        for one in questions
    ]
    heading = " · ".join(dict.fromkeys([escape(topic), escape(bank.topic(topic).title(language))]))
    return f"### {heading}\n\n" + table([say("Question", "题目"), say("Title", "标题")], rows)


@click.command(
    "list",
    help=say("List the questions, by topic.", "按主题列出题目。"),
    epilog="\b\nquizzer list\nquizzer list svm --without supplementary",
)
@click.argument("names", metavar="[TOPIC]...", nargs=-1)
@shell.without_option
@shell.json_option
def list_questions(names: tuple[str, ...], without: frozenset[str], as_json: bool) -> None:
    bank = shell.current_bank()
    problems: list[str] = []
    hidden = without | {"exam-only"}
    questions = [one for one in bank.questions(bank.select(names), problems) if not one.tags & hidden]
    if as_json:
        shell.show_json([_as_json(question) for question in questions])
    else:
        for topic, group in groupby(questions, lambda question: question.topic):
            shell.show(_topic_text(bank, topic, list(group)))
            click.echo()
        count = len(questions)
        shell.show(
            say(
                f"{count} questions. \\[+\\] is supplementary; \\[opt\\] is unlikely to be examined.",
                f"共 {count} 题。\\[+\\] 为补充内容，\\[opt\\] 为选学内容。",
            )
        )
    shell.finish(problems)
