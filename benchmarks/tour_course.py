"""What the tour works on: a class, its exams, and answers of which a third have a slip."""

import json
import re
import shlex
import subprocess
import sys

from benchmarks.measure import QUIZZER, environment
from quizzer.bank import draw, open_bank

STUDENTS, ATTEMPTS, QUESTIONS = 30, 300, 10
SLIP_SHARE = 1 / 3
CORRECTED = "metrics/precision"  # The first item of every paper.


def require_all(what, wanted, timed):
    if missing := sorted(set(wanted) - set(timed)):
        sys.exit(f"The tour leaves out these {what}: {', '.join(missing)}")


def typed(key, rng):
    """The key, or the key with one digit changed. A dictionary is typed part by part."""
    if isinstance(key, dict):
        return {part: typed(text, rng) for part, text in key.items()}
    digits = list(re.finditer(r"(?<![\w^])\d", key))
    if not digits or rng.random() > SLIP_SHARE:
        return key
    slip = rng.choice(digits)
    return f"{key[: slip.start()]}{rng.randint(1, 9)}{key[slip.end() :]}"


class Course:
    """Files in a folder, and the data folder of the commands that are run on them."""

    def __init__(self, folder, scale, rng):
        self.folder, self.home, self.rng, self.bank = folder, folder / "home", rng, open_bank()
        self.students = [f"{number:06}" for number in rng.sample(range(10**6), STUDENTS * scale)]
        self.write("roster.csv", "id,name\n" + "".join(f"{one},Student {one}\n" for one in self.students))
        self.write("history.json", json.dumps(self.attempts(ATTEMPTS * scale)))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def output(self, line):
        command = [QUIZZER, *shlex.split(line)]
        return subprocess.check_output(command, env=environment(self.home), cwd=self.folder)

    def attempts(self, count):
        """An answers file."""
        ids = self.rng.choices(self.bank.offered(self.bank.ids), k=count)
        variants = (draw(self.bank.question(question), self.rng) for question in ids)
        return {
            "answers": [
                {"question": one.question.id, "given": one.given, "answer": typed(one.full_marks, self.rng)}
                for one in variants
            ]
        }

    def write_exam(self, name, times=""):
        """Each item after the first is any question of one topic."""
        pools = [CORRECTED, *self.rng.sample(list(self.bank.topics), QUESTIONS - 1)]
        items = "".join(f'[[item]]\nfrom = ["{pool}"]\npoints = 5\n' for pool in pools)
        self.write(f"{name}.toml", f'name = "{name}"\n{times}\n{items}')

    def write_answers(self, exam):
        for submission in json.loads(self.output(f"exam key {exam}")):
            for entry in submission["answers"]:
                entry["answer"] = typed(entry["answer"], self.rng)
            self.write(f"answers/{submission['student']}.json", json.dumps(submission))
