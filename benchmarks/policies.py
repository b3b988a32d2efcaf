"""Compare ways of choosing questions, on simulated students: python -m benchmarks.policies [STUDENTS]"""

import sys
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from fsrs import Card, Rating, Scheduler

from benchmarks.students import MODELS, Course, Student, draw_course
from quizzer.common.markdown import table
from quizzer.study.learner import Learner
from quizzer.study.needs import lay_out
from quizzer.study.plan import Plan
from quizzer.study.policy import OFFERS_KEPT, Offer, Situation, choose, per_minute

START = datetime(2027, 1, 1, 18, tzinfo=UTC)
MINUTES = 40  # a day
READING = 1.3  # A miss takes longer, since the solution is read.


class Score(NamedTuple):
    """The expected exam score, in percent."""

    even: float  # with equal marks for each question
    by_length: float  # with marks in proportion to a question's minutes


class AtRandom:
    def __init__(self, course: Course, plan: Plan, rng: Random) -> None:
        self.course, self.plan, self.rng = course, plan, rng
        self.ids = list(course.minutes)

    def pick(self, now: datetime) -> str:
        return self.rng.choice(self.ids)

    def observe(self, question: str, right: bool, now: datetime) -> None:
        pass


class Fsrs(AtRandom):
    """As a flashcard app: what is due, else a new card in course order, else what is due soonest."""

    def __init__(self, course: Course, plan: Plan, rng: Random) -> None:
        super().__init__(course, plan, rng)
        self.scheduler, self.cards = Scheduler(enable_fuzzing=False), dict[str, Card]()

    def pick(self, now: datetime) -> str:
        soonest = min(self.cards, key=lambda question: self.cards[question].due, default=None)
        if soonest and (self.cards[soonest].due <= now or len(self.cards) == len(self.ids)):
            return soonest
        return self.ids[len(self.cards)]

    def observe(self, question: str, right: bool, now: datetime) -> None:
        card = self.cards.get(question) or Card(card_id=0)
        self.cards[question], _ = self.scheduler.review_card(
            card, Rating.Good if right else Rating.Again, now
        )


class Coach(AtRandom):
    def __init__(self, course: Course, plan: Plan, rng: Random, *, planned: bool = True) -> None:
        super().__init__(course, plan, rng)
        self.learner, self.offers, self.planned = Learner(), list[Offer](), planned

    def pick(self, now: datetime) -> str:
        after, stakes = self.course.after.__getitem__, dict.fromkeys(self.ids, 1.0)
        if self.planned:
            stakes = lay_out(self.plan, self.learner, self.ids, after, now).stakes(self.ids)
        situation = Situation(
            self.learner, now, self.plan.starts(now) if self.planned else None, self.offers, after
        )
        return str(choose(situation, stakes, lambda one: per_minute(1, self.course.minutes[one]), self.rng))

    def observe(self, question: str, right: bool, now: datetime) -> None:
        self.learner.observe(question, right, now, guess=self.course.guess[question])
        self.offers = [Offer(question, True), *self.offers][:OFFERS_KEPT]


def exam_score(model: type[Student], policy: partial[AtRandom], days: int, minutes: int, seed: int) -> Score:
    """One seed gives every policy the same student and course."""
    course = draw_course(Random(seed))
    student = model(course, Random(f"student {seed}"))
    pace = {topic: fmean(map(course.minutes.__getitem__, ids)) for topic, ids in course.topics.items()}
    plan = Plan(START.date() + timedelta(days), minutes, [], pace, [])
    chooser, overrun = policy(course, plan, Random(f"policy {seed}")), 0.0
    for day in range(days):
        spent = overrun  # A question that runs over takes its time from the next day.
        while spent < minutes:
            now = START + timedelta(days=day, minutes=spent)
            question = chooser.pick(now)
            right = student.practise(question, (now - START) / timedelta(1))
            chooser.observe(question, right, now)
            spent += course.minutes[question] * (1 if right else READING)
        overrun = spent - minutes
    exam = (plan.starts(START) - START) / timedelta(1)
    chances = [100 * student.chance(question, exam) for question in course.minutes]
    return Score(fmean(chances), fmean(chances, list(course.minutes.values())))


def lead(ours: list[float], theirs: list[float]) -> str:
    """The mean difference for the same students, and two standard errors."""
    leads = [one - other for one, other in zip(ours, theirs, strict=True)]
    return f"{fmean(leads):+.1f} ± {2 * stdev(leads) / len(leads) ** 0.5:.1f}"


def row(model: type[Student], days: int, students: int) -> dict[str, str]:
    runs = {
        "No practice": (partial(AtRandom), 0),
        "Random": (partial(AtRandom), MINUTES),
        "py-fsrs": (partial(Fsrs), MINUTES),
        "Coach": (partial(Coach), MINUTES),
        "Coach, no plan": (partial(Coach, planned=False), MINUTES),
        "Coach, half time": (partial(Coach), MINUTES // 2),
    }
    even, by_length = {}, {}
    for name, (policy, minutes) in runs.items():
        scores = [exam_score(model, policy, days, minutes, seed) for seed in range(students)]
        even[name], by_length[name] = [one.even for one in scores], [one.by_length for one in scores]
    curve = [fmean(even[name]) for name in ("No practice", "Coach, half time", "Coach")]
    share = np.interp(fmean(even["Random"]), curve, [0, 0.5, 1], right=np.inf)
    return {name: f"{fmean(scores):.1f}" for name, scores in even.items()} | {
        "Over random": lead(even["Coach"], even["Random"]),
        "Over py-fsrs": lead(even["Coach"], even["py-fsrs"]),
        "Time to match random": f"{share:.2f}" if share <= 1 else "over 1",
        "Over random, marks by length": lead(by_length["Coach"], by_length["Random"]),
    }


def main() -> None:
    students = int(sys.argv[1]) if sys.argv[1:] else 10
    rows = [
        {"Model": name, "Days": str(days)} | row(model, days, students)
        for name, model in MODELS.items()
        for days in (3, 7, 21)
    ]
    print(f"Simulation: exam scores of {students} students who practise {MINUTES} minutes a day.\n")
    print(table(list(rows[0]), [list(one.values()) for one in rows]))


if __name__ == "__main__":
    main()
