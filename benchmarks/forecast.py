"""Judge the forecast on real logs: python -m benchmarks.forecast LOG.tsv...

Each answer is predicted from its learner's own past, with weights fitted on other learners only.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
from fsrs import Card, Rating, Scheduler
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.fit_forecast import Answer, Log, fit, read_log, training_rows
from quizzer.study.evidence import Features
from quizzer.study.learner import Learner
from quizzer.study.readiness import EXAM_QUESTIONS, forecast

FOLDS = 3
START = datetime(2005, 9, 1, tzinfo=UTC)


def dated(history: list[Answer]) -> Iterator[tuple[str, datetime, int]]:
    return ((question, START + timedelta(seconds=time), correct) for question, time, correct in history)


def by_quizzer(history: list[Answer], weights: Features) -> Iterator[float]:
    learner = Learner(weights)
    for question, when, correct in dated(history):
        yield learner.predict(question, when)
        learner.observe(question, correct, when)


def by_running_share(history: list[Answer]) -> Iterator[float]:
    right, tries = defaultdict[str, int](int), defaultdict[str, int](int)
    for question, _, correct in history:
        yield (right[question] + 1) / (tries[question] + 2)
        right[question] += correct
        tries[question] += 1


def by_fsrs(history: list[Answer]) -> Iterator[float]:
    """Its recall probability. It has none for an unseen card, so that gets a half."""
    scheduler, cards = Scheduler(enable_fuzzing=False), dict[str, Card]()
    for question, when, correct in dated(history):
        card = cards.get(question)
        yield scheduler.get_card_retrievability(card, when) if card else 0.5
        rating = Rating.Good if correct else Rating.Again
        cards[question], _ = scheduler.review_card(card or Card(card_id=0), rating, when)


def covered(history: list[Answer], weights: Features) -> Iterator[bool]:
    """Whether the interval holds the score on each next run of answers, taken as an exam."""
    learner, answers = Learner(weights), list(dated(history))
    for start in range(0, len(answers) - EXAM_QUESTIONS + 1, EXAM_QUESTIONS):
        exam = answers[start : start + EXAM_QUESTIONS]
        if expected := forecast(learner, [f"course/{question}" for question, _, _ in exam], exam[0][1]):
            yield expected.low <= sum(correct for _, _, correct in exam) / len(exam) <= expected.high
        for question, when, correct in exam:
            learner.observe(f"course/{question}", correct, when)


def scores(log: Log, predictions: list[Iterator[float]]) -> str:
    outcomes = np.array([answer.correct for history in log for answer in history])
    chances = np.clip([chance for history in predictions for chance in history], 0.001, 0.999)
    miscalibration = np.abs(np.bincount((10 * chances).astype(int), chances - outcomes)).sum() / len(outcomes)
    return (
        f"{roc_auc_score(outcomes, chances):.3f} | {log_loss(outcomes, chances):.3f} | {miscalibration:.3f}"
    )


def spoiled(log: Log) -> Log:
    """A harder course unlike any in the fit: half of the right answers are turned wrong at random."""
    rng = random.Random(0)
    return [[a._replace(correct=a.correct * rng.randrange(2)) for a in history] for history in log]


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    logs = {Path(path).stem: read_log(Path(path)) for path in sys.argv[1:]}
    rows = [(n % FOLDS, rows) for log in logs.values() for n, rows in enumerate(training_rows(log))]
    weights = [fit([own for fold, own in rows if fold != held_out]) for held_out in range(FOLDS)]
    first = next(iter(logs))
    logs[f"{first}, spoiled"] = spoiled(logs[first])
    print("| Log | Right | Predictor | AUC | Log loss | Calibration error | Interval holds |")
    print("|---|---|---|---|---|---|---|")
    for name, log in logs.items():
        start = f"| {name} | {np.mean([answer.correct for history in log for answer in history]):.0%} |"
        held_out = [(history, weights[n % FOLDS]) for n, history in enumerate(log)]
        holds = np.mean([inside for pair in held_out for inside in covered(*pair)])
        print(start, "quizzer |", scores(log, [by_quizzer(*pair) for pair in held_out]), f"| {holds:.0%} |")
        print(start, "running share |", scores(log, [*map(by_running_share, log)]), "| |")
        print(start, "py-fsrs |", scores(log, [*map(by_fsrs, log)]), "| |")


if __name__ == "__main__":
    main()
