"""CSV files and workbooks as rows of text. A file's content tells which it is, never its name."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from zipfile import ZipFile

from quizzer.common.errors import UserError
from quizzer.common.files import decode
from quizzer.common.language import say
from quizzer.exams.cells import MAX_CELLS, MAX_ROWS, MAX_TAGS, Rows, Tables, TallCell, bare, too_large
from quizzer.exams.excel import xls_tables, xlsx_tables
from quizzer.exams.markup_tables import html_rows, ods_tables, xml_tables

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000

_MOST_EMPTY_ROWS = 1_200_000  # A sheet may be formatted down to Excel's last row.
_DELIMITERS = ",;\t|，"
_END = "\0"


@dataclass(frozen=True)
class Sheet:
    name: str  # Empty for CSV.
    rows: list[tuple[int, list[str]]]  # Those that are not empty, each after its row or line number.


def folded(heading: str) -> str:
    """A heading with only its letters and digits, in lower case."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def _unmerged(rows: Rows) -> Rows:
    """Without empty cells at the end, and with a merged cell's text in each row that it covers."""
    above: dict[int, tuple[int, str]] = {}
    for number, row in rows:
        if any(row):
            above = {place: one for place, one in above.items() if one[0] > number}
            row += [""] * (max(above, default=-1) + 1 - len(row))
            for place, text in enumerate(row):
                if isinstance(text, TallCell):
                    above[place] = number + text.rows, str(text)
                elif not text and place in above:
                    row[place] = above[place][1]
        yield number, row


def _within_limits(tables: Tables) -> list[Sheet]:
    sheets, cells, filled, empty = [], 0, 0, 0
    for name, rows in tables:
        sheets.append(Sheet(name, []))
        for number, row in _unmerged(rows):
            cells += len(row)
            while row and not row[-1]:
                row.pop()
            if row:
                sheets[-1].rows.append((number, row))
            filled, empty = filled + bool(row), empty + (not row)
            if cells > MAX_CELLS or filled > MAX_ROWS or empty > _MOST_EMPTY_ROWS:
                raise too_large()
    return sheets


def _csv_rows(text: str, delimiter: str) -> Rows:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for row in reader:
            # Excel writes a row of commas for each row that was ever formatted.
            yield line, list(map(bare, row[: MAX_CELLS + 1])) if any(row) else []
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
    (sheet,) = _within_limits([("", _csv_rows(f"{text}\n{_END}", delimiter))])
    line, last = sheet.rows.pop()
    if last != [_END]:
        raise UserError(
            say(
                f"A quote on line {line} of {name} is never closed, or a cell there is over 128 kB.",
                f"{name} 第 {line} 行的引号没有闭合，或有单元格超过 128 kB。",
            )
        )
    return Sheet("", sheet.rows[bool(stated) :])


def _check_tags(*documents: bytes) -> None:
    """The XML readers keep every tag of a row in memory, so these are counted first."""
    if sum(xml.count(b"<") - xml.count(b"</") for xml in documents) > MAX_TAGS:
        raise too_large()


def _zipped_tables(data: bytes) -> Tables:
    archive = ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UserError(
            say(
                f"It unpacks to over {MAX_UNPACKED_BYTES:,} bytes.",
                f"解压后超过 {MAX_UNPACKED_BYTES:,} 字节。",
            )
        )
    # Reading no more than its stated size keeps a member that lies about it within the limit too.
    members = {one.filename: archive.open(one).read(one.file_size + 1) for one in archive.infolist()}
    _check_tags(*members.values())
    return ods_tables(members["content.xml"]) if "content.xml" in members else xlsx_tables(data, members)


def _read(data: bytes, name: str) -> list[Sheet]:
    if data.startswith(b"PK\x03\x04"):
        return _within_limits(_zipped_tables(data))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return _within_limits(xls_tables(data))
    text = decode(data, name)
    if not re.match(r"\s*<(?:[?!]|html|meta|head|body|style|table|div|workbook)", text, re.IGNORECASE):
        return [_read_csv(text, name)]
    _check_tags(data)
    return _within_limits(
        xml_tables(text)
        if re.search("[<:]Workbook xmlns|<Workbook", text[:2000])
        else [("", html_rows(text))]
    )


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """The visible sheets of a workbook, or the one of a CSV file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(data, name)
    except UserError:
        raise
    except Exception as error:  # The readers raise whatever their zip and XML parsers do.
        raise UserError(
            say(
                f"{name} is damaged, has a password, or is no spreadsheet. Save it again as xlsx or CSV.",
                f"{name} 已损坏、设有密码或不是表格。请另存为 xlsx 或 CSV。",
            )
        ) from error
