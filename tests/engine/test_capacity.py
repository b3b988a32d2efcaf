import itertools
import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from quizzer_engine.capacity import (
    best_candidate,
    capacity_curve,
    generalization_gap,
    no_free_lunch,
    polynomial_fit,
    polynomial_predict,
    prediction_error,
)
from quizzer_engine.checks import UndefinedError


def powers(x, degree):
    return np.column_stack([x**j for j in range(degree + 1)])


@pytest.mark.parametrize("seed", range(5))
def test_fits_and_their_errors_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    x, x_test = rng.uniform(-2, 2, (2, 14))
    y, y_test = np.sin([x, x_test]) + rng.normal(0, 0.3, (2, 14))
    curve = capacity_curve(x, y, x_test, y_test, 5)
    test_errors = {}
    for degree in range(6):
        model = LinearRegression(fit_intercept=False).fit(powers(x, degree), y)
        h = model.predict(powers(x_test, degree))
        train, test = mean_squared_error(y, model.predict(powers(x, degree))), mean_squared_error(y_test, h)
        assert_allclose(polynomial_fit(x, y, degree), model.coef_, atol=1e-9)
        assert_allclose(polynomial_predict(model.coef_, x_test), h, atol=1e-9)
        assert_allclose(prediction_error(y_test, h), test)
        assert_allclose([curve.train[degree], curve.test[degree]], [train, test])
        assert_allclose(generalization_gap(curve.train[degree], curve.test[degree]), test - train)
        test_errors[degree] = test
    assert best_candidate(curve.degrees, curve.test) == min(test_errors, key=test_errors.get)


def test_a_fit_through_every_point_survives_large_inputs():
    x, y = np.arange(1, 9) * 100, [3, 1, 4, 1, 5, 9, 2, 6]
    assert_allclose(polynomial_predict(polynomial_fit(x, y, 7), x), y, atol=1e-7)


@pytest.mark.parametrize("u", range(1, 9))
def test_every_classifier_averages_one_half_over_all_labelings(u):
    predicted = np.random.default_rng(u).integers(0, 2, u)
    labelings = list(itertools.product([0, 1], repeat=u))
    result = no_free_lunch(predicted)
    assert [tuple(row) for row in result.labelings] == labelings
    assert list(result.wrong) == [sum(a != b for a, b in zip(y, predicted, strict=True)) for y in labelings]
    assert list(result.counts) == [math.comb(u, j) for j in range(u + 1)]
    assert result.mean_error == 0.5


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (prediction_error, ([1, 2], [1]), "2 entries"),
        (generalization_gap, (-1, 2), "negative"),
        (polynomial_fit, ([1, 1, 2], [1, 2, 3], 2), "3 well-separated"),
        (polynomial_fit, ([0, 0], [1, 2], 1), "2 well-separated"),
        (polynomial_fit, ([1, 2, 3], [1, 2, 3], 1.5), "whole number"),
        (polynomial_fit, ([1, 2, 1e200], [1, 2, 3], 2), "too large"),
        (polynomial_predict, ([1] * 17, 2), "0 to 15"),
        (capacity_curve, ([1, 2], [1, 2], [1], [1], 10**12), "0 to 15"),
        (no_free_lunch, ([0] * 13,), "at most 12"),
        (no_free_lunch, ([0, 2],), "0 and 1"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
