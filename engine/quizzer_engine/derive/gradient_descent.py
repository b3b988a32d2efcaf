"""Gradients of a mean loss, and when descent is stable."""

from sympy import Derivative, Lt, Mul, S, Symbol, factor

from quizzer_engine.derive.algebra import constants_out, differentiated, factored, solved
from quizzer_engine.derive.notation import (
    Expr,
    at,
    b,
    equation,
    eta,
    h,
    h_i,
    i,
    j,
    k,
    m,
    over_features,
    over_samples,
    w,
    x,
    y,
    y_i,
    z_i,
)
from quizzer_engine.derive.work import Work


def linear_score(weights: str) -> Expr:
    return over_features(at(weights, k) * at("x", i, k)) + b


def squared_loss(label: Expr, prediction: Expr) -> Expr:
    return (prediction - label) ** 2 / 2


def mean_gradients(work: Work, loss: Expr, slope: Expr, score: Expr = z_i) -> None:
    """Both gradients of the mean of `loss`, given its `slope` by the linear score. Both are in y and h."""
    loss, slope = (expr.xreplace({y: y_i, h: h_i}) for expr in (loss, slope))
    sign = -1 if all(term.could_extract_minus_sign() for term in loss.as_ordered_terms()) else 1
    mean_loss = constants_out(sign * over_samples(sign * loss) / m)
    definition = equation(score, linear_score("w"))
    work.given(definition, "The linear part of the model, for sample $i$.", "模型在样本 $i$ 上的线性部分。")
    for variable, name, shown, en, zh in (
        (
            at("w", j),
            "result",
            "w_j",
            "$w_j$ appears only in $w_j x_{ij}$",
            "其中只有 $w_j x_{ij}$ 含 $w_j$",
        ),
        (b, "b", "b", "its derivative with respect to $b$ is 1", "它对 $b$ 的导数为 1"),
    ):
        label = rf"\frac{{\partial L}}{{\partial {shown}}}"
        work.start(
            label, Derivative(mean_loss, variable), f"The gradient for ${shown}$.", f"关于 ${shown}$ 的梯度。"
        )
        inner = Derivative(score, variable)
        work.then(
            constants_out(over_samples(slope * inner) / m),
            "Use the chain rule in each sample's term.",
            "对每个样本的项用链式法则。",
        )
        work.then(
            work.last.xreplace({inner: differentiated(definition.rhs, variable)}),
            f"Differentiate the linear part: {en}.",
            f"对线性部分求导：{zh}。",
        )
        work.keep(name)


def linear_gradient(work: Work, c: Expr) -> None:
    """`c` times the course's squared loss."""
    loss = c * squared_loss(y, h)
    mean_gradients(work, loss, factored(loss.diff(h)), score=h_i)


def sgd_gradient(work: Work, c: Expr) -> None:
    """`c` times the loss of one sample with one feature."""
    loss = c * squared_loss(y, w * x + b)
    for variable, name in ((w, "result"), (b, "b")):
        work.start(
            "",
            Derivative(loss, variable),
            f"Differentiate one sample's loss with respect to ${variable}$.",
            f"单个样本的损失对 ${variable}$ 求导。",
        )
        work.keep(f"{variable}-start")
        work.then(
            factored(work.last.doit()),
            "The square gives twice the residual, times the residual's own slope.",
            "平方项求导得残差的 2 倍，再乘以残差自身的导数。",
        )
        work.keep(name)


def stability_bound(work: Work) -> None:
    a = Symbol("a")
    step = w - eta * Derivative(a * w**2 / 2, w)
    work.start("w'", step, "One step of descent on a quadratic loss.", "在二次损失上做一步梯度下降。")
    work.keep("start")
    work.then(step.doit(), "Differentiate.", "求导。")
    work.then(
        factored(work.last), "Each step multiplies $w$ by the same factor.", "每一步都把 $w$ 乘以同一个因子。"
    )
    ratio = work.keep("step") / w
    work.given(
        Lt(ratio**2, 1, evaluate=False),
        "Its powers tend to 0 exactly when its square is below 1.",
        "当且仅当该因子的平方小于 1 时，它的幂趋于 0。",
    )
    product = factor(work.last.lhs - work.last.rhs)
    work.then(Lt(product, S.Zero, evaluate=False), "Subtract 1 and factorize.", "两边减 1 并分解因式。")
    (bracket,) = set(Mul.make_args(product)) - {a, eta}
    work.then(
        Lt(*solved(equation(bracket, 0), eta).args, evaluate=False),
        r"The curvature and $\eta$ are positive, so the bracket must be negative.",
        r"曲率和 $\eta$ 都为正，所以括号内必须为负。",
    )
    work.keep("result", work.last.rhs)
