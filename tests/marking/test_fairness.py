"""Right answers in unusual dress score, and wrong ones in a right one's dress do not."""

import pytest

from quizzer.marking import Key, substitute, to_latex

X, Z = {"x": (-4, 4)}, {"z": (-4, 4)}
SVM = {"lambda_i": (0, 3), "y_i": {"values": [-1, 1]}, "x_ij": (-3, 3), "w_j": (-2, 2), "b": (-1, 1)}
SIGNED = SVM | {"lambda_i": (-3, 3)}
RATE = {"eta": (-2, 4), "a": (0.5, 4)}
BALANCE = "sum_i(lambda_i*y_i) = 0"
DUAL = "sum_i(sum_j(y_i*y_j*dot(x_i, x_j)))"

# A key, its variables, and answers that are correct, incorrect and invalid.
CASES = [
    ("lambda_i >= 0", SIGNED, ["λ >= 0", "min(λ) ≥ 0"], ["λ > 0", "max(λ) >= 0", "λ_1 >= 0"], []),
    ("lambda >= 0", SIGNED, ["λ_k >= 0", "λ_i ≥ 0 (i = 1, …, m)"], ["λ_i <= 0"], []),
    (f"{BALANCE}, lambda_i >= 0", SIGNED, ["λ ≥ 0, λ·y = 0"], ["λ·y = 0"], []),
    ("w = sum_i(y_i*x_i)", SVM, ["‖w - Σ y_i x_i‖ = 0", "∇_w L = w - Σ y_i x_i = 0"], ["‖w‖ = 0"], []),
    (
        BALANCE,
        SVM,
        ["λ·y = 0, λ_i ≥ 0", "∂L/∂b = -λ·y = 0", r"\frac{\partial L}{\partial b} = 0 \Rightarrow λ·y = 0"],
        ["b^2 λ·y = 0", "λ_i ≥ 0", "∂L/∂b = λ·y = 1"],
        ["∂L/∂b = 0", "λ·y = 0, b = 0"],
    ),
    (BALANCE, SIGNED, ["(Σ λ_i y_i)^2 = 0"], [], ["λ·y = 0, λ_i ≥ 0"]),
    (
        "x = 0.7",
        X,
        ["(x - 0.7)^2 = 0", "(x - 0.7)(x^2 + 1) = 0", "(x - 0.7)/(x - 2) = 0", "x = 0,7"],
        [
            "(x^2 - 0.49)^2 = 0",
            "(x - 0.7)(x - 2.3)^2 = 0",
            "(x - 0.7)|x + 1.1| = 0",
            "(x - 0.7)(x - 0.701) = 0",
            "(x - 0.7)^2/(x - 0.7) = 0",
            "x^3 - 4.7x^2 + 6.8x - 2.8 = 0",
            "x >= 0.7",
        ],
        ["|x - 0.7| <= 0"],
    ),
    (
        "x >= 1",
        X,
        ["x ∈ [1, +∞)", "(x - 1)(x - 2.3)^2 >= 0", "(x - 1)/(x + 0.3)^2 >= 0"],
        ["x ∈ (1, ∞)", "(x - 1)(x + 2.3)^2 >= 0", "(x - 1)/(x - 2.3)^2 >= 0", "x = 1"],
        ["max(x, 1) = x", "x ∈ (-∞, ∞)"],
    ),
    ("1/x >= 1", X, ["(1 - x)/x >= 0", "0 < x <= 1"], ["x <= 1"], []),
    (
        "0 < eta < 2/a",
        RATE,
        [r"\eta \in (0, \frac2a)", "0 < η, 2/a > η"],
        ["η ∈ (0, 2/a]", "0 < |1 - aη| < 1"],
        [],
    ),
    ("ceil(m/B)", {"m": (10, 100), "B": (2, 8)}, ["-floor(-m/B)", "⌈m/B⌉"], ["⌊m/B⌋ + 1"], []),
    ("ceil(m/4)", {"m": {"values": range(1, 500)}}, ["floor((m + 3)/4)"], ["floor(m/4) + 1"], []),
    ("x > 0", X, [], ["x(x - 2.3)(x - 2.301) > 0"], []),
    ("x >= 0", X, [], ["x(x - 2.3)(x - 2.301) >= 0"], []),
    ("x", X, [], ["x + max(0, 1e-13(0.4 - |x - 2|))"], []),
    ("sign(x)", X, ["x/|x|"], [], []),
    ("x", X, ["x' = x", "x^{(2)} = x", "σ^2 = x"], [], ["x^2 = x", "e^x = x", "x² = x"]),
    ("x^2", X, ["x^2 = x.*x", "x.^2"], [], []),
    (
        "sigma(z)*sigma(-z)",
        Z,
        ["σ'(z) = σ(z)σ(-z)", "f''(z) = σ(z)σ(-z)"],
        [],
        ["-σ'(z) = σ(z)σ(-z)", "σ''(z) = σ(z)σ(-z)"],
    ),
    ("sum_i(y_i*x_i)/4", SVM, ["w = Σ y_i x_i/4"], [], ["4w = Σ y_i x_i", "4w = Σ y_i x_i/4"]),
    ("1/(1 + x^2)", X, [r"{1 \over 1 + x^2}"], [r"{1 \over 1} + x^2"], []),
    ("sum_i(y_i) - y_k", {"y_i": (1, 2)}, [r"\sum_{i \ne k} y_i", "sum_{j≠k} y_j"], ["sum_{i!=1} y_i"], []),
    (DUAL, SVM, ["Σ_i Σ_j y_i y_j <x_i, x_j>", "max_λ Σ_{1≤i≤m} Σ_j y_i <x_i,x_j> y_j"], [], []),
    (
        "y_i*dot(w, x_i) >= 1",
        SVM,
        ["y_i <w, x_i> >= 1, i = 1..m", r"y_i w·x_i \ge 1 \quad \forall i"],
        [],
        [],
    ),
    ("norm(w)^2/2", SVM, ["min ½‖w‖²", r"\min_{w,b} \frac12 w^\mathsf{T} w"], ["min ‖w‖²"], []),
    ("x", X, ["min (x, 9)"], ["max (x, 0)"], []),
    ("max(w)", SVM, ["max w"], ["min w"], []),
    ("(sum_i(b*y_i))^2", SVM, ["b^2 np.sum(y)**2", "(bm)^2 mean(y)^2"], [], ["b^2 sum(y)^2"]),
    ("[0.5, -2]", None, ["[[0.5], [-2]]"], ["[0.5]"], ["[0.5, [-2]]", "[0.5 - 2]"]),
    ("3", None, ["ceil(log2(8))", r"\lfloor 27^{1/3} \rfloor", "**3**", "300 percent"], [], ["e^2 = 3", "∞"]),
    ("eta*2^a", RATE, [r"2^a\eta"], [], ["2^aη"]),
    ("12/35", None, ["¹²⁄₃₅"], [], []),
    ("2048", None, [r"2\,048"], [], []),
]


