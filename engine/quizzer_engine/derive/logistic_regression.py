"""The logit, the likelihood and the gradients of logistic regression."""

from sympy import Derivative, Product, cancel, expand_log, log

from quizzer_engine.derive.algebra import each_sum, factored, released, shown_using, through_sigma
from quizzer_engine.derive.gradient_descent import mean_gradients, squared_loss
from quizzer_engine.derive.losses_activations import SIGMA_RULE
from quizzer_engine.derive.notation import (
    Expr,
    b,
    equation,
    h,
    h_i,
    i,
    logistic,
    m,
    over_samples,
    sigma,
    w,
    x,
    y,
    y_i,
    z,
)
from quizzer_engine.derive.work import Work

NAME_PREDICTION = "Write $h$ for the prediction.", "把预测值记作 $h$。"


def logit(work: Work) -> None:
    model = work.given(
        equation(h, logistic(z)),
        r"The model's probability, from a linear score $z = w \cdot x + b$.",
        r"模型由线性得分 $z = w \cdot x + b$ 给出的概率。",
    )
    odds = work.start(r"\text{odds}", h / (1 - h), "The odds.", "几率。")
    work.then(shown_using(odds, model), "Put in $h$.", "代入 $h$。")
    simplest = work.then(
        cancel(released(work.last)),
        "Multiply top and bottom by the denominator of $h$, and simplify.",
        "分子分母同乘 $h$ 的分母并化简。",
    )
    work.keep("odds")
    work.start("", log(odds), "The log-odds, or logit.", "对数几率（logit）。")
    work.then(log(simplest), "Put in the odds.", "代入几率。")
    work.then(
        expand_log(work.last, force=True),
        "The logarithm undoes the exponential, and leaves the linear score.",
        "对数与指数相消，剩下线性得分。",
    )
    work.keep()


def likelihood(work: Work, a: Expr, c: Expr) -> None:
    """Each sample of class 1 counts `a` times, and each of class 0 `c` times."""
    product = Product(h_i ** (a * y_i) * (1 - h_i) ** (c * (1 - y_i)), (i, 1, m))
    work.start(
        "J",
        -log(product) / m,
        "$J$ is minus the log-likelihood, divided by $m$. The likelihood is a product over "
        "independent samples, in which the label switches one factor off.",
        "$J$ 是负对数似然除以 $m$。样本相互独立，似然是各样本的连乘积；标签使两个因子中的一个变为 1。",
    )
    work.keep("start")
    work.then(
        work.last.replace(log, lambda inner: over_samples(log(inner.function))),
        "The logarithm of a product is the sum of the logarithms.",
        "乘积的对数等于对数之和。",
    )
    work.then(
        each_sum(work.last, lambda term, _: over_samples(expand_log(term, force=True))),
        "Split each logarithm and bring the exponents down. This is the cross-entropy.",
        "拆开每个对数，并把指数移到前面，即得交叉熵。",
    )
    work.keep()


def prediction_gradient(work: Work, a: Expr) -> None:
    """h = sigma(a (w x + b)), for one weight and its feature."""
    prediction = sigma(a * (w * x + b))
    for variable, name in ((w, "result"), (b, "b")):
        work.start(
            rf"\frac{{\partial h}}{{\partial {variable}}}",
            Derivative(prediction, variable),
            f"Differentiate the prediction with respect to ${variable}$. Any other weights are constants.",
            f"预测值对 ${variable}$ 求导，其余权重（如果有）视为常数。",
        )
        work.keep(f"{variable}-start")
        work.then(through_sigma(prediction, variable), *SIGMA_RULE)
        work.keep(f"{variable}-sigma")
        work.then(work.last.xreplace({prediction: h}), *NAME_PREDICTION)
        work.keep(name)


def _gradients(work: Work, loss: Expr, gain: Expr) -> None:
    prediction = sigma(gain * z)
    of_score = loss.xreplace({h: prediction})
    work.start(
        "",
        Derivative(of_score, z),
        "Differentiate one sample's loss with respect to its score $z$.",
        "单个样本的损失对得分 $z$ 求导。",
    )
    work.keep("start")
    work.then(through_sigma(of_score, z), *SIGMA_RULE)
    if (simpler := factored(work.last)).count_ops() < work.last.count_ops():
        work.then(simpler, "Multiply out, and cancel.", "展开并约分。")
    work.keep("score")
    slope = work.then(work.last.xreplace({prediction: h}), *NAME_PREDICTION)
    mean_gradients(work, loss, slope)


def cross_entropy_gradient(work: Work, a: Expr) -> None:
    """With h = sigma(a z)."""
    _gradients(work, -(y * log(h) + (1 - y) * log(1 - h)), a)


def squared_loss_gradient(work: Work, a: Expr, c: Expr) -> None:
    """With h = sigma(a z), and `c` times the course's squared loss."""
    _gradients(work, c * squared_loss(y, h), a)
