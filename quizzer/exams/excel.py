"""The visible sheets of xlsx and xls files. Number formats matter: they are where 0731 keeps its zero."""

import io
import re
from collections.abc import Mapping
from itertools import repeat
from typing import Any

from quizzer.exams.cells import Rows, Tables, cell_text, formula_text, tall

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}([0-9]{1,7})):[A-Z]{1,3}([0-9]{1,7})"')


def _xlsx_text(typed: Any, computed: Any) -> str:
    text = cell_text(computed.value, computed.number_format or "")
    if typed.data_type == "f" and isinstance(typed.value, str):
        return formula_text(typed.value, "" if computed.data_type == "e" else text)
    return text


def _xlsx_rows(xml: bytes, typed: Any, computed: Any) -> Rows:
    heights = {at.decode(): int(last) - int(first) + 1 for at, first, last in _MERGED.findall(xml)}
    typed.reset_dimensions()  # Some programs state them wrongly.
    computed.reset_dimensions()
    results = repeat(None) if computed is typed else computed.iter_rows()
    for number, (row, result) in enumerate(zip(typed.iter_rows(), results, strict=False), 1):
        yield (
            number,
            [
                "" if cell.value is None else tall(_xlsx_text(cell, other), heights.get(cell.coordinate, 1))
                for cell, other in zip(row, result or row, strict=False)
            ],
        )


def xlsx_tables(data: bytes, members: Mapping[str, bytes]) -> Tables:
    from openpyxl import load_workbook

    results = None
    for sheet in load_workbook(io.BytesIO(data), read_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # Read a row at a time, openpyxl tells neither merged cells nor a formula with its result.
            xml, computed = members[sheet._worksheet_path], sheet
            if re.search(rb"[<:]f[ >]", xml):
                results = results or load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                computed = results[sheet.title]
            yield sheet.title, _xlsx_rows(xml, sheet, computed)


def _xls_text(book: Any, cell: Any) -> str:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    if cell.ctype == xlrd.XL_CELL_DATE:
        return cell_text(xlrd.xldate_as_datetime(cell.value, book.datemode))
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        return cell_text(cell.value, (style and style.format_str) or "")
    return cell_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)


def _xls_rows(book: Any, sheet: Any) -> Rows:
    heights = {(top, left): end - top for top, end, left, _ in sheet.merged_cells}
    for down in range(sheet.nrows):
        cells = enumerate(sheet.row(down))
        yield down + 1, [tall(_xls_text(book, cell), heights.get((down, at), 1)) for at, cell in cells]


def xls_tables(data: bytes) -> Tables:
    from xlrd import open_workbook

    book = open_workbook(
        file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
    )
    for place in range(book.nsheets):
        if not (sheet := book.sheet_by_index(place)).visibility:
            yield sheet.name, _xls_rows(book, sheet)
        book.unload_sheet(place)
