"""The bias-variance decomposition."""

from sympy import Add, Dummy, Mul, S, symbols

from quizzer_engine.derive.algebra import solved, using
from quizzer_engine.derive.notation import Expr, equation, expectation, y
from quizzer_engine.derive.work import Work

f, fbar, observed, u, e = symbols("f fbar y_D u e")


def _by_linearity(inside: Expr) -> Expr:
    """The expectation of each term, with what is not random in front."""
    parts = (term.as_independent(f, u, e, as_Add=False) for term in Add.make_args(inside.expand()))
    return Add(*(fixed if random == 1 else fixed * expectation(random) for fixed, random in parts))


def bias_variance(work: Work, a: Expr, c: Expr) -> None:
    """The expected squared error of the prediction a f + c."""
    deviation = work.given(
        equation(u, f - fbar),
        "How far the output $f$ lies from its mean over training sets.",
        "输出 $f$ 与它在各训练集上的均值之差。",
    )
    noise = work.given(
        equation(e, observed - y),
        "The noise: observed label less true value. Assume that it has mean 0 and is independent of $f$.",
        "噪声：观测标签减去真实值。假设它的均值为 0，且与 $f$ 独立。",
    )
    work.start("", expectation(u), "First, the mean deviation.", "先求偏离量的均值。")
    work.then(_by_linearity(using(u, deviation)), "The mean is a constant.", "均值是常数。")
    mean_deviation = work.then(
        work.last.xreplace({expectation(f): fbar}), "$E[f]$ is that mean.", "$E[f]$ 就是这个均值。"
    )

    work.start(
        r"\text{Err}",
        expectation((observed - a * f - c) ** 2),
        "The expected squared error.",
        "期望平方误差。",
    )
    work.then(
        using(work.last, solved(deviation, f), solved(noise, observed)),
        "Write it in $u$ and $e$.",
        "用 $u$ 和 $e$ 表示。",
    )
    fixed, random = work.last.args[0].base.expand().as_independent(u, e)
    bias = Dummy()
    terms = Add.make_args(_by_linearity((random - bias) ** 2))
    work.then(
        Add(*(Mul(*(part.xreplace({bias: -fixed}) for part in Mul.make_args(term))) for term in terms)),
        "Expand the square, and take constants out of each expectation.",
        "展开平方，并把常数提到期望之外。",
    )
    work.then(
        work.last.xreplace({expectation(u * e): expectation(u) * expectation(e)}),
        "The noise is independent of the prediction.",
        "噪声与预测值独立。",
    )
    work.then(
        work.last.xreplace({expectation(u): mean_deviation, expectation(e): S.Zero}),
        "Every cross term contains $E[u]$ or $E[e]$, and both are 0.",
        "每个交叉项都含 $E[u]$ 或 $E[e]$，而两者都为 0。",
    )
    variance, noise_level = symbols("V N")
    work.then(
        work.last.xreplace({expectation(u**2): variance, expectation(e**2): noise_level}),
        "What is left is the squared bias, the variance $V = E[u^2]$ and the noise $N = E[e^2]$.",
        "剩下的是偏差的平方、方差 $V = E[u^2]$ 和噪声 $N = E[e^2]$。",
    )
    work.keep()
