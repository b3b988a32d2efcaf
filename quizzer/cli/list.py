"""quizzer list"""

from itertools import groupby

import click

from quizzer.cli import shell
from quizzer.common.language import current_language, say
from quizzer.common.markdown import printable

_SIGNS = {"supplementary": "[+]", "optional": "[opt]"}


def _show_wrapped(text: str, indent: str = "", bold: bool = False) -> None:
    from quizzer.render.wrapping import wrap

    for line in wrap(printable(text), shell.width() - len(indent)):
        click.secho(indent + line.rstrip(), bold=bold or None, color=shell.colour())


def _show_topic(heading: str, titles: dict[str, str]) -> None:
    """An id is there to be copied, so it is never broken: on a narrow screen its title goes below it."""
    from rich.cells import cell_len, set_cell_size

    column = max(map(cell_len, titles)) + 2
    beside = 2 + column + max(map(cell_len, titles.values())) <= shell.width()
    _show_wrapped(heading, bold=True)
    for question_id, title in titles.items():
        click.echo("  " + printable(set_cell_size(question_id, column) + title if beside else question_id))
        if not beside:
            _show_wrapped(title, " " * 6)
    click.echo()


def _show_footer(count: int, tags: set[str]) -> None:
    meanings = {
        "supplementary": say(" [+] is supplementary.", "[+] 为补充内容。"),
        "optional": say(" [opt] is unlikely to be examined.", "[opt] 为选学内容。"),
    }
    legend = "".join(meaning for tag, meaning in meanings.items() if tag in tags)
    _show_wrapped(say(f"{count} question{'s' * (count != 1)}.", f"共 {count} 题。") + legend)
    _show_wrapped(
        say(
            "To practise a topic or question: quizzer practice NAME",
            "练习某个主题或题目：quizzer practice 名称",
        )
    )


@click.command(
    "list",
    help=say("List the questions, by topic.", "按主题列出题目。"),
    epilog="\b\nquizzer list\nquizzer list svm --without supplementary",
)
@click.argument("names", metavar="[TOPIC]...", nargs=-1, shell_complete=shell.complete_topics)
@shell.without_option
@shell.json_option
def list_questions(names: tuple[str, ...], without: frozenset[str], as_json: bool) -> None:
    from quizzer.bank import topic_of
    from quizzer.study.contents import contents

    bank, language, problems = shell.current_bank(), current_language(), list[str]()
    everything = contents(bank, bank.select(names), problems)
    listed = {name: one for name, one in everything.items() if without.isdisjoint(one.tags)}
    if as_json:
        shell.show_json(
            [
                {"id": name, "topic": topic_of(name), "title": one.titles[language]}
                | {"kinds": one.kinds, "languages": one.languages, "tags": one.tags}
                for name, one in listed.items()
            ]
        )
    else:
        for topic, ids in groupby(listed, topic_of):
            titles = {
                name: " ".join([listed[name].titles[language], *map(_SIGNS.__getitem__, listed[name].tags)])
                for name in ids
            }
            _show_topic(" · ".join(dict.fromkeys([topic, bank.topic(topic).title(language)])), titles)
        _show_footer(len(listed), {tag for one in listed.values() for tag in one.tags})
    shell.finish(problems)
