"""Accuracy and speed of marking, beside SymPy and math-verify: `python -m benchmarks.marking [CASES.jsonl]`.

The answers are generated, all distinct and half of them wrong. Speed is CPU time on one core, on plain text.
Accuracy is on some of the same answers in three notations, or on a file of labelled cases.
SymPy's parser runs its input as Python, so give only a file that you trust.
"""

import gc
import json
import logging
import math
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import math_verify
import sympy
from sympy.parsing.sympy_parser import (
    convert_xor,
    implicit_multiplication,
    parse_expr,
    standard_transformations,
)

from quizzer import Key

VARIABLES = {"z": (-4, 4), "w": (-2, 2), "x": (-3, 3), "y": (0, 1), "p": (0.05, 0.95), "eta": (0.01, 1)}
SYMBOLS = {name: sympy.Symbol(name, real=True) for name in VARIABLES} | {"e": sympy.E, "ln": sympy.log}
TRANSFORMATIONS = (*standard_transformations, convert_xor, implicit_multiplication)

# A key, another way to write it, and a likely slip. A and B stand for drawn whole numbers.
FORMULAS = [
    ("A*exp(-B*z)/(1+exp(-B*z))^2", "A*exp(B*z)/(1+exp(B*z))^2", "A*exp(-B*z)/(1+exp(-B*z))"),
    ("A/(1+exp(-B*z))", "A - A/(1+exp(B*z))", "A/(1+exp(B*z))"),
    ("x*(w*x + A - B*y)", "w*x^2 + A*x - B*x*y", "w*(w*x + A - B*y)"),
    ("(1 - A*eta/B)*w - eta*x", "w - eta*(x + A*w/B)", "(1 - A*eta)*w - eta*x"),
    ("A*ln(p/(1-p)) + B", "B + A*ln(p) - A*ln(1-p)", "B + A*ln(p)/ln(1-p)"),
    ("-A*y*ln(p) - B*(1-y)*ln(1-p)", "-(A*y*ln(p) + B*(1-y)*ln(1-p))", "-A*y*ln(1-p) - B*(1-y)*ln(p)"),
    ("w - eta*x/sqrt(A*x^2 + B)", "w - x*eta*(B + A*x^2)^(-1/2)", "w - eta*x/(A*x^2 + B)"),
    ("A*(p - y)/(B*p*(1-p))", "A/B*((1-y)/(1-p) - y/p)", "A/B*(y/p - (1-y)/(1-p))"),
]


class Case(NamedTuple):
    key: str
    answer: str
    verdict: str
    variables: dict[str, Any] | None = None


