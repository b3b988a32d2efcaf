import pytest

from quizzer.marking import BadKey, Key

Z = {"z": (-4, 4)}
SLOPE = Key("sigma(z)*(1 - sigma(z))", variables=Z, start="d/dz sigma(z)", using=["sigma"], without=["exp"])
CHAIN = [
    "σ'(z) = d/dz (1+e^-z)^-1",
    "= -(1+e^-z)^-2 * d/dz(1+e^-z)",
    r"= \frac{e^{-z}}{(1+e^{-z})^2} = 1/(1+e^-z) * (1 - 1/(1+e^-z))",
    "= σ(z)(1−σ(z))",
]


def mark(key, *lines):
    return key.mark("\n".join(lines))


def test_a_sound_chain_is_correct():
    assert SLOPE.kind == "derivation"
    assert mark(SLOPE, *CHAIN).verdict == "correct"
    assert SLOPE.mark("\r\n\r\n".join(CHAIN)).verdict == "correct"
    assert mark(SLOPE, "1. e^-z/(1+e^-z)^2", "2. σ(z)σ(-z)").verdict == "correct"
    assert SLOPE.mark(SLOPE.shown).verdict == "correct"


def test_the_first_bad_line_is_named_with_values():
    lines = [*CHAIN[:2], "= -e^-z/(1+e^-z)^2", "= z", CHAIN[-1]]
    result = mark(SLOPE, *lines)
    number, point, given, before = result.note.args
    assert (result.verdict, result.note.code, number) == ("incorrect", "line-fails", "3")
    assert point.startswith("z = ")
    assert float(given) == -float(before)
    assert "\n".join(lines)[slice(*result.span)] == lines[2]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["d/dz σ(z)"], "restated"),
        (["σ'(z)"], "derivative-left"),
        (["(σ(z))'"], "derivative-left"),
        (CHAIN[:2], "derivative-left"),
        (CHAIN[:3], "last-line"),
    ],
)
def test_an_unfinished_chain_earns_nothing(lines, code):
    result = mark(SLOPE, *lines)
    assert (result.verdict, result.note.code) == ("incorrect", code)


def test_an_unreadable_line_is_pointed_at():
    text = "σ′(z)\n= σ(z)（1−σ(z)"
    result = SLOPE.mark(text)
    assert result.message.startswith("Line 2:")
    assert text[slice(*result.span)] == "（"


def test_sums_logs_and_definitions_work_in_the_steps():
    key = Key(
        "1/m*sum_i((h_i - y_i)*x_ij)",
        variables={"w_j": (-1, 1), "b": (-1, 1), "x_ij": (-2, 2), "y_i": {"values": [0, 1]}},
        definitions={"h_i": "sigma(dot(w, x_i) + b)", "L": "-mean(y*ln(h) + (1 - y)*ln(1 - h))"},
        start="dL/dw_j",
    )
    lines = [
        r"\frac{\partial L}{\partial w_j} = "
        r"\sum_i \frac{\partial L}{\partial h_i} \frac{\partial h_i}{\partial w_j}",
        "= -1/m sum_i (y_i/h_i - (1-y_i)/(1-h_i)) * dh_i/dw_j",
        "= -1/m sum_i (y_i/h_i - (1-y_i)/(1-h_i)) h_i (1-h_i) x_ij",
        "= 1/m sum_i (h_i - y_i) x_ij",
    ]
    result = mark(key, *lines)
    assert (result.verdict, result.message) == ("correct", "")
    assert mark(key, *lines[:2], lines[2].replace("h_i (1-h_i) ", ""), lines[3]).note.args[0] == "3"


@pytest.mark.parametrize(
    "line", ["d/dz(z)(z^2)", "d/dz(z^2) z + z^2", "d/dz z^2 * z + z^2", "diff(z^3, z)", "(z^3)'"]
)
def test_a_derivative_reaches_as_far_as_makes_the_line_true(line):
    assert mark(Key("3*z^2", variables=Z, start="d/dz(z^3)"), line, "3z²").verdict == "correct"


def test_equations_are_solved_line_by_line():
    key = Key("z = ln(h/(1 - h))", variables={"h": (0.02, 0.98), **Z}, start="h = 1/(1 + exp(-z))")
    lines = ["1/h = 1 + e^-z", "⇒ e^-z = (1-h)/h", "-z = ln(1-h) - ln(h)", "z = ln(h) - ln(1-h)"]
    assert mark(key, *lines).verdict == "correct"
    assert mark(key, *lines[:3]).note.code == "not-solved"
    assert mark(key, lines[0], "e^-z = (1+h)/h", lines[3]).note.args[0] == "2"


@pytest.mark.parametrize("line", ["2*R*P/(R+P)", "1*2*P*R/(P+R) + 0", "2/(1/P + 1/R)"])
def test_a_disguised_start_earns_nothing(line):
    key = Key(
        "2*TP/(2*TP + FP + FN)",
        variables=dict.fromkeys(("TP", "FP", "FN"), (1, 90)),
        definitions={"P": "TP/(TP + FP)", "R": "TP/(TP + FN)"},
        start="2*P*R/(P + R)",
    )
    assert key.mark(line).verdict == "incorrect"
    assert mark(key, line, "TP/(TP + (FP + FN)/2)").verdict == "correct"


@pytest.mark.parametrize("start", ["d/dz(z^2)", "3*z^2", "d/dz("])
def test_a_start_that_does_not_lead_to_the_key_is_refused(start):
    with pytest.raises(BadKey):
        Key("3*z^2", variables=Z, start=start)
