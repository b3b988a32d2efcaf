"""Weight decay."""

from sympy import Derivative, collect, expand_mul

from quizzer_engine.derive.algebra import constants_out, differentiated
from quizzer_engine.derive.gradient_descent import linear_score, squared_loss
from quizzer_engine.derive.notation import (
    Expr,
    at,
    equation,
    eta,
    h_i,
    j,
    k,
    lam,
    m,
    over_features,
    over_samples,
    y_i,
)
from quizzer_engine.derive.work import Work


def decay_update(work: Work, c: Expr, p: Expr) -> None:
    """The penalty is c lambda / (2 m^p) times the sum of the squared weights."""
    theta_j = at("theta", j)
    model = work.given(
        equation(h_i, linear_score("theta")),
        "The model. Its intercept is not penalized.",
        "模型的预测值。截距不参与惩罚。",
    )
    error = squared_loss(y_i, h_i)
    penalty = c * lam / (2 * m**p) * over_features(at("theta", k) ** 2)
    work.start(
        r"\frac{\partial L}{\partial \theta_j}",
        Derivative(constants_out(over_samples(error) / m) + penalty, theta_j),
        "The loss is the squared error plus the penalty.",
        "损失由平方误差和惩罚项组成。",
    )
    work.then(
        over_samples(error.diff(h_i) * differentiated(model.rhs, theta_j)) / m
        + differentiated(penalty, theta_j),
        r"The slope of $h_i$ is the one entry $x_{ij}$, and only one term of the penalty has $\theta_j$.",
        r"$h_i$ 的导数是单个分量 $x_{ij}$；惩罚项中只有一项含 $\theta_j$。",
    )
    slope = work.keep("gradient")
    work.start(r"\theta_j'", theta_j - eta * slope, "One step of gradient descent.", "做一步梯度下降。")
    work.then(
        collect(theta_j + expand_mul(work.last - theta_j, deep=False), theta_j),
        r"Gather the terms in $\theta_j$. Its bracket is the decay factor.",
        r"合并含 $\theta_j$ 的项，括号内即衰减因子。",
    )
    work.keep("factor", work.keep().coeff(theta_j))
