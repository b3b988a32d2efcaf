"""Fuzzing the question reader and interpreter: any text gives a question or faults, and nothing else.

With atheris installed: python -m tests.bank.fuzzing -max_total_time=60 -timeout=10 -rss_limit_mb=1000
"""

import sys
from contextlib import suppress
from random import Random

ATOMS = [
    "0",
    "-1",
    "2",
    "0.5",
    "9999",
    "1e308",
    "5e-324",
    "2**999",
    "True",
    "None",
    "'a'",
    "''",
    "[]",
    "a",
    "v",
    "M",
]
SHAPES = [
    *(f"(_ {operator} _)" for operator in "+ - * / // % ** @ & | == < in and or".split()),  # noqa: SIM905
    *["-_", "~_", "[_, _]", "(*_, _)", "{_: _}", "_[_]", "_[_:_]", "_[_, _]", "(_).T", "(_ if _ else _)"],
    *["[_ for a in _]", "(lambda a: _)", "(_)(_)", "F", "F(_)", "F(_)", "F(_, _)", "F(_, _)", "F(_, _, _)"],
]
QUESTION = """# T
```python
a, v, M = integers(1, 9), integers(1, 9, size=3), array([[1, 2], [3, 4]])
c = {}
```
@c
## x: x?
- answer: `{}`
- mistake slip: `{}` No.
"""


def expression(rng, functions, depth):
    if depth == 0 or rng.random() < 0.25:
        return rng.choice(ATOMS)
    first, *rest = rng.choice(SHAPES).split("_")
    text = first.replace("F", rng.choice(functions))
    return text + "".join(expression(rng, functions, depth - 1) + piece for piece in rest)


def generated(rng):
    """A well-formed question with arbitrary code."""
    from quizzer.bank.functions import DERIVED, function_names

    functions = [name for name in function_names() if name not in DERIVED]
    functions = functions[: functions.index("figure") + 1] if rng.random() < 0.7 else functions
    codes = ["a", "a", "-a"]
    codes[rng.randrange(3)] = expression(rng, functions, 3)
    return QUESTION.format(*codes)


def mutated(rng, source):
    for _ in range(rng.randint(1, 4)):
        start, other = rng.randrange(len(source)), rng.randrange(len(source))
        piece = rng.choice(["", source[other : other + rng.randint(1, 30)], rng.choice("`@()#-:$\\\n \0'（")])
        source = source[:start] + piece + source[start + rng.randint(0, 3) :]
    return source


def exercise(source):
    """Whether a variant came of it."""
    from quizzer.bank import Variant, bind, fill, parse_question
    from quizzer.bank.run import Run
    from quizzer.bank.variant import try_draw
    from quizzer.common.errors import UserError
    from quizzer.grading.judge import mark_answers

    with suppress(UserError):
        question = parse_question("t/q", {".md": source})
        if isinstance(variant := try_draw(question, Random(0), Run()), Variant):
            for slot in question.prose[question.language]:
                fill(variant, slot, "en")
            mark_answers(bind(question, variant.given), variant.full_marks)
            return True
    return False


def main():
    import atheris

    with atheris.instrument_imports(include=["quizzer.bank"]):
        import quizzer.bank  # noqa: F401

    def one_input(data):
        text = data.decode(errors="ignore")
        exercise(text if text.startswith(("#", "-")) else generated(Random(data)))

    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
