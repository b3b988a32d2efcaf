import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from sklearn.metrics import log_loss, mean_squared_error

from quizzer_engine import losses_activations as engine
from quizzer_engine.checks import UndefinedError


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def test_linear_scores_and_squared_loss(rng):
    X, y, w, b = rng.normal(size=(7, 3)), rng.normal(size=7), rng.normal(size=3), rng.normal()
    h = engine.linear_scores(X, w, b)
    assert_allclose(h, [sum(row * w) + b for row in X])
    assert_allclose(engine.squared_loss(y, h), mean_squared_error(y, h) / 2)
    assert_allclose(engine.squared_loss(y, h, half=False), mean_squared_error(y, h))


def test_cross_entropy(rng):
    y, z = rng.integers(0, 2, 9), rng.normal(0, 3, 9)
    expected = log_loss(y, special.expit(z), labels=[0, 1])
    assert_allclose(engine.cross_entropy(y, special.expit(z)), expected)
    assert_allclose(engine.cross_entropy(y, special.expit(z), base=2), expected * np.log2(np.e))
    assert_allclose(engine.cross_entropy_from_scores(y, z), expected)


def test_cross_entropy_at_certainty():
    assert engine.cross_entropy([1, 0], [1, 0]) == 0
    assert engine.cross_entropy_from_scores([1, 0], [-1000, 1000]) == 1000


def test_sigmoid_and_slopes_keep_their_precision_in_the_tails(rng):
    z = rng.normal(0, [[1], [60]], (2, 20))
    assert_allclose(engine.sigmoid(z), special.expit(z), rtol=1e-12)
    assert_allclose(engine.sigmoid_slope(z), stats.logistic.pdf(z), rtol=1e-12)
    assert_allclose(engine.tanh_slope(z), np.cosh(z) ** -2, rtol=1e-12)


def test_softmax_goes_row_by_row(rng):
    z = rng.normal(0, 5, (4, 6))
    assert_allclose(engine.softmax(z), special.softmax(z, axis=1))
    assert_allclose(engine.softmax(z[0]), special.softmax(z[0]))


def test_logistic_distribution(rng):
    x, mu, gamma = rng.normal(0, 5, 8), rng.normal(), rng.uniform(0.2, 4)
    assert_allclose(engine.logistic_cdf(x, mu, gamma), stats.logistic.cdf(x, mu, gamma))
    assert_allclose(engine.logistic_density(x, mu, gamma), stats.logistic.pdf(x, mu, gamma))


@pytest.mark.filterwarnings("error")
def test_large_scores_do_not_overflow():
    assert list(engine.sigmoid([-1e4, 0, 1e4])) == [0, 0.5, 1]
    assert list(engine.softmax([5000, 5000, -5000])) == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    "name", ["sigmoid", "sigmoid_slope", "tanh_slope", "logistic_cdf", "logistic_density"]
)
def test_a_number_gives_a_number(name):
    assert isinstance(getattr(engine, name)(1), float)


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("squared_loss", ([1, 2], [1]), "2 entries"),
        ("squared_loss", ([], []), "empty"),
        ("cross_entropy", ([1], [0]), "infinite"),
        ("cross_entropy", ([1], [1.2]), "probabilities"),
        ("cross_entropy", ([-1], [0.5]), "only 0 and 1"),
        ("cross_entropy", ([1], [0.5], 1), "base"),
        ("linear_scores", ([[1, 2]], [1], 0), "2 entries"),
        ("sigmoid", (np.nan,), "finite"),
        ("logistic_cdf", (1, 0, 0), "positive"),
        ("logistic_density", (1, [0, 1], 1), "single numbers"),
    ],
)
def test_undefined_input_is_refused(name, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        getattr(engine, name)(*arguments)
