"""What a part is marked against in one variant: its key, settings, mistakes and options."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from string import ascii_uppercase
from typing import Any

import numpy as np

from quizzer.bank.code import Expression, OverLimit
from quizzer.bank.faults import Fault, QuestionError, fault_at
from quizzer.bank.noise import kept
from quizzer.bank.operators import all_true
from quizzer.bank.question import Part
from quizzer.bank.run import FAILURES, Run, explain
from quizzer.bank.values import CodeError, Formula, Scope, as_data, is_number
from quizzer.common.language import say
from quizzer.marking import Key


class BadTarget(QuestionError):
    """The marker refuses the key or one of its settings."""


@dataclass(frozen=True)
class Target:
    """Plain data, stored with each issued variant. For a choice, the key lists the right options' names."""

    key: Any
    settings: Mapping[str, Any] = field(default_factory=dict)
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    options: Sequence[str] = ()

    def as_data(self) -> dict[str, Any]:
        filled = {"settings": self.settings, "mistakes": self.mistakes, "options": self.options}
        return {"key": self.key, **{name: value for name, value in filled.items() if value}}

    @cached_property
    def marker(self) -> Key:
        if isinstance(self.key, str):
            return _formula_marker(json.dumps(self.as_data()))
        return Key(self.key, mistakes=self.mistakes, **self.settings)

    @property
    def shown(self) -> str:
        """A full-mark answer, as a student would type it."""
        return self.letters(self.key) if self.options else self.marker.shown

    def letters(self, names: Sequence[str]) -> str:
        return ", ".join(ascii_uppercase[place] for place, name in enumerate(self.options) if name in names)


@lru_cache(maxsize=2048)
def _formula_marker(description: str) -> Key:
    # Many variants share a formula, and its key is worth building once.
    target = json.loads(description)
    return Key(target["key"], mistakes=target.get("mistakes"), **target.get("settings", {}))


def _numbers(value: Any) -> Any:
    data = as_data(value)
    entries = data if isinstance(data, list) else [data]
    if not all(is_number(entry) or (isinstance(entry, list) and _numbers(entry)) for entry in entries):
        raise CodeError(
            say(
                "an `answer` is a number or a list of numbers; use `formula` for a formula",
                "`answer` 必须是数或数的列表；公式请用 `formula`",
            )
        )
    return kept(data)


def _formula_text(value: Any) -> str:
    if not (isinstance(value, str) or is_number(value)):
        raise CodeError(say('a formula is a string, such as "2*x"', '公式应为字符串，例如 "2*x"'))
    return str(value)


def scope_value(part: Part, key: Any) -> Any:
    """What the part's name stands for in later expressions."""
    if part.kind == "choice":
        return key if part.choosing.many else key[0]
    if isinstance(key, str):
        return Formula(key)
    return np.array(key) if isinstance(key, list) else key


def _settings(part: Part, scope: Scope, run: Run) -> dict[str, Any]:
    settings = dict(part.settings)
    for name, expression in part.computed_settings:
        value = expression.value(scope, run, as_data)
        settings.update(value if name == "settings" and isinstance(value, dict) else {name: value})
    return settings


def keyed_target(part: Part, scope: Scope, run: Run, every_mistake: bool) -> Target:
    """The target of a number or formula part. Without `every_mistake`, an undefined one is left out."""
    convert = _numbers if part.kind == "number" else _formula_text
    answer = part.answer
    if answer is None:
        raise fault_at(part.place, say("this part has no answer", "本小题没有答案"))
    key = answer.value(scope, run, convert)
    try:
        with_key = {part.name: scope_value(part, key), **scope}
    except ValueError as error:
        raise fault_at(answer.place, say("the rows must have one length", "各行的长度必须相同")) from error
    mistakes = {}
    for mistake in part.mistakes:
        try:
            value = mistake.value.value(with_key, run, lambda v: None if v is None else convert(v))
        except QuestionError as error:
            if every_mistake or isinstance(error, OverLimit):
                raise
            continue
        if value is not None:
            mistakes[mistake.name] = value
    target = Target(key, _settings(part, scope, run), mistakes)
    try:
        target.marker  # noqa: B018 (a key that cannot be built must fail now, not when a student answers)
    except FAILURES as error:
        raise BadTarget([Fault(answer.place, explain(error))]) from error
    return target


def _holds(condition: bool | Expression, scope: Scope, run: Run) -> bool:
    return condition if isinstance(condition, bool) else bool(condition.value(scope, run, all_true))


def draw_options(part: Part, scope: Scope, run: Run, rng: Random) -> list[str]:
    """The names of the options to show, in order."""
    pool = [option for option in part.options if _holds(option.only_if or True, scope, run)]
    right = [option.name for option in pool if _holds(option.right, scope, run)]
    wrong = [option.name for option in pool if option.name not in right]
    choosing = part.choosing
    if choosing.many and choosing.count is None:
        count, rights = len(pool), range(max(1, len(right)), len(right) + 1)
    else:
        count = choosing.count or 1 + len(wrong)
        most = count - 1 if choosing.many else 1
        rights = range(max(1, count - len(wrong)), min(most, len(right)) + 1)
    if not rights or not 2 <= count <= len(ascii_uppercase):
        raise fault_at(
            part.place,
            say(
                f"cannot offer {count} options from {len(right)} right and {len(wrong)} wrong ones",
                f"无法从 {len(right)} 个正确选项和 {len(wrong)} 个错误选项中给出 {count} 个选项",
            ),
        )
    right_count = rng.choice(rights)
    shown = rng.sample(right, right_count) + rng.sample(wrong, count - right_count)
    rng.shuffle(shown)
    return [option.name for option in pool if option.name in shown] if choosing.in_order else shown


def choice_target(part: Part, shown: Sequence[str], scope: Scope, run: Run) -> Target:
    options = {option.name: option for option in part.options}
    right = [name for name in shown if _holds(options[name].right, scope, run)]
    if not right:
        raise fault_at(part.place, say("none of the options is right", "没有正确的选项"))
    return Target(right, options=list(shown))
