"""A plan as Markdown and as JSON."""

from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import asdict
from itertools import groupby
from typing import Any

from quizzer.bank import Bank
from quizzer.common.language import say
from quizzer.common.markdown import table
from quizzer.render.question import paragraphs
from quizzer.study.dates import short_date
from quizzer.study.plan import Plan
from quizzer.study.schedule import Day, Schedule
from quizzer.study.wording import SEPARATOR, exam_day, topic_title


def plan_text(bank: Bank, plan: Plan, schedule: Schedule) -> str:
    exam = exam_day(plan.exam, schedule.days[0].date)
    rows = []
    for work, alike in groupby(schedule.days, lambda day: _work(bank, day)):
        first, *rest = (short_date(day.date) for day in alike)
        rows.append([f"{first} – {rest[-1]}" if rest else first, work])
    return paragraphs(
        say("# Plan", "# 复习计划"),
        say(f"Exam: {exam}. {plan.minutes} minutes a day.", f"考试：{exam}。每天 {plan.minutes} 分钟。"),
        table([say("Day", "日期"), say("Topics (minutes); ↻ is review", "主题（分钟）；↻ 表示复习")], rows),
        _fit(bank, schedule),
        say(
            "`quizzer practice` follows this plan, which adjusts to your progress and to missed days.",
            "`quizzer practice` 会按此计划出题。计划随实际进度自动调整，漏练的日子也会重新安排。",
        ),
    )


def _minutes(bank: Bank, by_topic: Mapping[str, int], reviewed: Container[str] = ()) -> list[str]:
    return [
        f"{'↻' * (topic in reviewed)}{topic_title(bank, topic)}\u00a0({minutes})"
        for topic, minutes in by_topic.items()
    ]


def _work(bank: Bank, day: Day) -> str:
    reviewed = [topic for topic, minutes in day.review.items() if minutes > day.new.get(topic, 0)]
    pieces = _minutes(bank, Counter(day.new) + Counter(day.review), reviewed)
    if day.spare:
        pieces.append(say("Mixed practice", "综合练习") + f"\u00a0({day.spare})")
    return SEPARATOR.join(pieces) or say("Done for today", "今天已完成")


def _fit(bank: Bank, schedule: Schedule) -> str:
    if schedule.fits:
        return say("**Everything fits.**", "**全部内容都排得下**。")
    unmet, review = SEPARATOR.join(_minutes(bank, schedule.unmet)), sum(schedule.unreviewed.values())
    lines = [
        unmet and say(f"Minutes of new questions: {unmet}.", f"来不及做的新题（分钟）：{unmet}。"),
        review and say(f"About {review} minutes of review.", f"约 {review} 分钟的复习。"),
    ]
    needed = schedule.minutes_needed
    return paragraphs(
        say("## What will not fit", "## 排不下的内容"),
        "\n".join(f"- {line}" for line in lines if line),
        say(
            f"All of it would take about {needed} minutes a day. If the exam has fewer topics, name them.",
            f"全部完成每天约需 {needed} 分钟。如果考试只考部分主题，请在命令中列出。",
        ),
    )


def plan_json(plan: Plan, schedule: Schedule) -> dict[str, Any]:
    return {
        "exam": plan.exam.isoformat(),
        "minutes": plan.minutes,
        "topics": list(plan.pace),
        "days": [asdict(day) | {"date": day.date.isoformat()} for day in schedule.days],
        "fits": schedule.fits,
        "will_not_fit": {"new": schedule.unmet, "review": schedule.unreviewed},
        "minutes_needed": schedule.minutes_needed,
    }
