"""k-fold cross-validation, and the split of expected squared error into bias, variance and noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizzer_engine.capacity import polynomial_fit, polynomial_predict, prediction_error
from quizzer_engine.checks import Floats, number, require, vector, whole
from quizzer_engine.feature_scaling import feature_stats

__all__ = [
    "cross_validate",
    "cv_fit_count",
    "cv_score",
    "error_decomposition",
    "fold_indices",
    "fold_sizes",
    "label_noise",
    "prediction_variance",
    "squared_bias",
]

MAX_FOLDS = 10_000
MAX_SAMPLES = 1_000_000
MAX_FITTED_FOLDS = 100


@dataclass(frozen=True)
class CrossValidation:
    """Entry or row i belongs to the round that holds out fold i; `score` is the mean held-out error."""

    sizes: NDArray[np.int64]
    coefficients: Floats
    train_errors: Floats
    errors: Floats
    score: float


@dataclass(frozen=True)
class Decomposition:
    """error = bias_squared + variance + noise."""

    mean_prediction: float
    bias_squared: float
    variance: float
    noise: float
    error: float


def fold_sizes(m: int, k: int) -> NDArray[np.int64]:
    """The sizes (k,) of k near-equal folds of m samples, the larger folds first."""
    m, k = whole(m, "m", 1, MAX_SAMPLES), whole(k, "k", 2, MAX_FOLDS)
    require(k <= m, "there cannot be more folds than samples")
    size, left_over = divmod(m, k)
    return size + (np.arange(k) < left_over).astype(np.int64)


def fold_indices(m: int, k: int) -> list[NDArray[np.int64]]:
    """The sample indices, from 0, of each of k folds: consecutive and unshuffled, the larger folds first."""
    ends = np.cumsum(fold_sizes(m, k))
    return np.split(np.arange(ends[-1]), ends[:-1])


def cv_fit_count(k: int, candidates: int = 1, refit: bool = False) -> int:
    """k fits for each candidate, and one more if the winner is refitted on all the training data."""
    return whole(k, "k", 2, MAX_FOLDS) * whole(candidates, "candidates", 1) + bool(refit)


def cv_score(scores: ArrayLike, sizes: ArrayLike | None = None) -> float:
    """The unweighted mean of the held-out scores (k,); given the fold sizes (k,), the pooled mean instead."""
    values = vector(scores, "scores")
    weights = np.ones(len(values)) if sizes is None else vector(sizes, "sizes", len(values))
    require((weights > 0).all(), "a fold cannot be empty")
    return float(np.average(values, weights=weights))


def cross_validate(x: ArrayLike, y: ArrayLike, k: int, degree: int = 0) -> CrossValidation:
    """k-fold validation of a polynomial fit: each round's .coefficients and held-out .errors, and the .score.

    x and y have shape (m,). Degree 0 predicts the mean label of the training folds. Errors are mean squared.
    """
    inputs = vector(x, "x")
    labels = vector(y, "y", len(inputs))
    require(k <= MAX_FITTED_FOLDS, f"models are fitted for at most {MAX_FITTED_FOLDS} folds")
    fits, train_errors, errors = [], [], []
    for held_out in fold_indices(len(labels), k):
        x_train, y_train = np.delete(inputs, held_out), np.delete(labels, held_out)
        fit = polynomial_fit(x_train, y_train, degree)
        fits.append(fit)
        train_errors.append(prediction_error(y_train, polynomial_predict(fit, x_train)))
        errors.append(prediction_error(labels[held_out], polynomial_predict(fit, inputs[held_out])))
    sizes = fold_sizes(len(labels), k)
    return CrossValidation(sizes, np.array(fits), np.array(train_errors), np.array(errors), cv_score(errors))


def squared_bias(predictions: ArrayLike, y: float) -> float:
    """(mean(f) - y)^2, for equally likely predictions f, one a training set, and the true value y."""
    return prediction_error(y, vector(predictions, "predictions").mean())


def prediction_variance(predictions: ArrayLike, ddof: int = 0) -> float:
    """mean((f - mean(f))^2), for equally likely predictions f. ddof=1 gives the sample variance."""
    return float(feature_stats(vector(predictions, "predictions"), ddof).variance)


def label_noise(observed: ArrayLike, y: float) -> float:
    """mean((y_D - y)^2), for equally likely observed labels y_D and the true value y: already a square."""
    return float(np.mean((vector(observed, "observed") - number(y, "y")) ** 2))


def error_decomposition(predictions: ArrayLike, y: float, observed: ArrayLike | None = None) -> Decomposition:
    """E[(y_D - f)^2] as .error = .bias_squared + .variance + .noise, about the .mean_prediction.

    The observed labels y_D are independent of the predictions f, and must average to the true value y.
    Without them there is no noise.
    """
    f = vector(predictions, "predictions")
    labels = vector(y if observed is None else observed, "observed")
    bias_squared, variance, noise = squared_bias(f, y), prediction_variance(f), label_noise(labels, y)
    require(
        abs(labels.mean() - y) <= 1e-12 * np.abs(labels).max(),
        "the decomposition needs zero-mean noise: the observed labels must average to y",
    )
    return Decomposition(float(f.mean()), bias_squared, variance, noise, bias_squared + variance + noise)
