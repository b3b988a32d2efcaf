"""Input checks that the topic modules share."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


class UndefinedError(ValueError):
    """The mathematics gives no result for this input."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise UndefinedError(reason)


def finite(values: ArrayLike, name: str) -> Floats:
    """A non-empty array of finite numbers, of any shape."""
    array = np.asarray(values, dtype=np.float64)
    require(array.size > 0, f"{name} is empty")
    require(np.isfinite(array).all(), f"{name} must be finite")
    return array


def vector(values: ArrayLike, name: str, length: int | None = None) -> Floats:
    """Shape (n,). A single number is a vector of one entry."""
    array = np.atleast_1d(finite(values, name))
    require(array.ndim == 1, f"{name} must be a list of numbers")
    require(length is None or len(array) == length, f"{name} must have {length} entries, not {len(array)}")
    return array


def samples(values: ArrayLike, name: str = "X") -> Floats:
    """Shape (m, n), a row a sample. A flat list is m samples of one feature."""
    array = finite(values, name)
    require(array.ndim in (1, 2), f"{name} must have a row for each sample")
    return array.reshape(len(array), -1)


def binary_labels(values: ArrayLike, name: str = "y", length: int | None = None) -> Floats:
    array = vector(values, name, length)
    require(((array == 0) | (array == 1)).all(), f"{name} must hold only 0 and 1")
    return array
