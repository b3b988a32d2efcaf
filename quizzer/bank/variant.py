"""A question with its numbers: drawing one, and rebuilding one from given values."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from quizzer.bank.code import OverLimit, Program, drawn_values, run_drawing, run_given
from quizzer.bank.faults import Fault, QuestionError, fault_at
from quizzer.bank.given import checked_given, options_name, restored
from quizzer.bank.question import Part, Question, Slot
from quizzer.bank.run import Run
from quizzer.bank.targets import Target, choice_target, draw_options, keyed_target, scope_value
from quizzer.bank.values import PLAIN_NUMBERS, LimitError, Scope, is_number
from quizzer.common.language import say
from quizzer.marking import Key

MAX_REDRAWS = 1000

_SHOWN_WHOLE = ("text", "prompt", "solution")
# Left out of a solution until it is shown, being slow. `bank check` reports one that fails.
_LAYOUTS = ("figure", "table", "each")


@dataclass(frozen=True, eq=False)
class Variant:
    question: Question
    given: Mapping[str, Any]
    targets: Mapping[str, Target]
    # The seconds and characters that each piece of prose took, by language. The limits hold for their sum.
    shown: dict[str, dict[Slot, tuple[float, int]]] = field(default_factory=dict, repr=False)

    @cached_property
    def code_scope(self) -> Scope:
        """The names of the code block. Marking against the stored keys never needs them."""
        return run_given(self.question.program, restored(self.question, self.given), Run())

    def scope(self, parts: list[str]) -> Scope:
        """The code's names, and the keys of these parts."""
        question = self.question
        return self.code_scope | {
            name: scope_value(question.part(name), self.targets[name].key) for name in parts
        }

    @property
    def full_marks(self) -> dict[str, str]:
        return {name: target.shown for name, target in self.targets.items()}


class Indistinct(QuestionError):
    """A named mistake or a lazy answer would score."""


@dataclass(frozen=True)
class FailedDraw:
    error: QuestionError
    question: Question
    scope: Scope

    @property
    def given(self) -> dict[str, Any]:
        """The drawn values, as far as the draw got."""
        try:
            return drawn_values(self.question.program, self.scope)
        except OverLimit:
            return {}


def _flat_numbers(value: Any) -> Iterator[Any]:
    """The value, if it is a number or a list of them, and every such list or number inside it."""
    if isinstance(value, list) and value and not isinstance(value[0], str):
        yield value
        for entry in value:
            if type(entry) in PLAIN_NUMBERS:
                yield entry
            else:
                yield from _flat_numbers(entry)
    elif is_number(value):
        yield value


def _check_distinct(part: Part, target: Target, lazy: list[Any], run: Run) -> None:
    marker = target.marker
    is_near = _sieve(target)
    for mistake in part.mistakes:
        value = target.mistakes.get(mistake.name)
        run.check()
        if value is not None and is_near(value) and marker.accepts(value):
            message = say(
                f"the mistake `{mistake.name}` cannot be told from the key",
                f"错误 `{mistake.name}` 与正确答案无法区分",
            )
            raise Indistinct([Fault(mistake.value.place, message)])
    if part.kind != "number":
        return
    for answer in filter(is_near, lazy):
        run.check()
        if answer != target.key and marker.accepts(answer) and not _exactly(target, answer):
            message = say(
                f"the lazy answer {answer} would score; tighten the tolerance",
                f"不经计算的答案 {answer} 也能得分；请收紧容差",
            )
            raise Indistinct([Fault(part.place, message)])


def _far(answer: Any, key: Any) -> bool:
    """Whether some entry is many times the default tolerance away."""
    if isinstance(answer, list) and isinstance(key, list):
        return any(map(_far, answer, key))
    return is_number(answer) and is_number(key) and abs(answer - key) > 0.1 * abs(key) + 1e-6


def _sieve(target: Target) -> Callable[[Any], bool]:
    """A quick test in doubles that passes all that could score. Most answers are nowhere near the key."""
    key = target.key
    if isinstance(key, list):
        may_be_looser = any(name != "labels" and how != "exactly" for name, how in target.settings.items())
        return lambda answer: (
            isinstance(answer, list) and len(answer) == len(key) and (may_be_looser or not _far(answer, key))
        )
    if not is_number(key) or target.settings.get("up_to_sign"):
        return lambda answer: True
    # The marker cleans both sides, to 12 figures and of noise around 0.
    reach = 1.01 * float(target.marker.margin) + 1e-10 * (1 + abs(key))
    return lambda answer: not isinstance(answer, list) and abs(answer - key) <= reach


