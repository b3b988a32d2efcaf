from random import Random

import pytest

from quizzer.bank import QuestionError, draw
from quizzer.bank.values import as_data
from tests.questions import coded


def value(expression):
    return as_data(draw(coded(f"v = {expression}"), Random(0)).code_scope["v"])


@pytest.mark.parametrize(
    "expression",
    [
        "2 + 3 * 4 ** 2 / 8 - 7 // 2 + -7 % 3",
        "[1] * 2 + [0, *[4, 5]]",
        "[a * b for a, b in zip([1, 2], [3, 4]) if a < 2 or b == 4]",
        "[[i, j] for i in range(3) for j in range(i)]",
        "(lambda n: (lambda k: n + k))(2)(3)",
        "{'a': 1, 'b': 2}['b'] if 1 < 2 <= 2 else 0",
        "{k: n for n, k in enumerate(['a', 'b'])}",
        "sorted([3, -5, 1], key=abs, reverse=True)[1:]",
        "max([2, 9, 4], key=lambda n: -n) + min(3, 1) + sum(n for n in [1, 2]) + len('abc')",
        "3 in [1, 3] and not 'x' in 'abc' and (0 or 5)",
    ],
)
def test_agrees_with_python(expression):
    assert value(expression) == eval(expression)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.3 - 0.1 * 3", 0),
        ("0.1 * 3 == 0.3 and not 0.1 * 3 > 0.3", True),
        ("floor(0.3 / 0.1)", 3),
        ("sum([0.1, 0.2, -0.3])", 0),
        ("[round(2.675, 2), round(2.5), round(-0.125, 2), round(1250, -2)]", [2.68, 3, -0.13, 1300]),
        ("array([10]) ** 30", [1e30]),
        ("array([2**40]) * 2**40", [2.0**80]),
        ("array([[1, 2], [3, 4]]).T @ [1, 1]", [4, 6]),
        ("array([[1, 2], [3, 4]])[:, 1] * 2", [4, 8]),
        (r"['\times', '\\times', r'\times']", [r"\times"] * 3),
    ],
)
def test_arithmetic_is_what_an_author_means(expression, expected):
    assert value(expression) == expected


def test_a_variable_may_have_a_functions_name():
    variant = draw(coded("recall = recall(3, 1)\nother = recall(1, 1)"), Random(0))
    assert (variant.code_scope["recall"], variant.code_scope["other"]) == (0.75, 0.5)


def test_draws_include_both_ends_and_can_leave_out_zero():
    assert set(value("integers(-2, 2, size=200, nonzero=True)")) == {-2, -1, 1, 2}
    assert set(value("decimals(0.1, 0.3, 0.1, size=200)")) == {0.1, 0.2, 0.3}


@pytest.mark.parametrize(
    "code",
    [
        "import os",
        "v = __import__('os')",
        "v = open('file')",
        "v = (1).__class__",
        "v = 'a'.upper()",
        "v = array([1]).tofile",
        "v = precision.__globals__",
        "v = f'{1}'",
        "v = '%999999999d' % 1",
        "while True: pass",
        "v = 9 ** 9 ** 9",
        "v = 1 << 10**9",
        "v = [0] * 10**9",
        "v = 'ab' * 10**9",
        "v = range(10**12)",
        "v = factorial(10**7)",
        "v = integers(0, 1, size=(10**5, 10**5))",
        "a = [0] * 9000\nv = [a] * 9000",
        "a = array([range(9000)])\nv = a + a.T",
        "a = array([range(9000)])\nv = a.T @ a",
        "v = [0 for i in range(9000) for j in range(9000) if i < 0]",
        "f = lambda f: f(f)\nv = f(f)",
        "f = lambda f, n: 1 if n == 0 else f(f, n - 1) + f(f, n - 1)\nv = f(f, 60)",
        "v = " + "(" * 5000 + "1" + ")" * 5000,
        "v = " + "1+" * 20000 + "1",
    ],
    ids=lambda code: code[:40],
)
def test_code_cannot_escape_or_exhaust(code):
    with pytest.raises(QuestionError) as caught:
        draw(coded(code), Random(0))
    assert caught.value.faults[0].place.line in (3, 4)
