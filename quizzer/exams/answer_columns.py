"""Which column of a spreadsheet of answers holds what, as instructors and forms head them."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import zip_longest

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.cells import DateCell
from quizzer.exams.headings import (
    FORM_NUMBER,
    HEADER_WITHIN,
    cell,
    columns_by_role,
    numbers_responses,
    role_of,
)
from quizzer.exams.sheets import Sheet, folded

# As in 3, Q3, 第3题, 3.w1, 3 [w1], 3#2, 3.2, 3b or 3(b). A form may add the question's text.
_COLUMN = re.compile(
    r"(?:q(?:uestion)?|item|answer|response|第|[问试]?题目?)?[ _#.]?([0-9]{1,3})\s?题?"
    r"(?:\s?[._#(\[-]?(?:第(\d+)小?[题问空]|(\w{1,40}))[)\]]?)?(?:[.:、]|(?::|\.\s|、|\s-\s).+)?",
    re.IGNORECASE | re.DOTALL,
)
_CHINESE_NUMBER = re.compile(
    "(?<=第)(?=[一二三四五六七八九十])([二三四五六七八九]?十)?([一二三四五六七八九])?"
)
_GOOGLE_MARKING = re.compile(r" \[(?:Score|Feedback|得分|分数|反馈)\]$")
_BESIDE_THE_POINT = re.compile(
    r"time|date|note|comment|remark|score|total|points|feedback|^no$"
    r"|时间|日期|备注|序号|总分|得分|分数|反馈|来源|来自|院系|专业"
)


@dataclass(frozen=True)
class Layout:
    line: int  # Where the header ends.
    header: list[str]
    student: int | None
    paper: int | None
    answers: dict[int, dict[str, int]]  # The column by item and part label.


def _in_digits(number: re.Match[str]) -> str:
    tens, ones = (max(0, " 一二三四五六七八九".find(text[0])) if text else 0 for text in number.groups())
    return str(10 * (tens or bool(number[1])) + ones)


def _parsed(heading: str) -> tuple[int, str] | None:
    plain = _CHINESE_NUMBER.sub(_in_digits, unicodedata.normalize("NFKC", heading[:500]))
    match = _COLUMN.fullmatch(plain.removesuffix(".0"))
    return (int(match[1]), match[2] or match[3] or "") if match else None


def _after_form_number(heading: str) -> tuple[int, str] | None:
    """In `4、第2题` the 4 is the form's own number."""
    number = FORM_NUMBER.match(heading)
    return _parsed(heading[number.end() :]) if number else None


def _item_and_label(heading: str) -> tuple[int, str] | None:
    if isinstance(heading, DateCell) or role_of(heading) or _GOOGLE_MARKING.search(heading):
        return None
    return _after_form_number(heading) or _parsed(heading)


def _student_columns(header: list[str], roles: dict[str, list[int]]) -> list[int]:
    ids = roles.get("id", [])
    if len(ids) > 1 or numbers_responses(header):
        ids = [place for place in ids if folded(header[place]) != "id"]
    if ids or "student" in roles or "paper" in roles:
        return ids or roles.get("student", [])
    return (roles.get("email") or roles.get("login", []))[:1]


def _refuse_shifted(header: list[str], places: list[int]) -> None:
    """A form that asks for the id as its question 1 has the paper's item 1 as its question 2."""
    details = [place for place, text in enumerate(header) if role_of(text) and FORM_NUMBER.match(text)]
    for heading in (header[place] for place in places if details and place > details[0]):
        if FORM_NUMBER.match(heading) and not _after_form_number(heading):
            raise UserError(
                say(
                    f"`{heading[:60]}` has the form's number, which counts `{header[details[0]][:60]}` too."
                    " Head each answer column with its item on the paper, like `1` or `2.w1`.",
                    f"`{heading[:60]}` 用的是问卷的编号，其中也计入了 `{header[details[0]][:60]}`。"
                    "请把各答案列的表头改为试卷上的题号，如 `1` 或 `2.w1`。",
                )
            )


def _layout(line: int, header: list[str]) -> Layout | None:
    roles = columns_by_role(header)
    ids, papers = _student_columns(header, roles), roles.get("paper", [])
    places = {place: found for place, heading in enumerate(header) if (found := _item_and_label(heading))}
    if not places or not (ids or papers):
        return None
    if "max_score" in header:  # Its item_1 holds points, which would displace the real answers.
        raise UserError(
            say("This is a gradebook, not answers, so it was not read.", "这是成绩册而非作答，未予读取。")
        )
    _refuse_shifted(header, list(places))
    answers: dict[int, dict[str, int]] = {}
    repeated = [
        place
        for place, (item, label) in places.items()
        if answers.setdefault(item, {}).setdefault(label, place) != place
    ]
    for place in (*repeated, *ids[1:], *papers[1:]):
        raise UserError(
            say(
                f"The column `{header[place][:60]}` repeats an earlier one. Keep one.",
                f"`{header[place][:60]}` 列与前面的列重复，请只保留一列。",
            )
        )
    return Layout(line, header, ids[0] if ids else None, papers[0] if papers else None, answers)


def _with_parts(layout: Layout, below: list[str]) -> list[str] | None:
    """The header joined to a second line that names the parts, under items merged across their columns."""
    who = (place for place in (layout.student, layout.paper) if place is not None)
    if any(cell(below, place) not in ("", layout.header[place]) for place in who):
        return None
    header, item, is_merged = [], None, False
    for top, part in zip_longest(layout.header, below, fillvalue=""):
        item = _item_and_label(top) if top else item
        label = re.fullmatch(r"[(（\[]?(\w+)[)）\]]?", part) if item and part != top else None
        is_merged |= bool(label and not top)
        header.append(f"{item[0]}.{label[1]}" if item and label else top)
    return header if is_merged else None


def find_layout(sheet: Sheet) -> Layout | None:
    """From the first row that can be a header. Titles may stand above it."""
    top = sheet.rows[: HEADER_WITHIN + 1]
    for (line, row), (next_line, below) in zip(top, [*top[1:], (0, [])], strict=False):
        if layout := _layout(line, row):
            joined = _with_parts(layout, below)
            return _layout(next_line, joined) if joined else layout
    return None


def unread_columns(layout: Layout, rows: list[tuple[int, list[str]]]) -> list[str]:
    used = {place for parts in layout.answers.values() for place in parts.values()}
    filled = {place for _, row in rows for place, text in enumerate(row) if text} - used
    return [
        heading[:60] or f"#{place + 1}"
        for place, heading in enumerate(layout.header)
        if place in filled and not role_of(heading) and not _BESIDE_THE_POINT.search(folded(heading))
    ]
