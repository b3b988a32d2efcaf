"""Random expressions, rewritten and printed by code that shares nothing with the marker."""

import math
import random

import pytest

from quizzer.marking import Key, substitute
from tests.marking.soup import PIECES, check

VARIABLES = {"x": (-3, 3), "w_1": (-2, 2), "eta": (0.1, 2)}

PLAIN = {
    "add": "({} + {})",
    "sub": "({} - {})",
    "mul": "({}*{})",
    "div": "({}/{})",
    "square": "({}**2)",
    "neg": "(-{})",
    "exp": "exp({})",
    "ln": "log({})",
    "sqrt": "sqrt({})",
    "abs": "abs({})",
    "sigma": "sigmoid({})",
    "max": "max({}, {})",
}
UNICODE = PLAIN | {
    "add": "（{}＋{}）",
    "sub": "({}−{})",
    "mul": "({}·{})",
    "div": "[{}÷{}]",
    "square": "({}²)",
    "exp": "(e^({}))",
    "sqrt": "√({})",
    "abs": "(｜{}｜)",
    "sigma": "σ({})",
    "eta": "η",
    "w_1": "w₁",
}
LATEX = PLAIN | {
    "add": r"\left({} + {}\right)",
    "mul": r"\left({}\,({})\right)",
    "div": r"\frac{{{}}}{{{}}}",
    "square": "({}^{{2}})",
    "exp": r"{{\mathrm{{e}}^{{{}}}}}",
    "ln": r"\ln({})",
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "sigma": r"\sigma({})",
    "max": r"\max\{{{}, {}\}}",
    "eta": r"\eta ",
    "w_1": "w_{{1}}",
}
DOUBLES = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "square": lambda a: a * a,
    "neg": lambda a: -a,
    "exp": math.exp,
    "ln": math.log,
    "sqrt": math.sqrt,
    "abs": abs,
    "sigma": lambda a: (1 + math.tanh(a / 2)) / 2,
    "max": max,
}


def expression(rng, depth):
    if not depth:
        return (rng.choice([*VARIABLES, *VARIABLES, "2", "3", "0.5"]),)
    operation = rng.choice([*PLAIN, "add", "mul"])
    a, b = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    positive = ("add", ("square", a), ("1",))
    special = {
        "div": (b, positive),
        "ln": (positive,),
        "sqrt": (positive,),
        "exp": (b if depth < 3 else ("x",),),
    }
    return (operation, *special.get(operation, (a, b)[: PLAIN[operation].count("{}")]))


def rewritten(rng, tree):
    tree = (tree[0], *(rewritten(rng, child) for child in tree[1:]))
    match tree if rng.random() < 0.6 else None:
        case ("mul", a, ("add", b, c)):
            return ("add", ("mul", a, b), ("mul", c, a))
        case ("add" | "mul" as operation, a, b):
            return (operation, b, a)
        case ("sub", a, b):
            return ("neg", ("sub", b, a))
        case ("div", a, b):
            return ("mul", a, ("exp", ("neg", ("ln", b))))
        case ("square", a):
            return ("square", ("abs", a))
        case ("exp", a):
            return ("div", ("1",), ("exp", ("neg", a)))
        case ("ln", a):
            return ("mul", ("2",), ("ln", ("sqrt", a)))
        case ("abs", a):
            return ("max", a, ("neg", a))
        case ("sigma", a):
            return ("sub", ("1",), ("div", ("1",), ("add", ("1",), ("exp", a))))
        case ("max", a, b):
            return ("div", ("add", ("add", a, b), ("abs", ("sub", a, b))), ("2",))
    return tree


def changed(rng, tree):
    if len(tree) == 1 or rng.random() < 0.2:
        return rng.choice(
            [("neg", tree), ("mul", ("1.001",), tree), ("add", tree, ("0.001",)), ("abs", tree)]
        )
    place = rng.randrange(1, len(tree))
    return (*tree[:place], changed(rng, tree[place]), *tree[place + 1 :])


def printed(tree, notation):
    return notation.get(tree[0], tree[0]).format(*(printed(child, notation) for child in tree[1:]))


def value(tree, point):
    if len(tree) == 1:
        return point[tree[0]] if tree[0] in point else float(tree[0])
    return DOUBLES[tree[0]](*(value(child, point) for child in tree[1:]))


def really_differ(rng, one, other):
    points = [{name: rng.uniform(*ends) for name, ends in VARIABLES.items()} for _ in range(12)]
    try:
        return any(
            not math.isclose(value(one, p), value(other, p), rel_tol=1e-6, abs_tol=1e-6) for p in points
        )
    except (ValueError, ArithmeticError):
        return False


@pytest.mark.parametrize("seed", range(4))
def test_rewritten_is_correct_and_changed_is_not(seed):
    rng, changes = random.Random(seed), 0
    for _ in range(60):
        tree = expression(rng, rng.randint(1, 4))
        key = Key(printed(tree, PLAIN), variables=VARIABLES)
        same = rewritten(rng, tree)
        texts = [printed(same, notation) for notation in (PLAIN, UNICODE, LATEX)]
        for text in (*texts, key.shown, key.latex, substitute(key.shown, {})):
            assert key.mark(text).verdict == "correct", (key, text)
        if really_differ(rng, tree, other := changed(rng, same)):
            changes += 1
            for notation in (PLAIN, UNICODE, LATEX):
                assert key.mark(printed(other, notation)).verdict == "incorrect", (key, other)
    assert changes > 30


def test_any_jumble_of_notation_gets_a_verdict():
    rng = random.Random(0)
    for choice in range(3000):
        check(choice, "".join(rng.choices(PIECES, k=rng.randint(1, 7))))
