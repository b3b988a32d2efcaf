from concurrent.futures import ThreadPoolExecutor

import pytest

from quizzer.marking import BadKey, Key, substitute, to_latex

X = {"x": (-5, 5)}


@pytest.mark.parametrize(
    ("answer", "domain", "right", "wrong"),
    [
        ("9000*x", (-5, 5), "9e3x", "9000x + 1"),
        ("1e15*x", (1, 5), "x*10^15", "1e15x + 1"),
        ("x", (-5, 5), "min(x, 5)", "min(x, 4.999)"),
        ("x", (0, 5), "exp(ln x)", "max(x, 0.001)"),
        ("ln(x^2)", (-5, 5), "2ln|x|", "2ln(x)"),
        ("x + 1", (1, 5), "(x^2 - 1)/(x - 1)", "x + 1 + 1e-200"),
        ("sigma(x)", (700, 900), "1 - sigma(-x)", "1"),
        ("sigma(-x)", (700, 900), "1 - sigma(x)", "0"),
        ("exp(-x^2)", (-1e6, 1e6), "1/exp(x x)", "exp(-2x^2)"),
        ("sigma(x)", (-900, 900), "e^x/(1 + e^x)", "max(sigma(x), 1e-20)"),
        ("exp(x)", (-900, 900), "cosh(x) + sinh(x)", "exp(x) + 1"),
        ("sqrt(x + 1) - sqrt(x)", (1e12, 1e15), "1/(√(x+1) + √x)", "1/(2√x)"),
        ("0", (-5, 5), "sin(x)^2 + cos(x)^2 - 1", "exp(-300 - x^2)"),
        ("1 - tanh(x)^2", (-5, 5), "sech(atanh(tanh x))^2", "sech(x)"),
        ("ln(1 + exp(x))", (-900, 900), "log1p(expm1(x) + 1)", "relu(x)"),
        ("abs(x)", (-5, 5), "x sign(x)", "sqrt(x^2 + 1e-30)"),
        ("sign(x)*max(abs(x) - 1, 0)", (-5, 5), "relu(x-1) - relu(-x-1)", "max(x - 1, 0)"),
    ],
)
def test_equality_on_the_domain(answer, domain, right, wrong):
    key = Key(answer, variables={"x": domain})
    assert [key.mark(text).verdict for text in (key.shown, right, wrong)] == [
        "correct",
        "correct",
        "incorrect",
    ]


def test_labels_take_only_their_values():
    assert Key("1", variables={"y": {"values": [-1, 1]}}).mark("y²").verdict == "correct"
    assert Key("1", variables={"y": (-1, 1)}).mark("y²").verdict == "incorrect"


def test_full_width_brackets_and_superscripts():
    key = Key("w^2 + 4*w + 4", variables={"w": (-3, 3)})
    assert [key.mark(text).read_as for text in ("（w＋2）^2", "w²")] == ["(w + 2)^2", "w^2"]


@pytest.mark.parametrize(
    ("names", "text", "reading"),
    [
        ("x min max", "(x-min)/(max-min)", "(x - min)/(max - min)"),
        ("x x_min", r"x - x_{\min} + xmin", "x - x_min + x_min"),
        ("x_1 x_2", "2x1-3x2", "2*x_1 - 3*x_2"),
        ("w1 w2", "w_1 w₂", "w1*w2"),
        ("E I S N", "ES/N + I", "E*S/N + I"),
        ("p_i", "sum pi ln pi", "sum(p_i*ln(p_i))"),
        ("sigma_t z", "σ_t σ(z)", "sigma_t*sigma(z)"),
        ("g_0 g_1", "g^{(0)} g_1^2", "g_0*g_1^2"),
        ("d v", "v^d/d", "v^d/d"),
        ("x y", "x^2y/(2y)x", "x^2*y/(2*y)*x"),
        ("x y", "||x|-|y||", "abs(abs(x) - abs(y))"),
        ("x y", "y ln x ln y", "y*ln(x)*ln(y)"),
        ("g_0 x_ij", "g^2_0 g²₀ x^{2}_{ij}", "g_0^2*g_0^2*x_ij^2"),
        ("w x", "w <- max[0,1-x] + log1p(w)", "max(0, 1 - x) + log1p(w)"),
        ("T x", "x^T", "x^T"),
    ],
)
def test_readings(names, text, reading):
    key = Key("1", variables=dict.fromkeys(names.split(), (1, 2)))
    assert key.read(text).read_as == reading


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("-x^3", "wrong-sign"),
        ("x^3/3", "constant-factor"),
        ("x^3 - 2", "constant-offset"),
        ("max(x^3, -120)", "wrong-in-part"),
        ("x^3 + 0*sqrt(x + 4.9)", "undefined-at"),
        ("d/dx(x^4/4)", "derivative"),
        ("(x^4/4)'", "derivative"),
        ("x^2 + 1 = x^3", "sides-differ"),
        ("x^3/(x - x)", "not-finite"),
    ],
)
def test_notes(text, code):
    assert Key("x^3", variables=X).mark(text).note.code == code


