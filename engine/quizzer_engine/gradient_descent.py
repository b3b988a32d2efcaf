"""Batch, stochastic and mini-batch gradient descent, and what the learning rate does.

X is (m, n), a row a sample; y is (m,), w is (n,) and b a number. A flat X is m samples of one feature.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, check_rate, finite, require, samples, vector, whole
from quizzer_engine.losses_activations import linear_scores, squared_loss

__all__ = [
    "DescentTrace",
    "LinearGradient",
    "descent_step",
    "directional_derivative",
    "linear_descent",
    "linear_gradient",
    "quadratic_descent",
    "stable_rate_limit",
    "updates_per_epoch",
]

MAX_UPDATES = 5_000
MAX_WORK = 5_000_000  # updates times entries of X: the full loss is taken after every update


@dataclass(frozen=True)
class LinearGradient:
    """The derivatives of a loss by the weights, w (n,), and by the bias, b."""

    w: Floats
    b: float


@dataclass(frozen=True)
class DescentTrace:
    """A run of descent: the final w, b and loss, and the same at the start and after each update.

    ws is (updates + 1, n); bs and losses are (updates + 1,). Each loss is over all the samples.
    Update t starts from ws[t] and bs[t], and uses gradients[t].
    """

    w: Floats
    b: float
    loss: float
    updates: int
    ws: Floats
    bs: Floats
    losses: Floats
    gradients: list[LinearGradient]


def descent_step(w: ArrayLike, gradient: ArrayLike, eta: float) -> Floats:
    """One update w - eta * gradient, of a number or a vector."""
    w, gradient = finite(w, "w"), finite(gradient, "the gradient")
    require(w.shape == gradient.shape, "w and the gradient must have the same shape")
    check_rate(eta)
    return w - eta * gradient


def linear_gradient(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, half: bool = True) -> LinearGradient:
    """The gradient of sum(r^2) / (2m), where r = w.x + b - y: .w is mean(r x) and .b is mean(r).

    With half=False the loss is sum(r^2) / m, so both are doubled.
    """
    X = samples(X)
    residuals = linear_scores(X, w, b) - vector(y, "y", len(X))
    return through_scores(X, residuals if half else 2 * residuals)


def through_scores(X: Floats, slopes: Floats) -> LinearGradient:
    """The chain rule from each sample's dL/dz, where z = w.x + b, to the gradient of the mean loss."""
    return LinearGradient(X.T @ slopes / len(X), float(np.mean(slopes)))


def updates_per_epoch(m: int, batch_size: int) -> int:
    """The number of updates in one pass over m samples, ceil(m / batch_size): a short last batch counts."""
    return -(-whole(m, "m", 1) // whole(batch_size, "batch_size", 1))


def linear_descent(
    X: ArrayLike,
    y: ArrayLike,
    w: ArrayLike,
    b: float,
    eta: float,
    epochs: int = 1,
    batch_size: int | None = None,
    order: ArrayLike | None = None,
    half: bool = True,
) -> DescentTrace:
    """Gradient descent on a linear model's squared loss: the final .w, .b and .loss, and their trace.

    batch_size=None is full-batch descent and 1 is SGD. Every epoch takes the samples in `order` (their
    indices from 0; by default as given). A short last batch is averaged over its own size, and w and b
    move together. The loss is sum(r^2) / (2m), or sum(r^2) / m with half=False.
    """
    X = samples(X)
    y = vector(y, "y", len(X))
    return descend(
        lambda rows, w, b: linear_gradient(X[rows], y[rows], w, b, half),
        lambda w, b: squared_loss(y, linear_scores(X, w, b), half),
        batches(X, epochs, batch_size, order),
        vector(w, "w", X.shape[1]),
        b,
        eta,
    )


def batches(X: Floats, epochs: int, batch_size: int | None, order: ArrayLike | None) -> list[list[int]]:
    """The rows of X that each update uses."""
    m, epochs = len(X), whole(epochs, "epochs", 1)
    size = m if batch_size is None else whole(batch_size, "batch_size", 1)
    limit = min(MAX_UPDATES, MAX_WORK // X.size)
    require(
        epochs * updates_per_epoch(m, size) <= limit, f"at most {limit} updates can be traced on these data"
    )
    indices = np.arange(m) if order is None else vector(order, "order", m)
    require((np.sort(indices) == np.arange(m)).all(), f"order must hold each of 0 to {m - 1} once")
    rows = [int(index) for index in indices]
    return [rows[start : start + size] for start in range(0, m, size)] * epochs


def descend(
    gradient: Callable[[list[int], Floats, float], LinearGradient],
    loss: Callable[[Floats, float], float],
    schedule: list[list[int]],
    w: Floats,
    b: float,
    eta: float,
) -> DescentTrace:
    """The loop that linear and logistic regression share: one update for each batch of the schedule."""
    check_rate(eta)
    ws, bs, losses, gradients = [w], [b], [loss(w, b)], []
    with np.errstate(over="ignore", invalid="ignore"):
        for rows in schedule:
            slope = gradient(rows, w, b)
            w, b = w - eta * slope.w, b - eta * slope.b
            require(np.abs(w).max() + abs(b) < 1e100, "the descent diverges: lower eta")
            ws.append(w)
            bs.append(b)
            losses.append(loss(w, b))
            gradients.append(slope)
    history = np.array(ws), np.array(bs), finite(losses, "the loss")
    return DescentTrace(w, b, losses[-1], len(schedule), *history, gradients)


def directional_derivative(gradient: ArrayLike, direction: ArrayLike) -> float:
    """The slope per unit distance along a direction d, gradient.d / |d|."""
    gradient = vector(gradient, "the gradient")
    direction = vector(direction, "the direction", len(gradient))
    require(direction.any(), "the direction must not be zero")
    direction = direction / np.abs(direction).max()  # so that its squares neither overflow nor vanish
    return float(gradient @ direction / np.linalg.norm(direction))


def stable_rate_limit(curvature: ArrayLike) -> float:
    """The bound 2 / a that eta must stay below for descent on a w^2 / 2 to converge.

    For sum(a_j w_j^2) / 2, give the list of curvatures a_j: the largest sets the bound.
    """
    curvature = vector(curvature, "the curvature")
    require((curvature > 0).all(), "the curvature must be positive")
    return float(2 / curvature.max())


def quadratic_descent(curvature: float, w: float, eta: float, steps: int) -> Floats:
    """The iterates w_0 to w_steps of descent on a w^2 / 2, which are w_t = (1 - eta a)^t w_0."""
    check_rate(eta)
    require(whole(steps, "steps", 1) <= MAX_UPDATES, f"at most {MAX_UPDATES} steps can be traced")
    factor = 1 - eta * vector(curvature, "the curvature", 1)
    with np.errstate(over="ignore", invalid="ignore"):
        iterates = vector(w, "w", 1) * factor ** np.arange(steps + 1)
    require(np.isfinite(iterates).all(), "the descent diverges: lower eta")
    return iterates
