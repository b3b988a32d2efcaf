"""A small class, its bank and its exam, and visitors to a service in this process."""

import re
from datetime import UTC, datetime, timedelta

from fastapi.testclient import TestClient
from sqlalchemy import select

from quizzer.bank import Bank
from quizzer.exams.exam_file import read_exam_file
from quizzer.exams.issue import issue_papers, open_exam_file
from quizzer.exams.roster import Student, import_students
from quizzer.grading.papers import load_variants
from quizzer.web import accounts
from quizzer.web.address import Address
from quizzer.web.app import create_app
from quizzer.web.site import Site
from quizzer_db.rounds import rounds
from tests.questions import FRUIT, TWO_STEPS

ANN, BO, INSTRUCTOR = "0429", "0430", ""
NINE = datetime(2031, 3, 3, 9, tzinfo=UTC)

PRODUCT = """
# Product
```python
a = integers(1000, 9999)
```
## multiplied: What is @a times 7919?
- answer: `a * 7919` exactly
- mistake added: `a + 7919` That is the sum.

## Solution
WORKED-OUT
"""
GRID = """
# Grid
```figure
{"series": [{"kind": "points", "xs": [1, 3], "ys": [2, 4]}]}
```
## m: Give the matrix with rows 1, 2 and 3, 4.
- answer: `[[1, 2], [3, 4]]`
"""
COIN = """
# Coin
```python
side = choice(111, 222)
```
## x: What is twice @side?
- answer: `2 * side`
"""
LINES = """
# Lines
## d: Differentiate $x(x + 1)$.
- formula: `"2*x + 1"`
- variables: `{"x": (-3, 3)}`
- start: `"d/dx(x*(x + 1))"`
"""
BANK = {
    "t/product.md": PRODUCT,
    "t/secret.md": "---\ntags: exam-only\n---" + PRODUCT.replace("Product", "Hidden title"),
    "t/fruit.md": FRUIT,
    "t/steps.md": TWO_STEPS,
    "t/grid.md": GRID,
    "t/coin.md": COIN,
    "t/_learn.md": "# Things\n\nREVISION-SHEET $x^2$",
}
TIMES = "opens = 2031-03-03T09:00:00Z\ncloses = 2031-03-03T12:00:00Z\nminutes = 60"

_LOOPBACK = Address()
_apps = {}  # Building the routes takes longer than most tests.


def enrol(db):
    with db.write() as connection:
        import_students(connection, [Student(ANN, "Ann <b>", "", "", ""), Student(BO, "李波", "", "", "")])


def issue(db, bank, times=TIMES, questions=("t/product", "t/secret", "t/fruit"), name="mid"):
    """Each student's paper. Every item is worth 2."""
    items = "".join(f'[[item]]\nfrom = ["{question}"]\npoints = 2\n' for question in questions)
    exam = open_exam_file(db, bank, read_exam_file(f'name = "{name}"\n{times}\n{items}', "mid.toml"), NINE)
    return {paper.student: paper for paper in issue_papers(db, exam, NINE)}


def drawn_variant(db, token):
    with db.read() as connection:
        variant = connection.scalar(select(rounds.c.variant).filter_by(token=token))
        return load_variants(connection, [variant])[variant]


def key_of(paper, item):
    return next(iter(paper.items[item - 1].variant.full_marks.values()))


class Visitor:
    """A browser and, for paths under /api, a program with a token."""

    def __init__(self, client, session="", token=""):
        self.client, self.session, self.token, self.csrf = client, session, token, ""
        if session:
            self.csrf = re.search(r'name="csrf" content="(\w+)"', self.get("/account").text)[1]

    def send(self, method, path, headers=None, **options):
        own = {"Cookie": f"quizzer={self.session}"}
        if path.startswith("/api/"):
            own = {"Authorization": f"Bearer {self.token}"}
        elif "json" in options:
            own["X-CSRF-Token"] = self.csrf
        self.client.cookies.clear()
        return self.client.request(method, path, headers=own | (headers or {}), **options)

    def get(self, path, **options):
        return self.send("GET", path, **options)

    def post(self, path, body):
        return self.send("POST", path, json=body)

    def form(self, path, /, **fields):
        return self.send("POST", path, data={"csrf": self.csrf, **fields})

    def practise(self, name):
        """The path of a new round."""
        return self.form("/practice", names=name).headers["location"]

    def save(self, paper, item, typed, stamp=1, kind="exams"):
        return self.post(
            f"/{kind}/{paper}/answers", {"item": item, "part": 0, "typed": typed, "stamp": stamp}
        )


class School:
    """Its clock stands at nine, when the exam opens, until `wait` moves it."""

    def __init__(self, db, folder, address=_LOOPBACK):
        self.db, self.bank, self.now = db, Bank([folder]), NINE
        site = Site(db, self.bank, address, lambda: self.now)
        if address not in _apps:
            _apps[address] = create_app(site)
        self.app = _apps[address]
        self.app.state.site = site
        self.client = TestClient(self.app, base_url="http://localhost", follow_redirects=False)
        enrol(db)

    def wait(self, **span):
        self.now += timedelta(**span)

    def visitor(self, student=None):
        if student is None:
            return Visitor(self.client)
        return Visitor(
            self.client, *(accounts.grant(self.db, kind, student, self.now) for kind in ("session", "token"))
        )

    def issue(self, *arguments, **options):
        return issue(self.db, self.bank, *arguments, **options)
