import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizzer.marking import BadKey, Key, Note, clean


def verdicts(key, *texts):
    return {key.mark(text).verdict for text in texts}


def test_a_final_five_rounds_up_though_its_double_is_below():
    assert Key(2.0345, tolerance="to 3 dp").shown == "2.035"
    assert Key(-2.0345, tolerance="to 3 dp").shown == "-2.035"
    assert verdicts(Key(0.125, tolerance="to 2 dp"), "0.13", "0.12") == {"correct"}
    assert verdicts(Key(2.675), "2.68", "2.67") == {"correct"}


def test_extra_precision_keeps_the_mark():
    key = Key(4.36, tolerance="to 1 dp")
    assert verdicts(key, "4.4", "4.36", "4.41", "4.31") == {"correct"}
    assert verdicts(key, "4", "4.3", "4.4101") == {"incorrect"}


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(
    st.one_of(
        st.floats(-1e30, 1e30),
        st.fractions(max_denominator=999),
        st.lists(st.floats(-9, 9), min_size=1, max_size=4),
    ),
    st.sampled_from(
        [None, "exactly", "to 0 dp", "to 3 dp", "to 1 sf", "to 4 sf", "within 1e-6", "within 0.1%"]
    ),
)
def test_the_displayed_key_earns_full_marks(value, tolerance):
    key = Key(value, tolerance=tolerance)
    assert verdicts(key, key.shown, key.latex) == {"correct"}
    assert key.accepts(value)


def test_doubles_are_cleaned():
    assert [clean(x) for x in (0.3 - 0.1 * 3, 0.1 + 0.2, 0.1**15)] == [
        0,
        Fraction(3, 10),
        Fraction(1, 10**15),
    ]
    assert Key(np.array([[0.5, 1], [2, 3]])).value == ((Fraction(1, 2), 1), (2, 3))
    assert Key(np.int64(7)).value == Key(Decimal(7)).value == 7


def test_exactly():
    assert Key(2 / 7, tolerance="exactly").mark("4/14").verdict == "correct"
    assert Key(2 / 7, tolerance="exactly").mark("0.285714285714").verdict == "incorrect"
    assert Key(1234, tolerance="exactly").mark("1235").verdict == "incorrect"
    assert Key(2 / 7, tolerance="exactly").mark("2/sqrt(49)").verdict == "correct"
    root = Key("sqrt(2)", tolerance="exactly")
    assert verdicts(root, root.shown, "2/√2") == {"correct"}
    assert verdicts(Key(2**0.5, tolerance="exactly"), "2^0.5") == {"correct"}
    assert verdicts(Key(3, tolerance="exactly"), "log2(8)", "exp(90) + 3 - exp(90)") == {"correct"}


@pytest.mark.parametrize(
    "text",
    [
        "7/8 = 0.875", "P = TP/(TP+FP) = 70/80 = .875。", "答案：0.875", "约0.875", "0。875",
        "87,5 %", "0{,}875",
        "8.75 x 10^-1", "8.75·10⁻¹", r"\boxed{\frac78}", "1-2**-3", "√(49/64)",
        "\ufeff0.875\r\n", "1 - 2……-3",
        "np.float64(0.875)", r"\hat{y} \approx 0.875", "P(y=1|x) = 7/8",
        "0.875...", "lg(10^7)/8", "𝟎.𝟖𝟕𝟓",
    ],
)  # fmt: skip
def test_ways_to_type_a_number(text):
    assert Key(0.875).mark(text).verdict == "correct"


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("（7/8", "unclosed", "（"),
        ("7/8)", "unopened", ")"),
        (r"\frac{7}{8} \times", "unfinished", r"\times"),
        ("2⁻¹ + 大概", "words", "大概"),
        ("1 + 8,750", "ambiguous", "8,750"),
        ("1½", "ambiguous", "1½"),
        ("8.75 e-1", "broken-power", "8.75 e-1"),
        ("σ(2)", "course-function", "σ"),
        (r"\binom{7}{8}", "unknown-command", r"\binom"),
        ("0x10", "not-a-number", "x10"),
    ],
)
def test_an_invalid_number_is_pointed_at(text, code, place):
    mark = Key(0.875).mark(text)
    assert (mark.verdict, mark.note.code, text[slice(*mark.span)]) == ("invalid", code, place)
    assert Note(mark.note.code, mark.note.args).worded("zh") != mark.message


@pytest.mark.parametrize(
    "text", ["0.5 = 0.875", "ln(2) = 0.875", "x = 0.5 or x = 0.875", "w -= 0.875", "(0,875)", "1\n-0.125"]
)
def test_hedged_answers_are_invalid(text):
    assert Key(0.875).mark(text).verdict == "invalid"