@pytest.mark.parametrize(("answer", "variables", "right", "wrong", "unclear"), CASES)
def test_verdicts(answer, variables, right, wrong, unclear):
    key = Key(answer, variables=variables)
    wanted = {"correct": right, "incorrect": wrong, "invalid": unclear}
    marks = {text: key.mark(text) for texts in wanted.values() for text in texts}
    assert {text: mark.verdict for text, mark in marks.items()} == {
        text: verdict for verdict, texts in wanted.items() for text in texts
    }
    assert [text for text in right if key.mark(marks[text].read_as).verdict != "correct"] == []


CHAIN_RULE = Key("2*(h - y)", variables={**Z, "y": (0, 1)}, start="d/dz(-y*ln(h) - (1 - y)*ln(1 - h))",
                 definitions={"u": "2*z", "h": "sigma(u)"})  # fmt: skip


@pytest.mark.parametrize(
    ("lines", "verdict", "code"),
    [
        ("let u = 2z; dh/dz = 2σ'(u); = 2h(1 - h); 2(h - y)", "correct", None),
        ("σ(z) = 1/(1 + e^-z); = 2h - 2y", "correct", None),
        ("2σ(u) - 2y; where u = 2z", "correct", None),
        ("① 2h - 2y =; ② 2(h - y)", "correct", None),
        ("dh/dz = 2h(1 - h)", "incorrect", "last-line"),
        ("dh/dz = h(1 - h); 2(h - y)", "incorrect", "side-line-fails"),
        ("u = 3z; 2(h - y)", "incorrect", "side-line-fails"),
        ("dL/dz = h - y; = 2(h - y)", "incorrect", "line-fails"),
        ("dL/dz = h - y; dL/dz = 2(h - y)", "incorrect", "line-fails"),
        ("h - y; = -(y - h); 2(h - y)", "incorrect", "line-fails"),
        ("dL/dh = (h - y)/(h - h^2); 2(h - y)", "invalid", "in-line"),
        ("dL/dh = (h - y)/(h - h^2); h - y", "incorrect", "line-fails"),
    ],
)
def test_side_lines(lines, verdict, code):
    mark = CHAIN_RULE.mark(lines.replace("; ", "\n"))
    assert (mark.verdict, mark.note and mark.note.code) == (verdict, code)


