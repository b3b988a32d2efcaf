"""Rows as CSV or xlsx, in which no text becomes a formula."""

import csv
from collections.abc import Sequence
from fractions import Fraction
from io import BytesIO, StringIO
from pathlib import Path

from quizzer.common.cells import inert
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.grading.marks import json_score, score_text

Cell = str | Fraction | None
Rows = Sequence[Sequence[Cell]]

WIDEST_COLUMN = 40


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else score_text(cell)
    return inert(cell)


def csv_text(rows: Rows) -> str:
    """Text that a spreadsheet would run gets an apostrophe in front."""
    output = StringIO()
    csv.writer(output, lineterminator="\n").writerows([map(_csv_cell, row) for row in rows])
    return output.getvalue()


def csv_bytes(rows: Rows) -> bytes:
    """With the byte-order mark that Excel needs to read UTF-8."""
    return csv_text(rows).encode("utf-8-sig")


def xlsx_bytes(rows: Rows) -> bytes:
    """The first row is the header. Text is formatted as text, so an id keeps its zeros when edited."""
    from xlsxwriter import Workbook

    output = BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        text, heading = (book.add_format({"num_format": "@", "bold": bold}) for bold in (False, True))
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                if isinstance(cell, Fraction):
                    sheet.write_number(down, across, float(score_text(cell)))
                elif cell:
                    sheet.write_string(down, across, printable(cell), text if down else heading)
                elif cell is not None:
                    sheet.write_blank(down, across, None, text)
        sheet.freeze_panes(1, 1)
        sheet.autofit(7 * WIDEST_COLUMN)
    return output.getvalue()


def file_bytes(rows: Rows, path: Path) -> bytes:
    """In the format that the file's name asks for."""
    write = {".csv": csv_bytes, ".xlsx": xlsx_bytes}.get(path.suffix.lower())
    if write is None:
        raise UserError(say(f"{path} must end in .csv or .xlsx.", f"{path} 须以 .csv 或 .xlsx 结尾。"))
    return write(rows)


def rows_json(rows: Rows) -> list[dict[Cell, object]]:
    """An object for each row after the header."""
    values = ((json_score(cell) if isinstance(cell, Fraction) else cell for cell in row) for row in rows[1:])
    return [dict(zip(rows[0], row, strict=True)) for row in values]
