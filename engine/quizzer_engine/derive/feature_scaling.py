"""Standardization."""

from sympy import powsimp, symbols

from quizzer_engine.derive.algebra import (
    constants_out,
    each_sum,
    factored,
    released,
    shown_using,
    solved,
    split_sums,
    using,
)
from quizzer_engine.derive.notation import Expr, equation, m, mu, over_samples, x_i
from quizzer_engine.derive.work import Work


def standardization(work: Work, a: Expr, p: Expr) -> None:
    """The mean and variance of (x - c)/d, and then with c = mu and d = a s^p, as in the z-score."""
    c, d, s = symbols("c d s")
    values, squares = over_samples(x_i), over_samples((x_i - mu) ** 2)
    work.given(equation(mu, values / m), "The feature's mean.", "特征的均值。")
    total = solved(work.last, values)
    work.given(
        equation(s**2, squares / m),
        "Its variance; $s$ is its standard deviation.",
        "特征的方差，$s$ 为标准差。",
    )
    total_square = solved(work.last, squares)

    scaled = (x_i - c) / d
    work.start(
        r"\bar{u}",
        over_samples(scaled) / m,
        "The mean of the shifted, scaled values $u_i$.",
        "平移并缩放后各值 $u_i$ 的均值。",
    )
    work.then(
        split_sums(work.last),
        "Sum term by term; the constant comes $m$ times.",
        "逐项求和，常数项共出现 $m$ 次。",
    )
    work.then(factored(using(work.last, total)), r"The values add up to $m\mu$.", r"各原始值之和为 $m\mu$。")
    mean = work.keep("mean")

    work.start(
        r"\operatorname{Var}(u)", over_samples((scaled - mean) ** 2) / m, "Their variance.", "它们的方差。"
    )
    work.then(
        constants_out(
            each_sum(
                work.last, lambda term, _: over_samples((term.base * d).expand() ** term.exp / d**term.exp)
            )
        ),
        "The shift cancels, and the divisor comes out squared.",
        "平移量相消，除数以平方的形式提出。",
    )
    work.then(
        using(work.last, total_square), "The squared deviations add up to $m s^2$.", "离差平方和为 $m s^2$。"
    )
    variance = work.keep("variance")

    divisor = a * s**p
    reason = (
        (r"A z-score has $c = \mu$ and $d = s$.", r"z 分数取 $c = \mu$、$d = s$。")
        if divisor == s
        else (r"Now subtract $\mu$, and put in the new divisor.", r"现在改为减去 $\mu$，并代入新的除数。")
    )
    for label, value, name in ((r"\bar{z}", mean, "z-mean"), (r"\operatorname{Var}(z)", variance, "result")):
        work.start(label, shown_using(value, equation(c, mu), equation(d, divisor)), *reason)
        work.then(powsimp(released(work.last)), "Cancel.", "化简。")
        work.keep(name)