def test_identities_may_stand_among_equations():
    key = Key("z = ln(h/(1 - h))", variables={"h": (0.02, 0.98), **Z}, start="h = sigma(z)")
    assert key.mark("σ(z) = 1/(1 + e^-z)\ne^z = h/(1 - h) ⇒ z = ln(e^z) = ln(h/(1 - h))").verdict == "correct"
    assert key.mark("z = z").verdict == "incorrect"


def test_a_rounded_constant_is_nearly_right():
    key = Key("1/(7*s)", variables={"s": (1, 5)})
    assert [key.mark(text).note.code for text in ("0.143/s", "0.15/s")] == ["nearly", "constant-factor"]
    assert key.mark("0.143/s").verdict == "incorrect"
    assert "constants exact" in key.instruction()
    assert "Nearly" in Key("x/7", variables=X, start="d/dx(x^2/14)").mark("0.143x").message


def test_figures_left_to_dots_are_not_called_wrong():
    assert Key("1/3", tolerance="exactly").mark("0.33…").verdict == "invalid"


@pytest.mark.parametrize("idle", ["+ σ(z) - σ(z)", "* σ(z)/σ(z)"])
def test_what_must_be_used_must_have_an_effect(idle):
    settings = {"variables": Z, "using": ["sigma"]}
    for start in (None, "d/dz sigma(z)"):
        key = Key("sigma(z)*sigma(-z)", start=start, **settings)
        assert "in terms of sigma" in key.mark(f"1/(2 + 2cosh(z)) {idle}").message
        assert key.mark(f"σ(z)σ(-z) {idle}").verdict == "correct"


def test_a_true_equation_for_the_answer_is_not_called_wrong():
    assert Key("x/4", variables=X, definitions={"w": "x/4"}).mark("4w = x").note.code == "left-side"


@pytest.mark.parametrize(
    "bump", ["exp(-90(x - 3.9)^2)", "(x/4)^60/9^30", "exp(-e^(-9x))/9^9", "1/(1 + e^(400 - 99x))"]
)
def test_a_smooth_bump_is_seen(bump):
    assert Key("x", variables=X).mark(f"x + {bump}").verdict != "correct"


def test_a_reciprocal_is_not_a_power():
    assert Key("1/x", variables=X, without=["power"]).mark("x^-1").verdict == "correct"


@pytest.mark.parametrize("text", ["(1/3, -0.50)", "[ .5,2 ]", "1,250", "2 x - 3/(x)", "ln 2.5 x^2"])
def test_short_cuts_read_as_the_parser_does(text):
    key = Key("x", variables=X) if "," not in text else Key([1, 2])
    quick, careful = key.read(text), key.read(f"{text}\n".replace(" ", "\u200b ", 1))
    assert (quick.read_as, quick.value, quick.latex) == (careful.read_as, careful.value, careful.latex)


def test_numbers_are_tidy_and_legible():
    assert substitute("2/(k*s)", {"k": 6}) == "1/(3*s)"
    assert to_latex("0.5*3") == r"0.5 \times 3"
