from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize
from sklearn.svm import SVC

from quizzer_engine import svm
from quizzer_engine.checks import UndefinedError

SEEDS = range(12)
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]


def separable(seed):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(3, 14), rng.integers(1, 5)
    X, y = rng.normal(size=(m, n)), rng.permutation(np.resize([1, -1], m))
    normal = rng.normal(size=n)
    normal /= np.linalg.norm(normal)
    X += np.outer(y * (np.abs(X @ normal) + 0.4) - X @ normal, normal)
    return X + rng.normal(size=n), y


def double_sum_dual(X, y, lambdas):
    return lambdas.sum() - np.einsum("i,j,i,j,ik,jk", lambdas, lambdas, y, y, X, X) / 2


@pytest.mark.parametrize("seed", SEEDS)
def test_fit_matches_scikit_learn(seed):
    X, y = separable(seed)
    fit, oracle = svm.svm_fit(X, y), SVC(kernel="linear", C=1e8, tol=1e-10).fit(X, y)
    assert fit.support == sorted(oracle.support_)
    assert_allclose([*fit.w, fit.b], [*oracle.coef_[0], *oracle.intercept_], atol=1e-5)
    assert_allclose((fit.multipliers * y)[oracle.support_], oracle.dual_coef_[0], atol=1e-5)
    assert_allclose(svm.functional_margins(X, y, fit.w, fit.b), y * oracle.decision_function(X), atol=1e-4)
    assert_allclose(svm.svm_weights(X, y, fit.multipliers), oracle.coef_[0], atol=1e-5)
    assert_allclose(svm.smo_errors(X, y, fit.w, fit.b), oracle.decision_function(X) - y, atol=1e-4)
    s = fit.support[0]
    assert svm.svm_bias(X[s], y[s], fit.w) == pytest.approx(oracle.intercept_[0], abs=1e-5)
    assert svm.missing_multiplier(y, np.delete(fit.multipliers, s), s) == pytest.approx(fit.multipliers[s])
    assert svm.svm_primal(fit.w) == pytest.approx(double_sum_dual(X, y, fit.multipliers))
    assert min(svm.plane_distance(x, fit.w, fit.b) for x in X) == pytest.approx(fit.d_min)
    assert svm.svm_margin(fit.w, band=True) == pytest.approx(2 * fit.d_min)


@pytest.mark.parametrize("seed", SEEDS)
def test_smo_climbs_to_the_exact_solution(seed):
    X, y = separable(seed)
    run, exact = svm.smo(X, y), svm.svm_fit(X, y)
    assert run.kkt.optimal
    assert_allclose([*run.fit.multipliers, run.fit.b], [*exact.multipliers, exact.b], atol=1e-6)
    assert (np.diff([double_sum_dual(X, y, step.multipliers) for step in run.steps]) > -1e-12).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_smo_step_maximises_the_dual_over_its_pair(seed):
    X, y = separable(seed)
    rng = np.random.default_rng(seed)
    old, pair = rng.uniform(0, 1, len(y)), rng.choice(len(y), 2, replace=False)

    def cost(two):
        lambdas = old.copy()
        lambdas[pair] = two
        return -double_sum_dual(X, y, lambdas)

    balance = {"type": "eq", "fun": lambda two: (two - old[pair]) @ y[pair]}
    best = minimize(cost, old[pair], method="SLSQP", bounds=[(0, None)] * 2, constraints=balance, tol=1e-12)
    new = svm.smo_step(X, y, old, *pair).multipliers
    assert_allclose(new[pair], best.x, atol=1e-5)
    assert (np.delete(new, pair) == np.delete(old, pair)).all()
    assert svm.svm_dual(X, y, new) == pytest.approx(-best.fun)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_unclipped_multiplier_is_the_top_of_the_duals_parabola(seed):
    X, y = separable(seed)
    old = np.random.default_rng(seed).uniform(0, 1, len(y))
    direction = np.append([-y[0] * y[1], 1], np.zeros(len(y) - 2))
    curve = np.polyfit([-1, 0, 1], [double_sum_dual(X, y, old + t * direction) for t in (-1, 0, 1)], 2)
    errors = X @ X.T @ (old * y) - y
    assert svm.smo_unclipped(X, y, old, 0, 1, errors[:2]) == pytest.approx(old[1] - curve[1] / (2 * curve[0]))


