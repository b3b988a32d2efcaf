import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import norm
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.neural_network import MLPRegressor

from quizzer_engine import regularization as reg
from quizzer_engine.checks import UndefinedError


@pytest.fixture(params=range(8))
def problem(request):
    rng = np.random.default_rng(request.param)
    m, n = rng.integers(6, 12), rng.integers(1, 5)
    return rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n), rng.normal(), rng.uniform(0.1, 3)


def test_penalties_and_loss_match_the_libraries(problem):
    X, y, w, b, lam = problem
    assert reg.l1_norm(w) == pytest.approx(norm(w, 1))
    assert reg.l2_penalty(w) == pytest.approx(norm(w) ** 2)
    assert reg.l2_penalty(w, rooted=True) == pytest.approx(norm(w))
    expected = (mean_squared_error(y, X @ w + b) + lam * norm(w) ** 2 / len(y)) / 2
    assert reg.regularized_loss(y, X @ w + b, w, lam) == pytest.approx(expected)


def test_decay_steps_match_a_network_without_hidden_layers(problem):
    X, y, w, b, lam = problem
    network = MLPRegressor(
        hidden_layer_sizes=(), solver="sgd", momentum=0, shuffle=False, alpha=lam, learning_rate_init=0.1
    ).partial_fit(X, y)
    network.coefs_[0][:, 0], network.intercepts_[0][:] = w, b
    trace = reg.weight_decay_descent(X, y, w, b, 0.1, lam, steps=3)
    for t in range(3):
        network.partial_fit(X, y)
        assert_allclose(trace.ws[t + 1], network.coefs_[0][:, 0])
        assert_allclose(trace.bs[t + 1], network.intercepts_[0][0])
        assert_allclose(trace.losses[t], network.loss_)
    data_gradient = (X @ w + b - y) @ X / len(y)
    assert_allclose(reg.decay_update(w, reg.decay_factor(0.1, lam, len(y)), data_gradient, 0.1), trace.ws[1])


def test_decay_only_is_descent_on_features_that_are_all_zero(problem):
    X, y, w, b, lam = problem
    trace = reg.weight_decay_descent(0 * X, y, w, b, 0.3, lam, steps=7)
    assert_allclose(reg.decay_only(w, 0.3, lam, len(y), steps=7), trace.w)


def test_a_decayed_intercept_is_the_weight_of_a_constant_feature(problem):
    X, y, _, _, lam = problem
    padded = np.column_stack([X, np.ones(len(y))])
    expected = Ridge(alpha=lam, fit_intercept=False).fit(padded, y).coef_
    trace = reg.weight_decay_descent(X, y, expected[:-1], expected[-1], 0.1, lam, decay_intercept=True)
    assert_allclose([*trace.w, trace.b], expected)
    assert trace.loss == pytest.approx(reg.regularized_loss(y, padded @ expected, expected, lam))


@pytest.mark.parametrize("rows", [None, 2])
def test_ridge_matches_scikit_learn_even_with_few_samples(problem, rows):
    X, y, _, _, lam = problem
    X, y = X[:rows], y[:rows]
    fit, expected = reg.ridge_fit(X, y, lam), Ridge(alpha=lam).fit(X, y)
    assert_allclose([*fit.w, fit.b], [*expected.coef_, expected.intercept_])
    assert fit.loss == pytest.approx(reg.weight_decay_descent(X, y, fit.w, fit.b, 0.1, lam).loss)


def test_soft_threshold_matches_the_lasso_on_independent_features(problem):
    _, a, _, _, lam = problem
    lasso = Lasso(alpha=lam / len(a), fit_intercept=False).fit(np.eye(len(a)), a)
    assert_allclose(reg.soft_threshold(a, lam), lasso.coef_, atol=1e-12)


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (reg.ridge_fit, ([[1, 2], [2, 4], [3, 6]], [1, 2, 4], 0), "dependent"),
        (reg.ridge_fit, ([0.1, 0.1, 0.1], [1, 2, 4], 0), "dependent"),
        (reg.soft_threshold, (1, -1), "0 or more"),
        (reg.decay_factor, (0.1, 1, 0), "at least 1"),
        (reg.decay_only, (1, 1, 50, 1, 10**6), "diverge"),
        (reg.decay_only, (1, 0.1, 1, 5, 1.5), "whole number"),
        (reg.l1_norm, ([],), "empty"),
        (reg.weight_decay_descent, ([1, 2], [1, 2], [1], 0, 0.1, 1, 10**9), "at most"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
