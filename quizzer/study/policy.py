"""Which question raises the expected exam score most for each minute spent on it."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import islice
from random import Random
from typing import NamedTuple

from quizzer.bank import topic_of
from quizzer.study.evidence import DAY, HOUR, Trace
from quizzer.study.learner import Learner

READY, SHAKY = 0.8, 0.5  # chances
SHORTLIST = 4  # A question's minutes are known only once its file is read, so few are compared on them.
HORIZON = timedelta(days=7)  # What to aim at when no exam date is set.
UNSEEN_SHARE = 0.5  # of the forecast, for a topic that has never been tried
LEAST_UNTRIED_ROOM = 0.6
# Some exams give every question the same marks and others give a long one more, so a question's
# marks are taken to grow as this power of its minutes.
MARKS_BY_LENGTH = 0.5
OFFERS_KEPT = 12
BETWEEN_REPEATS = 2  # other questions before one comes back
GROUNDING = 2  # questions passed in a topic before those that build on it open


class Offer(NamedTuple):
    question: str
    answered: bool


class Situation(NamedTuple):
    learner: Learner
    now: datetime
    exam: datetime | None
    offers: Sequence[Offer]  # The latest first.
    after: Callable[[str], Sequence[str]]  # A topic's prerequisites.


def choose(
    situation: Situation, stakes: Mapping[str, float], rate: Callable[[str], float | None], rng: Random
) -> str | None:
    """The best of the questions in `stakes`, which says how much each matters.

    `rate` gives a question's marks a minute, or None if it cannot be offered. It is asked about only a few.
    """
    ranked = _ranked(situation, stakes, rng)
    usable = ((worth * found, question) for question, worth in ranked if (found := rate(question)))
    return max(islice(usable, SHORTLIST), default=(0, None))[1]


def per_minute(gain: float, minutes: float) -> float:
    return gain * math.pow(minutes, MARKS_BY_LENGTH) / minutes


def gains(situation: Situation, questions: Sequence[str]) -> Iterator[float]:
    """For each question, a measure of what one try now adds to its score in the exam."""
    learner, traces = situation.learner, situation.learner.evidence.traces
    now, lately = situation.now.timestamp(), {offer.question for offer in situation.offers}
    for question, chance in zip(
        questions, chances(learner, questions, situation.exam or situation.now + HORIZON), strict=True
    ):
        trace = traces.get(question)
        yield room_to_gain(learner, question, chance) * (
            _ripeness(trace, now, question in lately) if trace else 1
        )


def room_to_gain(learner: Learner, question: str, chance: float) -> float:
    """Success elsewhere is taken on trust only so far: what was never tried may never have been studied."""
    if question in learner.evidence.traces:
        return 1 - chance
    trusted = 1 if topic_of(question) in learner.evidence.topics else UNSEEN_SHARE
    return max(1 - trusted * chance, LEAST_UNTRIED_ROOM)


def chances(learner: Learner, questions: Sequence[str], when: datetime) -> Iterator[float]:
    """The forecast for each question. A topic's untried questions share one, which is worked out once."""
    untried: dict[str, float] = {}
    for question in questions:
        if question in learner.evidence.traces:
            yield learner.predict(question, when)
        else:
            topic = topic_of(question)
            yield untried.get(topic) or untried.setdefault(topic, learner.predict(question, when))


def _ripeness(trace: Trace, now: float, lately: bool) -> float:
    """How much a try teaches, against the first try at a question."""
    gap = max(0.0, now - trace.time)
    if not trace.misses:
        # The more often it has been right, the longer before getting it right again adds much.
        return 0.05 + gap / (gap + 2 * DAY * max(1, trace.lasting.credit))
    if trace.misses > 1:
        # More of the same is not working: come back after a rest.
        return 0.2 + gap / (gap + 3 * HOUR)
    return 3.0 if lately else 1.0


def _ranked(situation: Situation, stakes: Mapping[str, float], rng: Random) -> Iterator[tuple[str, float]]:
    """Questions and their worth, best first. A topic's prerequisites are read only if it reaches the top."""
    questions = list(stakes)
    resting = _resting(situation.offers)
    mixing = {
        topic_of(offer.question): 0.25 * (age + 1) for age, offer in [*enumerate(situation.offers[:3])][::-1]
    }
    heap = []
    for question, gain in zip(questions, gains(situation, questions), strict=True):
        worth = gain * stakes[question] * resting.get(question, 1) * mixing.get(topic_of(question), 1)
        heap.append((-worth * (1 + 0.1 * rng.random()), question, False))
    heapq.heapify(heap)
    wanting = _not_grounded(situation.learner, questions)
    while heap:
        loss, question, held_back = heapq.heappop(heap)
        topic = topic_of(question)
        if not held_back and topic in wanting and (wanting - {topic}).intersection(situation.after(topic)):
            heapq.heappush(heap, (loss / 20, question, True))
        else:
            yield question, -loss


def _resting(offers: Sequence[Offer]) -> dict[str, float]:
    """What was just answered or lately skipped comes last, and the longest waiting of those first."""
    latest = {offer.question: (age, offer.answered) for age, offer in [*enumerate(offers)][::-1]}
    return {
        question: 1e-6 ** (OFFERS_KEPT + 1 - age)
        for question, (age, answered) in latest.items()
        if age < BETWEEN_REPEATS or not answered
    }


def _not_grounded(learner: Learner, questions: Sequence[str]) -> set[str]:
    """Topics with too little done. Misses count a little, so that no student is kept from the rest."""
    sizes = Counter(map(topic_of, questions))
    done = dict.fromkeys(sizes, 0.0)
    for question, trace in learner.evidence.traces.items():
        if (topic := topic_of(question)) in done:
            done[topic] += (
                1 if not trace.misses else min(1, trace.lasting.credit + 0.35 * trace.lasting.tries)
            )
    return {topic for topic, size in sizes.items() if done[topic] < min(GROUNDING, size)}
