"""Whether two equations or inequalities have the same solutions in the domain.

Most rearrangements only multiply the difference of the sides by a constant. For the rest, the points where
one relation turns true are found to high precision, and the other must turn true there too.
A root that changes no sign, and a hole, are found as the root of a factor or of a divisor.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from quizzer.marking import balls, samples
from quizzer.marking.balls import Ball
from quizzer.marking.calculus import derivative
from quizzer.marking.comparing import Difference, fixed_ratio
from quizzer.marking.limits import Budget
from quizzer.marking.marks import Unreadable
from quizzer.marking.samples import Column, Points
from quizzer.marking.sheets import Formula, Sheet
from quizzer.marking.tape import Input, Tape

_FOUND, _VANISHES = balls.two_to(-160), balls.two_to(-60)
_MOST_ITERATIONS = 40
_MOST_FACTORS, _ROOTS_A_FACTOR = 8, 4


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

    def truths(self, points: Points, budget: Budget) -> Column:
        """Where it seems true, in doubles: 1 or -1, or 0 on the edge of an inequality."""
        values = self.doubles(budget, points)
        return np.where(values == 0, 1.0, -1.0) if self.equation else np.sign(values)

    def always_holds(self, budget: Budget) -> bool:
        """Tried at the points where doubles make it look least true."""
        values = self.doubles(budget)
        shortfall = np.nan_to_num(np.abs(values) if self.equation else -values, nan=np.inf)
        rows = [0, 1, *np.argsort(-shortfall, kind="stable")[:4].tolist()]
        return all(self.holds(row, samples.column, budget) is not False for row in rows)

    def holds_near(self, row: int, share: Ball, budget: Budget) -> bool:
        """Whether it is true at a root that was found to high precision, and so not exactly."""
        value, sign = self.at(_along(row, share), budget)
        if self.vanishes(row, share, budget):
            return sign != ">"
        return sign != "=" and bool(value > 0)

    def vanishes(self, row: int, share: Ball, budget: Budget) -> bool:
        value, *nearby = (abs(self.at(_along(row, share + step), budget)[0]) for step in (0, 1e-3, -1e-3))
        return any(value < _VANISHES * size for size in nearby)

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
        if condition.equation and condition.always_holds(budget):
            return False
        if not condition.equation and not ((values > 0).any() and (values < 0).any()):
            return False
    return True


def always_true(formula: Formula, budget: Budget) -> bool:
    sheets = (formula.sheet(world, budget) for world in formula.worlds)
    return all(
        np.isfinite(sheet.doubles(budget)).any()
        and all(each.always_holds(budget) for each in conditions(sheet))
        for sheet in sheets
    )


def disagreement(key: Formula, answer: Formula, budget: Budget) -> Difference | None:
    key = key.in_full if key.free and not answer.free else key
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
        defined = not unmatched or np.isfinite(found.doubles(budget)).any()
        if not defined or not all(extra.always_holds(budget) for extra in unmatched):
            return Difference(-1, expected, found, [], [])
    return None


def _apart(key: Condition, answer: Condition, budget: Budget, roots: int) -> int | None:
    """None if they are equivalent; else a point where only one holds, or -1 if none is at hand."""
    if key.equation == answer.equation and len(key.entries) == len(answer.entries):
        pairs = list(zip(key.entries, answer.entries, strict=True))
        ratio = fixed_ratio(key.sheet, answer.sheet, pairs, budget)
        same_signs = all(key.sheet.signs[a] == answer.sheet.signs[b] for a, b in pairs)
        if ratio and same_signs and (key.equation or ratio > 0):
            return -1 if _has_hole(key, answer, budget) else None
    if (row := _only_one_holds(key, answer, samples.column, budget)) is not None:
        return row
    if any(
        _only_one_holds(key, answer, each, budget) is not None for each in (samples.zeroed, samples.rounded)
    ):
        return -1
    if key.equation != answer.equation:  # as max(x, 1) = x is to x >= 1
        equation = key if key.equation else answer
        if _shared_roots(equation, answer if key.equation else key, budget, roots) is None:
            return -1
        raise Unreadable("cannot-compare")
    there = _shared_roots(key, answer, budget, roots)
    back = None if there is None else _shared_roots(answer, key, budget, roots)
    if there is None or back is None:
        return -1
    hidden = [(one, *root) for one in (answer, key) for root in _factor_roots(one, budget)]
    with balls.Precision():
        if not key.equation and any(_differ_beside(key, answer, row, at, budget) for _, row, at in hidden):
            return -1
        if any(
            key.holds_near(row, at, budget) != answer.holds_near(row, at, budget) for _, row, at in hidden
        ):
            return -1
    if _has_hole(key, answer, budget) or _touches_alone(key, answer, budget):
        return -1
    # A square that is multiplied out never changes sign, so its other roots stay hidden.
    if key.equation and there and not back and not any(one is answer for one, _, _ in hidden):
        raise Unreadable("cannot-compare")
    return None if there or not key.equation or (key.doubles(budget) == 0).any() else -1


def _only_one_holds(key: Condition, answer: Condition, points: Points, budget: Budget) -> int | None:
    ours, theirs = key.doubles(budget, points), answer.doubles(budget, points)
    seems = key.truths(points, budget)
    doubtful = (seems != answer.truths(points, budget)) | (seems == 0)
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
            strict, other_strict = (each.at(_along(row, root), budget)[1] == ">" for each in (one, other))
            if strict and _blows_up(other, row, root, budget):
                continue  # neither is true here, as with x > 0 and 1/x > 0
            if strict != other_strict or not other.vanishes(row, root, budget):
                return None
            shared += 1
    return shared


def _factor_roots(condition: Condition, budget: Budget) -> list[tuple[int, Ball]]:
    sheet = condition.sheet
    factors = sheet.tape.factors([sheet.places[entry] for entry in condition.entries])
    whole = len(factors) == len(condition.entries) and not sheet.tape.operations & {
        "mul",
        "abs",
        "pow",
        "sqrt",
    }
    return [] if whole else _roots_of(sheet.tape, factors, budget)


def _differ_beside(key: Condition, answer: Condition, row: int, root: Ball, budget: Budget) -> bool:
    """Between two close roots an inequality may fail where no sample falls."""
    for step in (1e-9, -1e-9):
        ours, theirs = (each.at(_along(row, root + step), budget)[0] for each in (key, answer))
        if ours * theirs < 0:
            return True
    return False


def _touches_alone(key: Condition, answer: Condition, budget: Budget) -> bool:
    """Whether they differ at a root of a multiplied-out square, which is found as a root of its slope."""
    sheet = answer.sheet
    if len(answer.entries) > 1 or not 0 < len(sheet.tape.inputs) <= 3 or len(sheet.tape.steps) > 100:
        return False
    tape = sheet.tape.copy(budget)
    slopes = [
        derivative(tape, sheet.places[answer.entries[0]], tape.input(*each)) for each in sheet.tape.inputs
    ]
    with balls.Precision():
        return any(
            answer.vanishes(row, root, budget)
            and key.holds_near(row, root, budget) != answer.holds_near(row, root, budget)
            for row, root in _roots_of(tape, slopes, budget, 2 * _ROOTS_A_FACTOR)
        )


def _has_hole(key: Condition, answer: Condition, budget: Budget) -> bool:
    """Whether the answer divides by zero at a point where the key is true."""
    tape = answer.sheet.tape
    divisors = tape.factors([b for operation, _, b in tape.steps if operation == "div"])
    if not divisors:
        return False
    with balls.Precision():
        return any(
            key.holds_near(row, root, budget) and not _blows_up(key, row, root, budget)
            for row, root in _roots_of(tape, divisors, budget)
        )


def _blows_up(condition: Condition, row: int, share: Ball, budget: Budget) -> bool:
    """Whether it divides by zero at this root too."""
    tape = condition.sheet.tape
    divisors = [b for operation, _, b in tape.steps if operation == "div" and not tape.ratio(b)]
    return any(_on(tape, place).vanishes(row, share, budget) for place in divisors[:_MOST_FACTORS])


def _on(tape: Tape, place: int) -> Condition:
    """The equation that sets one step of a tape to zero."""
    return Condition(Sheet(tape, [place], (), ("=",)), [0])


def _roots_of(
    tape: Tape, places: list[int], budget: Budget, most: int = _ROOTS_A_FACTOR
) -> list[tuple[int, Ball]]:
    """A few roots of each step, as a row and a share of the way along its line."""
    found = []
    with balls.Precision():
        for place in places[:_MOST_FACTORS]:
            step = _on(tape, place)
            for row in np.flatnonzero(_crossings(step, budget))[:most].tolist():
                if not budget.low and (root := _root(step, row, budget)) is not None:
                    found.append((row, root))
    return found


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
