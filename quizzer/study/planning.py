"""Making, keeping and reporting a student's plan."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from quizzer.bank import Bank, topic_of
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.study.dates import read_date
from quizzer.study.learner import Learner
from quizzer.study.plan import Plan
from quizzer_db import study as tables
from quizzer_db.database import Database

if TYPE_CHECKING:
    from quizzer.study.schedule import Schedule

LEAST_MINUTES, USUAL_MINUTES, MOST_MINUTES = 5, 30, 960


def nothing_to_ask(bank: Bank, ids: Sequence[str]) -> UserError:
    """Names the faults of the first few, if they have any."""
    faults: list[str] = []
    if not list(bank.questions(ids[:3], faults)) and faults:
        return UserError("\n".join(faults))
    reason = say(
        "Those questions are all exam-only, left out or faulty. `quizzer list` shows what there is.",
        "这些题目都仅限考试、已被排除或有错误。可用 `quizzer list` 查看现有题目。",
    )
    return UserError("\n".join([*faults, reason]))


def make_plan(bank: Bank, exam: date, minutes: int, names: Sequence[str]) -> Plan:
    from quizzer.study.contents import contents  # Practice starts sooner without it.

    if not LEAST_MINUTES <= minutes <= MOST_MINUTES:
        raise UserError(
            say(
                f"Give the minutes for each day, from {LEAST_MINUTES} to {MOST_MINUTES}.",
                f"请给出每天的分钟数，范围为 {LEAST_MINUTES} 到 {MOST_MINUTES}。",
            )
        )
    ids = bank.select(names)
    takes = {question: listed.minutes for question, listed in contents(bank, ids, []).items()}
    if not takes:
        raise nothing_to_ask(bank, ids)
    sizes, pace = Counter(map(topic_of, takes)), defaultdict[str, float](float)
    for question, taken in takes.items():
        pace[topic_of(question)] += taken / sizes[topic_of(question)]
    return Plan(exam, minutes, list(names), dict(pace), [one for one in ids if one not in takes])


def save_plan(db: Database, student: str, plan: Plan | None) -> None:
    with db.write() as connection:
        if plan is None:
            tables.delete_row(connection, tables.plans, student)
        else:
            tables.put_row(connection, tables.plans, student, vars(plan))


def revise_plan(
    db: Database,
    bank: Bank,
    student: str,
    now: datetime,
    *,
    exam: str | None = None,
    minutes: int | None = None,
    names: Sequence[str] = (),
) -> Plan:
    """The plan with these changes, saved. `exam` is a date as typed; with one, no names means every topic."""
    old = current_plan(db, student, now)
    if old and exam is None and minutes is None and not names:
        return old
    if exam is not None:
        day = read_date(exam, now.date())
    elif old:
        day, names = old.exam, names or old.names
    else:
        example = f"`quizzer plan --exam {now.date() + timedelta(14)} --minutes {USUAL_MINUTES}`"
        raise UserError(
            say(
                f"No exam is ahead. Give its date, as in {example}.",
                f"还没有待考的考试。请给出日期，例如 {example}。",
            )
        )
    if minutes is None:
        minutes = old.minutes if old else USUAL_MINUTES
    plan = make_plan(bank, day, minutes, names)
    save_plan(db, student, plan)
    return plan


def current_plan(db: Database, student: str, now: datetime) -> Plan | None:
    """The student's plan, until its exam day is over."""
    with db.read() as connection:
        row = tables.row_of(connection, tables.plans, student)
    if row is None or row.exam < now.date():
        return None
    return Plan(row.exam, row.minutes, row.names, row.pace, row.left_out)


def exam_ids(bank: Bank, plan: Plan | None) -> list[str]:
    """What the exam covers: the whole bank, unless a plan names topics that are still in it."""
    if plan is None:
        return bank.ids
    named: dict[str, None] = {}
    for name in plan.names:
        with suppress(UserError):
            named |= dict.fromkeys(bank.select([name]))
    left_out = set(plan.left_out)
    return [question for question in named or bank.ids if question not in left_out]


def schedule_of(plan: Plan, bank: Bank, learner: Learner, now: datetime) -> "Schedule":
    from quizzer.study.needs import lay_out  # Practice without a plan starts sooner without it.

    return lay_out(plan, learner, exam_ids(bank, plan), lambda topic: bank.topic(topic).after, now)
