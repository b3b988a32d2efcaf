"""A spreadsheet's cell as text, as near as can be to what was typed into it."""

import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any

from quizzer.common.errors import UserError
from quizzer.common.language import say

MAX_ROWS = 50_000
MAX_CELLS = 500_000
MAX_TAGS = 3 * MAX_CELLS

_PROTECTED = re.compile(r"""="([^"]*)"|'(?=[-+=@\d.])([^']*)""")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_REFERENCE = re.compile(r"\b[A-Z]{1,3}[0-9]+\b(?!\()")

Rows = Iterable[tuple[int, list[str]]]  # Each after its row or line number.
Tables = Iterable[tuple[str, Rows]]  # Each after its name.


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time, whatever was typed."""


class TallCell(str):
    """A cell that is merged with those below it."""

    rows: int


def tall(text: str, rows: int) -> str:
    if rows < 2 or not text or isinstance(text, DateCell):
        return text
    cell = TallCell(text)
    cell.rows = rows
    return cell


def too_large() -> UserError:
    return UserError(
        say(
            f"A spreadsheet may have at most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells."
            " Copy the part that you need into a new file.",
            f"表格最多 {MAX_ROWS:,} 行、{MAX_CELLS:,} 个单元格。请把需要的部分复制到新文件中。",
        )
    )


def bare(text: str) -> str:
    """Without spaces, or the wrapping that keeps a spreadsheet from changing it: ="0731" or '0731."""
    text = _INVISIBLE.sub("", text).strip()
    protected = _PROTECTED.fullmatch(text)
    return (protected[1] or protected[2] or "") if protected else text


def formula_text(formula: str, result: str) -> str:
    """Typing -x+1 makes a formula with no result, and -w1+2 one that reads the cell W1. Both are text."""
    typed = formula.removeprefix("=")
    is_algebra = typed.startswith(("-", "+")) and _REFERENCE.search(typed) and not re.search("[!$:]", typed)
    if result and not is_algebra:
        return result
    return _REFERENCE.sub(lambda name: name[0].lower(), typed)


def cell_text(value: Any, number_format: str = "") -> str:
    if value is None or isinstance(value, str):
        return bare(value or "")
    if isinstance(value, date | time | timedelta):
        return DateCell(str(value).removesuffix(" 00:00:00"))
    if isinstance(value, bool):
        return str(value).upper()
    shape = re.sub(r"[\\\"]", "", number_format.partition(";")[0])
    if shape.endswith("%"):
        return f"{value * 100:.14g}%"
    text = f"{value:.15g}"  # All that a spreadsheet keeps.
    if text.isdigit() and re.fullmatch("0[0-]*", shape):
        digits = list(text.zfill(shape.count("0")))
        tail = [digits.pop() if symbol == "0" else symbol for symbol in reversed(shape)]
        return "".join(digits + tail[::-1])
    return text
