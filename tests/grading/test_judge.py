from fractions import Fraction
from random import Random

import pytest

from quizzer.bank import bind, draw
from quizzer.grading.feedback import feedback
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import Marks
from tests.questions import FRUIT, TWO_STEPS, TWO_STEPS_GIVEN, coded, question

C, F, X = "correct", "follow-through", "incorrect"


def verdicts(variant, *typed):
    answers = dict(zip(variant.targets, typed, strict=True))
    return [part.verdict for part in mark_answers(variant, answers).parts]


def fixed(body):
    return draw(coded("", body), Random(0))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("3.2", "8.8", "2.727"), [C, C, C]),
        (("-5.6", "-26.4", "-4.872"), [X, F, F]),
        (("3.2", "4.4", "2.925"), [C, X, F]),
        (("3", "8.8", "2.727"), [X, C, C]),
        (("", "8", "2.756"), ["blank", X, X]),
        (("3 +", "8", "2.756"), ["invalid", X, X]),
        (("1", "0", "1"), [X, X, X]),
        (("50", "0.001", "50"), [X, X, X]),
        (("1e400", "5", "6"), [X, X, X]),
    ],
)
def test_follow_through(typed, expected):
    found = verdicts(bind(question(TWO_STEPS), TWO_STEPS_GIVEN), *typed)
    assert found[1:] == expected[1:]
    assert found[0] in (expected[0], "invalid")


def test_a_mistake_is_named_on_the_students_own_numbers():
    variant = bind(question(TWO_STEPS), TWO_STEPS_GIVEN)
    marks = mark_answers(variant, {"w1": "-5.6", "g1": "-26.4", "w2": "-4.8"})
    assert [part.mistake for part in marks.parts] == ["plain-descent", None, "no-history"]
    assert feedback(variant, marks.parts[0]) == "That is plain gradient descent."
    assert Marks.from_data(marks.as_data()) == marks


def test_carrying_a_rounded_value_is_plain_correct():
    variant = fixed("## a: a?\n- answer: `2 / 3`\n## b: b?\n- answer: `a - 0.6`")
    assert verdicts(variant, "0.667", "0.067") == [C, C]
    assert verdicts(variant, "2/3", "0.067") == [C, X]


def test_a_set_given_backwards_does_not_change_which_member_is_first():
    variant = fixed("## a: a?\n- answer: `[5, 2]` in any order\n## b: b?\n- answer: `a[0] / sum(a)`")
    assert verdicts(variant, "2, 5", "2/7") == [C, X]
    assert verdicts(variant, "2, 6", "6/8") == [X, F]


def test_equal_parts_sum_to_exactly_full_marks():
    variant = fixed("".join(f"## p{n}: ? (0.1 points)\n- answer: `{n + 2}`\n" for n in range(10)))
    assert mark_answers(variant, variant.full_marks).score == Fraction(1)


def test_the_key_outranks_a_mistake():
    one = coded("a = integers(1, 9)", "## x: x?\n- answer: `a * 2`\n- mistake square: `a ** 2` No.")
    assert verdicts(bind(one, {"a": 2}), "4") == [C]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *[(typed, C) for typed in ("B", "b", "Ｂ", "(b)", "B.", "选B", "answer: B", "pear", "B. Pear")],
        *[(typed, X) for typed in ("A", "leek", "bad")],
        *[(typed, "invalid") for typed in ("D", "A, B", "2", "A. Pear", "no idea")],
    ],
)
def test_one_choice(typed, verdict):
    assert verdicts(bind(question(FRUIT), {"pick.options": ["leek", "pear", "bad"]}), typed) == [verdict]


@pytest.mark.parametrize(
    ("typed", "verdict"), [("AC", C), ("c，a", C), ("A and C", C), ("A、C", C), ("A", X), ("ABC", X)]
)
def test_many_choices(typed, verdict):
    one = question(FRUIT.replace("one of 3", "all of 3"))
    assert verdicts(bind(one, {"pick.options": ["apple", "kale", "pear"]}), typed) == [verdict]
