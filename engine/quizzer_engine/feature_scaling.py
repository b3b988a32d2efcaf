"""Min-max scaling and standardization.

Fit with `feature_stats` on the training data, then scale any data with those statistics:

>>> stats = feature_stats([2, 4, 4, 4, 5, 5, 7, 9])
>>> float(standardize(12, stats.mean, stats.std))
3.5
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, finite, require

__all__ = ["feature_stats", "min_max_scale", "min_max_unscale", "standardize", "unstandardize"]


@dataclass(frozen=True)
class FeatureStats:
    """Each field is a number for a single feature, or has shape (n,) for n features."""

    min: Floats
    max: Floats
    mean: Floats
    variance: Floats
    std: Floats


def feature_stats(X: ArrayLike, ddof: int = 0) -> FeatureStats:
    """The .min, .max, .mean, .variance (divisor m - ddof) and .std of a list, or of each column (m, n)."""
    data = finite(X, "X")
    require(data.ndim in (1, 2), "X must have a row for each sample")
    require(0 <= ddof < len(data), "ddof must be 0 or more, and less than the number of samples")
    low = data.min(axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        # Measured from the minimum, a constant feature has a variance of exactly 0, not rounding noise.
        shifted = data - low
        variance = shifted.var(axis=0, ddof=ddof)
    require(np.isfinite(variance).all(), "the variance is too large to hold")
    return FeatureStats(low, data.max(axis=0), low + shifted.mean(axis=0), variance, np.sqrt(variance))


def min_max_scale(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """(x - low) / (high - low), with the training minimum and maximum. New data may land outside [0, 1]."""
    return standardize(x, low, _span(low, high))


def min_max_unscale(scaled: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """low + scaled (high - low): undoes min-max scaling."""
    return unstandardize(scaled, low, _span(low, high))


def standardize(x: ArrayLike, mean: ArrayLike, std: ArrayLike) -> Floats:
    """(x - mean) / std: the z-score. The statistics are numbers, or have an entry for each column of x."""
    values, centre, spread = _with_statistics(x, mean, std)
    return (values - centre) / spread


def unstandardize(z: ArrayLike, mean: ArrayLike, std: ArrayLike) -> Floats:
    """mean + z std: undoes standardization."""
    values, centre, spread = _with_statistics(z, mean, std)
    return centre + values * spread


def _span(low: ArrayLike, high: ArrayLike) -> Floats:
    lowest, highest = finite(low, "low"), finite(high, "high")
    require(lowest.shape == highest.shape, "low and high must have the same shape")
    require((highest > lowest).all(), "min-max scaling needs a maximum above the minimum")
    return highest - lowest


def _with_statistics(x: ArrayLike, mean: ArrayLike, std: ArrayLike) -> tuple[Floats, Floats, Floats]:
    values, centre, spread = finite(x, "x"), finite(mean, "mean"), finite(std, "std")
    require(
        {centre.shape, spread.shape} <= {(), values.shape[-1:]},
        "each statistic must be one number, or have an entry for each feature",
    )
    require((spread > 0).all(), "standardization needs a standard deviation above 0")
    return values, centre, spread
