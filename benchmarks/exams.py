"""A class's exam, command by command: grading beside SymPy, and how each command grows with the class.

python -m benchmarks.exams [SMALL LARGE]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import sympy
from sympy.parsing.sympy_parser import convert_xor, parse_expr, standard_transformations

from benchmarks.measure import QUIZZER, compile_bytecode, environment, print_table, time_to_end
from quizzer.bank import draw, open_bank

QUESTIONS = 20
FORMULA_SHARE = 0.2
WRONG_SHARE = 0.4
NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?")
VARIABLE = re.compile(r"\b[A-Za-z]\w*\b(?!\()")
BEYOND_SYMPY = re.compile(r"sum_|prod_|dot\(|norm\(|d/d|[=<>]|lambda")


def suits(question):
    """Whether SymPy could mark it too: numbers, and formulas with no sums or relations."""
    if not set(question.kinds) <= {"number", "formula"}:
        return False
    return not any(BEYOND_SYMPY.search(key) for key in draw(question, Random(0)).full_marks.values())


def formula_share(questions):
    kinds = [part.kind for question in questions for part in question.parts]
    return kinds.count("formula") / max(1, len(kinds))


def choose_questions():
    """Bundled questions, taking one with a formula whenever under a fifth of the parts are formulas."""
    bank = open_bank()
    pool = [question for question in bank.questions(bank.ids, []) if suits(question)]
    Random(0).shuffle(pool)
    numeric = (question for question in pool if "formula" not in question.kinds)
    with_formulas = cycle(question for question in pool if "formula" in question.kinds)
    chosen = []
    while len(chosen) < QUESTIONS:
        chosen.append(next(with_formulas if formula_share(chosen) < FORMULA_SHARE else numeric))
    return chosen


def parsed(text):
    names = {name: sympy.Symbol(name) for name in VARIABLE.findall(text)}
    names["sigma"] = lambda z: 1 / (1 + sympy.exp(-z))
    return parse_expr(text, names, (*standard_transformations, convert_xor))


@cache
def forms(key):
    """A formula as different students would leave it: as in the key, expanded, factored or combined."""
    return [key, *(str(rewrite(parsed(key))) for rewrite in (sympy.expand, sympy.factor, sympy.together))]


def typed(key, kind, rng):
    """A wrong number is off by a random factor, and a wrong formula has a stray factor on one variable."""
    wrong = rng.random() < WRONG_SHARE
    if kind == "number":
        return NUMBER.sub(lambda n: f"{float(n[0]) * rng.uniform(1.1, 3) + 0.5:.4g}", key) if wrong else key
    form = rng.choice(forms(key))
    if wrong and (variables := list(VARIABLE.finditer(form))):
        slip = rng.choice(variables)
        return f"{form[: slip.start()]}({rng.choice((-3, -2, -1, 2, 3, 4))}*{slip[0]}){form[slip.end() :]}"
    return form


def write_answers(folder, home, questions):
    """A file a student. Gives each answer with its key and kind."""
    command = [QUIZZER, "exam", "key", "bench"]
    keys = json.loads(subprocess.run(command, env=environment(home), capture_output=True, check=True).stdout)
    rng, answers = Random(1), []
    folder.mkdir()
    for submission in keys:
        for entry, question in zip(submission["answers"], questions, strict=True):
            key = entry["answer"] if len(question.parts) > 1 else {question.parts[0].name: entry["answer"]}
            entry["answer"] = {part.name: typed(key[part.name], part.kind, rng) for part in question.parts}
            answers += [(entry["answer"][part.name], key[part.name], part.kind) for part in question.parts]
        (folder / f"{submission['student']}.json").write_text(json.dumps(submission), encoding="utf-8")
    return answers


def run_class(size, questions):
    with tempfile.TemporaryDirectory() as name:
        folder, home = Path(name), Path(name, "home")

        def cost(*arguments):
            return time_to_end([QUIZZER, *arguments], home, cwd=folder)

        items = "".join(f'[[item]]\nfrom = ["{question.id}"]\npoints = 5\n' for question in questions)
        (folder / "exam.toml").write_text(f'name = "bench"\n{items}', encoding="utf-8")
        (folder / "roster.csv").write_text(
            "id\n" + "\n".join(f"{n:05}" for n in range(size)), encoding="utf-8"
        )
        cost("roster", "import", "roster.csv")
        costs = {"issue": cost("exam", "issue", "exam.toml")}
        answers = write_answers(folder / "answers", home, questions)
        costs["grade"] = cost("grade", "answers")
        question = next(one for one in questions if one.parts[0].kind == "number")
        correction = [question.id, "--part", question.parts[0].name, "--tolerance", "within 20%"]
        costs["regrade"] = cost("exam", "regrade", "bench", *correction, "--apply")
        costs["stats"] = cost("exam", "stats", "bench")
    return costs, answers


def sympy_seconds(answers):
    """Only parsing and comparing: no start-up, follow-through, feedback or storage."""

    def is_right(answer, key, kind):
        if kind == "formula":
            return sympy.simplify(parsed(answer) - parsed(key)) == 0
        pairs = zip(sympy.flatten([parsed(answer)]), sympy.flatten([parsed(key)]), strict=True)
        return all(abs(sympy.N(one - other)) <= 0.005 * abs(other) for one, other in pairs)

    sympy.core.cache.clear_cache()
    started = time.perf_counter()
    for answer in answers:
        is_right(*answer)
    return time.perf_counter() - started


def main(small=300, large=3000):
    compile_bytecode()
    questions = choose_questions()
    few, answers = run_class(small, questions)
    many, _ = run_class(large, questions)
    baseline, grading = sympy_seconds(answers), few["grade"].seconds
    print(f"{small} students, {len(answers):,} parts, {formula_share(questions):.0%} of them formulas\n")
    print_table(
        ["Marker", "Seconds", "Share of SymPy's time"],
        [
            ["SymPy, marking only", f"{baseline:.1f}", "1"],
            ["quizzer grade, the whole command", f"{grading:.1f}", f"{grading / baseline:.3f}"],
        ],
    )
    print_table(
        ["Command", f"Seconds at {small}", f"Seconds at {large}", "Ratio", f"Peak MB at {large}"],
        [
            [
                name,
                f"{few[name].seconds:.1f}",
                f"{cost.seconds:.1f}",
                f"{cost.seconds / few[name].seconds:.1f}",
                f"{cost.megabytes:.0f}",
            ]
            for name, cost in many.items()
        ],
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
