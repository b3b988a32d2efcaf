"""The exact solver behind `svm_fit`: which points are support vectors, and their multipliers."""

from fractions import Fraction

import numpy as np

from quizzer_engine.checks import Floats, UndefinedError, require

MAX_PIVOTS = 1000
ROUNDING = 1e-10
INSEPARABLE = "no hyperplane separates the two classes, so there is no hard-margin solution"


def find_support(X: Floats, y: Floats) -> list[int]:
    """A dual active-set method, which unlike SMO ends after finitely many steps.

    The worst violator's multiplier rises while the active points stay on their margin planes, until it
    reaches its own plane and joins them. An active point whose multiplier falls to 0 on the way leaves.
    """
    active, lambdas = [0], np.zeros(len(y))
    entering = None
    for _ in range(MAX_PIVOTS):
        margins = y * ((X - X[active[0]]) @ ((lambdas * y) @ X) + y[active[0]])
        margins[active] = 1
        if entering is None:
            entering = int(np.argmin(margins))
            if margins[entering] >= 1 - ROUNDING:
                return [i for i in active if lambdas[i] > ROUNDING * lambdas.max()]
        shares, distance = _affine_projection(X[active], X[entering])
        rates = -y[entering] * y[active] * shares
        to_zero = np.divide(
            lambdas[active], -rates, out=np.full(len(active), np.inf), where=rates < -ROUNDING
        )
        to_plane = (1 - margins[entering]) / distance**2 if distance > ROUNDING * np.abs(X).max() else np.inf
        rise = min(to_plane, to_zero.min())
        require(rise < np.inf, INSEPARABLE)
        lambdas[active] += rise * rates
        lambdas[entering] += rise
        if rise == to_plane:
            active, entering = [*active, entering], None
        else:
            lambdas[active.pop(int(np.argmin(to_zero)))] = 0
    raise UndefinedError(f"the support vectors were not found within {MAX_PIVOTS} steps")


def _affine_projection(corners: Floats, x: Floats) -> tuple[Floats, float]:
    """The weights (summing to 1) of the point nearest x in the flat through `corners`, and its distance."""
    edges, offset = (corners[1:] - corners[0]).T, x - corners[0]
    along = np.linalg.lstsq(edges, offset)[0]
    return np.concatenate([[1 - along.sum()], along]), float(np.linalg.norm(offset - edges @ along))


def solve_on_margin(X: Floats, y: Floats) -> tuple[Floats, float, Floats]:
    """Solve w = sum(lambda_i y_i x_i), sum(lambda_i y_i) = 0 and w.x_i + b = y_i for support vectors only."""
    m, n = X.shape
    rows = np.column_stack([X, np.ones(m)])
    system = np.zeros((n + 1 + m, n + 1 + m))
    system[:n, :n] = np.eye(n)
    system[: n + 1, n + 1 :] = -rows.T * y
    system[n + 1 :, : n + 1] = rows
    target = np.concatenate([np.zeros(n + 1), y])
    solution = np.linalg.solve(system, target)
    # One correction by the exact residual wins back the digits that the solver lost.
    exact = [Fraction(value) for value in solution]
    residual = [
        float(int(goal) - sum(Fraction(a) * value for a, value in zip(row, exact, strict=True) if a))
        for row, goal in zip(system.tolist(), target, strict=True)
    ]
    solution += np.linalg.solve(system, residual)
    return solution[:n], float(solution[n]), solution[n + 1 :]
