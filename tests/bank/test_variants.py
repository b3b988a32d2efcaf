import json
from random import Random

import pytest

from quizzer.bank import QuestionError, bind, draw, fill
from quizzer.common.errors import UserError
from tests.questions import FRUIT, TWO_STEPS, TWO_STEPS_GIVEN, coded, question


def drawn(one, name, times=60):
    return {draw(one, Random(seed)).given[name] for seed in range(times)}


def test_given_holds_the_final_value_of_each_drawn_name():
    variant = draw(question(TWO_STEPS), Random(3))
    assert list(variant.given) == ["a", "c", "w0", "eta"]
    assert bind(variant.question, variant.given).full_marks == variant.full_marks


def test_arrays_and_lists_come_back_from_json_as_they_were():
    one = coded(
        "v = integers(1, 9, size=2)\nu = sample(range(9), 2)", "## x: x?\n- answer: `[*(v * 2), *(u * 2)]`"
    )
    variant = draw(one, Random(0))
    again = bind(one, json.loads(json.dumps(variant.given)))
    assert len(again.targets["x"].key) == 6
    assert again.targets == variant.targets


def test_redraws_for_require_failure_and_scoring_mistakes():
    body = "## x: x?\n- answer: `6 / a`\n- mistake slip: `a + 1` No."
    assert drawn(coded("a = integers(0, 4)\nrequire(a != 4)", body), "a") == {1, 3}


def test_redraws_where_a_lazy_answer_scores_only_by_tolerance():
    assert drawn(coded("r = choice(0.0004, 0, 0.2)", "## x: x?\n- answer: `1 - r`"), "r") == {0, 0.2}
    body = "## x: x?\n- answer: `w - step`"
    assert drawn(coded("w, step = 50, choice(0.01, 2)", body), "step") == {2}


@pytest.mark.parametrize(
    ("rule", "kept"),
    [("exactly", {0.001, 1}), ("within 2", set()), ('\n- settings: `{"labels": ["w", "b"]}`', {1})],
)
def test_a_vector_is_redrawn_where_a_mistake_scores_under_its_rule(rule, kept):
    body = f"## x: x?\n- answer: `[2, 3]` {rule}\n- mistake slip: `[2, 3 + off]` No."
    assert drawn(coded("off = choice(0, 0.001, 1, 9)", body), "off") == kept | {9}


def test_a_question_that_cannot_be_drawn_says_why():
    with pytest.raises(QuestionError, match=r"t/q.md:4: no variant could be drawn: division by zero"):
        draw(coded("a = integers(1, 9)\nb = a / 0"), Random(0))


def test_given_values_ignore_ranges_and_redraw_rules():
    one = coded(
        "a = integers(1, 4)\nrequire(a < 4)", "## x: x?\n- answer: `a`\n- mistake slip: `1 / (a - 99)` No."
    )
    assert bind(one, {"A": "99"}).full_marks == {"x": "99"}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"etta": 1}, "etta"),
        ({"a": "two"}, "must be a value like"),
        ({"a": [1]}, "like"),
        ({"a": True}, "like"),
    ],
)
def test_bad_given_values_are_named(change, said):
    with pytest.raises(UserError, match=said):
        bind(question(TWO_STEPS), TWO_STEPS_GIVEN | change)


def test_options_are_drawn_from_the_pool_with_one_right():
    targets = [draw(question(FRUIT), Random(seed)).targets["pick"] for seed in range(40)]
    assert all(len(target.options) == 3 and len(target.key) == 1 for target in targets)
    assert {target.shown for target in targets} == {"A", "B", "C"}
    assert {target.key[0] for target in targets} == {"apple", "pear"}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$1 - @n$, $@n^2$, $x = @n$, $f(@n)$", "$1 - (-3)$, $(-3)^2$, $x = -3$, $f(-3)$"),
        (r"$2 \times @n \le @n$, $e^@n$, $2@n$", r"$2 \times (-3) \le -3$, $e^{-3}$, $2(-3)$"),
        ("It is @n, and 4 + @n. Mail a@@b.", "It is -3, and 4 + (-3). Mail a@b."),
        ("@(0.1 + 0.2), @(0.1234567), $@(1.5e-9)$", r"0.3, 0.1234567, $1.5 \times 10^{-9}$"),
        ("@([1, n]) @([[1, n]])", r"(1, -3) $\begin{bmatrix} 1 & -3 \end{bmatrix}$"),
        ('$@(each("#^2", [2, n]))$', "$2^2 + (-3)^2$"),
        ('@(linear([-1, 0, n], ["x", "y", ""]))', "$-x - 3$"),
        ('@(table(["cat", "b"], [1, n]))', "| Cats -3 | b |\n| --- | --- |\n| 1 | -3 |"),
    ],
)
def test_inserted_values(text, shown):
    one = coded("n = -3", f"{text}\n## x: x?\n- answer: `1`\n## Phrases\n- cat: Cats @n")
    assert fill(draw(one, Random(0)), ("text",), "en") == shown


def test_a_solution_shows_a_key_as_its_tolerance_does():
    one = coded("", "## x: x?\n- answer: `2.0345` to 3 dp\n## Solution\n@x and @(2 / 3)")
    assert fill(draw(one, Random(0)), ("solution",), "en") == "2.035 and 0.6667"


def test_phrases_cannot_grow_without_end():
    one = coded("", '@("a")\n## x: x?\n- answer: `1`\n## Phrases\n- a: @("a") @("a")')
    with pytest.raises(QuestionError, match="nest"):
        fill(draw(one, Random(0)), ("text",), "en")


@pytest.mark.parametrize(
    ("expression", "right", "wrong"),
    [
        ("exp(-40)", "4.25e-18", "0"),
        ("0.5 ** 50", "8.88e-16", "0"),
        ("sigmoid(-35)", "6.31e-16", "0"),
        ("1000.1 - 1000 - 0.1", "0", "0.001"),
        ("ln(0.1 * 3 / 0.3)", "0", "0.001"),
        ("linear_gradient([3], [0.3], [0.1], 0).b", "0", "0.001"),
    ],
)
def test_a_tiny_key_is_told_from_noise(expression, right, wrong):
    marker = draw(coded("", f"## x: x?\n- answer: `{expression}`"), Random(0)).targets["x"].marker
    assert [marker.mark(typed).verdict for typed in (right, wrong)] == ["correct", "incorrect"]
