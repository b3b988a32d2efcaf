"""A tiny bank, and a student who works through it."""

from datetime import UTC, datetime, timedelta
from random import Random

from quizzer.bank import Bank, draw
from quizzer.study.coach import picks
from quizzer.study.practice import Round, submit

NOW = datetime(2027, 3, 1, 20, tzinfo=UTC)  # a Monday evening

QUESTION = """\
# Doubling
```python
a = integers(11, 9999)
```
## x: What is twice @a?
- answer: `2 * a` exactly
- mistake tripled: `3 * a` That is three times.
- hint: Add it to itself.
## Solution
Twice that is @x.
"""
TWO_PARTS = QUESTION.replace("## Solution", "## y: And five times?\n- answer: `5 * a` exactly\n## Solution")


def front(line, text=QUESTION):
    return f"---\n{line}\n---\n{text}"


def files(*topics, each=4):
    return {f"{topic}/q{number}.md": QUESTION for topic in topics for number in range(each)}


def bank_of(write_bank, contents, folder="bank"):
    return Bank([write_bank(contents, folder)])


def answer(db, question, factor=2, when=NOW, student=""):
    """Answer the first part: a factor of 2 is right, 3 the named mistake, and 7 plain wrong."""
    variant = draw(question, Random(0))
    typed = str(factor * variant.given["a"])
    return submit(db, Round(student, variant), question.parts[0], typed, when, 5)[0]


def offered(db, bank, ids=None, when=NOW, **options):
    """One pick from a new iterator, as a web request makes it."""
    return next(picks(db, bank, "", ids, Random(0), clock=lambda: when, **options))


def session(db, bank, factors, start=NOW, **options):
    """Answer a question with each factor in turn, and give their ids."""
    asked = []
    for minute, factor in enumerate(factors):
        when = start + timedelta(minutes=2 * minute)
        asked.append(offered(db, bank, when=when, **options).question)
        if factor:
            answer(db, asked[-1], factor, when)
    return [question.id for question in asked]


def topics(ids):
    return [question.split("/")[0] for question in ids]
