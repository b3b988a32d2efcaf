"""Adagrad and RMSprop, which give each coordinate its own learning rate. Steps are counted from t = 0.

`gradients` lists g_0, ..., g_t: shape (t + 1,) for one weight, or (t + 1, n) for n weights.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, check_rate, finite, require, whole

__all__ = [
    "adagrad",
    "adagrad_on_quadratic",
    "adagrad_rate",
    "adagrad_trace",
    "decayed_rate",
    "rmsprop",
    "rmsprop_on_quadratic",
    "rmsprop_sigma",
    "rmsprop_step",
    "rmsprop_trace",
]

MAX_STEPS = 10_000
MAX_TRACE_ENTRIES = 1_000_000

# The divisor of step t, from the divisor of step t - 1 (None at t = 0) and the gradient g_t.
_Rule = Callable[[Floats | None, Floats], Floats]


@dataclass(frozen=True)
class AdaptiveTrace:
    """w[t + 1] = w[t] - eta * gradients[t] / divisors[t], where w[0] is the starting point."""

    w: Floats
    gradients: Floats
    divisors: Floats


def decayed_rate(eta: float, t: int) -> float:
    """eta / sqrt(t + 1): the learning rate of step t, counted from 0."""
    check_rate(eta)
    require(0 <= t < np.inf, "steps are counted from 0")
    return float(eta / np.sqrt(t + 1.0))


def adagrad(
    w: ArrayLike, gradients: ArrayLike, eta: float, epsilon: float = 0, epsilon_inside: bool = True
) -> Floats:
    """w - eta g_t / sqrt(g_0^2 + ... + g_t^2 + epsilon): one step from w, the current gradient last.

    With epsilon_inside=False, epsilon is added after the root is taken, as in PyTorch.
    """
    start, history = _weights_and_history(w, gradients)
    return _step(start, history[-1], eta, _adagrad_divisors(history, epsilon, epsilon_inside)[-1])


def adagrad_rate(gradients: ArrayLike, eta: float, epsilon: float = 0, epsilon_inside: bool = True) -> Floats:
    """eta / sqrt(g_0^2 + ... + g_t^2 + epsilon): the effective rate, which multiplies g_t."""
    return _scaled(np.ones(()), eta, _adagrad_divisors(_history(gradients), epsilon, epsilon_inside)[-1])


def adagrad_trace(
    w: ArrayLike, gradients: ArrayLike, eta: float, epsilon: float = 0, epsilon_inside: bool = True
) -> AdaptiveTrace:
    """An Adagrad step for each listed gradient, from w: .w (the start first), .gradients and .divisors."""
    start, history = _weights_and_history(w, gradients)
    return _trace(start, history, eta, _adagrad_divisors(history, epsilon, epsilon_inside))


def adagrad_on_quadratic(
    w: ArrayLike, a: ArrayLike, c: ArrayLike, eta: float, steps: int, epsilon: float = 0
) -> AdaptiveTrace:
    """The Adagrad trace from w on L = sum_j a_j (w_j - c_j)^2, with epsilon inside the root."""
    _check_epsilon(epsilon)

    def accumulate(previous: Floats | None, g: Floats) -> Floats:
        return np.hypot(np.sqrt(epsilon) if previous is None else previous, g)

    return _descend_quadratic(w, a, c, eta, steps, accumulate)


def rmsprop_sigma(previous: ArrayLike, g: ArrayLike, alpha: float) -> Floats:
    """sqrt(alpha previous^2 + (1 - alpha) g^2): RMSprop's next sigma. alpha weights the history."""
    sigma, gradient = finite(previous, "sigma"), finite(g, "g")
    require(sigma.shape == gradient.shape, "sigma and g must have the same shape")
    require((sigma >= 0).all(), "sigma cannot be negative")
    return _rmsprop_rule(alpha)(sigma, gradient)


def rmsprop_step(w: ArrayLike, g: ArrayLike, sigma: ArrayLike, eta: float) -> Floats:
    """w - eta g / sigma: one RMSprop step, where sigma already takes in g."""
    start, gradient, divisor = finite(w, "w"), finite(g, "g"), finite(sigma, "sigma")
    require(start.shape == gradient.shape == divisor.shape, "w, g and sigma must have the same shape")
    require((divisor >= 0).all(), "sigma cannot be negative")
    return _step(start, gradient, eta, divisor)


