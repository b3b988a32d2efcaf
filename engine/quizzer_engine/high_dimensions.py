"""The geometry of the unit cube in d dimensions, and nearest-neighbour prediction."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizzer_engine.checks import Floats, require, samples, vector, whole

__all__ = ["grid_cells", "nearest_neighbours", "shell_fraction", "subcube_edge"]

MAX_DIMENSIONS = 1_000_000
MAX_CELL_DIGITS = 300


@dataclass(frozen=True)
class Neighbours:
    """The distance to each sample, the indices of the k nearest in order, and their mean label."""

    distances: Floats
    indices: NDArray[np.int64]
    prediction: float


def grid_cells(bins: int, d: int) -> int:
    """bins^d: the cells of a grid that cuts each of d axes into that many bins."""
    d = whole(d, "d", 1, MAX_DIMENSIONS)
    bins = whole(bins, "bins", 1)
    require(d * math.log10(bins) <= MAX_CELL_DIGITS, f"cells are counted only up to 10^{MAX_CELL_DIGITS}")
    return int(bins**d)


def subcube_edge(fraction: float, d: int) -> float:
    """fraction^(1/d): the edge of a cube that holds that fraction of the unit cube's volume."""
    d = whole(d, "d", 1, MAX_DIMENSIONS)
    require(0 <= fraction <= 1, "the fraction must lie between 0 and 1")
    return math.pow(fraction, 1 / d)


def shell_fraction(delta: float, d: int) -> float:
    """1 - (1 - 2 delta)^d: the fraction of the unit cube that lies within delta of a face."""
    d = whole(d, "d", 1, MAX_DIMENSIONS)
    require(0 <= delta <= 0.5, "the thickness must lie between 0 and 0.5")
    # Subtracting the power from 1 directly would lose a very thin shell to rounding.
    return 1.0 if delta == 0.5 else -math.expm1(d * math.log1p(-2 * delta))


def nearest_neighbours(X: ArrayLike, y: ArrayLike, query: ArrayLike, k: int = 1, p: float = 2) -> Neighbours:
    """The .distances from a query (n,) to X (m, n), the .indices of the k nearest, and the .prediction.

    The prediction is their mean label. p = 2 is Euclidean distance and p = 1 Manhattan.
    Of equally distant samples, the first listed is nearer.
    """
    points = samples(X)
    labels = vector(y, "y", len(points))
    require(k in range(1, len(points) + 1), "k must be a whole number from 1 to the number of samples")
    require(p in (1, 2), "p must be 1 or 2")
    distances = np.linalg.norm(points - vector(query, "query", points.shape[1]), ord=p, axis=1)
    require(np.isfinite(distances).all(), "the distances are too large to hold")
    indices = np.argsort(distances, kind="stable")[: int(k)]
    return Neighbours(distances, indices, float(labels[indices].mean()))
