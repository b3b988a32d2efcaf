"""Whether two formulas agree over their domain.

A difference is only ever reported once ball arithmetic has proved it. Agreement is shown to high
precision at two points, and then, unless both are analytic, searched for exceptions in doubles at the others.
"""

from typing import NamedTuple

import numpy as np
from flint import arb

from quizzer.marking import balls, samples
from quizzer.marking.balls import Ball
from quizzer.marking.limits import MOST_DIGITS, Budget
from quizzer.marking.marks import Unreadable
from quizzer.marking.sheets import Formula, Sheet
from quizzer.marking.tape import JUMPING, KINKED, Tape

_AGREED_BITS = 150
_CLOSE = balls.two_to(-_AGREED_BITS)
_DOUBLES_AGREE, _ROUNDING = 1e-10, 1e-14
_SMOOTH = {"number", "input", "add", "sub", "mul", "div", "neg", "exp"}
_LOGARITHMIC = _SMOOTH | {"ln"}  # analytic too, but undefined in places
_MOST_SUSPECTS, _FEWEST_SUSPECTS = 48, 6
_SPREAD_ROWS = (3, 4, 112, 113, 114, 115, 144, 145)


class Difference(NamedTuple):
    row: int
    key: Sheet
    answer: Sheet
    expected: list[Ball]
    found: list[Ball]
    points: samples.Points = samples.column

    @property
    def undefined(self) -> bool:
        return not _finite(self.found)

    def point(self) -> str:
        sources = sorted({*self.key.tape.inputs, *self.answer.tape.inputs})
        values = [f"{letter} = {value}" for letter, value in self.answer.letters.items()]
        values += [f"{each.label} = {self.points(each)[self.row]:.4g}" for each in sources]
        return ", ".join(values[:16]) + ", ..." * (len(values) > 16)


def difference(key: Formula, answer: Formula, budget: Budget) -> Difference | None:
    for world in answer.worlds:
        expected, found = key.sheet(world, budget), answer.sheet(world, budget)
        if expected.shape != found.shape:
            raise Unreadable(("expected-one", "expected-vector", "expected-matrix")[len(expected.shape)])
        if result := _sheets_differ(expected, found, budget):
            return result
        jumps = JUMPING & (expected.tape.operations | found.tape.operations)
        if jumps and not answer.derivatives and (result := _differ_at_round_points(expected, found, budget)):
            return result
    return None


def _differ_at_round_points(key: Sheet, answer: Sheet, budget: Budget) -> Difference | None:
    """Where functions jump, as floor(x) + 1 and ceil(x) do. A hole there, as in x/|x|, is no difference."""
    ours, theirs = key.doubles(budget, samples.rounded), answer.doubles(budget, samples.rounded)
    with np.errstate(all="ignore"):
        apart = np.abs(ours - theirs) > _DOUBLES_AGREE * (np.abs(ours) + 1)
    for row in np.flatnonzero((apart & np.isfinite(theirs)).any(axis=0))[:_FEWEST_SUSPECTS].tolist():
        expected, found = (sheet.values_at(samples.rounded, row, budget) for sheet in (key, answer))
        if _finite(expected + found) and not all(map(arb.overlaps, expected, found)):
            return Difference(row, key, answer, expected, found, samples.rounded)
    return None


def _sheets_differ(key: Sheet, answer: Sheet, budget: Budget) -> Difference | None:
    shown = 0
    for row in range(samples.POINTS):
        outcome = _at(key, answer, row, budget, thorough=shown == 1)
        if isinstance(outcome, Difference):
            return outcome
        shown += outcome
        if shown == 2:
            break
    else:
        raise Unreadable("too-much-work")
    # Analytic functions that agree to many figures at a point of no extreme steps agree everywhere.
    ordinary = not _extreme(key.at(row, balls.LOWEST, budget)[1] + answer.at(row, balls.LOWEST, budget)[1])
    if ordinary and _smooth(key.tape) and _smooth(answer.tape):
        return None
    analytic = ordinary and _smooth(key.tape, _LOGARITHMIC) and _smooth(answer.tape, _LOGARITHMIC)
    for count, row in enumerate(_suspects(key, answer, budget, analytic)):
        if count >= _FEWEST_SUSPECTS and budget.low:
            break
        if isinstance(outcome := _at(key, answer, row, budget, thorough=False), Difference):
            return outcome
    return None


def _smooth(tape: Tape, operations: set[str] = _SMOOTH) -> bool:
    return tape.operations <= operations and not any(source.domain.values for source in tape.inputs)


def _at(key: Sheet, answer: Sheet, row: int, budget: Budget, thorough: bool) -> Difference | bool:
    """A proven difference, True if they agree, or False if this point tells nothing.

    Being thorough, a very large or small step calls for the highest precision, in which 1 - 1e-300 is not 1.
    """
    for bits in balls.PRECISIONS:
        (expected, key_steps), (found, steps) = key.at(row, bits, budget), answer.at(row, bits, budget)
        last = bits == balls.HIGHEST
        if not _finite(expected):
            if bits > balls.LOWEST:
                return False
            continue
        if not _finite(found) and not last:
            continue
        if not _finite(found) or not all(map(arb.overlaps, expected, found)):
            return Difference(row, key, answer, expected, found)
        if thorough and not last and _extreme(steps + key_steps):
            continue
        if thorough and last and _out_of_range(steps) and not _out_of_range(key_steps):
            raise Unreadable("too-large", MOST_DIGITS)
        if all(map(_pinned, expected, found)):
            return True
    return False


def _extreme(steps: list[Ball]) -> bool:
    sizes = list(map(abs, map(float, steps)))
    if min(sizes) > 1e-9:
        return max(sizes) > 1e9
    return any(not 1e-9 < size < 1e9 and not step.is_zero() for size, step in zip(sizes, steps, strict=True))


