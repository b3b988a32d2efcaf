"""Reading an exam date as people type it, in English or Chinese."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable

MAX_LENGTH = 60
MAX_DAYS_AHEAD = 366

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_NAMED_DAYS = {
    "today": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
    "今天": 0,
    "明天": 1,
    "后天": 2,
    "大后天": 3,
}
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")


def read_date(text: str, today: date) -> date:
    """The day meant. Refuses text with two readings, or none, or a day that is past or over a year away."""
    typed = printable(text.strip()[:MAX_LENGTH])
    readings = sorted(set(_readings(_plain(text), today))) if len(text) <= MAX_LENGTH else []
    if not readings:
        example = today + timedelta(14)
        raise UserError(
            say(
                f"Cannot read `{typed}` as a date. Write it like {example}, `friday` or `in 2 weeks`.",
                f"无法把 `{typed}` 读作日期。请写成 {example}、`下周五` 或 `两周后` 这样的形式。",
            )
        )
    if len(readings) > 1:
        options = [f"{day} ({long_date(day)})" for day in readings]
        raise UserError(
            say(
                f"`{typed}` could be {' or '.join(options)}. Write the one you mean, like {readings[0]}.",
                f"`{typed}` 可能是 {' 或 '.join(options)}。请按 {readings[0]} 的格式写明是哪一天。",
            )
        )
    day = readings[0]
    if day < today:
        raise UserError(
            say(f"{day} is in the past: today is {today}.", f"{day} 已经过去了，今天是 {today}。")
        )
    if (day - today).days > MAX_DAYS_AHEAD:
        raise UserError(say(f"{day} is over a year away. Check the year.", f"{day} 在一年以后，请检查年份。"))
    return day


def weekday(day: date) -> str:
    return say(_WEEKDAYS[day.weekday()][:3].title(), f"周{'一二三四五六日'[day.weekday()]}")


def day_and_month(day: date) -> str:
    return say(f"{day.day} {_MONTHS[day.month - 1]}", f"{day.month}月{day.day}日")


def short_date(day: date) -> str:
    return say(f"{weekday(day)} {day_and_month(day)}", f"{day_and_month(day)} {weekday(day)}")


def long_date(day: date) -> str:
    return say(f"{short_date(day)} {day.year}", f"{day.year}年{short_date(day)}")


def _plain(text: str) -> str:
    """In lower case, with ASCII digits for full-width, Chinese and spelt-out numbers."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(".。")
    text = re.sub("[\u2010-\u2015\u2212]", "-", text).removeprefix("on ").removeprefix("the ")
    text = re.sub(rf"\b({'|'.join(_COUNTS)})\b", lambda word: str(_COUNTS.index(word[0]) + 1), text)
    text = re.sub("(星期|礼拜|周)[日天]", "周7", text.translate(_DIGITS))
    return re.sub(r"(\d?)十(\d?)", lambda tens: f"{tens[1] or 1}{tens[2] or 0}", text)


def _readings(text: str, today: date) -> list[date]:
    if text in _NAMED_DAYS:
        return [today + timedelta(_NAMED_DAYS[text])]
    if span := re.fullmatch(
        r"(?:in |\+|还有)? ?(\d{1,4}|a) ?个?(d|days?|天|w|weeks?|周|星期)(?: from now|以?之?后)?", text
    ):
        count = 1 if span[1] == "a" else int(span[1])
        return [today + timedelta(count if span[2][0] in "d天" else 7 * count)]
    if re.fullmatch(r"\d{1,2}", text):
        return [today + timedelta(int(text)), *_day_of_month(int(text), today)]
    if ordinal := re.fullmatch(r"(\d{1,2})(?:st|nd|rd|th|号|日)", text):
        return _day_of_month(int(ordinal[1]), today)
    if re.fullmatch(r"\d{1,4}(?:[-/., ]+\d{1,4}){1,2}", text):
        return _numeric(re.findall(r"\d+", text), today)
    if chinese := re.fullmatch(r"(?:(\d{4}|\d\d) ?年)? ?(\d{1,2}) ?月 ?(\d{1,2}) ?(?:[日号](.*))?", text):
        named = re.search("(?:周|星期|礼拜)([1-7])", chinese[4] or "")
        readings = _dated(chinese[1], chinese[2], chinese[3], today)
        return _on_weekday(readings, int(named[1]) - 1) if named else readings
    if readings := _weekday(text, today):
        return readings
    for word in re.findall("[a-z]+", text):
        if (weekday := _weekday_named(word)) is not None:
            return _on_weekday(_readings(_plain(text.replace(word, "", 1).strip(" ,.()")), today), weekday)
    return _worded(text, today)


