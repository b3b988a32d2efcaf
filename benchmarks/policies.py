"""Compare ways of choosing questions, on simulated students: python -m benchmarks.policies [STUDENTS]"""

import sys
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from statistics import fmean, stdev

import numpy as np
from fsrs import Card, Rating, Scheduler

from benchmarks.students import MODELS, Course, Student, draw_course
from quizzer.study.learner import Learner
from quizzer.study.plan import Plan, lay_out, todays_stakes
from quizzer.study.policy import OFFERS_KEPT, Offer, Situation, choose

START = datetime(2027, 1, 1, 18, tzinfo=UTC)
MINUTES = 40  # a day
READING = 1.3  # A miss takes longer, since the solution is read.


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
            stakes = todays_stakes(lay_out(self.plan, self.learner, self.ids, after, now), self.ids)
        situation = Situation(
            self.learner, now, self.plan.starts(now) if self.planned else None, self.offers, after
        )
        return str(choose(situation, stakes, self.course.minutes.get, self.rng))

    def observe(self, question: str, right: bool, now: datetime) -> None:
        self.learner.observe(question, right, now, guess=self.course.guess[question])
        self.offers = [Offer(question, True), *self.offers][:OFFERS_KEPT]


def exam_score(model: type[Student], policy: partial[AtRandom], days: int, minutes: int, seed: int) -> float:
    """The expected score, in percent. One seed gives every policy the same student and course."""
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
    return 100 * fmean(student.chance(question, exam) for question in course.minutes)


def row(model: type[Student], days: int, students: int) -> list[str]:
    def scores(policy: partial[AtRandom], minutes: int = MINUTES) -> list[float]:
        return [exam_score(model, policy, days, minutes, seed) for seed in range(students)]

    def against(ours: list[float], theirs: list[float]) -> str:
        leads = np.subtract(ours, theirs).tolist()
        return f"{fmean(leads):+.1f} ± {2 * stdev(leads) / students**0.5:.1f}"

    idle, random, fsrs = scores(partial(AtRandom), 0), scores(partial(AtRandom)), scores(partial(Fsrs))
    unplanned = scores(partial(Coach, planned=False))
    half, full = scores(partial(Coach), MINUTES // 2), scores(partial(Coach))
    share = np.interp(fmean(random), [fmean(idle), fmean(half), fmean(full)], [0, 0.5, 1], right=np.inf)
    means = [f"{fmean(column):.1f}" for column in (idle, random, fsrs, unplanned, full, half)]
    return [*means, against(full, random), against(full, fsrs), f"{share:.2f}" if share <= 1 else "over 1"]


def main() -> None:
    students = int(sys.argv[1]) if sys.argv[1:] else 12
    print(f"Simulation: exam scores of {students} students who practise {MINUTES} minutes a day.\n")
    columns = [
        "Model",
        "Days",
        "No practice",
        "Random",
        "py-fsrs",
        "Coach, no plan",
        "Coach",
        "Coach, half time",
    ]
    columns += ["Over random", "Over py-fsrs", "Time to match random"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    for name, model in MODELS.items():
        for days in (3, 7, 21):
            print("|", " | ".join([name, str(days), *row(model, days, students)]), "|", flush=True)


if __name__ == "__main__":
    main()
