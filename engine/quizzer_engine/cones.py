"""Membership of a cone, which decides whether two classes overlap."""

import numpy as np
from numpy.typing import NDArray

from quizzer_engine.checks import Floats, UndefinedError

NOISE = 1e-9  # on features scaled to -1..1, classes closer than this count as touching


def in_cone(columns: Floats, target: Floats) -> bool:
    """Whether non-negative multiples of the columns sum to the target, by Lawson and Hanson's method."""
    weights = np.zeros(columns.shape[1])
    residual, distance = target, np.inf
    for _ in range(10 * len(target) + 20):
        previous, distance = distance, float(np.linalg.norm(residual))
        if distance < NOISE or distance >= previous:
            return distance < NOISE
        used = weights > 0
        used[np.argmax(np.where(used, -np.inf, columns.T @ residual))] = True
        weights = _refit(columns, target, weights, used)
        residual = target - columns @ weights
    raise UndefinedError("the classes are too close to tell whether they can be separated")


def _refit(columns: Floats, target: Floats, weights: Floats, used: NDArray[np.bool_]) -> Floats:
    """Least squares on the used columns, dropping each one whose weight reaches 0 on the way there."""
    while True:
        best = np.zeros_like(weights)
        best[used] = np.linalg.lstsq(columns[:, used], target)[0]
        negative = np.flatnonzero(best < 0)
        if not negative.size:
            return best
        shares = weights[negative] / (weights[negative] - best[negative])
        weights = np.maximum(weights + shares.min() * (best - weights), 0)
        used[negative[shares.argmin()]] = False
