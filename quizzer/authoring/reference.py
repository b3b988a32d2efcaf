"""Writes the list of functions that a question can call."""

import inspect
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_type_hints

from quizzer.bank.displays import DISPLAYS
from quizzer.bank.draws import DRAWS
from quizzer.bank.elementary import ELEMENTARY
from quizzer.bank.functions import DERIVED, engine_functions, find_function
from quizzer.bank.interpreter import fields_of
from quizzer.common.markdown import table
from quizzer_engine import TOPICS

_INTRODUCTION = """# Functions

What a [question's code](question-format.md#code) can call. Where a function gives several things, read them
as fields, as in `linear_gradient(X, y, w, b).w`. `python -m quizzer.authoring.reference docs/functions.md`
writes this page."""


def _signature(name: str, function: Callable[..., Any]) -> str:
    signature = inspect.signature(function)
    parameters = [one.replace(annotation=one.empty) for one in signature.parameters.values()]
    shown = parameters[1:] if name in DRAWS else parameters
    return name + str(signature.replace(parameters=shown, return_annotation=signature.empty))


def _row(name: str, function: Callable[..., Any]) -> list[str]:
    summary = " ".join((inspect.getdoc(function) or "").split())
    # Outside code, a docstring's bars and stars are maths, not Markdown.
    pieces = summary.split("`")
    pieces[::2] = [piece.replace("*", r"\*").replace("<", r"\<") for piece in pieces[::2]]
    summary = "`".join(pieces).replace("|", r"\|")
    result = get_type_hints(function).get("return")
    if isinstance(result, type) and "T" not in (fields := fields_of(result)) and fields:
        summary += " Fields: " + ", ".join(f"`{field}`" for field in fields) + "."
    return [f"`{_signature(name, function)}`", summary]


def _section(title: str, functions: Mapping[str, Callable[..., Any]]) -> str:
    rows = [_row(name, function) for name, function in functions.items()]
    return f"## {title}\n\n" + table(["Function", "Gives"], rows)


def functions_page() -> str:
    groups = {
        "Draws": DRAWS,
        "Elementary": dict(sorted(ELEMENTARY.items())),
        "Things to show": DISPLAYS,
        "Derivations": {name: function for name in DERIVED if (function := find_function(name))},
        **{
            f"Engine: {topic.replace('_', ' ')}": engine_functions(f"quizzer_engine.{topic}")
            for topic in TOPICS
        },
    }
    return "\n\n".join([_INTRODUCTION, *(_section(title, group) for title, group in groups.items())]) + "\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(functions_page(), encoding="utf-8", newline="\n")
