import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter

from quizzer_engine import adaptive_optimizers as adaptive
from quizzer_engine.checks import UndefinedError


@pytest.fixture(params=range(10))
def run(request):
    """A start, six gradients and a rate: of one weight for even seeds, and three for odd ones."""
    rng = np.random.default_rng(request.param)
    shape = (3,) if request.param % 2 else ()
    return rng.normal(size=shape), rng.normal(size=(6, *shape)), rng.uniform(0.1, 2)


@pytest.mark.parametrize(("epsilon", "inside"), [(0, True), (0.1, True), (0.1, False)])
def test_adagrad_matches_a_running_sum(run, epsilon, inside):
    w, gradients, eta = run
    trace = adaptive.adagrad_trace(w, gradients, eta, epsilon, inside)
    total = epsilon if inside else 0
    for t, g in enumerate(gradients):
        total = total + g * g
        rate = eta / (total**0.5 + (0 if inside else epsilon))
        assert_allclose(adaptive.adagrad_rate(gradients[: t + 1], eta, epsilon, inside), rate)
        assert_allclose(adaptive.adagrad(w, gradients[: t + 1], eta, epsilon, inside), w - rate * g)
        w = w - rate * g
        assert_allclose(trace.w[t + 1], w)


def test_adagrad_is_the_decayed_rate_over_the_root_mean_square(run):
    w, gradients, eta = run
    step = adaptive.decayed_rate(eta, 5) * gradients[5] / np.mean(gradients**2, axis=0) ** 0.5
    assert_allclose(adaptive.adagrad(w, gradients, eta), w - step)


@pytest.mark.parametrize("zero_start", [False, True])
def test_rmsprop_matches_a_linear_filter(run, zero_start):
    w, gradients, eta = run
    alpha = 0.8
    preload = gradients[:1] ** 2 * (0 if zero_start else alpha)
    sigmas = lfilter([1 - alpha], [1, -alpha], gradients**2, axis=0, zi=preload)[0] ** 0.5
    trace = adaptive.rmsprop_trace(w, gradients, eta, alpha, zero_start)
    assert_allclose(trace.divisors, sigmas)
    assert_allclose(trace.w[0], w)
    assert_allclose(np.diff(trace.w, axis=0), -eta * gradients / sigmas)
    assert_allclose(adaptive.rmsprop(trace.w[5], gradients, eta, alpha, zero_start), trace.w[6])
    assert_allclose(adaptive.rmsprop_sigma(sigmas[4], gradients[5], alpha), sigmas[5])
    assert_allclose(adaptive.rmsprop_step(trace.w[5], gradients[5], sigmas[5], eta), trace.w[6])


@pytest.mark.parametrize(
    ("on_quadratic", "from_gradients"),
    [
        (adaptive.adagrad_on_quadratic, adaptive.adagrad_trace),
        (adaptive.rmsprop_on_quadratic, adaptive.rmsprop_trace),
    ],
)
def test_a_quadratic_trace_follows_central_differences(run, on_quadratic, from_gradients):
    w, (a, c, *_), eta = run
    a = abs(a)
    trace = on_quadratic(w, a, c, eta, 5, 0.6)
    visited = trace.w[:-1]
    slopes = (a * (visited + 1e-6 - c) ** 2 - a * (visited - 1e-6 - c) ** 2) / 2e-6
    assert_allclose(trace.gradients, slopes, atol=1e-7)
    assert_allclose(trace.w, from_gradients(w, trace.gradients, eta, 0.6).w)


@pytest.mark.parametrize("g", [-1e200, -2, -1e-200])
def test_the_first_step_goes_downhill_by_eta_at_any_scale(g):
    assert adaptive.adagrad(1, [g], 0.5) == adaptive.rmsprop(1, [g], 0.5, 0.9) == 1.5


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (adaptive.adagrad, (1, [0, 0], 0.5), "divides by 0"),
        (adaptive.rmsprop, (1, [0], 0.5, 0.9), "divides by 0"),
        (adaptive.adagrad, (1, [], 0.5), "empty"),
        (adaptive.adagrad, ([1, 2], [3, 4], 0.5), "shape of w"),
        (adaptive.adagrad, (1, [3], -0.5), "eta"),
        (adaptive.adagrad, (1, [3], 0.5, -1), "epsilon"),
        (adaptive.rmsprop, (1, [3], 0.5, 9), "alpha"),
        (adaptive.rmsprop_step, (1, 3, -3, 0.5), "negative"),
        (adaptive.decayed_rate, (0.5, -1), "from 0"),
        (adaptive.adagrad_on_quadratic, (1, 1, 0, 0.5, 10**9), "steps"),
        (adaptive.rmsprop_on_quadratic, ([1] * 2000, [1] * 2000, [0] * 2000, 0.5, 2000, 0.9), "at most"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
