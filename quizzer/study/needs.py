"""What each topic still needs before the exam."""

from collections.abc import Callable, Sequence
from datetime import datetime, time
from functools import partial
from math import ceil, log

from quizzer.bank import topic_of
from quizzer.study.course import in_course_order
from quizzer.study.learner import Learner
from quizzer.study.plan import Plan
from quizzer.study.policy import READY, chances, room_to_gain
from quizzer.study.readiness import by_topic
from quizzer.study.schedule import LEFT_BY_A_TRY, Need, Schedule, schedule

USUAL_MINUTES = 2.5  # for a question in a topic that is newer than the plan


def lay_out(
    plan: Plan, learner: Learner, ids: Sequence[str], after: Callable[[str], Sequence[str]], now: datetime
) -> Schedule:
    topics = by_topic(in_course_order(ids))  # Of topics with as much to gain, the earlier is planned first.
    needs = [_need(plan, learner, questions, after(topic), now) for topic, questions in topics.items()]
    return schedule(needs, now.date(), plan.exam, plan.minutes, 60 * (24 - now.hour) - now.minute)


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
        gain=round(sum(map(partial(room_to_gain, learner), questions, expected)) / len(questions), 9),
        after=tuple(after),
        begun=not all(untried),
        spent_today=round(pace * sum(trace.time >= midnight for trace in traces if trace)),
    )


def _tries_to_ready(gap: float) -> int:
    return ceil(log((1 - READY) / gap, LEFT_BY_A_TRY)) if gap > 1 - READY else 0
