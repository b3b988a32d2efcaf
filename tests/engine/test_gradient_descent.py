import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.neural_network import MLPRegressor

from quizzer_engine import gradient_descent as engine
from quizzer_engine.checks import UndefinedError


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def problem(rng):
    return rng.normal(size=(7, 2)), rng.normal(size=7), rng.normal(size=2), rng.normal()


@pytest.mark.parametrize(("half", "divisor"), [(True, 2), (False, 1)])
def test_gradient_matches_central_differences(problem, half, divisor):
    X, y, w, b = problem
    theta = np.append(w, b)

    def loss(theta):
        return mean_squared_error(y, X @ theta[:2] + theta[2]) / divisor

    expected = [(loss(theta + step) - loss(theta - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    gradient = engine.linear_gradient(X, y, w, b, half)
    assert_allclose([*gradient.w, gradient.b], expected, atol=1e-8)


@pytest.mark.parametrize("batch_size", [1, 3, None])
def test_descent_matches_scikit_learn(problem, rng, batch_size):
    X, y, w, b = problem
    order = rng.permutation(7)
    model = MLPRegressor(
        hidden_layer_sizes=(),
        solver="sgd",
        momentum=0,
        shuffle=False,
        alpha=0,
        learning_rate_init=0.1,
        batch_size=batch_size or 7,
    ).partial_fit(X, y)
    model.coefs_[0][:, 0], model.intercepts_[0][:] = w, b
    for _ in range(2):
        model.partial_fit(X[order], y[order])
    run = engine.linear_descent(X, y, w, b, 0.1, epochs=2, batch_size=batch_size, order=order)
    assert_allclose([*run.w, run.b], [*model.coefs_[0][:, 0], *model.intercepts_[0]])
    assert_allclose(run.loss, mean_squared_error(y, model.predict(X)) / 2)


def test_the_trace_holds_every_update_and_the_full_loss(problem):
    X, y, w, b = problem
    run = engine.linear_descent(X, y, w, b, 0.1, batch_size=3)
    assert run.updates == 3
    assert_allclose([*run.ws[0], run.bs[0]], [*w, b])
    assert_allclose(np.diff(run.ws, axis=0), [-0.1 * gradient.w for gradient in run.gradients])
    assert_allclose(np.diff(run.bs), [-0.1 * gradient.b for gradient in run.gradients])
    assert_allclose(run.losses, [mean_squared_error(y, h) / 2 for h in run.ws @ X.T + run.bs[:, None]])


def test_batch_descent_reaches_the_least_squares_fit(problem):
    X, y, w, b = problem
    model, run = LinearRegression().fit(X, y), engine.linear_descent(X, y, w, b, 0.5, epochs=300)
    assert_allclose([*run.w, run.b], [*model.coef_, model.intercept_], atol=1e-6)


def test_updates_per_epoch_counts_the_batches():
    for m in range(1, 20):
        for size in range(1, 25):
            assert engine.updates_per_epoch(m, size) == len(range(0, m, size))


def test_directional_derivative_is_the_slope_along_the_line(rng):
    point, direction = rng.normal(size=(2, 3))
    unit = direction / np.sqrt(sum(direction**2))
    expected = approx_fprime([0], lambda t: np.sin(point + t * unit).sum())[0]
    assert_allclose(engine.directional_derivative(np.cos(point), direction), expected, atol=1e-6)


def test_descent_on_a_quadratic_converges_only_below_the_limit(rng):
    a = rng.uniform(0.5, 9)
    limit = engine.stable_rate_limit([a / 2, a])
    assert abs(engine.quadratic_descent(a, 1, 0.99 * limit, 500)[-1]) < 1e-3
    assert abs(engine.quadratic_descent(a, 1, 1.01 * limit, 500)[-1]) > 1e3
    iterates = engine.quadratic_descent(a, 3, 0.1, 5)
    assert_allclose(iterates[1:], iterates[:-1] - 0.1 * a * iterates[:-1])
    assert_allclose(iterates[1], engine.descent_step(3, 3 * a, 0.1))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("linear_descent", ([1, 9], [1, 2], 1, 0, 50, 500), "diverges"),
        ("linear_descent", ([1, 9], [1, 2], 1, 0, 0.01, 10**9), "at most"),
        ("linear_descent", ([1, 9], [1, 2], 1, 0, -0.1), "positive"),
        ("linear_descent", ([1, 9], [1, 2], 1, 0, 0.1, 1, 0), "batch_size"),
        ("linear_descent", ([1, 9], [1, 2], 1, 0, 0.1, 1, 1, [1, 1]), "order"),
        ("linear_gradient", ([1, 9], [1], 1, 0), "2 entries"),
        ("descent_step", ([1, 2], 1, 0.1), "same shape"),
        ("updates_per_epoch", (10, 2.5), "whole number"),
        ("directional_derivative", ([1, 2], [0, 0]), "zero"),
        ("stable_rate_limit", ([1, 0],), "positive"),
        ("quadratic_descent", (1, 1, 50, 1000), "diverges"),
        ("quadratic_descent", (1, 1, 0.1, 10**9), "at most"),
    ],
)
def test_undefined_input_is_refused(name, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        getattr(engine, name)(*arguments)
