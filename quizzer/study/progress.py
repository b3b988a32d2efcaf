"""Where a student stands, as plain data."""

from dataclasses import asdict, dataclass
from datetime import date, datetime, timedelta
from statistics import fmean
from typing import Any

from quizzer.bank import Bank, topic_of
from quizzer.study.course import in_course_order
from quizzer.study.history import History, load_history
from quizzer.study.planning import current_plan, exam_ids, schedule_of
from quizzer.study.readiness import Forecast, Mastery, by_topic, forecast, mastery
from quizzer_db import study as tables
from quizzer_db.database import Database

# What is right for a minute after reading the solution is not yet known, so mastery is judged a night on.
OVERNIGHT = timedelta(hours=12)
TREND_WINDOW = 10


@dataclass(frozen=True)
class Recurring:
    name: str
    times: int
    questions: list[str]  # All in one topic, the worst first.


@dataclass(frozen=True)
class Step:
    kind: str  # resume, mistakes, today, weak, unseen, mock, practise or plan
    topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Progress:
    attempts: int
    today: date
    exam: date | None
    forecast: Forecast | None  # For the exam day, or for tomorrow if there is no plan.
    topics: dict[str, Mastery]  # The exam's, and any others that were tried.
    in_exam: list[str]
    latest: list[float]  # The last few scores, oldest first.
    trend: list[float]  # At each of the latest answers, the mean score over a window ending there.
    mistakes: list[Recurring]
    next: list[Step]


def progress_of(db: Database, bank: Bank, student: str, now: datetime) -> Progress:
    history, plan = load_history(db, bank, student), current_plan(db, student, now)
    learner, everything = history.learner, bank.offered(bank.ids)
    examined = in_course_order(set(everything).intersection(exam_ids(bank, plan)))
    begun = set(map(topic_of, learner.evidence.traces))
    shown = {t: ids for t, ids in by_topic(everything).items() if t in begun} | by_topic(examined)
    topics = {topic: mastery(learner, shown[topic], now + OVERNIGHT) for topic in in_course_order(shown)}
    in_exam = list(by_topic(examined))
    mistakes = _recurring(history, everything)
    with db.read() as connection:
        mock = tables.mock_row(connection, student, None)
    steps = [Step("resume")] if mock and mock.finished_at is None else []
    if plan:
        today = schedule_of(plan, bank, learner, now).days[0]
        steps.append(Step("today", tuple(today.new | today.review)))
    steps += [Step("mistakes")] * bool(mistakes)
    steps += _topic_steps({topic: topics[topic] for topic in in_exam}, has_plan=bool(plan))
    return Progress(
        attempts=history.attempts,
        today=now.date(),
        exam=plan.exam if plan else None,
        forecast=forecast(learner, examined, plan.starts(now) if plan else now + OVERNIGHT),
        topics=topics,
        in_exam=in_exam,
        latest=history.scores[-TREND_WINDOW:],
        trend=_trend(history.scores),
        mistakes=mistakes,
        next=steps,
    )


def _trend(scores: list[float]) -> list[float]:
    return [fmean(scores[max(0, end - TREND_WINDOW) : end]) for end in range(1, len(scores) + 1)]


def _recurring(history: History, ids: list[str]) -> list[Recurring]:
    """Mistakes made more than once and not yet put right. One name in one topic is one mistake."""
    made: dict[tuple[str, str], dict[str, int]] = {}
    for question in ids:
        for name, times in history.open_slips(question).items():
            made.setdefault((topic_of(question), name), {})[question] = times
    found = [
        Recurring(name, sum(times.values()), sorted(times, key=times.__getitem__, reverse=True))
        for (_, name), times in made.items()
    ]
    return sorted((one for one in found if one.times > 1), key=lambda one: -one.times)


def _topic_steps(topics: dict[str, Mastery], has_plan: bool) -> list[Step]:
    weak = sorted((one.chance, topic) for topic, one in topics.items() if one.status == "weak")
    unseen = [topic for topic, one in topics.items() if one.status == "unseen"]
    steps = [Step("weak", (weak[0][1],))] if weak else []
    if not has_plan:
        steps.append(Step("unseen", tuple(unseen)) if unseen else Step("practise"))
    if not unseen:
        steps.append(Step("mock"))
    return steps + [Step("plan")] * (not has_plan)


def progress_json(progress: Progress) -> dict[str, Any]:
    return asdict(progress) | {
        "today": progress.today.isoformat(),
        "exam": progress.exam and progress.exam.isoformat(),
        "topics": [{"topic": topic, **asdict(one)} for topic, one in progress.topics.items()],
    }
