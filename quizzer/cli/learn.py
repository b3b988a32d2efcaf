"""quizzer learn"""

import click

from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, table


@click.command(
    help=say(
        "Show a topic's formulas, conventions and common misstatements. Alone, list the topics.",
        "显示某主题的复习提纲：公式、约定和常见的错误说法。不带参数时列出全部主题。",
    ),
    epilog="\b\nquizzer learn svm",
)
@click.argument("name", metavar="[TOPIC]", required=False, shell_complete=shell.complete_topics)
@shell.json_option
def learn(name: str | None, as_json: bool) -> None:
    from quizzer.bank import topic_of
    from quizzer.study.course import in_course_order
    from quizzer.study.wording import command

    bank, language = shell.current_bank(), current_language()
    if name is None:
        topics = map(bank.topic, in_course_order(bank.topics))
        titles = {topic.name: topic.title(language) for topic in topics if topic.sheets}
        if as_json:
            shell.show_json([{"topic": topic, "title": title} for topic, title in titles.items()])
        else:
            rows = [[escape(topic), title] for topic, title in titles.items()]
            example = command("learn", next(iter(titles)))
            shell.show(table([say("Topic", "主题"), say("Title", "标题")], rows))
            click.echo()
            shell.show(say(f"To read one: {example}", f"阅读某个提纲：{example}"))
        return
    topic = bank.topic(topic_of(bank.select([name])[0]))
    if not topic.sheets:
        raise UserError(say(f"{topic.name} has no revision sheet.", f"{topic.name} 没有复习提纲。"))
    if as_json:
        text = shell.plain_text(topic.sheet(language))
        shell.show_json({"topic": topic.name, "title": topic.title(language), "text": text})
    else:
        shell.show(topic.sheet(language))
        click.echo()
        shell.show(say("To test yourself: ", "自测：") + command("practice", topic.name), dim=True)
