"""Entropy."""

from sympy import Derivative, exp, expand_log, factor, log

from quizzer_engine.derive.algebra import factored, solved, using
from quizzer_engine.derive.notation import Expr, equation, log2, p
from quizzer_engine.derive.work import Work


def maximum_entropy(work: Work, a: Expr, k: Expr) -> None:
    """`a` classes share the probability p equally, and `k` others share the rest."""
    entropy = -p * log2(p / a) - (1 - p) * log2((1 - p) / k)
    work.start(
        "H'(p)", Derivative(entropy, p), "The slope of the entropy, in bits.", "熵（以比特为单位）的导数。"
    )
    work.keep("start")
    in_nats = entropy.replace(log2, log)
    work.then(
        Derivative(in_nats, p) / log(2), r"$\log_2 u = \ln u / \ln 2$.", r"$\log_2 u = \ln u / \ln 2$。"
    )
    logarithms = in_nats.diff(p)
    work.then(
        logarithms / log(2),
        "By the product rule; the two constants cancel.",
        "用乘积法则求导，两个常数项相消。",
    )
    ratio = exp(logarithms)
    work.then(log2(ratio), "Join the logarithms.", "合并对数。")
    work.given(
        equation(work.keep("slope"), 0),
        "The slope falls as $p$ grows, so $H$ is greatest where it is zero.",
        "导数随 $p$ 增大而减小，所以 $H$ 在导数为零处最大。",
    )
    work.then(equation(ratio, exp(0)), "A logarithm is 0 only at 1.", "只有 1 的对数为 0。")
    best = work.then(solved(work.last, p), "All classes are then equally likely.", "此时各类别等可能。")
    work.keep("result", best.rhs)
    work.start(r"H_{\max}", using(entropy, best), "Put that into the entropy.", "把它代入熵。")
    in_nats = work.last.replace(log2, lambda inner: expand_log(log(factored(inner)), force=True))
    classes = exp(factor(in_nats))
    work.then(log(classes, 2) if classes.is_Integer else log2(classes), "Simplify.", "化简。")
    work.keep("maximum")
