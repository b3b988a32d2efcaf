"""Logistic regression, h = P(Y = 1 | x) = sigmoid(w.x + b), and the hidden layer that XOR needs.

X is (m, n), a row a sample; y is (m,) and holds 0 and 1; w is (n,) and b a number.
A flat X is m samples of one feature. `loss` is "cross-entropy" or "squared", which is sum((h - y)^2) / (2m).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, UndefinedError, binary_labels, finite, require, samples, vector
from quizzer_engine.cones import in_cone
from quizzer_engine.gradient_descent import DescentTrace, LinearGradient, batches, descend, through_scores
from quizzer_engine.losses_activations import (
    cross_entropy_from_scores,
    linear_scores,
    sigmoid,
    sigmoid_slope,
    squared_loss,
    true_label_probabilities,
)

__all__ = [
    "LogisticFit",
    "TwoLayerPass",
    "bernoulli_likelihood",
    "linearly_separable",
    "logistic_boundary",
    "logistic_descent",
    "logistic_fit",
    "logistic_gradient",
    "logistic_gradient_given",
    "logistic_loss",
    "logistic_probability",
    "logit",
    "two_layer_forward",
]

MAX_SAMPLES = 2_000
MAX_FEATURES = 50
MAX_NEWTON_STEPS = 100
MAX_ACTIVATIONS = 1_000_000


@dataclass(frozen=True)
class LogisticFit:
    """The maximum-likelihood w and b, their cross-entropy, and the losses from w = 0, b = 0 to there."""

    w: Floats
    b: float
    loss: float
    losses: Floats


@dataclass(frozen=True)
class TwoLayerPass:
    """A forward pass: hidden_scores and hidden are (m, k); score, output and the 0/1 label are (m,)."""

    hidden_scores: Floats
    hidden: Floats
    score: Floats
    output: Floats
    label: Floats


def logistic_probability(X: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """P(Y = 1 | x) = sigmoid(w.x + b) for each row of X."""
    return sigmoid(linear_scores(X, w, b))


def logit(p: ArrayLike) -> Floats:
    """The log-odds ln(p / (1 - p)), which is the inverse of the sigmoid."""
    p = finite(p, "p")
    require(((p > 0) & (p < 1)).all(), "the log-odds need a probability strictly between 0 and 1")
    return np.log(p / (1 - p))


def logistic_boundary(w: ArrayLike, b: float, others: ArrayLike = (), threshold: float = 0.5) -> float:
    """The last feature that makes sigmoid(w.x + b) equal the threshold, given the other features."""
    w = vector(w, "w")
    require(w[-1] != 0, "the last weight is 0, so the last feature cannot move a point onto the boundary")
    known = vector(others, "others", len(w) - 1) if len(w) > 1 or np.size(others) else np.empty(0)
    return float((logit(threshold) - linear_scores([[*known, 0]], w, b)[0]) / w[-1])


def bernoulli_likelihood(y: ArrayLike, h: ArrayLike) -> float:
    """The likelihood prod(h^y (1 - h)^(1 - y)) of independent 0/1 labels y under probabilities h."""
    return float(np.prod(true_label_probabilities(y, h)))


def logistic_loss(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, loss: str = "cross-entropy") -> float:
    """A logistic model's cross-entropy J = -ln(likelihood) / m, or its squared loss with loss="squared"."""
    z = linear_scores(X, w, b)
    return (
        squared_loss(binary_labels(y), sigmoid(z)) if _is_squared(loss) else cross_entropy_from_scores(y, z)
    )


def logistic_gradient(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, loss: str = "cross-entropy"
) -> LinearGradient:
    """A logistic model's gradient: .w is mean((h - y) x), or mean((h - y) h (1 - h) x) with loss="squared".

    .b is the same without x.
    """
    return _gradient_at_scores(samples(X), y, linear_scores(X, w, b), loss)


def logistic_gradient_given(
    X: ArrayLike, y: ArrayLike, h: ArrayLike, loss: str = "cross-entropy"
) -> LinearGradient:
    """The same as logistic_gradient, given the model's probabilities h in place of w and b."""
    X = samples(X)
    return _gradient_at_scores(X, y, logit(vector(h, "h", len(X))), loss)


def _gradient_at_scores(X: Floats, y: ArrayLike, z: Floats, loss: str) -> LinearGradient:
    sign = 1 - 2 * binary_labels(y, length=len(X))
    residuals = sign * sigmoid(sign * z)  # h - y, without cancelling where h is near y
    return through_scores(X, residuals * sigmoid_slope(z) if _is_squared(loss) else residuals)


def _is_squared(loss: str) -> bool:
    require(loss in ("cross-entropy", "squared"), 'loss must be "cross-entropy" or "squared"')
    return loss == "squared"


