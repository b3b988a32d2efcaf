import itertools
import statistics

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import model_selection
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression

from quizzer_engine.bias_variance import (
    cross_validate,
    cv_fit_count,
    cv_score,
    error_decomposition,
    fold_indices,
    fold_sizes,
    label_noise,
    prediction_variance,
    squared_bias,
)
from quizzer_engine.checks import UndefinedError


def test_folds_match_scikit_learn():
    for m in range(2, 14):
        for k in range(2, m + 1):
            folds = [list(held_out) for _, held_out in model_selection.KFold(k).split(range(m))]
            assert [list(fold) for fold in fold_indices(m, k)] == folds
            assert list(fold_sizes(m, k)) == [len(fold) for fold in folds]


@pytest.mark.parametrize("seed", range(6))
def test_cross_validation_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    (x, y), k, degree = rng.normal(size=(2, rng.integers(11, 20))), int(rng.integers(2, 6)), seed % 3
    X = np.column_stack([x**j for j in range(degree + 1)])
    model = LinearRegression(fit_intercept=False) if degree else DummyRegressor()
    expected = model_selection.cross_validate(
        model, X, y, cv=k, scoring="neg_mean_squared_error", return_train_score=True
    )
    result = cross_validate(x, y, k, degree)
    assert_allclose(result.errors, -expected["test_score"])
    assert_allclose(result.train_errors, -expected["train_score"])
    assert_allclose(result.score, -expected["test_score"].mean())
    held_out = model_selection.cross_val_predict(model, X, y, cv=k)
    assert_allclose(cv_score(result.errors, result.sizes), np.mean((held_out - y) ** 2))
    assert_allclose(X[0] @ result.coefficients[0], held_out[0])


@pytest.mark.parametrize(("k", "candidates", "refit"), [(2, 1, False), (3, 4, True), (5, 2, False)])
def test_the_fit_count_is_that_of_a_grid_search(k, candidates, refit):
    fits = []

    class Counting(DummyRegressor):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    search = model_selection.GridSearchCV(Counting(), {"constant": range(candidates)}, cv=k, refit=refit)
    search.fit(np.zeros((10, 1)), np.arange(10))
    assert cv_fit_count(k, candidates, refit) == len(fits)


@pytest.mark.parametrize("seed", range(10))
def test_the_terms_add_up_to_the_error_over_all_pairs(seed):
    rng = np.random.default_rng(seed)
    f, observed = rng.normal(size=rng.integers(2, 8)).tolist(), rng.normal(size=4).tolist()
    y = statistics.fmean(observed)
    result = error_decomposition(f, y, observed)
    pairs = itertools.product(f, observed)
    assert result.error == pytest.approx(statistics.fmean((a - b) ** 2 for a, b in pairs))
    assert result.mean_prediction == pytest.approx(statistics.fmean(f))
    assert result.bias_squared == squared_bias(f, y) == pytest.approx((statistics.fmean(f) - y) ** 2)
    assert result.variance == prediction_variance(f) == pytest.approx(statistics.pvariance(f))
    assert result.noise == label_noise(observed, y) == pytest.approx(statistics.pvariance(observed))
    assert prediction_variance(f, ddof=1) == pytest.approx(statistics.variance(f))
    assert error_decomposition(f, y).error == pytest.approx(statistics.fmean((a - y) ** 2 for a in f))


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (fold_sizes, (3, 4), "more folds"),
        (fold_sizes, (9, 1), "from 2"),
        (fold_sizes, (9, 2.5), "whole number"),
        (fold_indices, (10**12, 2), "whole number from 1"),
        (cv_fit_count, (5, 0), "1 or more"),
        (cv_score, ([1, 2], [3, 0]), "empty"),
        (cross_validate, (range(200), range(200), 200), "at most 100"),
        (error_decomposition, ([1, 2], 3, [3, 4]), "zero-mean"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
