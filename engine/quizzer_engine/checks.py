"""Input checks that the topic modules share."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


class UndefinedError(ValueError):
    """The mathematics gives no result for this input."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise UndefinedError(reason)


def number(value: float, name: str) -> float:
    """One finite number."""
    return float(vector(value, name, 1)[0])


def whole(value: float, name: str, low: int, high: float = math.inf) -> int:
    """A whole number from `low` to `high`, both included."""
    if not (low <= value <= high and value % 1 == 0):
        span = f", {low} or more" if high == math.inf else f" from {low} to {high}"
        raise UndefinedError(f"{name} must be a whole number{span}")
    return int(value)


def check_rate(eta: float) -> None:
    require(np.ndim(eta) == 0 and 0 < eta < math.inf, "the learning rate eta must be a positive number")


def check_base(base: float) -> None:
    require(1 < base < math.inf, "the logarithm's base must be a number above 1")


def finite(values: ArrayLike, name: str) -> Floats:
    """A non-empty array of finite numbers, of any shape."""
    array = np.asarray(values, dtype=np.float64)
    # Every call of the engine comes through here, and on small arrays counting is quicker than all().
    if not 0 < np.count_nonzero(np.isfinite(array)) == array.size:
        raise UndefinedError(f"{name} must be finite" if array.size else f"{name} is empty")
    return array


def vector(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    """Shape (n,). A single number is a vector of one entry."""
    array = finite(values, name)
    require(array.ndim <= 1, f"{name} must be a list of numbers")
    if length is not None and array.size != length:
        raise UndefinedError(f"{name} must have {length} entries, not {array.size}")
    return array.reshape(-1)


def samples(values: ArrayLike, name: str = "X") -> Floats:
    """Shape (m, n), a row a sample. A flat list is m samples of one feature."""
    array = finite(values, name)
    require(array.ndim in (1, 2), f"{name} must have a row for each sample")
    return array.reshape(len(array), -1)


def binary_labels(values: ArrayLike, name: str = "y", length: int | None = None) -> Floats:
    array = vector(values, name, length)
    require(((array == 0) | (array == 1)).all(), f"{name} must hold only 0 and 1")
    return array
