"""The derived results agree with SciPy and scikit-learn, and with the definitions worked numerically."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import optimize, signal, special, stats
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from quizzer_engine.derive import CATALOGUE, derive
from tests.derive.numeric import value
from tests.derive.worlds import M, at_top_eigenvector, world_for


def slope(function, point):
    return (function(point + 1e-6) - function(point - 1e-6)) / 2e-6


def both_gradients(v, loss, weights="w_"):
    """Of a loss of the linear scores."""
    scores = v.x__ @ getattr(v, weights) + v.b
    column = v.x__[:, vars(v)["@j"]]
    return {
        "result": slope(lambda t: loss(scores + t * column), 0),
        "b": slope(lambda t: loss(scores + t), 0),
    }


def both_slopes(v, function):
    return {
        "result": slope(lambda w: function(w * v.x + v.b), v.w),
        "b": slope(lambda b: function(v.w * v.x + b), v.b),
    }


def f1(v):
    score = metrics.fbeta_score([1, 0, 1], [1, 1, 0], beta=v.a**0.5, sample_weight=[v.TP, v.FP, v.FN])
    return {"result": score}


def likelihood(v):
    counts = np.where(v.y_, v.a, v.c)
    return {"result": metrics.log_loss(v.y_, v.h_, sample_weight=counts, normalize=False) / M}


def adagrad(v):
    gradients = np.full(4, v.g)
    v.t = len(gradients) - 1
    return {"result": v.eta * v.g / v.S**0.5, "constant": v.eta * v.g / np.linalg.norm(gradients)}


def rmsprop(v):
    squares = np.square([v.g_0, v.g_1, v.g_2, v.g_3])
    averaging = [1 - v.alpha], [1, -v.alpha]
    averages, _ = signal.lfilter(*averaging, squares[1:], zi=[v.alpha * squares[0]])
    v.k = 4
    weight = signal.lfilter(*averaging, signal.unit_impulse(5))[v.k]
    return {"step-1": averages[0], "step-2": averages[1], "result": averages[2], "weight": weight}


def standardization(v):
    scaled, scores = (v.x_ - v.c) / v.d, StandardScaler().fit_transform(v.x_[:, None])
    scores *= v.s / (v.a * v.s**v.p)
    return {"mean": scaled.mean(), "variance": scaled.var(), "z-mean": scores.mean(), "result": scores.var()}


def decay_update(v):
    weight = v.theta_[vars(v)["@j"]]
    error = both_gradients(v, lambda h: metrics.mean_squared_error(v.y_, h) / 2, "theta_")["result"]
    penalty = slope(lambda theta: v.c * v.lam / (2 * M**v.p) * theta**2, weight)
    step = weight - v.eta * (error + penalty)
    return {"gradient": error + penalty, "result": step, "factor": 1 - v.eta * penalty / weight}


def fit_svm(v):
    """Puts the solution in `v`. Scaling the objective by a and the margin by c only rescales it."""
    v.x_ = v.x_ + 4 * v.y_[:, None]
    machine = SVC(kernel="linear", C=1e8, tol=1e-10).fit(v.x_, v.y_)
    v.w, v.b, v.lam_ = v.c * machine.coef_[0], v.c * machine.intercept_[0], np.zeros(M)
    v.lam_[machine.support_] = v.a * v.c * np.abs(machine.dual_coef_[0])
    return v.a * (v.w @ v.w) / 2


def svm_primal(v):
    fit_svm(v)
    distances = np.abs(v.x_ @ v.w + v.b) / np.linalg.norm(v.w)
    vars(v)["@i"] = distances.argmin()
    return {"margin": distances.min(), "constraint": 0, "result": v.a / (2 * distances.min() ** 2)}


def svm_stationarity(v):
    return {"lagrangian": fit_svm(v), "result": v.w, "gradient": 0, "balance": 0}


def svm_five_points(v):
    labels = np.array([getattr(v, f"y_{i}") for i in range(1, 6)])
    machine = SVC(kernel="linear", C=1e8, tol=1e-10).fit(v.x__[:5] + 4 * labels[:, None], labels)
    multipliers = dict(zip(machine.support_, np.abs(machine.dual_coef_[0]), strict=True))
    vars(v).update({f"lam_{i + 1}": multipliers.get(i, 0) for i in range(5)})
    return {"result": 0}


def maximum_entropy(v):
    v.a, v.k = (1, 1) if v.k == 1 else (2, 3)

    def entropy(p):
        return stats.entropy([p / v.a] * v.a + [(1 - p) / v.k] * v.k, base=2)

    best = optimize.minimize_scalar(lambda p: -entropy(p), bounds=(0, 1), options={"xatol": 1e-9})
    return {"slope": slope(entropy, v.p), "result": best.x, "maximum": -best.fun}


def pca_eigenproblem(v):
    vars(v).update(at_top_eigenvector(vars(v)))
    fitted = PCA().fit(v.x__)
    v.v_ = fitted.components_[0]
    return {"result": 0, "variance": fitted.explained_variance_[0]}


def pca_two_features(v):
    data = v.x__[:, :2]
    fitted = PCA().fit(data)
    (v.C_11, v.C_12), (_, v.C_22) = np.cov(data.T)
    (v.v_1, v.v_2), v.lam = fitted.components_[0], fitted.explained_variance_[0]
    return {"variance": fitted.transform(data)[:, 0].var(ddof=1), "row-1": 0, "row-2": 0, "result": 0}


def stability_bound(v):
    def after(eta, steps):
        w = v.w
        for _ in range(steps):
            w -= eta * slope(lambda w: v.a * w**2 / 2, w)
        return w

    bound = optimize.brentq(lambda eta: abs(after(eta, 3)) - abs(v.w), 0.01, 10)
    return {"step": after(v.eta, 1), "result": bound}


ORACLES = {
    "f1": f1,
    "sigmoid-slope": lambda v: {"result": v.a * v.c * stats.logistic.pdf(v.a * v.z + v.b)},
    "log-sigmoid-slope": lambda v: {"result": slope(lambda z: v.c * special.log_expit(v.a * z + v.b), v.z)},
    "logistic-density": lambda v: {"result": stats.logistic.pdf(v.x, v.mu, v.gamma)},
    "softmax-shift": lambda v: {"result": special.softmax(v.z_ + v.c)[vars(v)["@j"]]},
    "two-class-softmax": lambda v: {"result": special.softmax([v.a * v.z_1 + v.b, v.c * v.z_2])[0]},
    "logit": lambda v: {"result": special.logit(special.expit(v.z)), "odds": 1 / special.expit(-v.z) - 1},
    "likelihood": likelihood,
    "prediction-gradient": lambda v: both_slopes(v, lambda z: special.expit(v.a * z)),
    "cross-entropy-gradient": lambda v: both_gradients(
        v, lambda z: metrics.log_loss(v.y_, special.expit(v.a * z))
    ),
    "squared-loss-gradient": lambda v: both_gradients(
        v, lambda z: v.c * metrics.mean_squared_error(v.y_, special.expit(v.a * z)) / 2
    ),
    "linear-gradient": lambda v: both_gradients(v, lambda h: v.c * metrics.mean_squared_error(v.y_, h) / 2),
    "sgd-gradient": lambda v: both_slopes(v, lambda h: v.c * metrics.mean_squared_error([v.y], [h]) / 2),
    "stability-bound": stability_bound,
    "adagrad": adagrad,
    "rmsprop": rmsprop,
    "standardization": standardization,
    "bias-variance": lambda v: {"result": np.mean((v.y + v.e - v.a * v.f - v.c) ** 2)},
    "decay-update": decay_update,
    "svm-primal": svm_primal,
    "svm-stationarity": svm_stationarity,
    "svm-five-points": svm_five_points,
    "svm-dual": lambda v: {"result": fit_svm(v), "balance": 0},
    "maximum-entropy": maximum_entropy,
    "pca-eigenproblem": pca_eigenproblem,
    "pca-two-features": pca_two_features,
    "optimal-centre": lambda v: {"result": np.average([*v.x_, v.b], weights=[*[1] * M, v.a])},
}


@pytest.mark.parametrize("general", [False, True])
@pytest.mark.parametrize("name", CATALOGUE)
def test_results_agree_with_an_oracle(name, general):
    results = derive(name, general and bool(CATALOGUE[name].parameters)).results
    rng = np.random.default_rng(2)
    for _ in range(3):
        values = SimpleNamespace(**world_for(name, general, rng))
        for result, expected in ORACLES[name](values).items():
            found = value(results[result], vars(values))
            assert np.allclose(found, expected, rtol=1e-5, atol=1e-5), result
