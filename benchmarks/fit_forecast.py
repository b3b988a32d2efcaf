"""Fit the forecast's weights: python -m benchmarks.fit_forecast LOG.tsv... > weights.py

A log is tab-separated, in time order for each learner, with the columns user_id, skill_id,
timestamp (seconds) and correct. The skill stands for the question.
"""

import csv
import random
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.cluster import SpectralClustering

from quizzer.study.evidence import Evidence, Features

TOPICS = 14
# The signs are fixed so that waiting never raises a forecast, and so that a win is good news.
NEVER_POSITIVE = {"losses", "slump", *(name for name in Features._fields if "away" in name)}
FREE = {"constant", "unseen"}

HEADER = '''"""The forecast's weights, written by benchmarks/fit_forecast.py.

Fitted on Algebra I 2005-2006 (KDD Cup 2010) and Statics 2011, both from PSLC DataShop.
"""

from quizzer.study.evidence import Features
'''


class Answer(NamedTuple):
    question: str
    time: float
    correct: int


Log = list[list[Answer]]  # a history for each learner
Rows = tuple[NDArray[np.float64], NDArray[np.float64]]  # features and outcomes


def read_log(path: Path) -> Log:
    histories = defaultdict(list)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            answer = Answer(row["skill_id"], float(row["timestamp"]), int(row["correct"]))
            histories[row["user_id"]].append(answer)
    return list(histories.values())


def with_topics(log: Log) -> Log:
    """The logs name no topics, so skills that are practised together stand in for them."""
    skills = sorted({answer.question for history in log for answer in history})
    index = {skill: place for place, skill in enumerate(skills)}
    together = np.full((len(skills), len(skills)), 0.01)
    for history in log:
        for one, other in pairwise(history):
            together[index[one.question], index[other.question]] += 1
    clustering = SpectralClustering(min(TOPICS, len(skills)), affinity="precomputed", random_state=0)
    topics = clustering.fit_predict(np.log1p(together + together.T))
    return [[a._replace(question=f"{topics[index[a.question]]}/{a.question}") for a in past] for past in log]


def thinned(log: Log) -> Log:
    """A stand-in for a much harder course: four right answers in five are left out."""
    rng = random.Random(0)
    return [[a for a in history if not a.correct or rng.random() < 0.2] for history in log]


def training_rows(log: Log) -> list[Rows]:
    """For each learner, the rows of their history as it is, with topics, and thinned."""
    grouped = with_topics(log)
    views = zip(log, grouped, thinned(log), strict=True)
    return [stacked([rows_of(history) for history in histories]) for histories in views]


def rows_of(history: list[Answer]) -> Rows:
    evidence, features = Evidence(), []
    for question, time, correct in history:
        features.append(evidence.features(question, time))
        evidence.add(question, correct, time, missed=not correct)
    outcomes = np.array([answer.correct for answer in history], dtype=float)
    return np.array(features).reshape(-1, len(Features._fields)), outcomes


def stacked(rows: list[Rows]) -> Rows:
    return np.vstack([features for features, _ in rows]), np.concatenate([outcomes for _, outcomes in rows])


def fit(rows: list[Rows]) -> Features:
    """Logistic regression, by least log loss within the sign constraints."""
    features, outcomes = stacked(rows)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = features @ weights
        value = np.mean(np.logaddexp(0, odds) - outcomes * odds)
        return float(value), (expit(odds) - outcomes) @ features / len(outcomes)

    bounds = [
        (None, None) if name in FREE else (None, 0) if name in NEVER_POSITIVE else (0, None)
        for name in Features._fields
    ]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxcor": 30})
    return Features(*(round(float(weight), 4) for weight in best.x))


def main() -> None:
    if not sys.argv[1:]:
        sys.exit(__doc__)
    weights = fit([rows for path in sys.argv[1:] for rows in training_rows(read_log(Path(path)))])
    lines = [f"    {name}={weight}," for name, weight in weights._asdict().items()]
    print(HEADER, "WEIGHTS = Features(", *lines, ")", sep="\n")


if __name__ == "__main__":
    main()