def _weekday_named(word: str) -> int | None:
    return next(
        (place for place, name in enumerate(_WEEKDAYS) if len(word) >= 3 and name.startswith(word)), None
    )


def _dated(year: str | None, month: str, day: str, today: date) -> list[date]:
    """That day, if there is one. With no year, the next such day."""
    for candidate in [int(year) + 2000 * (len(year) <= 2)] if year else [today.year, today.year + 1]:
        with suppress(ValueError):
            if (found := date(candidate, int(month), int(day))) >= today or year:
                return [found]
    return []


def _day_of_month(day: int, today: date) -> list[date]:
    coming = (today + timedelta(ahead) for ahead in range(62))
    return [found for found in coming if found.day == day][:1]


def _numeric(numbers: list[str], today: date) -> list[date]:
    first, second, year = [*numbers, ""][:3]
    if len(first) == 4:
        return _dated(first, second, year, today) if year else []
    readings = _dated(year, first, second, today) + _dated(year, second, first, today)
    if len(year) in (1, 2):
        # 27/01/15 may have its year at either end, but hardly a year in which no exam can fall.
        readings += _dated(first, second, year, today)
        return [day for day in readings if 0 <= day.year - today.year <= 1] or readings[:1]
    return readings


def _weekday(text: str, today: date) -> list[date]:
    monday = today - timedelta(today.weekday())
    if chinese := re.fullmatch("(这|本|下{1,2})?个?(?:周|星期|礼拜)([1-7])", text):
        which, weekday = chinese[1], int(chinese[2]) - 1
        if which:
            return [monday + timedelta(7 * which.count("下") + weekday)]
    else:
        which, _, name = re.sub("(.+) next week", r"next week \1", text).rpartition(" ")
        named = _weekday_named(name)
        if named is None or which not in ("", "this", "next", "next week"):
            return []
        weekday = named
    coming = today + timedelta((weekday - today.weekday() - 1) % 7 + 1)
    if which == "next week":
        return [monday + timedelta(7 + weekday)]
    if which == "next":
        return [coming, monday + timedelta(7 + weekday)]
    if weekday == today.weekday():
        return [today] if which == "this" else [today, coming]
    return [coming]


def _worded(text: str, today: date) -> list[date]:
    from dateutil.parser import parse

    try:
        # What the text leaves out is taken from the default, so two defaults show what it gave.
        one, other = (
            parse(text, default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 21))
        )
    except (ValueError, OverflowError, ArithmeticError):
        return []
    if numeric := re.search(r"\d+(?:[-/.]\d+){1,2}", text):
        readings = _numeric(re.findall(r"\d+", numeric[0]), today)
    elif (one.month, one.day) == (other.month, other.day):
        readings = _dated(
            str(one.year) if one.year == other.year else None, str(one.month), str(one.day), today
        )
    else:
        return []
    return readings


def _on_weekday(readings: list[date], weekday: int) -> list[date]:
    """The readings that fall on it. If none does, the nearest such day is a second reading."""
    if agreeing := [day for day in readings if day.weekday() == weekday]:
        return agreeing
    plausible = [day for day in readings if date.min.year < day.year < date.max.year]
    return readings + [day + timedelta((weekday - day.weekday() + 3) % 7 - 3) for day in plausible[:1]]
