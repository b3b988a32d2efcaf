import pytest

from quizzer.marking import BadKey, Key, substitute
from tests.marking.hostile import KEYS, NEAR_A_LIMIT, PAST_A_LIMIT


@pytest.mark.parametrize("text", PAST_A_LIMIT, ids=lambda text: ascii(text[:12]))
def test_text_past_a_limit_is_refused_from_students_and_authors(text):
    for key in KEYS:
        mark = key.mark(text)
        assert mark.verdict == "invalid"
        assert 0 < len(mark.message) < 300
    with pytest.raises(BadKey):
        Key(text, variables={"x": (0, 1), "y_i": (0, 1)})


@pytest.mark.parametrize("text", NEAR_A_LIMIT, ids=lambda text: ascii(text[:12]))
def test_a_verdict_does_not_depend_on_what_is_cached(text):
    for key in KEYS[::2]:
        assert key.mark(text) == key.mark(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [("1" * 5000, "too-long"), ("(" * 50 + "1", "too-deep"), ("1e5000", "too-large"), ("9^9^9", "too-large")],
    ids=lambda text: text[:8],
)
def test_the_reason_is_given(text, code):
    assert Key(1).mark(text).note.code == code


def test_real_answers_are_well_within_the_limits():
    assert Key(0.9996**5000).mark("0.9996^5000").verdict == "correct"
    assert Key([n / 7 for n in range(100)]).mark(str([n / 7 for n in range(100)])).verdict == "correct"
    triple = Key("(sum_i(y_i))^3", variables={"y_i": (-1, 1)})
    assert triple.mark("sum_i sum_j sum_k y_i y_j y_k").verdict == "correct"
    assert KEYS[-1].mark("\n".join(f"d/dx(x^2 + {n})" for n in range(29)) + "\n2x").verdict == "correct"


def test_substitution_cannot_multiply_a_formula_without_bound():
    with pytest.raises(BadKey):
        substitute("+".join("a" * 500), {"a": "+".join("b" * 500)})
