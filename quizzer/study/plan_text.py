"""A plan as Markdown and as JSON."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from quizzer.bank import Bank
from quizzer.common.language import say
from quizzer.common.markdown import table
from quizzer.render.question import paragraphs
from quizzer.study.course import in_course_order
from quizzer.study.dates import day_and_month, short_date, weekday
from quizzer.study.plan import Plan
from quizzer.study.planning import MOST_MINUTES
from quizzer.study.schedule import Day, Schedule
from quizzer.study.wording import command, exam_day, topic_title

WEEK = 7


def plan_text(bank: Bank, plan: Plan, schedule: Schedule) -> str:
    """The weeks as grids of minutes. Today comes last, where it stays on the screen."""
    days = schedule.days
    exam = exam_day(plan.exam, days[0].date)
    busy = max((number for number, day in enumerate(days, 1) if day.new or day.review), default=0)
    starts = range(0, busy, WEEK) if len(days) > 1 else ()
    weeks = [_week(bank, days[start : start + WEEK]) for start in starts]
    legend = say("Minutes for each topic; ↻ is review.", "表中为各主题的分钟数，↻ 表示复习。")
    return paragraphs(
        say("# Plan", "# 复习计划"),
        say(f"Exam: {exam}. {plan.minutes} minutes a day.", f"考试：{exam}。每天 {plan.minutes} 分钟。"),
        legend if weeks else "",
        *weeks,
        _later(days[max(1, WEEK * len(weeks)) :]),
        _fit(bank, schedule),
        _today(bank, days[0]),
    )


def _minutes(day: Day) -> Counter[str]:
    return Counter(day.new) + Counter(day.review)


def _is_review(day: Day, topic: str) -> bool:
    return topic not in day.new


def _cell(day: Day, topic: str) -> str:
    minutes = _minutes(day)[topic]
    return f"{minutes}{'↻' * _is_review(day, topic)}" if minutes else "·"


def _mixed() -> str:
    return say("Mixed practice", "综合练习")


def _week(bank: Bank, days: Sequence[Day]) -> str:
    topics = in_course_order({topic for day in days for topic in _minutes(day)})
    rows = [[topic_title(bank, topic), *(_cell(day, topic) for day in days)] for topic in topics]
    if any(day.spare for day in days):
        rows.append([_mixed(), *(str(day.spare or "·") for day in days)])
    span = " – ".join(dict.fromkeys(day_and_month(day.date) for day in (days[0], days[-1])))
    return table([span, *(weekday(day.date) for day in days)], rows)


def _later(days: Sequence[Day]) -> str:
    if not days:
        return ""
    first = short_date(days[0].date)
    return say(f"From {first}: mixed practice each day.", f"{first}起：每天综合练习。")


def _today(bank: Bank, day: Day) -> str:
    heading = say("## Today", "## 今天")
    review = say(" (review)", "（复习）")
    work = [
        (topic_title(bank, topic) + review * _is_review(day, topic), _minutes(day)[topic])
        for topic in in_course_order(_minutes(day))
    ]
    work += [(_mixed(), day.spare)] * bool(day.spare)
    if not work:
        return paragraphs(
            heading,
            say(
                "Done for today. To go on anyway: `quizzer practice`",
                "今天已完成。想继续练习：`quizzer practice`",
            ),
        )
    return paragraphs(
        heading,
        "\n".join(say(f"- {minutes} min: {what}", f"- {minutes} 分钟：{what}") for what, minutes in work),
        say(
            "The plan adjusts to your answers and to missed days. To follow it: `quizzer practice`",
            "计划随作答情况自动调整，漏练的日子也会重新安排。按计划练习：`quizzer practice`",
        ),
    )


def _left_over(bank: Bank, minutes: Mapping[str, int], what: str) -> str:
    if not minutes:
        return ""
    total, worst = sum(minutes.values()), topic_title(bank, max(minutes, key=minutes.__getitem__))
    return say(f"{total} min of {what}; the most is in {worst}", f"约 {total} 分钟的{what}，以“{worst}”最多")


def _fit(bank: Bank, schedule: Schedule) -> str:
    if schedule.fits:
        return say("**Everything fits.**", "**全部内容都排得下**。")
    planned = {topic for day in schedule.days for topic in _minutes(day)}
    missed = [topic for topic in schedule.unmet if topic not in planned]
    titles = "".join(f"\n  - {topic_title(bank, topic)}" for topic in missed)
    lines = [
        _left_over(bank, schedule.unmet, say("new questions", "新题")),
        _left_over(bank, schedule.unreviewed, say("review", "复习")),
        titles and say("No time at all for:", "完全排不上的主题：") + titles,
    ]
    needed = schedule.minutes_needed
    longer = say("To fit it all: ", "要全部排下：") + command("plan", "--minutes", str(needed))
    return paragraphs(
        say("## What will not fit", "## 排不下的内容"),
        "\n".join(f"- {line}" for line in lines if line),
        f"{longer}  \n" * (needed <= MOST_MINUTES)
        + say(
            "If the exam has fewer topics: `quizzer plan TOPIC...`",
            "如果只考部分主题：`quizzer plan 主题...`",
        ),
    )


def plan_json(plan: Plan, schedule: Schedule) -> dict[str, Any]:
    return {
        "exam": plan.exam.isoformat(),
        "minutes": plan.minutes,
        "topics": in_course_order(plan.pace),
        "days": [asdict(day) | {"date": day.date.isoformat()} for day in schedule.days],
        "fits": schedule.fits,
        "will_not_fit": {"new": schedule.unmet, "review": schedule.unreviewed},
        "minutes_needed": schedule.minutes_needed,
    }
