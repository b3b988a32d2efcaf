import pytest
from rich.cells import cell_len

from quizzer.common.language import speaking
from quizzer.render.maths import latex_faults
from quizzer.render.terminal import to_line, to_terminal

READINGS = {
    r"\left(-1,\ -2,~-3\right)": "(-1, -2, -3)",
    r"\text{if } -1 < x \text{ or\ not}": "if -1 < x or not",
    r"\frac{TP}{TP+FP}": "TP/(TP + FP)",
    r"\frac{1}{2m}\sum_{i=1}^m r_i^2": "(1/(2m)) ∑ᵢ₌₁ᵐ rᵢ²",
    r"2\frac12": "2(1/2)",
    r"\frac{\frac ab}{\frac cd}": "(a/b)/(c/d)",
    r"\left(\frac ab\right)^2 + \frac{a}{b}^2": "(a/b)² + (a/b)²",
    r"1/\frac{a}{b}": "1/(a/b)",
    r"\frac{\ln 2}{3} + \ln\frac23": "(ln 2)/3 + ln(2/3)",
    r"\min\frac12\|w\|^2": "min (1/2)‖w‖²",
    r"\frac{1}{-2}": "1/(-2)",
    r"\frac{\partial L}{\partial w_j}": "∂L/∂wⱼ",
    r"\frac1{1+e^{-z}}": "1/(1 + e⁻ᶻ)",
    r"e^{-0.5}x + e^{z_j} + e^{x^2}": "e^(-0.5) x + e^(zⱼ) + e^(x²)",
    r"{x^2}^3 + {a+b}^2 + {x^\alpha}^2": "(x²)³ + (a + b)² + (x^α)²",
    r"y_D x + x_{i,j}": "y_D x + x_(i,j)",
    r"\sqrt{a+b}c": "√(a + b)c",
    r"\sqrt[3]{x}": "((x)^(1/3))",
    r"-x - -3 \times -2 = -(-1)^2": "-x - -3 × -2 = -(-1)²",
    r"|-3| - |a| + P(y|x) - 1": "|-3| - |a| + P(y|x) - 1",
    r"\lVert w\rVert_2^2": "‖w‖₂²",
    r"\hat y + \bar x + \overline{xy}": "ŷ + x̄ + bar(xy)",
    r"\mathbf{w}^\top x + \sigma'(z)": "wᵀx + σ′(z)",
    r"-\sum p\log_2 p": "-∑ p log₂ p",
    r"a + \dots + b, \ldots, c": "a + ⋯ + b, ..., c",
    r"1{,}000 + 50% + 1": "1,000 + 50% + 1",
    r"\text{精确率} = \frac{\text{真正例}}{2}": "精确率 = 真正例/2",
    r"\begin{pmatrix}1&-2\\3&4\end{pmatrix}^T": "[[1, -2], [3, 4]]ᵀ",
    r"\begin{vmatrix}a&b\\c&d\end{vmatrix}": "|[[a, b], [c, d]]|",
    r"\begin{cases}1,&x>0\\0,&\text{else}\end{cases}": "{1, x > 0; 0, else}",
    r"a=1\\b=2": "a = 1; b = 2",
}


@pytest.mark.parametrize("latex", READINGS)
def test_inline_maths_has_one_reading(latex):
    assert to_line(f"${latex}$") == READINGS[latex]


def test_lines_of_working_are_aligned():
    text = to_terminal("$$\n\\begin{aligned} w_1 &= a\n+ b \\\\ &= 3 \\end{aligned}\n$$")
    assert text.splitlines() == ["  w₁ = a + b", "     = 3"]


def test_a_displayed_matrix_is_in_rows():
    text = to_terminal(r"$$C = \begin{bmatrix}1&-2\\30&4\\5&6\end{bmatrix}$$")
    assert text.splitlines() == ["      ⎡  1  -2 ⎤", "  C = ⎢ 30   4 ⎥", "      ⎣  5   6 ⎦"]


def test_displayed_cases_are_in_rows_and_fit():
    latex = r"$$f(x) = \begin{cases}1&\text{如果 } x>0\\-10&\text{otherwise}\end{cases}$$"
    assert to_terminal(latex).splitlines() == ["  f(x) = ⎧ 1    如果 x > 0", "         ⎩ -10  otherwise"]
    assert max(map(cell_len, to_terminal(latex, 20).splitlines())) <= 20


def test_long_formulas_break_before_operators_and_lose_nothing():
    latex = "L = " + " + ".join(f"({n}.25 - 1)^2" for n in range(12)) + " = 99"
    first, *rest = lines = to_terminal(f"$${latex}$$", 60).splitlines()
    assert rest and all(line.lstrip()[:2] in ("+ ", "= ") for line in rest)
    assert max(map(cell_len, lines)) <= 60
    assert " ".join([first.strip(), *(line.strip() for line in rest)]) == to_line(f"${latex}$")


def test_unreadable_latex_is_shown_as_text():
    assert to_line(r"a $\fracc{1}{2}$ b") == r"a \fracc{1}{2} b"
    assert to_terminal(r"$$x^$$").strip() == "x^"


def test_faults_have_lines_and_nearest_commands():
    source = "`$\\no$` $x$\n\n$$\na\n\\fracc12\n$$\n\n|h|\n|-|\n|$\\lamda$|\n\n- $\\begin{case}a\\end{case}$"
    assert latex_faults(source) == [
        (4, r"Unknown LaTeX command \fracc. Did you mean \frac?"),
        (9, r"Unknown LaTeX command \lamda. Did you mean \lambda?"),
        (11, "Unknown LaTeX environment case. Did you mean cases?"),
    ]
    with speaking("zh"):
        assert latex_faults(r"$\sqr{2}$") == [(0, r"未知的 LaTeX 命令 \sqr。是不是想写 \sqrt？")]
