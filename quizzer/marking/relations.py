"""Whether two equations or inequalities have the same solutions in the domain.

Most rearrangements only multiply the difference of the sides by a constant. For the rest, the points where
one relation turns true are found to high precision, and the other must turn true there too.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quizzer.marking import balls, samples
from quizzer.marking.balls import Ball
from quizzer.marking.comparing import Difference, fixed_ratio
from quizzer.marking.limits import Budget
from quizzer.marking.marks import Unreadable
from quizzer.marking.samples import Column
from quizzer.marking.sheets import Formula, Sheet
from quizzer.marking.tape import Input

Points = Callable[[Input], Column]

_FOUND, _VANISHES = balls.two_to(-160), balls.two_to(-60)
_MOST_ITERATIONS = 40


class Condition(NamedTuple):
    """One equation, or all the inequalities at once: the least of their entries must be above zero."""

    sheet: Sheet
    entries: list[int]

    @property
    def equation(self) -> bool:
        return self.sheet.signs[self.entries[0]] == "="

    def doubles(self, budget: Budget, points: Points = samples.column) -> Column:
        least: Column = self.sheet.doubles(budget, points)[self.entries].min(axis=0)
        return least

    def at(self, point: Callable[[Input], float | Ball], budget: Budget) -> tuple[Ball, str]:
        """The deciding entry at a point, with its sign."""
        steps = self.sheet.steps_at(point, balls.LOWEST, budget)
        found = [(steps[self.sheet.places[entry]], self.sheet.signs[entry]) for entry in self.entries]
        return min(found, key=lambda pair: (pair[0].is_finite(), float(pair[0])))

    def holds(self, row: int, points: Points, budget: Budget) -> bool | None:
        value, sign = self.at(lambda source: points(source).item(row), budget)
        if value.is_zero():
            return sign != ">"
        return None if value.contains(0) else sign != "=" and bool(value > 0)


def conditions(sheet: Sheet) -> list[Condition]:
    found = [Condition(sheet, [entry]) for entry, sign in enumerate(sheet.signs) if sign == "="]
    bounds = [entry for entry, sign in enumerate(sheet.signs) if sign != "="]
    return found + [Condition(sheet, bounds)] * bool(bounds)


def informative(sheet: Sheet, budget: Budget) -> bool:
    """A relation that holds everywhere, or an inequality that holds nowhere, cannot be told from `1 = 1`."""
    for condition in conditions(sheet):
        values = condition.doubles(budget)
        if condition.equation and all(
            condition.holds(row, samples.column, budget) is not False for row in range(12)
        ):
            return False
        if not condition.equation and not ((values > 0).any() and (values < 0).any()):
            return False
    return True


def disagreement(key: Formula, answer: Formula, budget: Budget) -> Difference | None:
    for world in answer.worlds:
        expected, found = key.sheet(world, budget), answer.sheet(world, budget)
        unmatched, row = conditions(found), -1
        for condition in conditions(expected):
            for other in unmatched:
                if (apart := _apart(condition, other, budget, 1 if world else 3)) is None:
                    unmatched.remove(other)
                    break
                row = apart
            else:
                return Difference(row, expected, found, [], [])
        if unmatched:
            return Difference(-1, expected, found, [], [])
    return None


def _apart(key: Condition, answer: Condition, budget: Budget, roots: int) -> int | None:
    """None if they are equivalent; else a point where only one holds, or -1 if none is at hand."""
    if key.equation != answer.equation:
        return -1
    if len(key.entries) == len(answer.entries):
        pairs = list(zip(key.entries, answer.entries, strict=True))
        ratio = fixed_ratio(key.sheet, answer.sheet, pairs, budget)
        same_signs = all(key.sheet.signs[a] == answer.sheet.signs[b] for a, b in pairs)
        if ratio and same_signs and (key.equation or ratio > 0):
            return None
    if (row := _only_one_holds(key, answer, samples.column, budget)) is not None:
        return row
    if _only_one_holds(key, answer, samples.zeroed, budget) is not None:
        return -1
    there = _shared_roots(key, answer, budget, roots)
    back = None if there is None else _shared_roots(answer, key, budget, roots)
    if there is None or back is None:
        return -1
    if key.equation and there and not back:  # a square never changes sign, so its other roots stay hidden
        raise Unreadable("cannot-compare")
    return None if there or not key.equation or (key.doubles(budget) == 0).any() else -1


def _only_one_holds(key: Condition, answer: Condition, points: Points, budget: Budget) -> int | None:
    ours, theirs = key.doubles(budget, points), answer.doubles(budget, points)
    if key.equation:
        doubtful = (ours == 0) != (theirs == 0)
    else:
        doubtful = (np.sign(ours) != np.sign(theirs)) | (ours == 0)
    for row in np.flatnonzero(doubtful & np.isfinite(ours))[:12].tolist():
        expected, found = key.holds(row, points, budget), answer.holds(row, points, budget)
        if found is None and points is samples.column and np.isnan(theirs[row]):
            found = False
        if None not in (expected, found) and expected != found:
            return int(row)
    return None


def _shared_roots(one: Condition, other: Condition, budget: Budget, wanted: int) -> int | None:
    """How many roots of one were found to be roots of the other; None if any was not."""
    crosses, other_crosses = _crossings(one, budget), _crossings(other, budget)
    rows = np.flatnonzero(crosses & ~other_crosses)[: 2 * wanted].tolist()
    rows += np.flatnonzero(crosses & other_crosses)[: wanted * len(one.entries) ** 2].tolist()
    shared = 0
    with balls.Precision():
        for row in rows:
            if (root := _root(one, row, budget)) is None:
                continue
            value, sign = other.at(_along(row, root), budget)
            nearby = [abs(other.at(_along(row, root + step), budget)[0]) for step in (1e-3, -1e-3)]
            if not any(abs(value) < _VANISHES * size for size in nearby):
                return None
            if sign != one.at(_along(row, root), budget)[1]:
                return None
            shared += 1
    return shared


def _crossings(condition: Condition, budget: Budget) -> np.ndarray[tuple[int, ...], np.dtype[np.bool_]]:
    return np.sign(condition.doubles(budget)) * np.sign(condition.doubles(budget, samples.moved)) < 0


def _along(row: int, share: Ball) -> Callable[[Input], Ball]:
    def point(source: Input) -> Ball:
        start, end = samples.column(source).item(row), samples.moved_to(source, row)
        return start + share * (end - start)

    return point


def _root(condition: Condition, row: int, budget: Budget) -> Ball | None:
    """Where the sign changes on the line from a point, by the Illinois method; None at a pole or a jump."""
    a, b = balls.two_to(0) * 0, balls.two_to(0)
    at_a, at_b = (condition.at(_along(row, end), budget)[0].mid() for end in (a, b))
    least, most = sorted((abs(at_a), abs(at_b)))
    if not at_a * at_b < 0:
        return None
    for iteration in range(_MOST_ITERATIONS):
        c = ((a + b) / 2 if iteration < 4 else b - at_b * (b - a) / (at_b - at_a)).mid()
        value = condition.at(_along(row, c), budget)[0]
        if not value.is_finite() or (iteration > 4 and abs(value) > 100 * most):
            return None
        if abs(value) < _FOUND * least:
            return c
        a, at_a = (b, at_b) if value * at_b < 0 else (a, at_a if iteration < 4 else at_a / 2)
        b, at_b = c, value.mid()
    return None