def _exactly(target: Target, answer: Any) -> bool:
    return Key(target.key, **{**target.settings, "tolerance": "exactly"}).accepts(answer)


def _layouts(program: Program) -> set[str]:
    """The functions that lay something out, with the question's own lambdas that call them."""
    names = set(_LAYOUTS)
    for statement in program.statements:
        if not names.isdisjoint(statement.expression.calls):
            names.update(statement.assigns)
    return names


def _check_inserts(variant: Variant, scope: Scope, run: Run) -> None:
    question = variant.question
    layouts = _layouts(question.program)
    for slot, template in question.prose[question.language].items():
        if slot[0] in _SHOWN_WHOLE:
            for insert in template.inserts:
                only_laid_out = slot[0] == "solution" and not insert.calls.isdisjoint(layouts)
                if not (only_laid_out or insert.source.isidentifier()):
                    insert.value(variant.code_scope if slot[0] == "text" else scope, run)


def _complete(question: Question, code_scope: Scope, rng: Random, run: Run) -> Variant:
    given = drawn_values(question.program, code_scope)
    scope, targets = dict(code_scope), {}
    lazy = [0, 1, *(number for value in given.values() for number in _flat_numbers(value))]
    for part in question.parts:
        if part.kind == "choice":
            shown = given[options_name(part)] = draw_options(part, scope, run, rng)
            target = choice_target(part, shown, scope, run)
        else:
            target = keyed_target(part, scope, run, every_mistake=True)
            _check_distinct(part, target, lazy, run)
            lazy += _flat_numbers(target.key)
        targets[part.name] = target
        scope[part.name] = scope_value(part, target.key)
    variant = Variant(question, given, targets)
    vars(variant)["code_scope"] = code_scope  # Already worked out.
    _check_inserts(variant, scope, run)
    return variant


def try_draw(question: Question, rng: Random, run: Run) -> Variant | FailedDraw:
    """One draw, with no second try."""
    scope: Scope = {}
    try:
        run.check()
        run_drawing(question.program, scope, run, rng)
        return _complete(question, scope, rng, run)
    except LimitError as error:
        return FailedDraw(OverLimit([Fault(question.place, str(error))]), question, scope)
    except QuestionError as error:
        return FailedDraw(error.with_traceback(None), question, scope)


def attempts(question: Question, rng: Random) -> Iterator[Variant | FailedDraw]:
    """The draws that fail, and then the first that does not, unless a limit comes first."""
    run = Run()
    for _ in range(MAX_REDRAWS):
        outcome = try_draw(question, rng, run)
        yield outcome
        if isinstance(outcome, Variant) or isinstance(outcome.error, OverLimit):
            return


def draw(question: Question, rng: Random) -> Variant:
    """A variant that is defined, and in which no mistake or lazy answer scores."""
    failures: list[FailedDraw] = []
    for outcome in attempts(question, rng):
        if isinstance(outcome, Variant):
            return outcome
        failures.append(outcome)
    raise _undrawable(telling_failure(failures))


def telling_failure(failures: list[FailedDraw]) -> FailedDraw:
    """The one that best explains why none succeeded."""
    # The budget may run out on a harmless line, and a `require` may hide a later fault that always strikes.
    return max(failures[:-1] or failures, key=lambda failure: failure.error.faults[0].place)


def _undrawable(telling: FailedDraw) -> QuestionError:
    fault = telling.error.faults[0]
    values = json.dumps(telling.given, ensure_ascii=False)[:300]
    return fault_at(
        fault.place,
        say(
            f"no variant could be drawn: {fault.message} (with {values})",
            f"无法抽出任何变式：{fault.message}（取值为 {values}）",
        ),
    )


def bind(question: Question, given: Mapping[str, Any]) -> Variant:
    """The variant with these drawn values. Ranges and redraw rules do not apply."""
    targets: dict[str, Target] = {}
    variant = Variant(question, checked_given(question, given), targets)
    scope, run = dict(variant.code_scope), Run()
    for part in question.parts:
        if part.kind == "choice":
            targets[part.name] = choice_target(part, variant.given[options_name(part)], scope, run)
        else:
            targets[part.name] = keyed_target(part, scope, run, every_mistake=False)
        scope[part.name] = scope_value(part, targets[part.name].key)
    return variant
