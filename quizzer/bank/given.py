"""Drawn values that come from outside: an answers file, or the store."""

import math
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from quizzer.bank.code import OverLimit, run_drawing
from quizzer.bank.faults import QuestionError
from quizzer.bank.question import Part, Question
from quizzer.bank.run import FAILURES, Run, explain
from quizzer.bank.values import Scope, as_data, is_number, weigh
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say

_SAMPLE_TRIES = 1000


def options_name(part: Part) -> str:
    """The entry of `given` that holds a choice part's options, in the order shown."""
    return f"{part.name}.options"


@lru_cache(maxsize=512)
def _sample(question: Question) -> Scope:
    """One draw of the code. JSON cannot say whether a list was an array, but this can."""
    run, rng = Run(), Random(0)
    scope: Scope = {}
    for _ in range(_SAMPLE_TRIES):
        try:
            run_drawing(question.program, scope, run, rng)
            break
        except OverLimit:
            break
        except QuestionError:
            continue
    return {name: scope[name] for name in question.program.drawn if name in scope}


def _like(value: Any, model: Any) -> Any:
    if not isinstance(value, list):
        return value
    if isinstance(model, np.ndarray):
        return np.array(value)
    models = model if isinstance(model, list | tuple) and model else [None]
    items = [_like(item, models[min(place, len(models) - 1)]) for place, item in enumerate(value)]
    return tuple(items) if isinstance(model, tuple) else items


def restored(question: Question, given: Mapping[str, Any]) -> Scope:
    """The drawn names with the types that the code gave them."""
    return {
        name: _like(given[name], _sample(question).get(name))
        if isinstance(given[name], list)
        else given[name]
        for name in question.program.drawn
    }


def _number(value: Any) -> Any:
    if isinstance(value, str) and len(value) < 40:
        text = unicodedata.normalize("NFKC", value).strip().replace("−", "-")
        value = float(Fraction(text) if "/" in text else text)
    if not is_number(value) or not math.isfinite(value):
        raise TypeError
    return int(value) if value == int(value) and abs(value) < 2**53 else value


def _fitted(value: Any, model: Any) -> Any:
    """The value, if it is the same sort of thing as the model. Numbers may come in quotes."""
    if is_number(model):
        return _number(value)
    if isinstance(model, list) and isinstance(value, list):
        alike = len({is_number(item) or type(item) for item in model}) == 1
        return [_fitted(item, model[0]) for item in value] if alike else value
    if model is not None and type(value) is not type(model):
        raise TypeError
    return value


def _checked_value(name: str, value: Any, model: Any) -> Any:
    try:
        weigh(value)
        value = as_data(value)
    except FAILURES as error:
        raise UserError(f"`{name}`: {explain(error)}") from error
    try:
        fitted = _fitted(value, as_data(model))
        _like(fitted, model)
    except FAILURES as error:
        example = str(as_data(model))[:80]
        raise UserError(
            say(f"`{name}` must be a value like {example}.", f"`{name}` 应是形如 {example} 的值。")
        ) from error
    return fitted


def _checked_options(part: Part, value: Any) -> list[str]:
    known = [option.name for option in part.options]
    sound = isinstance(value, list) and all(name in known for name in value)
    if not sound or not 2 <= len(set(value)) == len(value) <= 26:
        name, listing = options_name(part), ", ".join(known)
        raise UserError(
            say(
                f"`{name}` must list the options as they were shown, from: {listing}.",
                f"`{name}` 须按显示顺序列出选项，可用的有：{listing}。",
            )
        )
    return list(value)


def _fixed_options(part: Part) -> list[str] | None:
    """The options of a part that shows the same ones in every variant."""
    choosing = part.choosing
    one_right = sum(option.right is True for option in part.options) == 1
    plain = all(option.only_if is None and isinstance(option.right, bool) for option in part.options)
    fixed = choosing.in_order and choosing.count is None and plain and (choosing.many or one_right)
    return [option.name for option in part.options] if fixed else None


def given_names(question: Question) -> list[str]:
    return [*question.program.drawn, *(options_name(part) for part in question.parts if part.options)]


def resolve_name(name: str, known: list[str]) -> str | None:
    """The known name that this is, in any letter case if that leaves no doubt."""
    if name in known:
        return name
    alike = [candidate for candidate in known if candidate.casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def checked_given(question: Question, given: Mapping[str, Any]) -> dict[str, Any]:
    """Every drawn value under its proper name, or a `UserError` that says which is wrong."""
    wanted = given_names(question)
    choices = {options_name(part): part for part in question.parts if part.options}
    values = {}
    for typed, value in given.items():
        name = resolve_name(typed, wanted)
        if name is None or name in values:
            listing = ", ".join(wanted) or "-"
            raise UserError(
                say(
                    f"`{typed[:60]}` is not a value of {question.id}, which takes each of: {listing}.",
                    f"`{typed[:60]}` 不是 {question.id} 的取值，该题需要（各一次）：{listing}。",
                )
                + suggestion(typed, (name for name in wanted if name not in given))
            )
        if name in choices:
            values[name] = _checked_options(choices[name], value)
        else:
            values[name] = _checked_value(name, value, _sample(question).get(name))
    fixed = {name: shown for name, part in choices.items() if (shown := _fixed_options(part))}
    values = fixed | values
    if missing := ", ".join(name for name in wanted if name not in values):
        raise UserError(say(f"{question.id} also needs: {missing}.", f"{question.id} 还需要：{missing}。"))
    return {name: values[name] for name in wanted}
