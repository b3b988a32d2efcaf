"""CSV files and workbooks as rows of text, as near as can be to what was typed into them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta
from itertools import islice
from typing import Any

from quizzer.common.errors import UserError
from quizzer.common.files import decode
from quizzer.common.language import say

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 50_000
MAX_CELLS = 2_000_000

_DELIMITERS = ",;\t|，"
_END = "\0"
_PROTECTED = re.compile(r"""="([^"]*)"|'(?=[-+=@\d.])([^']*)""")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")


class DateCell(str):
    """A cell that the spreadsheet holds as a date or time, whatever was typed."""


@dataclass(frozen=True)
class Sheet:
    name: str  # Empty for CSV.
    rows: list[tuple[int, list[str]]]  # Those that are not empty, each after its row or line number.


def folded(heading: str) -> str:
    """A heading with only its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def _bare(text: str) -> str:
    """Without spaces, or the wrapping that keeps a spreadsheet from changing it: ="0731" or '0731."""
    text = _INVISIBLE.sub("", text).strip()
    protected = _PROTECTED.fullmatch(text)
    return (protected[1] or protected[2] or "") if protected else text


def _sheet(name: str, rows: Iterable[tuple[int, list[str]]]) -> Sheet:
    kept, cells = [], 0
    for number, row in rows:
        cells += len(row) + 1
        while row and not row[-1]:
            row.pop()
        if row:
            kept.append((number, row))
        if len(kept) > MAX_ROWS or cells > MAX_CELLS:
            raise UserError(
                say(
                    f"A sheet may have at most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells.",
                    f"一个工作表最多 {MAX_ROWS:,} 行、{MAX_CELLS:,} 个单元格。",
                )
            )
    return Sheet(name, kept)


def _csv_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            yield line, [_bare(cell) for cell in row]
            line = reader.line_num + 1
    except csv.Error:  # A cell of over 128 kB.
        yield line, ["", _END]


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(len(row) for _, row in islice(_csv_rows(text, delimiter), 200) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _read_csv(text: str, name: str) -> Sheet:
    stated = re.match(r'"?sep=(.)"?\n', text)
    delimiter = stated[1] if stated else max(_DELIMITERS, key=lambda one: _regularity(text[:100_000], one))
    # A quote that is never closed swallows the rest of the file, and this last line with it.
    sheet = _sheet("", _csv_rows(f"{text}\n{_END}", delimiter))
    line, last = sheet.rows.pop()
    if last != [_END]:
        raise UserError(
            say(f"A quote on line {line} of {name} is never closed.", f"{name} 第 {line} 行的引号没有闭合。")
        )
    return Sheet("", sheet.rows[bool(stated) :])


def _cell_text(value: Any, number_format: str = "") -> str:
    if value is None or isinstance(value, str):
        return _bare(value or "")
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


def _xlsx_cells(data: bytes, computed: bool) -> Iterator[tuple[str, Iterator[Any]]]:
    from openpyxl import load_workbook

    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=computed).worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # Some programs state them wrongly.
            yield sheet.title, sheet.iter_rows()


def _read_xlsx(data: bytes) -> list[Sheet]:
    """A formula gives its result. Typing -x+1 makes one that has none, so then it gives its text."""
    formulas: dict[tuple[str, str], str] = {}

    def text(title: str, cell: Any) -> str:
        if cell.data_type == "f":
            formulas[title, cell.coordinate] = str(cell.value).removeprefix("=")
        elif formulas and hasattr(cell, "coordinate") and (cell.value is None or cell.data_type == "e"):
            return formulas.get((title, cell.coordinate)) or cell.value or ""
        return _cell_text(cell.value, cell.number_format or "")

    def sheets(computed: bool) -> list[Sheet]:
        return [
            _sheet(title, enumerate(([text(title, cell) for cell in row] for row in rows), 1))
            for title, rows in _xlsx_cells(data, computed)
        ]

    as_typed = sheets(computed=False)
    return sheets(computed=True) if formulas else as_typed


def _read_other(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [one.name for one in workbook.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
    tables = ((name, workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)) for name in names)
    return [_sheet(name, enumerate((list(map(_cell_text, row)) for row in rows), 1)) for name, rows in tables]


def _read_workbook(data: bytes) -> list[Sheet]:
    members = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise UserError(
            say(
                f"It unpacks to over {MAX_UNPACKED_BYTES:,} bytes.",
                f"解压后超过 {MAX_UNPACKED_BYTES:,} 字节。",
            )
        )
    # Only openpyxl tells how a number is shown, which is where 0731 keeps its zero.
    is_xlsx = any(member.filename == "xl/workbook.xml" for member in members)
    with warnings.catch_warnings(action="ignore"):
        return _read_xlsx(data) if is_xlsx else _read_other(data)


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """The visible sheets of a workbook, or the one of a CSV file. Its content tells which it is."""
    if not data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [_read_csv(decode(data, name), name)]
    try:
        return _read_workbook(data)
    except UserError:
        raise
    except Exception as error:  # The readers raise whatever their zip and XML parsers do.
        raise UserError(
            say(
                f"{name} is damaged, has a password, or is no spreadsheet. Save it again as xlsx or CSV.",
                f"{name} 已损坏、设有密码或不是表格。请另存为 xlsx 或 CSV。",
            )
        ) from error
