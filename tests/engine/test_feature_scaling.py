import statistics

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from quizzer_engine.checks import UndefinedError
from quizzer_engine.feature_scaling import (
    feature_stats,
    min_max_scale,
    min_max_unscale,
    standardize,
    unstandardize,
)


@pytest.mark.parametrize("seed", range(10))
def test_both_scalings_and_their_inverses_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(1, 5)
    train, new = rng.normal(30, 9, (rng.integers(2, 20), n)), rng.normal(30, 20, (6, n))
    stats = feature_stats(train)
    min_max, standard = MinMaxScaler().fit(train), StandardScaler().fit(train)
    assert_allclose(min_max_scale(new, stats.min, stats.max), min_max.transform(new))
    assert_allclose(min_max_unscale(new, stats.min, stats.max), min_max.inverse_transform(new))
    assert_allclose(standardize(new, stats.mean, stats.std), standard.transform(new))
    assert_allclose(unstandardize(new, stats.mean, stats.std), standard.inverse_transform(new))


def test_a_flat_list_is_one_feature_with_either_divisor():
    x = np.random.default_rng(0).normal(size=9).tolist()
    stats = feature_stats(x)
    assert stats.variance == pytest.approx(statistics.pvariance(x))
    assert feature_stats(x, ddof=1).std == pytest.approx(statistics.stdev(x))
    assert isinstance(standardize(3, stats.mean, stats.std), float)


def test_a_constant_feature_is_refused_despite_rounding():
    stats = feature_stats([0.1, 0.1, 0.1])
    with pytest.raises(UndefinedError, match="standard deviation"):
        standardize(0.1, stats.mean, stats.std)
    with pytest.raises(UndefinedError, match="maximum above"):
        min_max_scale(0.1, stats.min, stats.max)


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (feature_stats, ([],), "empty"),
        (feature_stats, ([4], 1), "ddof"),
        (feature_stats, ([1e300, -1e300],), "too large"),
        (standardize, ([[1], [2]], [0, 0], [1, 1]), "each feature"),
        (min_max_unscale, ([1, 2], [[0], [0]], [1, 1]), "same shape"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
