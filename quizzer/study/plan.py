"""A student's plan: what each topic still needs before the exam, and so what today is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from math import ceil, log

from quizzer.bank import topic_of
from quizzer.study.learner import Learner
from quizzer.study.policy import chances
from quizzer.study.readiness import READY, by_topic
from quizzer.study.schedule import Need, Schedule, schedule

EXAM_TIME = time(9)
USUAL_MINUTES = 2.5  # for a question in a topic that is newer than the plan
LEFT_BY_A_TRY = 0.6  # The plan's rule of thumb: each try closes 40% of the gap to full marks.
OFF_PLAN = 0.02


@dataclass(frozen=True)
class Plan:
    exam: date
    minutes: int  # a day
    names: list[str]  # The topics and questions in the exam. None named means the whole bank.
    # These two are noted when the plan is made, so that following it opens no question.
    pace: dict[str, float]  # minutes a question, by topic
    left_out: list[str]  # broken and exam-only questions

    def starts(self, now: datetime) -> datetime:
        return max(now, datetime.combine(self.exam, EXAM_TIME, now.tzinfo))


def spent_today(plan: Plan, learner: Learner, now: datetime) -> int:
    """The minutes that the questions tried since midnight are reckoned to take."""
    midnight = datetime.combine(now.date(), time(), now.tzinfo).timestamp()
    today = (question for question, trace in learner.evidence.traces.items() if trace.time >= midnight)
    return round(sum(plan.pace.get(topic_of(question), 0) for question in today))


def lay_out(
    plan: Plan, learner: Learner, ids: Sequence[str], after: Callable[[str], Sequence[str]], now: datetime
) -> Schedule:
    needs = [_need(plan, learner, questions, after(topic), now) for topic, questions in by_topic(ids).items()]
    return schedule(needs, now.date(), plan.exam, plan.minutes, spent_today(plan, learner, now))


def todays_stakes(laid_out: Schedule, ids: Sequence[str]) -> dict[str, float]:
    """Today's topics come first. Once they are done, or the day has time to spare, all are equal."""
    today = laid_out.days[0]
    planned = {*today.new, *today.review}
    return {question: OFF_PLAN if planned and topic_of(question) not in planned else 1 for question in ids}


def _need(plan: Plan, learner: Learner, questions: list[str], after: Sequence[str], now: datetime) -> Need:
    topic = topic_of(questions[0])
    pace = plan.pace.get(topic, USUAL_MINUTES)
    gaps = [1 - chance for chance in chances(learner, questions, plan.starts(now))]
    untried = [question not in learner.evidence.traces for question in questions]
    reviews = [max(0, _tries_to_ready(gap) - new) for gap, new in zip(gaps, untried, strict=True)]
    return Need(
        topic,
        first_pass=ceil(pace * sum(untried)),
        review=ceil(pace * sum(reviews)),
        sitting=ceil(pace * sum(map(bool, reviews))),
        gain=sum(gaps) / len(gaps) / pace,
        after=tuple(after),
        begun=not all(untried),
    )


def _tries_to_ready(gap: float) -> int:
    return ceil(log((1 - READY) / gap, LEFT_BY_A_TRY)) if gap > 1 - READY else 0
