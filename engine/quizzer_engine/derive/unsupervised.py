"""PCA and k-means."""

from sympy import Derivative, Matrix, Sum, Symbol, symbols

from quizzer_engine.derive.algebra import constants_out, differentiated, solved, split_sums
from quizzer_engine.derive.notation import Expr, at, equation, i, j, k, lam, over_features, over_samples, x_i
from quizzer_engine.derive.work import Work


def pca_eigenproblem(work: Work) -> None:
    v_i, v_j, v_k = (at("v", index) for index in (i, j, k))
    variance = over_features(v_i * over_features(at("C", i, k) * v_k), i)
    length = over_features(v_i**2, i)
    lagrangian = variance - lam * (length - 1)
    work.start(
        "",
        Derivative(lagrangian, v_j),
        r"The variance along $v$ is $v^T C v$. "
        r"To maximize it with $\|v\| = 1$, differentiate the Lagrangian.",
        r"沿 $v$ 方向的方差为 $v^T C v$。要在 $\|v\| = 1$ 下使它最大，对拉格朗日函数求导。",
    )
    work.then(
        differentiated(lagrangian, v_j),
        "$v_j$ appears twice in the double sum.",
        "$v_j$ 在二重求和中出现两次。",
    )
    work.then(
        work.last.xreplace({at("C", i, j): at("C", j, i)}).xreplace({i: k}),
        "The covariance matrix $C$ is symmetric.",
        "协方差矩阵 $C$ 是对称的。",
    )
    work.given(
        equation(work.last, 0),
        "At the maximum this is zero for every $j$.",
        "在最大值处，它对每个 $j$ 都为零。",
    )
    eigen = work.then(
        solved(work.last, *work.last.atoms(Sum)),
        r"This is row $j$ of $Cv = \lambda v$, so $v$ is an eigenvector.",
        r"这正是 $Cv = \lambda v$ 的第 $j$ 行，所以 $v$ 是特征向量。",
    )
    work.keep()
    work.start("v^T C v", variance, "The variance along that eigenvector.", "沿该特征向量的方差。")
    row = eigen.xreplace({j: i})
    work.then(
        constants_out(variance.xreplace({row.lhs: row.rhs})),
        r"Use $Cv = \lambda v$.",
        r"利用 $Cv = \lambda v$。",
    )
    work.then(
        work.last.xreplace({length: 1}),
        "$v$ has length 1. So the first component belongs to the largest eigenvalue.",
        "$v$ 的长度为 1。所以第一主成分对应最大的特征值。",
    )
    work.keep("variance")


def pca_two_features(work: Work) -> None:
    a, b, c = symbols("C_11 C_12 C_22")
    covariance, v = Matrix([[a, b], [b, c]]), Matrix(symbols("v_1 v_2"))
    variance = work.start(
        "v^T C v",
        v.dot(covariance * v),
        "The variance along $v$. Each bracket is a row of the covariance matrix times $v$.",
        "沿 $v$ 方向的方差。每个括号是协方差矩阵的一行与 $v$ 的乘积。",
    )
    variance = work.then(variance.expand(), "Multiply out.", "展开。")
    work.keep("variance")
    rows = []
    for number, entry in enumerate(v, start=1):
        slope = Derivative(variance - lam * (v.dot(v) - 1), entry)
        work.start(
            "",
            slope,
            f"Differentiate the Lagrangian with respect to ${entry}$.",
            f"拉格朗日函数对 ${entry}$ 求导。",
        )
        rows.append(work.then(slope.doit(), "Differentiate each term.", "逐项求导。") / 2)
        work.given(equation(work.last, 0), "Set it to zero.", "令它为零。")
        work.then(
            equation(rows[-1] + lam * entry, lam * entry),
            rf"This is row {number} of $Cv = \lambda v$.",
            rf"这正是 $Cv = \lambda v$ 的第 {number} 行。",
        )
        work.keep(f"row-{number}")
    system = Matrix(rows).jacobian(v)
    work.given(
        equation(system[0, 0] * system[1, 1] - system[0, 1] * system[1, 0], 0),
        r"Both rows hold for some $v \ne 0$ only if the determinant of $C - \lambda I$ is zero.",
        r"只有 $C - \lambda I$ 的行列式为零，两行才有非零解 $v$。",
    )
    work.keep()


def optimal_centre(work: Work, a: Expr, b: Expr) -> None:
    """One coordinate of a cluster's centre. The cluster has `a` more points at `b`."""
    c = Symbol("c")
    sse = over_samples((x_i - c) ** 2) + a * (b - c) ** 2
    work.start(
        r"\frac{\partial\,\text{SSE}}{\partial c}",
        Derivative(sse, c),
        "The SSE adds up over coordinates, so take one coordinate $c$ of the centre.",
        "SSE 可按坐标分别相加，所以只需考察中心的一个坐标 $c$。",
    )
    work.keep("start")
    work.then(sse.diff(c), "Differentiate each square.", "对每个平方项求导。")
    work.then(
        split_sums(work.last), "Sum term by term; $c$ comes $m$ times.", "逐项求和，$c$ 共出现 $m$ 次。"
    )
    work.given(
        equation(work.keep("slope"), 0),
        "The slope rises with $c$, so the SSE is least where it is zero.",
        "导数随 $c$ 增大而增大，所以 SSE 在导数为零处最小。",
    )
    work.then(
        solved(work.last, c), "The best centre is the mean of the cluster.", "最优中心就是簇内各点的均值。"
    )
    work.keep("result", work.last.rhs)