def rmsprop(w: ArrayLike, gradients: ArrayLike, eta: float, alpha: float, zero_start: bool = False) -> Floats:
    """w - eta g_t / sigma_t: one step from w, the current gradient last, with sigma_0 = |g_0|.

    With zero_start=True the running average starts from 0 instead, as in PyTorch.
    """
    start, history = _weights_and_history(w, gradients)
    return _step(start, history[-1], eta, _rmsprop_divisors(history, alpha, zero_start)[-1])


def rmsprop_trace(
    w: ArrayLike, gradients: ArrayLike, eta: float, alpha: float, zero_start: bool = False
) -> AdaptiveTrace:
    """An RMSprop step for each listed gradient, from w: .w (the start first), .gradients and .divisors."""
    start, history = _weights_and_history(w, gradients)
    return _trace(start, history, eta, _rmsprop_divisors(history, alpha, zero_start))


def rmsprop_on_quadratic(
    w: ArrayLike, a: ArrayLike, c: ArrayLike, eta: float, steps: int, alpha: float
) -> AdaptiveTrace:
    """The RMSprop trace from w on L = sum_j a_j (w_j - c_j)^2, with sigma_0 = |g_0|."""
    return _descend_quadratic(w, a, c, eta, steps, _rmsprop_rule(alpha))


def _adagrad_divisors(history: Floats, epsilon: float, epsilon_inside: bool) -> Floats:
    _check_epsilon(epsilon)
    # hypot gives the root of a sum of squares without forming the squares, which could overflow.
    roots: Floats = np.hypot.accumulate(np.abs(history), axis=0)
    return np.hypot(roots, np.sqrt(epsilon)) if epsilon_inside else roots + epsilon


def _rmsprop_rule(alpha: float) -> _Rule:
    require(0 <= alpha <= 1, "alpha must lie between 0 and 1")

    def average(previous: Floats | None, g: Floats) -> Floats:
        return np.abs(g) if previous is None else np.hypot(alpha**0.5 * previous, (1 - alpha) ** 0.5 * g)

    return average


def _rmsprop_divisors(history: Floats, alpha: float, zero_start: bool) -> Floats:
    average = _rmsprop_rule(alpha)
    sigmas = [average(np.zeros_like(history[0]) if zero_start else None, history[0])]
    for g in history[1:]:
        sigmas.append(average(sigmas[-1], g))
    return np.array(sigmas)


def _descend_quadratic(
    w: ArrayLike, a: ArrayLike, c: ArrayLike, eta: float, steps: int, rule: _Rule
) -> AdaptiveTrace:
    start, curvature, centre = finite(w, "w"), finite(a, "a"), finite(c, "c")
    require(start.shape == curvature.shape == centre.shape, "w, a and c must have the same shape")
    steps = whole(steps, "steps", 1, MAX_STEPS)
    require(steps * start.size <= MAX_TRACE_ENTRIES, f"a trace holds at most {MAX_TRACE_ENTRIES} weights")
    weights = [start]
    gradients: list[Floats] = []
    divisors: list[Floats] = []
    for _ in range(steps):
        gradients.append(2 * curvature * (weights[-1] - centre))
        divisors.append(rule(divisors[-1] if divisors else None, gradients[-1]))
        weights.append(_step(weights[-1], gradients[-1], eta, divisors[-1]))
    return AdaptiveTrace(finite(weights, "the weights"), np.array(gradients), np.array(divisors))


def _trace(start: Floats, history: Floats, eta: float, divisors: Floats) -> AdaptiveTrace:
    moved = np.cumsum(_scaled(history, eta, divisors), axis=0)
    return AdaptiveTrace(np.concatenate([[start], start - moved]), history, divisors)


def _step(w: Floats, g: Floats, eta: float, divisor: Floats) -> Floats:
    return w - _scaled(g, eta, divisor)


def _scaled(g: Floats, eta: float, divisor: Floats) -> Floats:
    check_rate(eta)
    require(divisor.all(), "the step divides by 0: the gradients that it averages or sums are all 0")
    return eta * (g / divisor)


def _history(gradients: ArrayLike) -> Floats:
    history = finite(gradients, "gradients")
    require(history.ndim in (1, 2), "gradients must list the gradient of each step")
    require(len(history) <= MAX_STEPS, f"a trace has at most {MAX_STEPS} steps")
    return history


def _weights_and_history(w: ArrayLike, gradients: ArrayLike) -> tuple[Floats, Floats]:
    start, history = finite(w, "w"), _history(gradients)
    require(history.shape[1:] == start.shape, "each gradient must have the shape of w")
    return start, history


def _check_epsilon(epsilon: float) -> None:
    require(0 <= epsilon < np.inf, "epsilon must be 0 or more")
