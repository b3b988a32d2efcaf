"""Small pieces of Markdown that the coach's reports share."""

import re
from datetime import date

from quizzer.bank import Bank
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, printable
from quizzer.study.dates import long_date

SEPARATOR = " · "  # between titles, which may have commas of their own


def percent(share: float) -> str:
    return f"{share:.0%}"


def topic_title(bank: Bank, topic: str) -> str:
    return escape(bank.topic(topic).title(current_language()))


def command(name: str, *arguments: str) -> str:
    """A command to type, as a code span."""
    words = (printable(re.sub(r"[`\n]", "", word)) for word in arguments)
    return f"`{' '.join(['quizzer', name, *(_quoted(word) for word in words)])}`"


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w./-]+", word) else '"' + re.sub(r'["$!\\%]', "", word) + '"'


def exam_day(exam: date, today: date) -> str:
    days = (exam - today).days
    near = {0: say("today", "就在今天"), 1: say("tomorrow", "就在明天")}
    return long_date(exam) + say(", ", "，") + near.get(days, say(f"in {days} days", f"还有 {days} 天"))
