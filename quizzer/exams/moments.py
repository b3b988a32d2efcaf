"""Opening and closing times, as instructors write and read them."""

import re
import unicodedata
import warnings
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from quizzer.common.errors import UserError
from quizzer.common.language import say

_EXAMPLE = '"2027-03-04 09:00"'


def _plain(text: str) -> str:
    """Chinese dates and times in the Western way."""
    text = unicodedata.normalize("NFKC", text).replace("北京时间", "").strip() + "+08:00" * (
        "北京时间" in text
    )
    text = re.sub(r"(\d+) ?年 ?(\d+) ?月 ?(\d+) ?[日号]?", r"\1-\2-\3 ", text)
    text = re.sub(r"\(?(?:星期|周)[一二三四五六日天]\)?", " ", text)
    text = re.sub(
        r"(\d+)[点时](?:(\d+)分?|(半))?", lambda m: f"{m[1]}:{m[2] or ('30' if m[3] else '00')}", text
    )
    text = re.sub(r"(?:上午|早上) ?([\d:]+)", r"\1 am", text)
    text = re.sub(r"(?:下午|晚上) ?([\d:]+)", r"\1 pm", text)
    # dateutil takes UTC+8 as POSIX does, for eight hours behind.
    return re.sub(r"(?i)(?:UTC|GMT) ?(?=[-+]\d)", "", text)


def _parsed(text: str) -> date:
    from dateutil.parser import parse

    plain = _plain(text)
    if re.search("(?:上午|早上|晚上) ?(?:12|１２)", text):  # As am and pm, these would be twelve hours early.
        raise UserError(
            say(
                f"`{text}` could be noon or midnight. Write 12:00 for noon, or 24:00 for the end of the day.",
                f"`{text}` 可能指中午或午夜。中午请写 12:00，当天结束请写 24:00。",
            )
        )
    orders = [False] if re.match(r"\d{4}", plain) else [False, True]
    # What the text leaves out is taken from the default, so two defaults show what it gave.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 21, 1)
    with warnings.catch_warnings(action="error"):  # An unknown zone is only a warning there.
        found = [[parse(plain, default=default, dayfirst=order) for default in defaults] for order in orders]
    one, other = found[0]
    if one.date() != other.date() or not re.search(r"\d{4}", plain):
        raise ValueError
    if found[-1][0] != one:
        first, second = one.date(), found[-1][0].date()
        raise UserError(
            say(
                f"`{text}` could be {first} or {second}. Write it like {_EXAMPLE}.",
                f"`{text}` 可能是 {first} 或 {second}。请写成 {_EXAMPLE} 的形式。",
            )
        )
    return one if one.hour == other.hour else one.date()


def read_moment(value: Any, end_of_day: bool) -> datetime:
    """In this computer's time zone unless one is given. A bare date is the start or end of that day."""
    try:
        if isinstance(value, str) and len(value) < 100:
            midnight = re.sub(r"[ T]24:00(:00)?$", "", value.strip())
            value, end_of_day = _parsed(midnight), end_of_day or midnight != value.strip()
        if not isinstance(value, date):
            raise ValueError
        if not isinstance(value, datetime):
            value = datetime.combine(value + timedelta(end_of_day), time())
        moment: datetime = value.astimezone(UTC)
    except (ValueError, ArithmeticError, OSError, Warning) as error:
        raise UserError(
            say(
                f'write a date and time like {_EXAMPLE}, or with its zone, "2027-03-04 09:00+08:00".',
                f'请写成 {_EXAMPLE} 的形式，或带上时区，如 "2027-03-04 09:00+08:00"。',
            )
        ) from error
    return moment


def moment_text(moment: datetime) -> str:
    """In this computer's time zone, which it names."""
    return moment.astimezone().isoformat(" ", "minutes")
