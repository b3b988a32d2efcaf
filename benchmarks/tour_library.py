"""Calls within one process: the median of five, each on new input. The usual size is 10 answers or draws, a
history of 300, 4 entries or terms in an answer, and 20 samples for the engine.
Memory is what a call allocates.
"""

import time
import tracemalloc
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median

import numpy as np
from sympy.core.cache import clear_cache

import quizzer_engine as engine
from benchmarks.measure import Cost
from benchmarks.tour_course import ATTEMPTS, QUESTIONS, typed
from quizzer import Key, Learner
from quizzer.bank import bind, draw, open_bank
from quizzer.grading.judge import mark_answers
from quizzer_engine.derive import CATALOGUE, derive

BASELINE = "`sum(range(100_000))`"
TURNS = 5
TERMS, SAMPLES, FEATURES = 4, 20, 3
VARIABLES = {"x": (-2, 2), "y": (0, 2)}


def marked(key, answer, **settings):
    if (verdict := Key(key, **settings).mark(answer).verdict) != "correct":
        raise RuntimeError(f"{answer} is {verdict}")


def keys(scale, rng):
    """A key is made, and a right answer in another form is marked."""
    numbers = [rng.randint(2, 99) for _ in range(TERMS * scale)]
    terms = [f"{number}*exp(x/{place})" for place, number in enumerate(numbers, 1)]
    forwards, backwards = " + ".join(terms), " + ".join(reversed(terms))
    slope = " + ".join(f"{term}/{place}" for place, term in enumerate(terms, 1))
    rows = [numbers[start : start + TERMS] for start in range(0, len(numbers), TERMS)]
    formula, side = partial(marked, variables=VARIABLES), f"{sum(numbers)}*y"
    return {
        "`Key`: number": partial(marked, sum(numbers) / 7, " + ".join(f"{one}/7" for one in numbers)),
        "`Key`: vector": partial(marked, numbers, str(tuple(numbers))),
        "`Key`: matrix": partial(marked, rows * 2, str(rows * 2)),
        "`Key`: formula": partial(formula, forwards, backwards),
        "`Key`: equation": partial(formula, f"{side} = {forwards}", f"{backwards} - {side} = 0"),
        "`Key`: inequality": partial(formula, f"{side} >= {forwards}", f"{backwards} <= {side}"),
        "`Key`: derivation": partial(
            formula, slope, f"d/dx({backwards})\n{slope}", start=f"d/dx({forwards})"
        ),
    }


def questions(bank, scale, rng):
    chosen = [bank.question(one) for one in rng.choices(bank.ids, k=QUESTIONS * scale)]
    variants = [draw(one, rng) for one in chosen]
    answers = [typed(one.full_marks, rng) for one in variants]
    return {
        "`open_bank`, and reading every question": lambda: list(open_bank().questions(bank.ids, [])),
        "`draw`": lambda: [draw(one, rng) for one in chosen],
        "`bind`": lambda: [bind(one.question, one.given) for one in variants],
        "`mark_answers`": lambda: list(map(mark_answers, variants, answers)),
    }


def learning(bank, scale, rng):
    learner, now, count = Learner(), datetime.now(UTC), ATTEMPTS * scale
    history = [(rng.choice(bank.ids), rng.random(), now - timedelta(hours=count - n)) for n in range(count)]
    return {
        "`Learner.observe`, a whole history": lambda: [learner.observe(*answer) for answer in history],
        "`Learner.predict`, every question": lambda: [learner.predict(one, now) for one in bank.ids],
        "`Learner.snapshot` and `restore`": lambda: Learner.restore(learner.snapshot()),
    }


def algorithms(scale, rng):
    m, numbers = SAMPLES * scale, np.random.default_rng(rng.getrandbits(32))
    X, labels, w = numbers.normal(size=(m, FEATURES)), np.arange(m) % 2, np.zeros(FEATURES)
    x, y, signs = X[:, 0], X.sum(axis=1) + numbers.normal(size=m), 2 * labels - 1
    apart = X.clip(-2, 2) + 3 * signs[:, None]
    overlapping = np.vstack([X[:-8], np.repeat(X[:4], 2, axis=0)])  # Four points are in both classes.
    arguments = {
        "linear_descent": (X, y, w, 0, 0.01, 5, 4),
        "logistic_descent": (X, labels, w, 0, 0.1, 5, 4),
        "weight_decay_descent": (X, y, w, 0, 0.01, 1, 25),
        "adagrad": (w, X, 0.1),
        "rmsprop": (w, X, 0.1, 0.9),
        "logistic_fit": (overlapping, labels),
        "linearly_separable": (X, labels),
        "ridge_fit": (X, y, 1),
        "capacity_curve": (x[::2], y[::2], x[1::2], y[1::2], 5),
        "cross_validate": (x, y, 5, 2),
        "roc_curve": (labels, x),
        "auc": (labels, x),
        "smo": (apart, signs),
        "svm_fit": (apart, signs),
        "grow_tree": (numbers.integers(3, size=(m, 6)).tolist(), labels.tolist()),
        "pca": (X,),
        "kmeans": (apart, apart[:2]),
        "online_clusters": (X, X[:3]),
        "nearest_neighbours": (X, labels, w, 3),
    }
    return {f"`{name}`": partial(getattr(engine, name), *given) for name, given in arguments.items()}


def derivation(rng):
    """A derivation has no size."""
    derive.cache_clear()
    clear_cache()
    return {"`derive`, one at random, uncached": partial(derive, rng.choice(list(CATALOGUE)))}


def calls(bank, scale, rng):
    found = keys(scale, rng) | questions(bank, scale, rng) | learning(bank, scale, rng)
    return {BASELINE: lambda: sum(range(100_000))} | found | algorithms(scale, rng) | derivation(rng)


def seconds(call):
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def megabytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def tour(_folder, scale, rng):
    bank = open_bank()
    turns = [{name: seconds(call) for name, call in calls(bank, scale, rng).items()} for _ in range(TURNS)]
    return {
        name: Cost(median(turn[name] for turn in turns), megabytes(call))
        for name, call in calls(bank, scale, rng).items()
    }