def test_grid_points_are_solved_or_refused_as_a_linear_program_says():
    rng = np.random.default_rng(0)
    solved = 0
    for _ in range(120):
        X, y = rng.integers(-2, 3, (6, 2)), rng.permutation([1, 1, 1, -1, -1, -1])
        rows = -y[:, None] * np.column_stack([X, np.ones(6)])
        if linprog(np.zeros(3), rows, -np.ones(6), bounds=(None, None)).success:
            fit = svm.svm_fit(X, y)
            assert svm.kkt_check(X, y, fit.w, fit.b, fit.multipliers).optimal
            solved += 1
        else:
            with pytest.raises(UndefinedError, match="no hyperplane"):
                svm.svm_fit(X, y)
    assert 20 < solved < 100


@pytest.mark.parametrize("seed", SEEDS)
def test_two_distant_points_give_correctly_rounded_results(seed):
    rng = np.random.default_rng(seed)
    low, apart = rng.integers(500, 900, 2), rng.integers(1, 9, 2)
    multiplier = Fraction(2, int(apart @ apart))
    fit = svm.svm_fit([low + apart, low], [1, -1])
    assert list(fit.multipliers) == [float(multiplier)] * 2
    assert list(fit.w) == [float(multiplier * int(entry)) for entry in apart]
    assert fit.b == float(-1 - multiplier * int(apart @ low))


@pytest.mark.parametrize(
    ("w", "b", "multipliers", "violations"),
    [
        (1, 0, [0.5, 0.5, 0], {}),
        (0.5, 0, [0.25, 0.25, 0], {"primal": 0.5, "slackness": 0.125}),
        (1, 0, [0.75, 0.25, 0], {"balance": 0.5}),
        (1, 0, [1, 1, 0], {"stationarity": 1}),
        (1, 0, [0.75, 1, -0.25], {"dual": 0.25, "slackness": 0.5}),
    ],
)
def test_kkt_check_names_the_broken_conditions(w, b, multipliers, violations):
    check = svm.kkt_check([-1, 1, 3], [-1, 1, 1], w, b, multipliers)
    for name in ("primal", "dual", "balance", "stationarity", "slackness"):
        assert getattr(check, name) == violations.get(name, 0)
    assert check.optimal == (not violations)


@pytest.mark.parametrize(
    ("w", "b", "ends"),
    [([1, 1], -1, [(-1, 2), (2, -1)]), ([0, 2], -1, [(-1, 0.5), (3, 0.5)]), ([-1, 0], 2, [(2, -1), (2, 5)])],
)
def test_plane_segment_spans_the_padded_box(w, b, ends):
    assert_allclose(sorted(map(tuple, svm.plane_segment(w, b, [[0, 0], [2, 4]]).T)), ends, atol=1e-12)


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (svm.smo, XOR, "no hyperplane"),
        (svm.svm_fit, ([[1, 1], [1, 1]], [1, -1]), "no hyperplane"),
        (svm.svm_fit, ([1, 2], [1, 1]), "both classes"),
        (svm.svm_fit, ([1, 2], [0, 1]), "only -1 and"),
        (svm.svm_fit, (range(202), [1, -1] * 101), "at most 200"),
        (svm.svm_margin, ([0, 0],), "no hyperplane"),
        (svm.missing_multiplier, ([1, 1, -1], [2, 1], 0), "negative"),
        (svm.smo_step, ([2, 2], [1, -1], [0, 0], 0, 1), "different points"),
        (svm.smo_step, ([1, 2], [1, -1], [0, 0], 0, 2), "indices"),
        (svm.plane_distance, ([1], [1], np.nan), "b must be finite"),
        (svm.kkt_check, ([-1, 1], [-1, 1], 1, np.nan, [0.5, 0.5]), "b must be finite"),
        (svm.kkt_check, ([-1, 1], [-1, 1], 1, 0, [0.5, 0.5], np.inf), "tolerance"),
        (svm.smo_clip, ([1, -1], [0, 0], 0, 1, np.nan), "must be finite"),
        (svm.plane_segment, ([1, 0], 0, [[0, 0]], np.inf), "pad must be finite"),
        (svm.plane_segment, ([1, 0], -9, [[0, 0]]), "misses"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