def _out_of_range(steps: list[Ball]) -> bool:
    return any(map(balls.out_of_range, steps))


def _finite(values: list[Ball]) -> bool:
    return all(map(arb.is_finite, values))


def _pinned(expected: Ball, found: Ball) -> bool:
    if min(expected.rel_accuracy_bits(), found.rel_accuracy_bits()) > _AGREED_BITS:
        return True
    return bool(expected.contains(0) and expected.rad() < _CLOSE and found.rad() < _CLOSE)


def _suspects(key: Sheet, answer: Sheet, budget: Budget, analytic: bool) -> list[int]:
    """The points where doubles disagree: the widest gaps, and others from all over the domain."""
    expected, found = key.doubles(budget), answer.doubles(budget)
    with np.errstate(all="ignore"):
        gaps = np.abs(expected - found)
        doubtful = ~(gaps - _DOUBLES_AGREE * np.abs(expected) <= 0)
    kinked = KINKED & (answer.tape.operations | key.tape.operations)
    # A kink can hide a difference too small for doubles.
    extra = [*_branch_rows(answer.tape, budget), *_SPREAD_ROWS] if kinked else []
    if not doubtful.any():
        return extra
    widths = np.where(doubtful, gaps, 0).max(axis=0)
    rows = np.flatnonzero(doubtful.any(axis=0))
    # Gaps no wider than rounding leaves in ordinary values are nearly always just that, and a few will do.
    rounding = widths[rows] <= _ROUNDING * np.abs(expected[:, 1]).max()
    slight, rows = rows[rounding], rows[~rounding]
    if not analytic:
        with np.errstate(all="ignore"):
            relative = (gaps[:, slight] / np.abs(expected[:, slight])).max(axis=0)
        extra += slight[(-relative).argsort(kind="stable")][:: len(slight) // 3 + 1].tolist()
    if not len(rows):
        return extra
    widest = rows[np.argsort(-widths[rows], kind="stable")].tolist()
    scattered = rows[np.argsort(rows * 97 % samples.POINTS)].tolist()
    mixed = [row for pair in zip(widest, scattered, strict=True) for row in pair]
    return list(dict.fromkeys(mixed))[:_MOST_SUSPECTS] + extra


def _branch_rows(tape: Tape, budget: Budget) -> list[int]:
    """A point on each side of each of the last few maxima and minima."""
    operands = [place for step in tape.steps if step[0] in ("max", "min") for place in step[1:]][-8:]
    if not operands:
        return []
    values = Sheet(tape, operands).doubles(budget)
    ahead = values[::2] > values[1::2]
    return list(dict.fromkeys([*ahead.argmax(axis=1).tolist(), *ahead.argmin(axis=1).tolist()]))


def defined_share(sheet: Sheet, budget: Budget) -> float:
    """The share of the sample points at which the value is finite, though doubles may overflow there."""
    if _smooth(sheet.tape) and _finite(sheet.at(0, balls.LOWEST, budget)[0]):
        return 1.0  # defined at one point, and so at all but its poles
    finite = np.isfinite(sheet.doubles(budget))
    if finite.all():
        return 1.0
    lost = np.flatnonzero(~finite.all(axis=0))
    tried = lost[:: len(lost) // 8 + 1].tolist()
    still = sum(not _finite(sheet.at(row, 1280, budget)[0]) for row in tried)
    return 1 - len(lost) * still / len(tried) / samples.POINTS


def fixed_ratio(key: Sheet, answer: Sheet, pairs: list[tuple[int, int]], budget: Budget) -> float | None:
    """The constant, if there is one, by which each paired entry of the answer is a multiple of the key's."""
    ratios: list[Ball] = []
    for row in range(3):
        expected, found = key.at(row, balls.LOWEST, budget)[0], answer.at(row, balls.LOWEST, budget)[0]
        with balls.Precision():
            ratios += [found[b] / expected[a] for a, b in pairs if not expected[a].contains(0)]
        if not all(ratio.is_finite() and ratio.overlaps(ratios[0]) for ratio in ratios):
            return None
    if len(ratios) < 2 or ratios[0].contains(0):
        return None
    ratio, (ours, theirs) = float(ratios[0]), zip(*pairs, strict=True)
    with np.errstate(all="ignore"):
        scaled = ratio * key.doubles(budget)[list(ours)]
        slack = 1e-9 * (np.abs(scaled) + np.abs(scaled[:, :3]).max())
        apart = np.isfinite(scaled) & ~(np.abs(answer.doubles(budget)[list(theirs)] - scaled) <= slack)
    return None if apart.any() or not ratio else ratio


def close(key: Sheet, answer: Sheet, budget: Budget) -> bool:
    """Whether they are as near at most points as rounding a constant would leave them."""
    if len(key.places) != len(answer.places):
        return False
    expected, found = key.doubles(budget), answer.doubles(budget)
    with np.errstate(all="ignore"):
        return bool((np.abs(found - expected) <= 0.025 * np.abs(expected)).all(axis=0).mean() > 0.75)


def fixed_offset(key: Sheet, answer: Sheet, budget: Budget) -> bool:
    offsets: list[Ball] = []
    for row in range(3):
        expected, found = key.at(row, balls.LOWEST, budget)[0], answer.at(row, balls.LOWEST, budget)[0]
        with balls.Precision():
            offsets.append(found[0] - expected[0])
        if offsets[-1].contains(0) or not offsets[-1].overlaps(offsets[0]):
            return False
    with np.errstate(all="ignore"):
        return bool(np.allclose(answer.doubles(budget), key.doubles(budget) + float(offsets[0])))
