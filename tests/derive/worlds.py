"""Random values for each derivation's symbols, and definitions of those that depend on others."""

import numpy as np

from quizzer_engine.derive import CATALOGUE

M, N = 6, 3
SCORE = "sum_k(w_k*x_ik) + b"
LOGISTIC = {"h": "sigma(a*z)", "h_": "sigma(a*z_i)", "z_": SCORE}
DEFINITIONS = {
    "f1": {"P": "TP/(TP + FP)", "R": "TP/(TP + FN)"},
    "logistic-density": {"F": "sigma((x - mu)/gamma)"},
    "logit": {"h": "sigma(z)"},
    "prediction-gradient": {"h": "sigma(a*(w*x + b))"},
    "cross-entropy-gradient": LOGISTIC,
    "squared-loss-gradient": LOGISTIC,
    "linear-gradient": {"h_": SCORE},
    "adagrad": {"eta_t": "eta/sqrt(t + 1)", "sigma_t": "sqrt(S/(t + 1))"},
    "decay-update": {"h_": "sum_k(theta_k*x_ik) + b"},
    "svm-primal": {"d": "c/norm(w)"},
    "svm-dual": {"w": "sum_i(lambda_i*y_i*x_i)/a"},
    "bias-variance": {"u": "f - fbar", "y_D": "y + e", "V": "E(u^2)", "N": "E(e^2)"},
}
POSITIVE = "a c d k g t S eta gamma lam TP FP FN C_11 C_22".split()  # noqa: SIM905
ANY_SIGN = "b w x y z mu z_1 z_2 g_0 g_1 g_2 g_3 v_1 v_2 C_12".split()  # noqa: SIM905


def _svm(world, rng):
    labels, multipliers = np.array([1, -1] * (M // 2)), rng.uniform(0.2, 2, M)
    multipliers[labels > 0] *= multipliers[labels < 0].sum() / multipliers[labels > 0].sum()
    return {"w": world["w_"], "x_": world["x__"], "y_": labels, "lam_": multipliers, "#j": M}


def _particular(name, world, rng):
    if name == "svm-five-points":
        labels = {f"y_{i}": label for i, label in enumerate(rng.permutation([1, 1, -1, -1, -1]), start=1)}
        return labels | {f"lam_{i}": rng.uniform(0.2, 2) for i in range(1, 6)}
    if name.startswith("svm"):
        return _svm(world, rng)
    if name == "standardization":
        return {"mu": world["x_"].mean(), "s": world["x_"].std()}
    if name == "pca-eigenproblem":
        return {"C__": np.cov(world["x__"].T), "#i": N}
    if name == "bias-variance":
        # Every prediction meets every noise value, which makes them independent.
        predictions, noise = rng.normal(size=(5, 1)), rng.normal(size=(1, 4))
        return {"f": predictions, "fbar": predictions.mean(), "e": noise - noise.mean()}
    return {}


def world_for(name, general, rng):
    world = {key: rng.uniform(0.5, 2) for key in POSITIVE} | {key: rng.normal() for key in ANY_SIGN}
    world |= {"p": rng.uniform(0.1, 0.9), "alpha": rng.uniform(0.1, 0.9), "m": M}
    world |= {"#i": M, "#k": N, "@i": rng.integers(M), "@j": rng.integers(N)}
    world |= {key: rng.normal(size=N) / 2 for key in ("w_", "theta_", "v_", "z_")}
    world |= {"x__": rng.normal(size=(M, N)), "x_": rng.normal(size=M)}
    world |= {"y_": rng.permutation([0, 1] * (M // 2)), "h_": rng.uniform(0.1, 0.9, M)}
    if not general:
        world |= CATALOGUE[name].parameters
    return world | _particular(name, world, rng) | DEFINITIONS.get(name, {})


def at_top_eigenvector(world):
    values, vectors = np.linalg.eigh(world["C__"])
    return world | {"lam": values[-1], "v_": vectors[:, -1]}
