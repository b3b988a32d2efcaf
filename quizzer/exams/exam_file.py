"""An exam file, read and checked. Nothing is looked up here."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import current_language, say
from quizzer.common.markdown import printable
from quizzer.exams.exam import MAX_MINUTES
from quizzer.exams.moments import read_moment
from quizzer.grading.answer_json import unfenced

MAX_FILE_BYTES = 200_000
MAX_QUESTIONS = 200
MAX_POINTS = 10_000
MAX_DOTS = 100
SETTINGS = ("title", "language", "opens", "closes", "minutes")

_LANGUAGE_NAMES = {"en": "en", "english": "en", "英文": "en", "zh": "zh", "chinese": "zh", "中文": "zh"}
_LEFT_OUT = ("supplementary", "optional")


@dataclass(frozen=True)
class Wanted:
    """One `[[item]]`."""

    names: tuple[str, ...]
    count: int = 1
    points: Fraction | None = None  # None for the questions' own.


@dataclass(frozen=True)
class ExamFile:
    name: str
    items: tuple[Wanted, ...]
    title: str = ""
    language: str | None = None
    opens: datetime | None = None
    closes: datetime | None = None
    minutes: int | None = None
    without: tuple[str, ...] = ()

    def settings(self, language: str | None = None) -> dict[str, Any]:
        """What may be changed after the papers are issued. `language` is the default."""
        stated = {name: getattr(self, name) for name in SETTINGS}
        chosen = self.language or language or current_language()
        return stated | {"title": self.title or self.name, "language": chosen}


def _text(value: Any) -> str:
    text = " ".join(unicodedata.normalize("NFC", str(value)).split()) if type(value) in (str, int) else ""
    if not (0 < len(text) <= 200 and printable(text) == text):
        raise UserError(say("write one line of text, in quotes.", "请写一行文本，并加上引号。"))
    return text


def _name(value: Any) -> str:
    name = _text(value)
    if not re.fullmatch(r"\w[\w .()（）-]{0,59}", name) or name.endswith("."):
        raise UserError(
            say(
                "use up to 60 letters, digits, spaces, dots and hyphens, since it goes in file names.",
                "名称会用在文件名中，请只用文字、数字、空格、点和连字符，最多 60 个字符。",
            )
        )
    return name


def _language(value: Any) -> str:
    if language := _LANGUAGE_NAMES.get(
        re.split("[-_.]", unicodedata.normalize("NFKC", _text(value)).lower())[0]
    ):
        return language
    raise UserError(say('write "en" or "zh".', '请写 "en" 或 "zh"。'))


def _number(value: Any, most: int, whole: bool) -> Fraction:
    text = unicodedata.normalize("NFKC", str(value)).strip()
    sound = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,17}|/[1-9][0-9]{0,3})?", text)
    number = Fraction(text) if sound else Fraction()
    if not 0 < number <= most or (whole and number.denominator > 1):
        raise UserError(
            say(f"write a whole number from 1 to {most:,}.", f"请写 1 到 {most:,} 的整数。")
            if whole
            else say(f"write a number above 0, at most {most:,}.", f"请写大于 0 且不超过 {most:,} 的数。")
        )
    return number


def _names(value: Any) -> tuple[str, ...]:
    """A list, or one text with commas."""
    texts = value if isinstance(value, list) else re.split("[,，、]", _text(value))
    if not texts:
        raise UserError(say("name at least one.", "请至少写一项。"))
    return tuple(map(_text, texts))


def _tags(value: Any) -> tuple[str, ...]:
    tags = tuple(tag.lower() for tag in _names(value)) if value else ()
    if not set(tags) <= set(_LEFT_OUT):
        raise UserError(
            say('write "supplementary", "optional" or both.', '请写 "supplementary"、"optional" 或两者。')
        )
    return tags


def _tables(value: Any) -> list[dict[str, Any]]:
    tables = value if isinstance(value, list) else [value]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise UserError(say("begin each with a line [[item]].", "每一项请以 [[item]] 一行开头。"))
    return tables


Readers = Mapping[str, Callable[[Any], Any]]

_TOP: Readers = {
    "name": _name,
    "title": _text,
    "language": _language,
    "opens": lambda value: read_moment(value, end_of_day=False),
    "closes": lambda value: read_moment(value, end_of_day=True),
    "minutes": lambda value: int(_number(value, MAX_MINUTES, whole=True)),
    "without": _tags,
    "item": _tables,
}
_ITEM: Readers = {
    "from": _names,
    "count": lambda value: int(_number(value, MAX_QUESTIONS, whole=True)),
    "points": lambda value: _number(value, MAX_POINTS, whole=False),
}


def _unknown_key(key: str, readers: Readers) -> str:
    if key in _TOP:
        return say(f"`{key}` must stand above the first [[item]].", f"`{key}` 须写在第一个 [[item]] 之前。")
    if key in _ITEM:
        return say(f"`{key}` must stand under an [[item]].", f"`{key}` 须写在某个 [[item]] 之下。")
    listing = ", ".join(readers)
    return say(f"`{key[:60]}` is not a key.", f"没有 `{key[:60]}` 这个键。") + (
        suggestion(key, readers) or say(f" The keys are: {listing}.", f"可用的键有：{listing}。")
    )


def _fields(
    table: Mapping[str, Any], readers: Readers, needed: tuple[str, ...], where: str, faults: list[str]
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    keys = [typed.strip().lower() for typed in table]
    for key, value in zip(keys, table.values(), strict=True):
        if key not in readers:
            faults.append(f"{where}: {_unknown_key(key, readers)}")
        elif key in fields:
            faults.append(f"{where}: " + say(f"`{key}` is given twice.", f"`{key}` 出现了两次。"))
        elif value != "" or key in needed:
            try:
                fields[key] = readers[key](value)
            except UserError as error:
                faults.append(f"{where}: `{key}`: {error}")
    faults += [
        f"{where}: " + say(f"`{key}` is missing.", f"缺少 `{key}`。") for key in needed if key not in keys
    ]
    return fields


def _toml(text: str, file: str) -> dict[str, Any]:
    if any(line.count(".") > MAX_DOTS for line in text.split("\n")):  # The parser is quadratic in a.b.c...
        raise UserError(
            say(f"A line of {file} has over {MAX_DOTS} dots.", f"{file} 中有一行的点号超过 {MAX_DOTS} 个。")
        )
    try:
        return tomllib.loads(unfenced(text).replace("\xa0", " ").replace("\u3000", " "))
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        shown = text.split("\n")[int(line[1]) - 1][:200] if line else ""
        if odd := re.search("[“”‘’，＝［］【】]", shown):
            advice = say(
                f"Use plain quotes, commas and spaces, not {odd[0]!r}.", f"请用半角符号，不能用 {odd[0]!r}。"
            )
        else:
            advice = say(
                'Put text in quotes, as in name = "midterm", and write times like "2027-03-04 09:00".',
                '文本请加引号，例如 name = "midterm"；时间请写成 "2027-03-04 09:00"。',
            )
        raise UserError(
            say(f"{file} is not valid TOML: {error}. ", f"{file} 不是合法的 TOML：{error}。")
            + advice
            + (shown and f"\n  {shown}")
        ) from error


def read_exam_file(text: str, file: str) -> ExamFile:
    """Raises one `UserError` that lists every fault."""
    faults: list[str] = []
    top = _fields(_toml(text, file), _TOP, ("name", "item"), file, faults)
    items = []
    for number, table in enumerate(top.pop("item", ()), 1):
        fields = _fields(table, _ITEM, ("from",), f"{file}, [[item]] {number}", faults)
        items.append(Wanted(fields.pop("from", ()), **fields))
    if "opens" in top and "closes" in top and top["closes"] <= top["opens"]:
        faults.append(f"{file}: " + say("`closes` must be after `opens`.", "`closes` 须晚于 `opens`。"))
    if sum(item.count for item in items) > MAX_QUESTIONS:
        most = say(
            f"a paper holds at most {MAX_QUESTIONS} questions.", f"一份试卷最多 {MAX_QUESTIONS} 道题。"
        )
        faults.append(f"{file}: {most}")
    if faults:
        raise UserError("\n".join(faults))
    return ExamFile(items=tuple(items), **top)
