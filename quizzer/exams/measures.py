"""The formulas of test statistics. Each gives None where it is undefined."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

import numpy as np

BINS = 10

_NOISE = 1e-9


@dataclass(frozen=True)
class Distribution:
    mean: float
    deviation: float | None
    lowest: float
    lower_quartile: float
    median: float
    upper_quartile: float
    highest: float
    bins: tuple[int, ...]  # How many scored in each tenth of the total. The last takes full marks too.


def varies(values: Sequence[float]) -> bool:
    return bool(len(values) > 1 and np.ptp(values) > _NOISE)


def correlation(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    return float(np.corrcoef(xs, ys)[0, 1]) if varies(xs) and varies(ys) else None


def distribution(scores: Sequence[Fraction], total: Fraction) -> Distribution | None:
    if not scores:
        return None
    values = np.array(scores, dtype=float)
    tenths = [min(int(BINS * score / total), BINS - 1) for score in scores]
    lowest, lower, median, upper, highest = np.percentile(values, [0, 25, 50, 75, 100]).tolist()
    deviation = float(values.std(ddof=1)) if len(scores) > 1 else None
    bins = tuple(np.bincount(tenths, minlength=BINS).tolist())
    return Distribution(float(values.mean()), deviation, lowest, lower, median, upper, highest, bins)


def cronbach_alpha(scores: Sequence[Sequence[float]]) -> float | None:
    """k/(k-1) · (1 - Σ var(item) / var(total)), for a row a student and k columns."""
    table = np.array(scores, ndmin=2)
    items, totals = table.shape[1], table.sum(axis=1)
    if items < 2 or not varies(totals.tolist()):
        return None
    return float(items / (items - 1) * (1 - table.var(axis=0).sum() / totals.var()))


def advantage(first: Sequence[float], second: Sequence[float]) -> float:
    """How far the first group's mean is above the second's, in standard errors of a random split."""
    membership = [1] * len(first) + [0] * len(second)
    return (correlation(membership, [*first, *second]) or 0.0) * sqrt(max(0, len(membership) - 1))
