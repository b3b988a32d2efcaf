"""A student's plan: what each topic still needs before the exam, and so what today is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from math import ceil, log

from quizzer.bank import topic_of
from quizzer.study.learner import Learner
from quizzer.study.policy import chances, room_to_gain
from quizzer.study.readiness import READY, by_topic
from quizzer.study.schedule import LEFT_BY_A_TRY, Need, Schedule, schedule

EXAM_TIME = time(9)
USUAL_MINUTES = 2.5  # for a question in a topic that is newer than the plan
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


def lay_out(
    plan: Plan, learner: Learner, ids: Sequence[str], after: Callable[[str], Sequence[str]], now: datetime
) -> Schedule:
    needs = [_need(plan, learner, questions, after(topic), now) for topic, questions in by_topic(ids).items()]
    return schedule(needs, now.date(), plan.exam, plan.minutes)


def todays_stakes(laid_out: Schedule, ids: Sequence[str]) -> dict[str, float]:
    """Today's topics come first. Once they are done, or the day has time to spare, all are equal."""
    today = laid_out.days[0]
    planned = {*today.new, *today.review}
    return {question: OFF_PLAN if planned and topic_of(question) not in planned else 1 for question in ids}


def _need(plan: Plan, learner: Learner, questions: list[str], after: Sequence[str], now: datetime) -> Need:
    topic = topic_of(questions[0])
    pace = plan.pace.get(topic, USUAL_MINUTES)
    expected = list(chances(learner, questions, plan.starts(now)))
    traces = [learner.evidence.traces.get(question) for question in questions]
    untried = [trace is None for trace in traces]
    midnight = datetime.combine(now.date(), time(), now.tzinfo).timestamp()
    reviews = [
        max(0, _tries_to_ready(1 - chance) - new) for chance, new in zip(expected, untried, strict=True)
    ]
    return Need(
        topic,
        new=ceil(pace * sum(untried)),
        review=ceil(pace * sum(reviews)),
        size=ceil(pace * len(questions)),
        gain=sum(map(partial(room_to_gain, learner), questions, expected)) / len(questions) / pace,
        after=tuple(after),
        begun=not all(untried),
        spent_today=round(pace * sum(trace.time >= midnight for trace in traces if trace)),
    )


def _tries_to_ready(gap: float) -> int:
    return ceil(log((1 - READY) / gap, LEFT_BY_A_TRY)) if gap > 1 - READY else 0