def test_required_forms():
    key = Key("sigma(x)*(1 - sigma(x))", variables=X, using=["sigma(x)"], without=["exp"])
    assert key.mark("sigmoid(x) σ(-x)").verdict == "correct"
    assert key.mark("σ(x)^2 e^-x").note.code == "give-without"
    assert key.mark("1/(4cosh(x/2)^2) + 0*σ(x)").note.code == "give-using"
    assert "without exp" in key.instruction("en")


def test_mistakes_and_sign():
    key = Key("[x, 2*x]", variables=X, up_to_sign=True, mistakes={"swapped": "[2*x, x]", "broken": "x +"})
    assert key.mark("(-x, -2x)").verdict == "correct"
    assert key.mark("x*[2, 1]").mistake == "swapped"
    assert key.mark("[x, 3x]").note.args == ("2",)
    assert key.accepts("[x, x + x]")
    assert not key.accepts("x")


@pytest.mark.parametrize(
    ("answer", "settings"),
    [
        ("sqrt(x - 4)", {}),
        ("1/(x - x)", {}),
        ("x + y", {}),
        ("x^2 >= 0", {}),
        ("x + x = 2*x", {}),
        ("d/dx(x^2)", {}),
        ("x", {"tolerance": "to 2 dp"}),
        ("x", {"using": ["exp"]}),
        ("x", {"without": ["magic"]}),
        ("x", {"spellings": {"u": "v"}}),
        ("x", {"indices": {"i": (5, 1)}}),
        ("a", {"definitions": {"a": "b", "b": "a"}}),
        ("x", {"variables": {"x": (1, 1)}}),
        ("x", {"variables": {"x": [[1], 2]}}),
        ("x", {"variables": ["x"]}),
        ("x_i", {"variables": {"x_i": (0, 1), "x_ij": (0, 1)}}),
    ],
)
def test_an_unusable_key_is_the_authors_error_and_never_the_students(answer, settings):
    with pytest.raises(BadKey) as caught:
        Key(answer, **{"variables": X, **settings})
    assert caught.value.note.worded("zh") != str(caught.value)


def test_threads_do_not_disturb_each_others_precision():
    key = Key("sigma(-x)", variables={"x": (700, 900)})
    texts = [text for count in range(1, 13) for text in (f"{count}(1 - σ(x))/{count}", f"{count}*0")]
    with ThreadPoolExecutor(6) as pool:
        assert [mark.verdict for mark in pool.map(key.mark, texts)] == ["correct", "incorrect"] * 12


@pytest.mark.parametrize(
    ("text", "values", "result"),
    [
        ("a*sigma(a*z)", {"a": -1}, "-sigma(-z)"),
        ("a*x - b*y + c", {"a": 0.5, "b": -2, "c": 1 / 3}, "0.5*x + 2*y + 1/3"),
        ("a*x^p + 2*b*x + c", {"a": 0, "p": 1, "b": 3, "c": -4}, "6*x - 4"),
        ("(w - c)^2 + a^2", {"c": -3, "a": -2}, "(w + 3)^2 + 4"),
        ("1/m*sum_i(r_i*x_ij)", {"r_i": "h_i - y_i"}, "1/m*sum_i((h_i - y_i)*x_ij)"),
        ("1/s^2", {"s": "sum_i(g_i)"}, "1/(sum_i(g_i))^2"),
        ("2/(a*s)", {"a": 6}, "1/(3*s)"),
        ("x/a", {"a": "2*m"}, "x/(2*m)"),
        ("eta < 2/a", {"a": 4}, "eta < 1/2"),
        ("d/dz(exp(a*z))", {"a": 3}, "d/dz(exp(3*z))"),
    ],
)
def test_substitute(text, values, result):
    assert substitute(text, values) == result


def test_to_latex():
    assert to_latex("y_hat^2/sigma + norm(w)") == r"\frac{\hat{y}^{2}}{\sigma} + \left\|w\right\|"
    with pytest.raises(BadKey):
        to_latex("x +")
