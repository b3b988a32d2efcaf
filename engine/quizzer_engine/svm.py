"""The hard-margin linear support vector machine.

X has shape (m, n), a row a point; the labels y are -1 or +1; the multipliers lambda have shape (m,).
Indices count from 0. At most 200 points of 20 features are fitted.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.active_set import ROUNDING, find_support, solve_on_margin
from quizzer_engine.checks import Floats, number, require, samples, vector

__all__ = [
    "KktCheck",
    "SmoRun",
    "SmoStep",
    "SvmFit",
    "functional_margins",
    "kkt_check",
    "missing_multiplier",
    "plane_distance",
    "plane_segment",
    "smo",
    "smo_clip",
    "smo_errors",
    "smo_step",
    "smo_unclipped",
    "svm_bias",
    "svm_dual",
    "svm_fit",
    "svm_margin",
    "svm_primal",
    "svm_weights",
]

MAX_POINTS = 200
MAX_FEATURES = 20
MAX_SMO_STEPS = 2000


@dataclass(frozen=True)
class SvmFit:
    w: Floats
    b: float
    multipliers: Floats
    support: list[int]  # the points with lambda_i > 0
    margins: Floats  # y_i (w.x_i + b)
    d_min: float


@dataclass(frozen=True)
class KktCheck:
    """How far each condition is from holding: all five are 0 at the optimum."""

    primal: float  # y_i (w.x_i + b) >= 1
    dual: float  # lambda_i >= 0
    balance: float  # sum(lambda_i y_i) = 0
    stationarity: float  # w = sum(lambda_i y_i x_i)
    slackness: float  # lambda_i (1 - y_i (w.x_i + b)) = 0
    slack_products: Floats  # the left side of the last, point by point
    optimal: bool


@dataclass(frozen=True)
class SmoStep:
    i: int
    j: int
    unclipped: float  # lambda_j before clipping
    low: float
    high: float  # infinite when the labels differ
    multipliers: Floats  # after the step


@dataclass(frozen=True)
class SmoRun:
    fit: SvmFit
    steps: list[SmoStep]
    kkt: KktCheck


def _labels(y: ArrayLike, length: int | None = None) -> Floats:
    labels = vector(y, "y", length)
    require((np.abs(labels) == 1).all(), "y must hold only -1 and +1")
    return labels


def _labelled(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    points = samples(X)
    return points, _labels(y, len(points))


def _training_set(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    points, labels = _labelled(X, y)
    m, n = points.shape
    require(m <= MAX_POINTS, f"at most {MAX_POINTS} points can be fitted")
    require(n <= MAX_FEATURES, f"at most {MAX_FEATURES} features can be fitted")
    require(labels.min() < labels.max(), "y must hold both classes")
    return points, labels


def _length(w: Floats) -> float:
    require(w.any(), "w = 0 defines no hyperplane")
    return math.hypot(*w)


def plane_distance(x: ArrayLike, w: ArrayLike, b: float) -> float:
    """Distance from the point x to the hyperplane: |w.x + b| / ||w||."""
    weights = vector(w, "w")
    return abs(float(weights @ vector(x, "x", len(weights))) + number(b, "b")) / _length(weights)


def plane_segment(w: ArrayLike, b: float, X: ArrayLike, pad: float = 1) -> Floats:
    """The ends of the line w.x + b = 0 across the box around the 2-D points X, as rows xs and ys to plot."""
    weights, points = vector(w, "w", 2), samples(X)
    require(points.shape[1] == 2, "X must have two features")
    b, pad = number(b, "b"), number(pad, "pad")
    normal = weights / _length(weights)
    foot, along = -b / _length(weights) * normal, np.array([-normal[1], normal[0]])
    box = np.array([points.min(axis=0) - pad, points.max(axis=0) + pad])
    moving = along != 0
    entries, exits = np.sort((box - foot)[:, moving] / along[moving], axis=0)
    inside = ((box[0] <= foot) & (foot <= box[1]))[~moving].all()
    require(inside and entries.max() <= exits.min(), "the line misses the box around X")
    return np.column_stack([foot + entries.max() * along, foot + exits.min() * along])


def functional_margins(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """y_i (w.x_i + b) for each point: positive where it is classified correctly."""
    points, labels = _labelled(X, y)
    return labels * (points @ vector(w, "w", points.shape[1]) + number(b, "b"))


def svm_margin(w: ArrayLike, band: bool = False) -> float:
    """d_min = 1 / ||w||, or with band=True the whole width 2 / ||w|| between the planes w.x + b = ±1."""
    return (2 if band else 1) / _length(vector(w, "w"))


def svm_primal(w: ArrayLike) -> float:
    """The primal objective ||w||^2 / 2."""
    weights = vector(w, "w")
    return float(weights @ weights) / 2


def svm_weights(X: ArrayLike, y: ArrayLike, multipliers: ArrayLike) -> Floats:
    """w = sum(lambda_i y_i x_i)."""
    points, labels = _labelled(X, y)
    return (vector(multipliers, "multipliers", len(labels)) * labels) @ points


def svm_bias(x: ArrayLike, y: float, w: ArrayLike) -> float:
    """b = y - w.x, for a support vector x with label y."""
    weights = vector(w, "w")
    return float(_labels(y, 1)[0] - weights @ vector(x, "x", len(weights)))


def svm_dual(X: ArrayLike, y: ArrayLike, multipliers: ArrayLike) -> float:
    """The dual objective sum(lambda_i) - sum_ij(lambda_i lambda_j y_i y_j x_i.x_j) / 2."""
    # The double sum is ||w||^2, which needs no m-by-m matrix.
    return float(vector(multipliers, "multipliers").sum()) - svm_primal(svm_weights(X, y, multipliers))


def missing_multiplier(y: ArrayLike, others: ArrayLike, index: int) -> float:
    """The multiplier of point `index` that makes sum(lambda_i y_i) = 0, given the others in order."""
    labels = _labels(y)
    require(index in range(len(labels)), "index must be that of a point")
    known = vector(others, "others", len(labels) - 1)
    value = -float(labels[int(index)] * (np.delete(labels, int(index)) @ known))
    require(min(value, known.min()) >= -ROUNDING * known.max(), "a multiplier would be negative")
    return max(0.0, value)


def kkt_check(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, multipliers: ArrayLike, tolerance: float = 1e-9
) -> KktCheck:
    """The largest violation of each KKT condition, and whether all are within the tolerance.

    The tolerance scales with the multipliers and with w, in the conditions that contain them.
    """
    points, labels = _labelled(X, y)
    weights, lambdas = vector(w, "w"), vector(multipliers, "multipliers", len(labels))
    require(0 <= tolerance < np.inf, "the tolerance must be a number, 0 or more")
    shortfalls = 1 - functional_margins(points, labels, weights, b)
    primal = max(0.0, float(shortfalls.max()))
    dual = max(0.0, -float(lambdas.min()))
    balance = abs(float(lambdas @ labels))
    stationarity = float(np.abs(weights - svm_weights(points, labels, lambdas)).max())
    slackness = float(np.abs(lambdas * shortfalls).max())
    optimal = bool(
        primal <= tolerance
        and max(dual, balance, slackness) <= tolerance * np.abs(lambdas).max()
        and stationarity <= tolerance * np.abs(weights).max()
    )
    return KktCheck(primal, dual, balance, stationarity, slackness, lambdas * shortfalls, optimal)


def _pair(i: int, j: int, m: int) -> tuple[int, int]:
    require(i in range(m) and j in range(m) and i != j, "i and j must be the indices of two points")
    return int(i), int(j)


def smo_errors(X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float) -> Floats:
    """e_k = w.x_k + b - y_k for each point."""
    return _labels(y) * (functional_margins(X, y, w, b) - 1)


def smo_unclipped(
    X: ArrayLike, y: ArrayLike, multipliers: ArrayLike, i: int, j: int, errors: ArrayLike
) -> float:
    """lambda_j + y_j (e_i - e_j) / ||x_i - x_j||^2, for errors = (e_i, e_j)."""
    points, labels = _labelled(X, y)
    i, j = _pair(i, j, len(labels))
    e_i, e_j = vector(errors, "errors", 2)
    apart = points[i] - points[j]
    require(apart.any(), "an SMO step needs two different points")
    return float(
        vector(multipliers, "multipliers", len(labels))[j] + labels[j] * (e_i - e_j) / (apart @ apart)
    )


def smo_clip(y: ArrayLike, multipliers: ArrayLike, i: int, j: int, unclipped: float) -> SmoStep:
    """Clip lambda_j so that both multipliers stay >= 0, and move lambda_i to keep sum(lambda y) as it was."""
    labels = _labels(y)
    i, j = _pair(i, j, len(labels))
    old = vector(multipliers, "multipliers", len(labels))
    require((old >= 0).all(), "multipliers must not be negative")
    alike = labels[i] == labels[j]
    low, high = (0.0, old[i] + old[j]) if alike else (max(0.0, old[j] - old[i]), np.inf)
    new = old.copy()
    new[j] = min(max(number(unclipped, "unclipped"), low), high)
    # This is lambda_i - y_i y_j (change in lambda_j), arranged to give exactly 0 at a bound.
    new[i] = high - new[j] if alike else new[j] - (old[j] - old[i])
    return SmoStep(i, j, unclipped, float(low), float(high), new)


def smo_step(X: ArrayLike, y: ArrayLike, multipliers: ArrayLike, i: int, j: int) -> SmoStep:
    """One SMO update: the best lambda_i and lambda_j for the dual while the other multipliers stay fixed."""
    # Only e_i - e_j matters, so any b will do.
    errors = smo_errors(X, y, svm_weights(X, y, multipliers), b=0)
    i, j = _pair(i, j, len(errors))
    return smo_clip(y, multipliers, i, j, smo_unclipped(X, y, multipliers, i, j, errors[[i, j]]))


def smo(X: ArrayLike, y: ArrayLike, tolerance: float = 1e-9) -> SmoRun:
    """Train by SMO from lambda = 0 until the KKT conditions hold, with every step (at most 2,000)."""
    points, labels = _training_set(X, y)
    require(0 < tolerance < np.inf, "the tolerance must be positive")
    # On inseparable data the multipliers only grow, which SMO cannot tell from slow progress.
    svm_fit(points, labels)
    centred = points - points.mean(axis=0)
    lambdas = np.zeros(len(labels))
    steps: list[SmoStep] = []
    while pair := _violating_pair(centred, labels, lambdas, tolerance):
        require(len(steps) < MAX_SMO_STEPS, f"SMO needs over {MAX_SMO_STEPS} steps here; use svm_fit")
        steps.append(smo_step(centred, labels, lambdas, *pair))
        lambdas = steps[-1].multipliers
    w = svm_weights(centred, labels, lambdas)
    b = float(np.mean((labels - points @ w)[lambdas > 0]))
    kkt = kkt_check(points, labels, w, b, lambdas, tolerance)
    return SmoRun(_describe(points, labels, w, b, lambdas), steps, kkt)


def _violating_pair(X: Floats, y: Floats, lambdas: Floats, tolerance: float) -> tuple[int, int] | None:
    """The point that most wants a higher score, and the partner that promises the dual the most."""
    errors = X @ ((lambdas * y) @ X) - y
    i = int(np.argmin(np.where((y > 0) | (lambdas > 0), errors, np.inf)))
    gaps = np.where((y < 0) | (lambdas > 0), errors - errors[i], 0)
    partners = np.flatnonzero(gaps > min(tolerance, 1))
    if not partners.size:
        return None
    gains = gaps[partners] ** 2 / ((X[partners] - X[i]) ** 2).sum(axis=1)
    return i, int(partners[np.argmax(gains)])


def svm_fit(X: ArrayLike, y: ArrayLike) -> SvmFit:
    """The maximum-margin w, b, multipliers, support, margins and d_min, exact to double precision.

    Where the multipliers are not unique, these are one valid choice.
    """
    points, labels = _training_set(X, y)
    support = find_support(points - points.mean(axis=0), labels)
    w, b, positive = solve_on_margin(points[support], labels[support])
    lambdas = np.zeros(len(labels))
    lambdas[support] = positive
    return _describe(points, labels, w, b, lambdas)


def _describe(X: Floats, y: Floats, w: Floats, b: float, lambdas: Floats) -> SvmFit:
    support = [int(i) for i in np.flatnonzero(lambdas)]
    return SvmFit(w, b, lambdas, support, y * (X @ w + b), svm_margin(w))
