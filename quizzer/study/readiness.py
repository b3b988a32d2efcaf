"""From the forecast for each question to a topic's mastery and an exam score with its interval."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, exp, floor, sqrt
from statistics import fmean

from quizzer.bank import topic_of
from quizzer.study.evidence import logit
from quizzer.study.learner import Learner
from quizzer.study.policy import READY, SHAKY, UNSEEN_SHARE, chances

EXAM_QUESTIONS = 20
Z_90 = 1.645
# In log-odds: how far the model is from a student however long their history, and after one answer.
LASTING_DOUBT, EARLY_DOUBT = 0.45, 1.5


@dataclass(frozen=True)
class Forecast:
    """The share of the marks expected, inside a 90% interval."""

    score: float
    low: float
    high: float


@dataclass(frozen=True)
class Mastery:
    status: str  # unseen, weak, learning or ready
    chance: float | None
    tried: int
    questions: int


def by_topic(questions: Iterable[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for question in questions:
        grouped[topic_of(question)].append(question)
    return dict(grouped)


def mastery(learner: Learner, questions: Sequence[str], when: datetime) -> Mastery:
    """Ready takes more than a good mean: most questions tried, and none missed twice running."""
    traces = [trace for question in questions if (trace := learner.evidence.traces.get(question))]
    if not traces:
        return Mastery("unseen", None, 0, len(questions))
    chance = fmean(chances(learner, questions, when))
    proven = 2 * len(traces) > len(questions) and all(trace.misses < 2 for trace in traces)
    status = "ready" if chance >= READY and proven else "learning" if chance >= SHAKY else "weak"
    return Mastery(status, chance, len(traces), len(questions))


def forecast(learner: Learner, questions: Sequence[str], when: datetime) -> Forecast | None:
    """For an exam drawn evenly from these questions. None if none of them has been tried.

    Nothing is known of an unseen topic, which may not even have been studied. It counts for nothing
    at the low end, for what the student makes of other new questions at the high end, and for half
    of that in the score.
    """
    traces = learner.evidence.traces
    tried = [question for question in questions if question in traces]
    if not tried:
        return None
    begun = set(map(topic_of, tried))
    sums = {True: 0.0, False: 0.0}
    for question, chance in zip(questions, chances(learner, questions, when), strict=True):
        sums[topic_of(question) in begun] += chance / len(questions)
    seen, unseen = sums[True], sums[False]
    doubt = LASTING_DOUBT**2 + EARLY_DOUBT**2 / sum(traces[question].lasting.tries for question in tried)
    return Forecast(
        seen + UNSEEN_SHARE * unseen, _bound(seen, doubt, -Z_90), _bound(seen + unseen, doubt, Z_90)
    )


def _bound(mean: float, doubt: float, z: float) -> float:
    """The model's doubt and the luck of one paper, added in log-odds and rounded out to a whole question."""
    mean = min(0.99, max(0.01, mean))
    luck = 1 / (EXAM_QUESTIONS * mean * (1 - mean))
    questions = EXAM_QUESTIONS / (1 + exp(-logit(mean) - z * sqrt(doubt + luck)))
    return (floor(questions) if z < 0 else ceil(questions)) / EXAM_QUESTIONS
