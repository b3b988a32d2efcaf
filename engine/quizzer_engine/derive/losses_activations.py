"""The sigmoid, the logistic distribution and softmax."""

from sympy import Add, Derivative, Wild, exp, expand_power_exp, log, powsimp, symbols

from quizzer_engine.derive.algebra import (
    constants_out,
    exp_from_sigma,
    factored,
    solved,
    through_sigma,
    using,
)
from quizzer_engine.derive.notation import Expr, at, equation, j, k, logistic, mu, over_features, sigma, x, z
from quizzer_engine.derive.work import Work

CHAIN_RULE = "Differentiate by the chain rule.", "用链式法则求导。"
SIGMA_RULE = (
    r"Use the chain rule, with $\sigma' = \sigma(1 - \sigma)$.",
    r"用链式法则，其中 $\sigma' = \sigma(1 - \sigma)$。",
)
ISOLATE_EXP = "Solve it for the exponential.", "从中解出指数项。"
REPLACE_EXP = "Replace the exponential, and simplify.", "替换指数项并化简。"
WANTED_SLOPE = "The slope that we want.", "要求的导数。"


def sigmoid_slope(work: Work, a: Expr, b: Expr, c: Expr) -> None:
    """The derivative of c sigma(a z + b), from the definition of sigma."""
    score = a * z + b
    definition = work.given(equation(sigma(score), logistic(score)), "The definition.", "定义。")
    exponential = work.then(exp_from_sigma(score), *ISOLATE_EXP)
    work.start("", Derivative(c * sigma(score), z), *WANTED_SLOPE)
    work.keep("start")
    work.then(using(work.last, definition), "Put in the definition.", "代入定义。")
    work.then(work.last.doit(), *CHAIN_RULE)
    work.keep("exp")
    work.then(factored(using(work.last, exponential)), *REPLACE_EXP)
    work.keep()


def log_sigmoid_slope(work: Work, a: Expr, b: Expr, c: Expr) -> None:
    """The derivative of c ln sigma(a z + b)."""
    function = c * log(sigma(a * z + b))
    work.start("", Derivative(function, z), *WANTED_SLOPE)
    work.keep("start")
    work.then(
        through_sigma(function, z),
        r"Use the chain rule, with $(\ln \sigma)' = \sigma'/\sigma = \sigma(1 - \sigma)/\sigma$.",
        r"用链式法则，其中 $(\ln \sigma)' = \sigma'/\sigma = \sigma(1 - \sigma)/\sigma$。",
    )
    work.keep()


def logistic_density(work: Work) -> None:
    cdf, gamma = symbols("F gamma")
    definition = equation(cdf, logistic((x - mu) / gamma))
    work.given(definition, "The logistic distribution function.", "逻辑斯谛分布的分布函数。")
    exponential = work.then(solved(definition, *definition.atoms(exp)), *ISOLATE_EXP)
    work.start(
        "f(x)", Derivative(definition.rhs, x), "The density is the slope of $F$.", "密度是 $F$ 的导数。"
    )
    work.keep("start")
    work.then(work.last.doit(), *CHAIN_RULE)
    work.keep("exp")
    work.then(factored(using(work.last, exponential)), *REPLACE_EXP)
    work.keep()


def softmax_shift(work: Work) -> None:
    c = symbols("c")
    work.start(
        r"\operatorname{softmax}(z + c)_j",
        exp(at("z", j) + c) / over_features(exp(at("z", k) + c)),
        "Add the same $c$ to every score.",
        "给每个得分加上同一个 $c$。",
    )
    work.then(expand_power_exp(work.last), "Split each exponential.", "拆开每个指数项。")
    work.then(
        constants_out(work.last),
        r"Take $e^c$ out of the sum and cancel it, which leaves $\operatorname{softmax}(z)_j$.",
        r"把 $e^c$ 提到求和号外并约去，剩下的正是 $\operatorname{softmax}(z)_j$。",
    )
    work.keep()


def two_class_softmax(work: Work, a: Expr, b: Expr, c: Expr) -> None:
    """The first of two classes, whose scores are a z_1 + b and c z_2."""
    z_1, z_2 = symbols("z_1 z_2")
    weights = exp(a * z_1 + b), exp(c * z_2)
    work.start("p", weights[0] / Add(*weights), "Softmax over two scores.", "对两个得分取 Softmax。")
    work.keep("start")
    work.then(
        1 / Add(*(powsimp(weight / weights[0]) for weight in weights)),
        "Divide top and bottom by the numerator.",
        "分子分母同除以分子。",
    )
    exponent = Wild("u")
    work.then(
        sigma(-work.last.match(1 / (1 + exp(exponent)))[exponent]),
        r"That is $\sigma(u) = 1/(1 + e^{-u})$, at the difference of the scores.",
        r"这正是 $\sigma(u) = 1/(1 + e^{-u})$，其中 $u$ 为两个得分之差。",
    )
    work.keep()
