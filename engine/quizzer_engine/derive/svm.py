"""The hard-margin support vector machine: primal, stationarity and dual."""

from sympy import Derivative, Ge, Indexed, S, Sum, Symbol

from quizzer_engine.derive.algebra import (
    bilinear_dot,
    constants_out,
    differentiated,
    gradient,
    nested_sums_joined,
    solved,
    split_sums,
    squares_as_dots,
    using,
)
from quizzer_engine.derive.notation import (
    Expr,
    b,
    dot,
    equation,
    i,
    j,
    lam_i,
    m,
    norm,
    over_samples,
    vector,
    w,
    x_i,
    y_i,
)
from quizzer_engine.derive.work import Work

weights = vector(w)
functional_margin = y_i * (dot(weights, vector(x_i)) + b)
LAGRANGIAN = (
    r"The Lagrangian: the objective, plus $\lambda_i \ge 0$ times each constraint written as $\ldots \le 0$.",
    r"拉格朗日函数：把每个约束写成 $\ldots \le 0$，乘以 $\lambda_i \ge 0$ 后加到目标函数上。",
)


def svm_primal(work: Work, a: Expr, c: Expr) -> None:
    """With w and b scaled so that the nearest points have functional margin `c`; `a` scales the objective."""
    d, length = Symbol("d"), norm(weights)
    work.given(
        equation(length * d, c),
        "Let $d$ be the distance to the nearest point. Rescaling $w$ and $b$ keeps the plane, so fix",
        "设 $d$ 为最近的点到超平面的距离。同比例缩放 $w$ 和 $b$ 不改变超平面，因此可以规定",
    )
    margin = work.then(
        solved(work.last, d), "That gives the margin, from the plane to one side.", "由此得到（单侧）间隔。"
    )
    work.keep("margin", margin.rhs)
    work.given(
        Ge(functional_margin / length, d, evaluate=False),
        "Every point lies on its own side, at least $d$ from the plane.",
        "每个点都在正确的一侧，且到超平面的距离至少为 $d$。",
    )
    work.then(
        Ge(*(using(side, margin) * length for side in work.last.args), evaluate=False),
        r"Put in $d$, and multiply by $\|w\|$. The nearest points attain equality.",
        r"代入 $d$，两边同乘 $\|w\|$。最近的点取等号。",
    )
    work.keep("constraint")
    work.start(
        "",
        a / (2 * d**2),
        "This falls as $d$ grows, so minimizing it maximizes the margin.",
        "此式随 $d$ 增大而减小，最小化它就是最大化间隔。",
    )
    work.keep("start")
    work.then(
        using(work.last, margin),
        "Put in $d$, to get the primal objective.",
        "代入 $d$，得到原问题的目标函数。",
    )
    work.keep()


def _lagrangian(a: Expr, c: Expr) -> Expr:
    """For minimizing a ||w||^2 / 2 with every functional margin at least c."""
    return a * norm(weights) ** 2 / 2 + over_samples(lam_i * (c - functional_margin))


def _balance(slope: Expr) -> Expr:
    return solved(equation(slope, 0), *slope.atoms(Sum))


def svm_stationarity(work: Work, a: Expr, c: Expr) -> None:
    lagrangian = work.start("L", _lagrangian(a, c), *LAGRANGIAN)
    work.keep("lagrangian")
    work.start("", Derivative(lagrangian, weights), "Its gradient with respect to $w$.", "对 $w$ 求梯度。")
    work.then(
        gradient(lagrangian, weights),
        r"Entry by entry, $\|w\|^2$ gives $2w$ and $w \cdot x_i$ gives $x_i$.",
        r"逐个分量求导：$\|w\|^2$ 得 $2w$，$w \cdot x_i$ 得 $x_i$。",
    )
    work.given(equation(work.keep("gradient"), 0), "At the minimum it is zero.", "在极小点处梯度为零。")
    work.then(solved(work.last, weights), "Solve for $w$.", "解出 $w$。")
    work.keep("result", work.last.rhs)
    work.start("", Derivative(lagrangian, b), "Its derivative with respect to $b$.", "对 $b$ 求导。")
    slope = work.then(
        differentiated(lagrangian, b),
        "$b$ appears once in each term of the sum.",
        "$b$ 在求和的每一项中出现一次。",
    )
    work.given(equation(slope, 0), "That is zero too.", "它同样为零。")
    work.then(
        _balance(slope),
        "This constrains the multipliers. It does not give $b$, which needs a support vector.",
        "这是对乘子的约束，并不能给出 $b$；求 $b$ 要用支持向量。",
    )
    work.keep("balance")


def svm_five_points(work: Work) -> None:
    """Stationarity in b, written out so that a question can put in the labels y_1 to y_5."""
    _, with_b = split_sums(_lagrangian(S.One, S.One)).as_independent(b)
    terms = with_b.xreplace({m: S(5)}).doit()
    terms = terms.replace(Indexed, lambda base, index: Symbol(f"{base}_{index}"))
    work.start(
        r"\frac{\partial L}{\partial b}",
        Derivative(terms, b),
        "With five points, these are the terms of the Lagrangian that contain $b$.",
        "共有五个点时，拉格朗日函数中含 $b$ 的只有这些项。",
    )
    slope = work.then(terms.diff(b), "They are linear in $b$.", "它们都是 $b$ 的一次项。")
    work.given(
        equation(-slope, 0),
        "At the minimum that is zero, so the multipliers of the two classes balance.",
        "在极小点处它等于零，所以两类点的乘子之和相等。",
    )
    work.keep()


def svm_dual(work: Work, a: Expr, c: Expr) -> None:
    lagrangian = _lagrangian(a, c)
    best = solved(equation(gradient(lagrangian, weights), 0), weights).xreplace({i: j})
    work.given(
        best,
        "The Lagrangian's gradient with respect to $w$ is zero (`quizzer derive svm-stationarity`) where",
        "令拉格朗日函数对 $w$ 的梯度为零（见 `quizzer derive svm-stationarity`），得",
    )
    balance = work.given(
        _balance(differentiated(lagrangian, b)),
        "Its derivative with respect to $b$ is zero where",
        "令它对 $b$ 的导数为零，得",
    )
    work.keep("balance")
    work.start("L", lagrangian, *LAGRANGIAN)
    work.keep("lagrangian")
    work.then(
        split_sums(squares_as_dots(lagrangian)), "Multiply out, and sum term by term.", "展开并逐项求和。"
    )
    work.then(using(work.last, balance), "The term in $b$ vanishes.", "含 $b$ 的项为零。")
    # The two factors of w . w need an index each.
    square = {dot(weights, weights): dot(best.rhs.xreplace({j: i}), best.rhs)}
    work.then(using(work.last.xreplace(square), best), "Put in $w$.", "代入 $w$。")
    work.then(
        nested_sums_joined(constants_out(work.last.replace(dot, bilinear_dot))),
        "Take the sums out of the dot products, and add the two double sums. "
        r"The dual maximizes this over $\lambda_i \ge 0$ with $\sum_i \lambda_i y_i = 0$.",
        "把求和号提到内积之外，合并两个二重求和。"
        r"对偶问题就是在 $\lambda_i \ge 0$、$\sum_i \lambda_i y_i = 0$ 下最大化此式。",
    )
    work.keep()
