"""L1 and L2 penalties, weight decay and ridge regression.

The loss is (sum(r^2) + lam sum(w^2)) / (2m), with residuals r = w.x + b - y. X is (m, n), a row a sample;
y is (m,), w is (n,), and the intercept b is a number that is not penalized unless asked.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, check_rate, finite, require, samples, vector, whole
from quizzer_engine.gradient_descent import (
    DescentTrace,
    LinearGradient,
    batches,
    descend,
    descent_step,
    linear_gradient,
)
from quizzer_engine.losses_activations import linear_scores, squared_loss

__all__ = [
    "decay_factor",
    "decay_only",
    "decay_update",
    "l1_norm",
    "l2_penalty",
    "regularized_loss",
    "ridge_fit",
    "soft_threshold",
    "weight_decay_descent",
]


@dataclass(frozen=True)
class RidgeFit:
    w: Floats
    b: float
    loss: float


def l1_norm(w: ArrayLike) -> float:
    """sum(|w_j|): the L1 penalty."""
    return float(np.abs(vector(w, "w")).sum())


def l2_penalty(w: ArrayLike, rooted: bool = False) -> float:
    """sum(w_j^2): the L2 penalty, which is the squared norm. rooted=True gives the norm itself."""
    w = vector(w, "w")
    return float(math.hypot(*w) if rooted else w @ w)


def regularized_loss(y: ArrayLike, h: ArrayLike, w: ArrayLike, lam: float) -> float:
    """(sum((h - y)^2) + lam sum(w^2)) / (2m), for m predictions h and the penalized weights w."""
    _check_strength(lam)
    y = vector(y, "y")
    return squared_loss(y, h) + lam * l2_penalty(w) / (2 * len(y))


def decay_factor(eta: float, lam: float, m: int) -> float:
    """1 - eta lam / m: what each update multiplies a penalized weight by."""
    _check_strength(lam)
    check_rate(eta)
    require(1 <= m < np.inf, "m must be at least 1")
    return 1 - eta * lam / m


def decay_only(w: ArrayLike, eta: float, lam: float, m: int, steps: int = 1) -> Floats:
    """(1 - eta lam / m)^steps w: a weight, or weights, after updates in which the data's gradient is 0."""
    whole(steps, "steps", 0)
    with np.errstate(over="ignore", invalid="ignore"):
        decayed: Floats = np.float64(decay_factor(eta, lam, m)) ** float(steps) * finite(w, "w")
    require(np.isfinite(decayed).all(), "the weights diverge: lower eta or lam")
    return decayed


def decay_update(w: ArrayLike, factor: float, gradient: ArrayLike, eta: float) -> Floats:
    """factor w - eta gradient: one weight-decay step, given the gradient of the unpenalized loss."""
    return descent_step(factor * finite(w, "w"), gradient, eta)


def weight_decay_descent(
    X: ArrayLike,
    y: ArrayLike,
    w: ArrayLike,
    b: float,
    eta: float,
    lam: float,
    steps: int = 1,
    decay_intercept: bool = False,
) -> DescentTrace:
    """Batch descent on the regularized loss: the final .w, .b and .loss, and their trace."""
    _check_strength(lam)
    X = samples(X)
    m = len(X)

    def gradient(_rows: list[int], w: Floats, b: float) -> LinearGradient:
        data = linear_gradient(X, y, w, b)
        return LinearGradient(data.w + lam / m * w, data.b + (lam / m * b if decay_intercept else 0))

    def loss(w: Floats, b: float) -> float:
        return regularized_loss(y, linear_scores(X, w, b), np.append(w, b) if decay_intercept else w, lam)

    return descend(gradient, loss, batches(X, steps, None, None), vector(w, "w", X.shape[1]), b, eta)


def ridge_fit(X: ArrayLike, y: ArrayLike, lam: float) -> RidgeFit:
    """The .w and .b that minimize the regularized loss, and that .loss.

    With X and y centred, w solves (X'X + lam I) w = X'y. Then b = mean(y) - w.mean(x).
    """
    _check_strength(lam)
    X = samples(X)
    y = vector(y, "y", len(X))
    # The SVD solves this without forming X'X, whose size and conditioning are both squared.
    left, singular, right = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    kept = singular > np.abs(X).max() * max(X.shape) * np.finfo(float).eps
    require(lam > 0 or kept.sum() == X.shape[1], "the features are dependent, so lam must be above 0")
    w = right[kept].T @ (left[:, kept].T @ (y - y.mean()) / (singular[kept] + lam / singular[kept]))
    b = float(y.mean() - X.mean(axis=0) @ w)
    return RidgeFit(w, b, regularized_loss(y, linear_scores(X, w, b), w, lam))


def soft_threshold(a: ArrayLike, lam: float) -> Floats:
    """sign(a) max(|a| - lam, 0), entry by entry: the w that minimizes (w - a)^2 / 2 + lam |w|."""
    _check_strength(lam)
    target = finite(a, "a")
    return target - np.clip(target, -lam, lam)


def _check_strength(lam: float) -> None:
    require(0 <= lam < np.inf, "the regularization strength lam must be 0 or more")
