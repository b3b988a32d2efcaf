"""Training and test error, polynomial fits of rising capacity, and the no-free-lunch theorem."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizzer_engine.checks import Floats, binary_labels, finite, require, vector, whole
from quizzer_engine.losses_activations import squared_loss

__all__ = [
    "best_candidate",
    "capacity_curve",
    "generalization_gap",
    "no_free_lunch",
    "polynomial_fit",
    "polynomial_predict",
    "prediction_error",
]

MAX_DEGREE = 15
MAX_UNSEEN_POINTS = 12


@dataclass(frozen=True)
class CapacityCurve:
    """The mean squared errors of the least-squares polynomial of each degree."""

    degrees: NDArray[np.int64]
    train: Floats
    test: Floats


@dataclass(frozen=True)
class AllLabelings:
    """Row i of `labelings` has `wrong[i]` points misclassified; `counts[j]` of the rows have j."""

    labelings: NDArray[np.int64]
    wrong: NDArray[np.int64]
    counts: NDArray[np.int64]
    mean_error: float


def prediction_error(y: ArrayLike, h: ArrayLike) -> float:
    """||h - y||^2 / m: the training or test error of predictions h (m,) for labels y (m,), with no half."""
    return squared_loss(y, h, half=False)


def generalization_gap(train_error: float, test_error: float) -> float:
    """Test error minus training error. A large gap is overfitting."""
    train, test = vector([train_error, test_error], "the errors")
    require(min(train, test) >= 0, "an error cannot be negative")
    return float(test - train)


def polynomial_fit(x: ArrayLike, y: ArrayLike, degree: int) -> Floats:
    """The least-squares coefficients c (degree + 1,) of y = c_0 + c_1 x + ..., for x and y of shape (m,)."""
    inputs = vector(x, "x")
    labels = vector(y, "y", len(inputs))
    _check_degree(degree)
    with np.errstate(over="ignore"):
        powers = np.vander(inputs, int(degree) + 1, increasing=True)
    require(np.isfinite(powers).all(), "the powers of x are too large to hold")
    # High powers dwarf low ones, so bring the columns to one size before solving.
    sizes = np.abs(powers).max(axis=0)
    sizes[sizes == 0] = 1
    solution, _, rank, _ = np.linalg.lstsq(powers / sizes, labels)
    require(rank > degree, f"a fit of degree {degree} needs {degree + 1} well-separated values of x")
    return np.asarray(solution / sizes, dtype=np.float64)


def polynomial_predict(coefficients: ArrayLike, x: ArrayLike) -> Floats:
    """c_0 + c_1 x + c_2 x^2 + ..., at a number or at each entry of x."""
    c = vector(coefficients, "coefficients")
    _check_degree(len(c) - 1)
    return cast(Floats, np.polyval(c[::-1], finite(x, "x")))


def capacity_curve(
    x_train: ArrayLike, y_train: ArrayLike, x_test: ArrayLike, y_test: ArrayLike, max_degree: int
) -> CapacityCurve:
    """The .train and .test errors of polynomials of .degrees 0 to max_degree, fitted to the training set."""
    _check_degree(max_degree)
    degrees = np.arange(int(max_degree) + 1)
    fits = [polynomial_fit(x_train, y_train, int(degree)) for degree in degrees]
    return CapacityCurve(
        degrees,
        train=np.array([prediction_error(y_train, polynomial_predict(fit, x_train)) for fit in fits]),
        test=np.array([prediction_error(y_test, polynomial_predict(fit, x_test)) for fit in fits]),
    )


def best_candidate(candidates: ArrayLike, errors: ArrayLike) -> float:
    """The capacity or hyperparameter value with the lowest error. A tie goes to the first listed."""
    values = vector(candidates, "candidates")
    return float(values[np.argmin(vector(errors, "errors", len(values)))])


def no_free_lunch(predicted: ArrayLike) -> AllLabelings:
    """0/1 predictions (u,) against all 2^u .labelings: the number .wrong, its .counts, the .mean_error."""
    predictions = binary_labels(predicted, "predicted")
    u = len(predictions)
    require(u <= MAX_UNSEEN_POINTS, f"labelings are listed for at most {MAX_UNSEEN_POINTS} points")
    # Row i is i written in binary.
    labelings = (np.arange(2**u)[:, None] >> np.arange(u)[::-1]) & 1
    wrong = np.sum(labelings != predictions, axis=1)
    return AllLabelings(labelings, wrong, counts=np.bincount(wrong), mean_error=float(wrong.mean() / u))


def _check_degree(degree: int) -> None:
    whole(degree, "the degree", 0, MAX_DEGREE)
