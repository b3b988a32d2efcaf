"""Follow-through: the key as it would be if the student's earlier answers were right."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from quizzer.bank import Part, QuestionError, Target, Variant
from quizzer.bank.run import Run
from quizzer.bank.targets import keyed_target, scope_value
from quizzer.bank.values import Scope
from quizzer.marking import Mark


def _as_numbers(value: Any) -> Any:
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 and abs(value) < 2**53 else float(value)
    return [_as_numbers(entry) for entry in value]


def _carried(mark: Mark | None, target: Target) -> Any:
    """The student's value, in the key's shape and order; None if there is none to carry."""
    if mark is None or mark.value is None or mark.verdict == "invalid":
        return None
    try:
        value = _as_numbers(mark.value)
    except OverflowError:
        return None
    if np.shape(value) != np.shape(target.key):
        return None
    if target.settings.get("any_order") and isinstance(value, list):
        # Else giving a set backwards would make the wrong member count as the first.
        places = sorted(range(len(value)), key=target.key.__getitem__)
        return [entry for _, entry in sorted(zip(places, sorted(value), strict=True))]
    return value


def _students_scope(variant: Variant, part: Part, earlier: Mapping[str, Mark | None]) -> Scope | None:
    scope = variant.scope(list(earlier))
    for name, mark in earlier.items():
        value = _carried(mark, variant.targets[name])
        if value is not None:
            scope[name] = scope_value(variant.question.part(name), value)
        elif name in part.follows and (mark is None or mark.verdict != "correct"):
            return None
    return scope


def _trivial(target: Target, earlier: Mapping[str, Mark | None]) -> bool:
    """Whether copying an earlier answer, or making a named mistake, would score."""
    copies = [mark.value for mark in earlier.values() if mark and mark.value is not None]
    candidates = [*target.mistakes.values(), *([] if isinstance(target.key, str) else copies)]
    return any(target.marker.accepts(candidate) for candidate in candidates)


def followed_mark(
    variant: Variant, part: Part, typed: str, earlier: Mapping[str, Mark | None], only_rounded: bool
) -> Mark | None:
    """The mark against the recomputed key, or None where there is no follow-through.

    `earlier` has every earlier part, with None for a blank. `only_rounded` says that those used were right.
    """
    run = Run()
    try:
        scope = _students_scope(variant, part, earlier)
        if scope is None:
            return None
        target = keyed_target(part, scope, run, every_mistake=False)
        mark = target.marker.mark(typed)
        if mark.verdict != "correct" or only_rounded:
            return mark
        allowed = all(condition.value(scope, run, np.all) for condition in part.follow_if)
    except QuestionError:
        return None
    return mark if allowed and not _trivial(target, earlier) else None