def logistic_descent(
    X: ArrayLike,
    y: ArrayLike,
    w: ArrayLike,
    b: float,
    eta: float,
    epochs: int = 1,
    batch_size: int | None = None,
    order: ArrayLike | None = None,
    loss: str = "cross-entropy",
) -> DescentTrace:
    """Gradient descent on a logistic model, with the batches and the trace of linear_descent."""
    X = samples(X)
    y = binary_labels(y, length=len(X))
    return descend(
        lambda rows, w, b: logistic_gradient(X[rows], y[rows], w, b, loss),
        lambda w, b: logistic_loss(X, y, w, b, loss),
        batches(X, epochs, batch_size, order),
        vector(w, "w", X.shape[1]),
        b,
        eta,
    )


def logistic_fit(X: ArrayLike, y: ArrayLike) -> LogisticFit:
    """Unpenalized logistic regression, run to convergence by Newton's method: .w, .b, .loss and .losses.

    There is no optimum if a hyperplane separates the classes, even with some samples lying on it,
    and no single one if a feature is constant or a linear combination of others.
    """
    scaled, centre, spread = _scaled(X)
    y = binary_labels(y, length=len(scaled))
    design = _with_ones(scaled)
    require(
        np.linalg.matrix_rank(design) == design.shape[1],
        "a feature is constant or a combination of others, so the optimum is not unique",
    )
    # Stiemke's lemma: the classes overlap exactly when positive multiples of the signed samples sum to 0.
    signed = design.T * (2 * y - 1)
    require(
        in_cone(signed, -signed.mean(axis=1)),
        "a hyperplane separates the classes, so the weights grow without limit",
    )
    theta, losses = _newton(design, y)
    w = theta[:-1] / spread
    return LogisticFit(w, float(theta[-1] - w @ centre), losses[-1], np.array(losses))


def _newton(design: Floats, y: Floats) -> tuple[Floats, list[float]]:
    theta = np.zeros(design.shape[1])
    losses = [logistic_loss(design, y, theta, 0)]
    for _ in range(MAX_NEWTON_STEPS):
        gradient = logistic_gradient(design, y, theta, 0).w
        hessian = design.T * sigmoid_slope(design @ theta) @ design / len(y)
        step = np.linalg.lstsq(hessian, gradient)[0]
        converged = gradient @ step < 1e-18  # twice the fall in loss that is left
        while (loss := logistic_loss(design, y, theta - step, 0)) > losses[-1] + 1e-12:
            step = step / 2
        theta = theta - step
        losses.append(loss)
        if converged:
            return theta, losses
    raise UndefinedError(f"the fit did not converge in {MAX_NEWTON_STEPS} steps")


def linearly_separable(X: ArrayLike, y: ArrayLike) -> bool:
    """Whether some w and b give w.x + b > 0 wherever y is 1, and w.x + b < 0 wherever y is 0."""
    design = _with_ones(_scaled(X)[0])
    signed = design * (2 * binary_labels(y, length=len(design)) - 1)[:, None]
    # Gordan's lemma: they do unless a weighted average of the signed samples is 0.
    return not in_cone(_with_ones(signed).T, np.append(np.zeros(signed.shape[1]), 1))


def _scaled(X: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The features moved into -1..1, with each one's centre and spread, so that units don't matter."""
    X = samples(X)
    require(
        len(X) <= MAX_SAMPLES and X.shape[1] <= MAX_FEATURES,
        f"X may have at most {MAX_SAMPLES} samples and {MAX_FEATURES} features",
    )
    low, high = X.min(axis=0) / 2, X.max(axis=0) / 2
    centre, spread = high + low, np.where(high > low, high - low, 1)
    return (X - centre) / spread, centre, spread


def _with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])


def two_layer_forward(
    X: ArrayLike, hidden_w: ArrayLike, hidden_b: ArrayLike, output_w: ArrayLike, output_b: float
) -> TwoLayerPass:
    """Logistic units feeding one more: .hidden_scores, .hidden, .score, .output and .label for each sample.

    hidden_w is (k, n), a row a hidden unit; hidden_b and output_w are (k,). The label is 1 if output >= 1/2.
    """
    X, hidden_w = samples(X), samples(hidden_w, "hidden_w")
    require(hidden_w.shape[1] == X.shape[1], "hidden_w must have a column for each feature")
    require(len(X) * len(hidden_w) <= MAX_ACTIVATIONS, f"at most {MAX_ACTIVATIONS} activations can be held")
    hidden_scores = X @ hidden_w.T + vector(hidden_b, "hidden_b", len(hidden_w))
    hidden = sigmoid(hidden_scores)
    score = linear_scores(hidden, output_w, output_b)
    return TwoLayerPass(hidden_scores, hidden, score, sigmoid(score), np.where(score >= 0, 1.0, 0.0))