def formula_cases(count: int, rng: random.Random) -> list[Case]:
    cases = []
    for place, (a, b) in enumerate(rng.sample([(a, b) for a in range(2, 60) for b in range(2, 10)], count)):
        key, right, wrong = (t.replace("A", str(a)).replace("B", str(b)) for t in FORMULAS[place // 2 % 8])
        cases.append(Case(key, *((wrong, "incorrect") if place % 2 else (right, "correct")), VARIABLES))
    return cases


def number_cases(count: int, rng: random.Random) -> list[Case]:
    """Of every ten: five decimals, one in scientific notation, two fractions, one sum and one logarithm."""
    cases: dict[str, Case] = {}
    while len(cases) < count:
        a, b, wrong = rng.randrange(11, 900), rng.randrange(11, 900), len(cases) % 2
        top = a + wrong * (a // 5)
        value, kind = top / (a + b), len(cases) // 2 % 10
        texts = [f"{value:.{figures}g}" for figures in (4, 4, 5, 6, 7)]
        texts += [f"{value:.4e}", f"{top}/{a + b}", f"{2 * top}/{2 * (a + b)}", f"{top}/({a}+{b})"]
        key, answer = f"{a}/{a + b}", [*texts, f"-ln({top}/{a + b})"][kind]
        key = f"{-math.log(a / (a + b)):.12g}" if kind == 9 else key
        cases.setdefault(answer, Case(key, answer, "incorrect" if wrong else "correct"))
    return list(cases.values())


def in_three_notations(case: Case) -> list[Case]:
    typeset = case.answer.replace("^2", "²").replace("eta", "η").replace("sqrt", "√")
    latex = sympy.latex(parse_expr(case.answer, dict(SYMBOLS), TRANSFORMATIONS))
    return [
        case,
        case._replace(answer=typeset.translate(str.maketrans("*-()", "×−（）"))),
        case._replace(answer=latex),
    ]


def sympy_key(case: Case) -> Any:
    return sympy_read(case.key, case)


def sympy_read(text: str, case: Case) -> Any:
    names = {name: SYMBOLS.get(name) or sympy.Symbol(name) for name in case.variables or ()}
    return parse_expr(text, {"e": sympy.E, "ln": sympy.log} | names, TRANSFORMATIONS)


def sympy_mark(key: Any, case: Case) -> str:
    answer = sympy_read(case.answer, case)
    if case.variables:
        return "correct" if sympy.simplify(answer - key) == 0 else "incorrect"
    expected = float(key)
    margin = 10 ** (math.floor(math.log10(abs(expected))) - 2) / 2 if expected else 1e-9
    return "correct" if abs(float(sympy.N(answer)) - expected) <= margin else "incorrect"


def verify_mark(key: Any, case: Case) -> str:
    answer = math_verify.parse(f"${case.answer}$")
    right = math_verify.verify(key, answer, float_rounding=3, timeout_seconds=1)
    return "correct" if right else "incorrect" if answer else "invalid"


Marker = tuple[Callable[[Case], Any], Callable[[Any, Case], str]]
MARKERS: dict[str, Marker] = {
    "quizzer": (
        lambda case: Key(case.key, variables=case.variables),
        lambda key, case: key.mark(case.answer).verdict,
    ),
    "SymPy": (sympy_key, sympy_mark),
    "math-verify": (lambda case: math_verify.parse(f"${sympy.latex(sympy_key(case))}$"), verify_mark),
}


def verdict(marker: Marker, case: Case) -> str:
    try:
        return marker[1](marker[0](case), case)
    except Exception:  # a marker that raises has not read the answer
        return "invalid"


def seconds(marker: Marker, cases: list[Case]) -> tuple[float, float]:
    """The time an answer, without building its key and with it. Every key is new."""
    gc.collect()
    gc.freeze()  # so that no marker is timed collecting the others' objects
    start = time.process_time()
    keys = [marker[0](case) for case in cases]
    built = time.process_time()
    for key, case in zip(keys, cases, strict=True):
        marker[1](key, case)
    end = time.process_time()
    return (end - built) / len(cases), (end - start) / len(cases)


def speed_rows(kind: str, cases: list[Case], warm_up: int, slow_share: int) -> None:
    times = {}
    for name, marker in MARKERS.items():
        seconds(marker, cases[:warm_up])
        times[name] = seconds(marker, cases[warm_up : slow_share if name == "math-verify" else None])
    for name, (alone, whole) in times.items():
        base = times["SymPy"]
        print(f"| {kind} | {name} | {1 / alone:,.0f} | {base[0] / alone:.2f} | {base[1] / whole:.2f} |")


def accuracy_rows(cases: list[Case]) -> None:
    print(f"\n| Marker | Right verdicts of {len(cases)} | Wrong answers accepted |\n|---|---|---|")
    for name, marker in MARKERS.items():
        pairs = [(verdict(marker, case), case.verdict) for case in cases]
        right = sum(given == wanted for given, wanted in pairs) / len(pairs)
        print(f"| {name} | {right:.1%} | {sum(given == 'correct' != wanted for given, wanted in pairs)} |")


def main() -> None:
    logging.disable(logging.CRITICAL)
    rng = random.Random(0)
    formulas, numbers = formula_cases(208, rng), number_cases(3100, rng)
    print("| Answers | Marker | Marks a second | Times SymPy | Times SymPy, building the key too |")
    print("|---|---|---|---|---|")
    speed_rows("Formulas", formulas, 16, 64)
    speed_rows("Numbers", numbers, 100, 300)
    if len(sys.argv) > 1:
        rows = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
        accuracy_rows([Case(row["key"], row["answer"], row["verdict"], row.get("variables")) for row in rows])
    else:
        accuracy_rows([each for case in formulas[:32] + numbers[:40] for each in in_three_notations(case)])


if __name__ == "__main__":
    main()
