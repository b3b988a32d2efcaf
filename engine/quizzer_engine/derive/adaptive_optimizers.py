"""Adagrad and RMSprop."""

from sympy import Add, Sum, Symbol, posify, sqrt, symbols

from quizzer_engine.derive.algebra import constants_out, factored, released, shown_using
from quizzer_engine.derive.notation import Expr, at, equation, eta, i, k, t
from quizzer_engine.derive.work import Work


def _roots_cancelled(expr: Expr) -> Expr:
    positive, originals = posify(released(expr))
    return positive.xreplace(originals)


def adagrad(work: Work) -> None:
    g, total, rate, size = symbols("g S eta_t sigma_t")
    squares = equation(total, Sum(at("g", i) ** 2, (i, 0, t)))
    work.given(
        squares, "The squared gradients so far, with the current one.", "至今各梯度的平方和，含当前梯度。"
    )
    definitions = (
        work.given(equation(rate, eta / sqrt(t + 1)), "The decayed learning rate.", "衰减后的学习率。"),
        work.given(
            equation(size, sqrt(total / (t + 1))), "The gradients' root mean square.", "梯度的均方根。"
        ),
    )
    work.start("", rate * g / size, "The step, for the current gradient $g$.", "当前梯度为 $g$ 时的步长。")
    work.then(shown_using(work.last, *definitions), "Put in both definitions.", "代入两个定义。")
    work.keep("start")
    work.then(
        _roots_cancelled(work.last),
        r"Both contain $\sqrt{t + 1}$, which cancels. Adagrad adds $\epsilon$ under the root that is left.",
        r"两者都含 $\sqrt{t + 1}$，可以约去。Adagrad 再在剩下的根号内加上 $\epsilon$。",
    )
    step = work.keep()
    work.start(
        "",
        step.xreplace({total: constants_out(squares.rhs.xreplace({at("g", i): g}))}),
        "If all $t + 1$ gradients are the same $g > 0$, the step is",
        "若 $t + 1$ 个梯度都等于同一个 $g > 0$，则步长为",
    )
    work.then(
        _roots_cancelled(work.last),
        "The gradient cancels, and the steps die away.",
        "梯度被约去，步长逐渐趋于零。",
    )
    work.keep("constant")


def rmsprop(work: Work) -> None:
    alpha = Symbol("alpha")
    squares = [Symbol(f"g_{step}") ** 2 for step in range(4)]
    average = work.start(
        r"\sigma_0^2",
        squares[0],
        "The average starts at the first square.",
        "滑动平均的初值取第一个梯度的平方。",
    )
    for step in range(1, len(squares)):
        work.start(
            rf"\sigma_{step}^2",
            alpha * average + (1 - alpha) * squares[step],
            rf"Weight $\sigma_{step - 1}^2$ by $\alpha$, and the new square by $1 - \alpha$.",
            rf"$\sigma_{step - 1}^2$ 的权重为 $\alpha$，新平方项的权重为 $1 - \alpha$。",
        )
        expanded = work.last.expand()
        average = Add(*(factored(expanded.coeff(square)) * square for square in squares))
        work.then(average, "Multiply out.", "展开。")
        work.keep(f"step-{step}")
    work.keep()
    newest, older = (factored(average.coeff(square)) for square in (squares[-1], squares[-2]))
    work.start(
        "",
        newest * (older / newest) ** k,
        "Each step scales all old weights alike, so a square from $k$ steps ago (not $g_0^2$) has weight",
        "每一步都把所有旧权重按同一比例缩小。因此 $k$ 步之前的平方项（$g_0^2$ 除外）的权重为",
    )
    work.keep("weight")
