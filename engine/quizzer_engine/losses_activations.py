"""Losses, the sigmoid, softmax and the logistic distribution. Labels are y and predictions h.

Activations work entry by entry: a number gives a number, and an array an array of the same shape.
"""

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, binary_labels, check_base, finite, require, samples, vector

__all__ = [
    "cross_entropy",
    "cross_entropy_from_scores",
    "linear_scores",
    "logistic_cdf",
    "logistic_density",
    "sigmoid",
    "sigmoid_slope",
    "softmax",
    "squared_loss",
    "tanh_slope",
]


def linear_scores(X: ArrayLike, w: ArrayLike, b: float = 0.0) -> Floats:
    """The score w.x + b of each sample.

    X is (m, n), w is (n,) and the result (m,). A flat X is m samples of one feature.
    """
    X = samples(X)
    return finite(X @ vector(w, "w", X.shape[1]) + vector(b, "b", 1), "w.x + b")


def squared_loss(y: ArrayLike, h: ArrayLike, half: bool = True) -> float:
    """The squared loss sum((h - y)^2) / (2m), or the mean squared error with half=False."""
    y = vector(y, "y")
    residuals = vector(h, "h", len(y)) - y
    return float(np.mean(residuals**2) / (2 if half else 1))


def cross_entropy(y: ArrayLike, h: ArrayLike, base: float = np.e) -> float:
    """The cross-entropy -mean(y ln h + (1 - y) ln(1 - h)) of probabilities h against 0/1 labels y.

    Probabilities are not clipped: giving probability 0 to a true label is an error.
    """
    check_base(base)
    return float(-np.mean(np.log(true_label_probabilities(y, h, positive=True))) / np.log(base)) + 0.0


def true_label_probabilities(y: ArrayLike, h: ArrayLike, positive: bool = False) -> Floats:
    """h where y is 1, and 1 - h where y is 0."""
    y = binary_labels(y)
    h = vector(h, "h", len(y))
    require(((h >= 0) & (h <= 1)).all(), "h must hold probabilities, from 0 to 1")
    chances = np.where(y == 1, h, 1 - h)
    require(not positive or chances.all(), "a true label has probability 0, so the loss is infinite")
    return chances


def cross_entropy_from_scores(y: ArrayLike, z: ArrayLike) -> float:
    """The cross-entropy of h = sigmoid(z), accurate even where h would round to 0 or 1."""
    y = binary_labels(y)
    return float(np.mean(np.logaddexp(0, (1 - 2 * y) * vector(z, "z", len(y)))))


def sigmoid(z: ArrayLike) -> Floats:
    """The logistic sigmoid 1 / (1 + exp(-z))."""
    z = finite(z, "z")
    # For z < 0 this is exp(z) / (1 + exp(z)), so no exponent is ever positive.
    value: Floats = np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))
    return value


def sigmoid_slope(z: ArrayLike) -> Floats:
    """The sigmoid's derivative, sigmoid(z) (1 - sigmoid(z))."""
    z = finite(z, "z")
    return sigmoid(z) * sigmoid(-z)  # 1 - sigmoid(z) would cancel to 0 for large z


def tanh_slope(z: ArrayLike) -> Floats:
    """The derivative of tanh(z) = 2 sigmoid(2z) - 1, which is 1 - tanh(z)^2."""
    return 4 * sigmoid_slope(2 * finite(z, "z"))


def softmax(z: ArrayLike) -> Floats:
    """The probabilities exp(z_j) / sum(exp(z_k)) of a list of scores, or of each row of a matrix."""
    z = np.atleast_1d(finite(z, "z"))
    # A shift changes nothing, and after this one nothing overflows.
    weights = np.exp(z - z.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def logistic_cdf(x: ArrayLike, mu: float = 0.0, gamma: float = 1.0) -> Floats:
    """The logistic CDF F(x) = sigmoid((x - mu) / gamma), with location mu and scale gamma."""
    return sigmoid(_standardized(x, mu, gamma))


def logistic_density(x: ArrayLike, mu: float = 0.0, gamma: float = 1.0) -> Floats:
    """The logistic density F(x) (1 - F(x)) / gamma, with location mu and scale gamma."""
    return sigmoid_slope(_standardized(x, mu, gamma)) / gamma


def _standardized(x: ArrayLike, mu: float, gamma: float) -> Floats:
    require(np.ndim(mu) == np.ndim(gamma) == 0, "mu and gamma must be single numbers")
    require(0 < gamma < np.inf, "the scale gamma must be positive")
    return (finite(x, "x") - finite(mu, "mu")) / gamma
