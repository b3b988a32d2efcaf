"""Performance measures."""

from sympy import collect, factor, symbols

from quizzer_engine.derive.algebra import released, shown_using
from quizzer_engine.derive.notation import Expr, equation
from quizzer_engine.derive.work import Work


def f1(work: Work, a: Expr) -> None:
    """The harmonic mean of precision and recall, with recall weighted `a` times as much."""
    tp, fp, fn, precision, recall = symbols("TP FP FN P R")
    definitions = (
        work.given(equation(precision, tp / (tp + fp)), "Precision.", "精确率。"),
        work.given(equation(recall, tp / (tp + fn)), "Recall.", "召回率。"),
    )
    score = (1 + a) * precision * recall / (a * precision + recall)
    work.start(
        "F", score, "The score is a harmonic mean of $P$ and $R$.", "该分数是 $P$ 与 $R$ 的一种调和平均。"
    )
    work.then(shown_using(score, *definitions), "Put in both definitions.", "代入两个定义。")
    work.keep("start")
    top, bottom = factor(released(work.last)).as_numer_denom()
    work.then(
        top / collect(bottom, tp),
        "Multiply top and bottom by both small denominators, and cancel the common count.",
        "分子分母同乘两个小分式的分母，再约去公共的计数。",
    )
    work.keep()
