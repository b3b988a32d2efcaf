"""quizzer derive"""

import click

from quizzer.bank.derived import CATALOGUE, derivation, matching, worked
from quizzer.cli import shell
from quizzer.common.language import say
from quizzer.common.markdown import table


def _title(name: str) -> str:
    return say(CATALOGUE[name].en, CATALOGUE[name].zh)


def _summary(name: str) -> dict[str, object]:
    return {"name": name, "topic": CATALOGUE[name].topic, "title": _title(name)}


def _show_list(names: list[str], as_json: bool) -> None:
    if as_json:
        shell.show_json([_summary(name) for name in names])
        return
    shell.show(
        table([say("Name", "名称"), say("Derivation", "推导")], [[name, _title(name)] for name in names])
    )
    click.echo()
    shell.show(say(f"To see one: `quizzer derive {names[0]}`", f"查看某个推导：`quizzer derive {names[0]}`"))


def _show_steps(name: str, as_json: bool) -> None:
    if not as_json:
        steps = derivation(name)
        shell.show(f"# {_title(name)}\n\n{say(steps.en, steps.zh)}")
        return
    from quizzer.render.terminal import to_line

    done = worked(name)
    lines = [
        {
            "kind": step.kind,
            "reason": to_line(say(step.en, step.zh)),
            "label": step.label,
            "text": step.text,
            "latex": step.latex,
        }
        for step in done.steps
    ]
    shell.show_json(_summary(name) | {"steps": lines, "results": done.results})


def _complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    names = dict.fromkeys([*CATALOGUE, *(entry.topic for entry in CATALOGUE.values())])
    return [name for name in names if name.startswith(typed)]


@click.command(
    help=say(
        "Show a derivation, with a reason for each step. Alone or with a topic, list the derivations.",
        "逐步展示推导，并给出每一步的理由。不带参数或给出主题时，列出可用的推导。",
    ),
    epilog="\b\nquizzer derive\nquizzer derive svm-dual",
)
@click.argument("name", required=False, shell_complete=_complete)
@shell.json_option
def derive(name: str | None, as_json: bool) -> None:
    found = list(CATALOGUE) if name is None else matching(name)
    if isinstance(found, str):
        _show_steps(found, as_json)
    else:
        _show_list(found, as_json)
