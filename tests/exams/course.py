"""A small class with an issued exam, driven through the command line."""

import json
import os
from fractions import Fraction
from pathlib import Path

from quizzer.common.storage import open_store
from quizzer.exams.exam import find_exam
from quizzer.exams.results import iter_results
from tests.questions import FRUIT

DOUBLE = """
# Double
```python
a = integers(100, 999)
```
## x: What is twice @a?
- answer: `2 * a` exactly
- mistake square: `a * a` That is the square.
"""
CHAIN = """
# Chain
```python
n = integers(11, 99)
```
## u: What is @n plus 5?
- answer: `n + 5`

## v: What is three times that? (2 points)
- answer: `3 * u`
"""
BANK = {"t/double.md": DOUBLE, "t/chain.md": CHAIN, "t/fruit.md": FRUIT}
EXAM = """
name = "mid"
[[item]]
from = ["t/double"]
points = 2
[[item]]
from = ["t/chain"]
points = 6
[[item]]
from = ["t/fruit"]
points = 2
"""
ROSTER = "id,name\n0731,Ann\n0042,李明\ns3,Cy\n"


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")
    return name


class Course:
    """Out of 10: t/double for 2, t/chain for 6 (u 2, v 4) and t/fruit for 2."""

    def __init__(self, cli, write_bank, roster=ROSTER, exam=EXAM):
        self.cli, self.write_bank, self.bank = cli, write_bank, write_bank(BANK)
        cli("roster", "import", write("roster.csv", roster))
        self.issued = self.json("exam", "issue", write("mid.toml", exam))

    def run(self, *arguments, **options):
        return self.cli("--bank", self.bank, *arguments, **options)

    def json(self, *arguments, **options):
        return self.cli.json("--bank", self.bank, *arguments, **options)

    def keys(self):
        return {one["student"]: one for one in self.json("exam", "key", "mid")}

    def answers(self, student, **changed):
        """Full marks, but for the parts given. A function is applied to the key."""
        submission = self.keys()[student]
        double, chain, fruit = submission["answers"]
        places = {"x": (double, "answer"), "pick": (fruit, "answer")} | {
            n: (chain["answer"], n) for n in "uv"
        }
        for part, typed in changed.items():
            holder, key = places[part]
            holder[key] = str(typed(Fraction(holder[key]))) if callable(typed) else typed
        return submission

    def hand_in(self, student, **changed):
        return self.json("grade", write("in.json", self.answers(student, **changed)))["submissions"][0]

    def scores(self):
        db = open_store()
        with db.read() as connection:
            scores = {
                one.student.id: one.score for one in iter_results(connection, find_exam(connection, "mid"))
            }
        db.close()
        return scores


def saved_at(name, seconds):
    os.utime(name, (seconds, seconds))
