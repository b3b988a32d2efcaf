import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.neural_network import MLPClassifier

from quizzer_engine import logistic_regression as engine
from quizzer_engine.checks import UndefinedError

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
XOR = [0, 1, 1, 0]
LOSSES = {"cross-entropy": log_loss, "squared": lambda y, h: mean_squared_error(y, h) / 2}


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def problem(rng):
    X, w, b = rng.normal(size=(40, 2)), rng.normal(size=2), rng.normal()
    return X, rng.binomial(1, special.expit(X @ w + b)), w, b


def test_probability_log_odds_and_likelihood(problem):
    X, y, w, b = problem
    h = engine.logistic_probability(X, w, b)
    assert_allclose(h, special.expit(X @ w + b))
    assert_allclose(engine.logit(h), special.logit(h))
    assert_allclose(engine.bernoulli_likelihood(y, h), stats.bernoulli.pmf(y, h).prod())


def test_the_boundary_has_the_threshold_probability(problem, rng):
    _, _, w, b = problem
    first, threshold = rng.normal(), rng.uniform()
    assert_allclose(
        special.expit(w @ [first, engine.logistic_boundary(w, b, first, threshold)] + b), threshold
    )
    assert_allclose(special.expit(w[0] * engine.logistic_boundary(w[0], b) + b), 0.5)


@pytest.mark.parametrize("name", LOSSES)
def test_loss_and_gradient_match_central_differences(problem, name):
    X, y, w, b = problem
    theta = np.append(w, b)

    def loss(theta):
        return LOSSES[name](y, special.expit(X @ theta[:2] + theta[2]))

    expected = [(loss(theta + step) - loss(theta - step)) / 2e-6 for step in 1e-6 * np.eye(3)]
    gradient = engine.logistic_gradient(X, y, w, b, name)
    assert_allclose([*gradient.w, gradient.b], expected, atol=1e-8)
    given = engine.logistic_gradient_given(X, y, special.expit(X @ w + b), name)
    assert_allclose([*given.w, given.b], expected, atol=1e-8)
    assert_allclose(engine.logistic_loss(X, y, w, b, name), loss(theta))


def test_stochastic_descent_matches_scikit_learn(problem):
    X, y, w, b = problem
    run = engine.logistic_descent(X, y, w, b, 0.2, epochs=2, batch_size=1)
    model = SGDClassifier(
        "log_loss", penalty=None, learning_rate="constant", eta0=0.2, shuffle=False, max_iter=2, tol=None
    ).fit(X, y, coef_init=w.copy(), intercept_init=b)
    assert_allclose([*run.w, run.b], [*model.coef_[0], *model.intercept_])
    assert_allclose(run.loss, log_loss(y, model.predict_proba(X)))


@pytest.mark.filterwarnings("ignore:Setting penalty")
def test_the_fit_matches_scikit_learn_in_any_units(problem):
    X, y, _, _ = problem
    model, fit = LogisticRegression(C=np.inf, tol=1e-10).fit(X, y), engine.logistic_fit(X, y)
    assert_allclose([*fit.w, fit.b], [*model.coef_[0], *model.intercept_], atol=1e-5)
    assert_allclose(fit.loss, log_loss(y, model.predict_proba(X)))
    assert (np.diff(fit.losses) < 1e-12).all()
    assert_allclose(engine.logistic_fit(X * [1e8, 1e-8] + [1e10, 0], y).w * [1e8, 1e-8], fit.w)


def test_separability_matches_a_linear_program(rng):
    verdicts = []
    for _ in range(40):
        m, n = rng.integers(2, 10), rng.integers(1, 4)
        X, y = rng.integers(-2, 3, (m, n)), rng.integers(0, 2, m)  # a small grid, so that points often touch
        rows = np.column_stack([X, np.ones(m)]) * (1 - 2 * y)[:, None]
        verdicts.append(linprog(np.zeros(n + 1), rows, -np.ones(m), bounds=(None, None)).success)
        assert engine.linearly_separable(X, y) == verdicts[-1]
    assert set(verdicts) == {True, False}


def test_xor_needs_a_new_feature_or_a_hidden_layer():
    assert not engine.linearly_separable(CORNERS, XOR)
    assert engine.linearly_separable([[a, b, a * b] for a, b in CORNERS], XOR)
    assert list(engine.two_layer_forward(CORNERS, [[8, 8], [8, 8]], [-4, -12], [6, -6], -3).label) == XOR


def test_two_layer_forward_matches_scikit_learn(problem):
    X, y, _, _ = problem
    model = MLPClassifier((3,), activation="logistic", random_state=0).partial_fit(X, y, classes=[0, 1])
    (hidden_w, output_w), (hidden_b, output_b) = model.coefs_, model.intercepts_
    forward = engine.two_layer_forward(X, hidden_w.T, hidden_b, output_w[:, 0], output_b[0])
    assert_allclose(forward.output, model.predict_proba(X)[:, 1])
    assert_allclose(forward.label, model.predict(X))


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("logit", (1,), "strictly between"),
        ("logistic_boundary", ([1, 0], 1, 2), "last weight"),
        ("logistic_boundary", ([1, 2], 1), "others"),
        ("logistic_gradient", ([1], [1], 1, 0, "hinge"), "loss must be"),
        ("logistic_fit", ([1, 2, 3, 4], [0, 0, 1, 1]), "separates"),
        ("logistic_fit", ([1, 2, 2, 3], [0, 0, 1, 1]), "separates"),
        ("logistic_fit", ([1, 2, 3], [1, 1, 1]), "separates"),
        ("logistic_fit", ([[1, 2], [2, 4], [3, 6]], [0, 1, 0]), "not unique"),
        ("linearly_separable", (np.zeros(2001), np.zeros(2001)), "at most"),
        ("two_layer_forward", (CORNERS, [[1, 2, 3]], 0, 1, 0), "column"),
        ("two_layer_forward", (np.ones(2000), np.ones(2000), np.ones(2000), np.ones(2000), 0), "at most"),
    ],
)
def test_undefined_input_is_refused(name, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        getattr(engine, name)(*arguments)