@pytest.mark.parametrize(
    ("answer", "text", "code"),
    [
        (2 / 3, "0.666", "nearly"),
        (2 / 3, "0.7", "nearly"),
        (2 / 3, "-0.667", "wrong-sign"),
        (2 / 3, "66.7", "percent-sign"),
        (2 / 3, "0.0667", "power-of-ten"),
        (2 / 3, "1/3", "constant-factor"),
        ([1, 2, 3], "3, 2, 1", "wrong-order"),
        ([1, 2, 3], "1, 5, 3", "wrong-entry"),
        ([1, 2, 3], "3, 6, 9", "constant-factor"),
        ([1, 2, 3], "1, 2", "wrong-shape"),
        ([[1, 2, 3], [4, 5, 6]], "[1 4; 2 5; 3 6]", "transposed"),
    ],
)
def test_notes_say_what_can_be_seen(answer, text, code):
    mark = Key(answer).mark(text)
    assert (mark.verdict, mark.note.code) == ("incorrect", code)


def test_lists():
    key = Key([0.5, -2.25])
    assert verdicts(key, "(0,5; -2,25)", "0.5\n-2.25", "[[0.5], [-2.25]]", "1/4 [2 -9]", "⟨0.5, -2.25⟩") == {
        "correct"
    }
    assert verdicts(key, "0.5 - 2.25", "w = 0.5, b = -2.25", "[]") == {"invalid"}
    assert Key([[1], [2]]).mark("1, 2").value == ((1,), (2,))
    assert Key([3]).mark("3").verdict == "correct"
    assert not key.accepts(0.5)


def test_entries_may_be_named_only_where_the_names_settle_their_order():
    key = Key([0.5, -2.25], labels=["w", "b"])
    assert verdicts(key, "w = 0.5, b = -2.25", "(b=-9/4；w=1/2)。") == {"correct"}
    assert verdicts(key, "b = 0.5, w = -2.25") == {"incorrect"}
    assert verdicts(key, "w = 0.5, c = -2.25", "w = 0.5, w = 1, b = -2.25") == {"invalid"}
    assert verdicts(Key([0.5, -2.25]), "w₂ = -2.25, w₁ = 0.5") == {"correct"}


def test_a_unit_that_cannot_change_the_value_is_ignored():
    assert verdicts(Key(3), "3 bits", "3比特。", "3次") == {"correct"}
    assert verdicts(Key(3), "3 nats", "3万", "3千个") == {"invalid"}


def test_sign_order_and_form():
    assert verdicts(Key([0.6, -0.8], up_to_sign=True), "(-3, 4)/5") == {"correct"}
    assert verdicts(Key([0.6, -0.8], up_to_sign=True), "0.6, 0.8") == {"incorrect"}
    assert verdicts(Key([1, 1, 4], any_order=True), "{4, 1, 1}") == {"correct"}
    assert verdicts(Key([1, 1, 4], any_order=True), "4, 4, 1", "4", "1, 4") == {"incorrect"}
    assert verdicts(Key([[1, 2], [3, 4]], any_order=True), "[3 4; 1 2]") == {"correct"}
    assert verdicts(Key([[1, 2], [3, 4]], any_order=True), "[2 1; 4 3]") == {"incorrect"}
    assert verdicts(Key(0.25, decimal=True), "0.25", "25%", "2.5×10⁻¹", "1/4 = 0.25") == {"correct"}
    assert verdicts(Key(0.25, decimal=True), "1/4", "1/3", "0.5^2") == {"invalid"}


def test_the_key_outranks_a_mistake():
    key = Key(0.75, mistakes={"absent": None, "same": 0.7501, "recall": 0.6, "broken": "1/"})
    assert [key.mark(text).mistake for text in ("0.75", "3/5", "0.1")] == [None, "recall", None]
    with pytest.raises(BadKey):
        key.check_mistakes()


def test_a_reading_gives_no_verdict_away():
    assert Key(0.75).read("3/4") == Key(0.1).read("3/4")
    assert Key(0.75).read("3/4").latex == r"\frac{3}{4}"


@pytest.mark.parametrize(
    "answer",
    [float("nan"), [], [[1, 2], [3]], [[[1]]], None, "x + 1", "1/0", [0] * 101, 10**2000],
    ids=lambda _: "",
)
def test_unusable_keys_are_the_authors_error(answer):
    with pytest.raises(BadKey) as caught:
        Key(answer)
    assert caught.value.note.worded("zh") != str(caught.value)


@pytest.mark.parametrize("tolerance", ["roughly", "to 0 sf", "to 99 dp", "within -1", 0.01])
def test_unusable_tolerances(tolerance):
    with pytest.raises(BadKey):
        Key(1, tolerance=tolerance)


def test_numbers_load_no_heavy_library():
    code = "import sys, quizzer; quizzer.Key([1.5, 2]).mark('3/2, 2');"
    code += "print({'flint', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
