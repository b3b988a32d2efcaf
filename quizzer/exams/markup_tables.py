"""Tables in markup: ods, and the web pages and Excel 2003 XML that registrars' systems save as .xls."""

import re
from html import unescape
from xml.etree.ElementTree import Element, fromstring

from quizzer.exams.cells import DateCell, Rows, Tables, bare, cell_text, formula_text, tall, too_large

WIDEST = 16_384  # As in Excel.

_HTML_TAG = re.compile(r"<(/?[a-z!][^\s<>/]{0,30}+)([^<>]*+)>", re.IGNORECASE)


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    """Without their namespaces. Of two with one name, the first is the standard's."""
    return {_name(name): value for name, value in reversed(element.attrib.items())}


def _put(row: list[str], place: int, text: str, times: int = 1) -> None:
    """Empty cells cost nothing, since files repeat them to the edge of the sheet."""
    if text:
        if place + times > WIDEST:
            raise too_large()
        row += [""] * (place - len(row)) + [text] * times


def _ods_text(cell: Element, about: dict[str, str]) -> str:
    for space in cell.iterfind("{*}p//{*}s"):
        space.text = " "
    text = bare("\n".join("".join(line.itertext()) for line in cell.iterfind("{*}p")))
    kind = about.get("value-type")
    if kind in ("date", "time"):
        return DateCell(about.get("date-value", text))
    if kind in ("float", "percentage", "currency"):
        shape = "%" if kind == "percentage" else re.sub("[0-9]", "0", text)
        text = cell_text(float(about["value"]), shape)
    if formula := about.get("formula"):
        typed = re.sub(r"\[\.(\w+)\]", r"\1", formula.partition("=")[2])
        return formula_text(typed, "" if text.startswith(("#", "Err:")) else text)
    return text


def _ods_rows(table: Element) -> Rows:
    number = 1
    for element in table.iterfind(".//{*}table-row"):
        row: list[str] = []
        place = 0
        for cell in element:
            about = _attributes(cell)
            times = int(about.get("number-columns-repeated", 1))
            _put(row, place, tall(_ods_text(cell, about), int(about.get("number-rows-spanned", 1))), times)
            place += times
        times = int(_attributes(element).get("number-rows-repeated", 1))
        yield from ((number + step, list(row)) for step in range(times if row else 0))
        number += times


def ods_tables(xml: bytes) -> Tables:
    root = fromstring(xml)
    hidden = {
        _attributes(style).get("name")
        for style in root.iterfind("{*}automatic-styles/{*}style")
        if any(_attributes(rules).get("display") == "false" for rules in style)
    }
    for table in root.iterfind("{*}body/{*}spreadsheet/{*}table"):
        if (about := _attributes(table)).get("style-name", "") not in hidden:
            yield about.get("name", ""), _ods_rows(table)


def _xml_rows(sheet: Element) -> Rows:
    number = 0
    for element in sheet.iterfind("{*}Table/{*}Row"):
        number = int(_attributes(element).get("Index", number + 1))
        row: list[str] = []
        place = 0
        for cell in element:
            about = _attributes(cell)
            place = int(about.get("Index", place + 1))
            for data in cell.iterfind("{*}Data"):
                text = bare("".join(data.itertext()))
                text = DateCell(text) if _attributes(data).get("Type") == "DateTime" else text
                _put(row, place - 1, tall(text, int(about.get("MergeDown", 0)) + 1))
            place += int(about.get("MergeAcross", 0))
        yield number, row


def xml_tables(text: str) -> Tables:
    for sheet in fromstring(text.lstrip()).iterfind("{*}Worksheet"):
        if sheet.find("{*}WorksheetOptions/{*}Visible") is None:  # It is written only to hide a sheet.
            yield _attributes(sheet).get("Name", ""), _xml_rows(sheet)


def _span(attributes: str, name: str) -> int:
    stated = re.search(rf"""{name}span\s*=\s*["']?([1-9][0-9]{{0,3}})""", attributes, re.IGNORECASE)
    return int(stated[1]) if stated else 1


def _html_cells(markup: str) -> list[list[tuple[str, list[str]]]]:
    """Each row's cells, as their attributes and pieces of text. Closing tags may be left out."""
    rows: list[list[tuple[str, list[str]]]] = [[]]
    pieces, inside = _HTML_TAG.split(markup), list[str]()
    for name, attributes, text in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        tag = name.lower()
        if tag in ("tr", "td", "th", "/tr", "/td", "/th", "/table"):
            inside = []
        if tag == "tr":
            rows.append([])
        elif tag in ("td", "th"):
            rows[-1].append((attributes, inside))
        inside.append("\n" * (tag == "br") + re.sub(r"\s+", " ", text))
    return rows


def html_rows(markup: str) -> Rows:
    """All the page's tables, one below another."""
    covered: dict[int, int] = {}  # By column, the row at which a merged cell ends.
    for number, cells in enumerate(_html_cells(markup)):
        row: list[str] = []
        place = 0
        for attributes, pieces in cells:
            while covered.get(place, 0) > number:
                place += 1
            across, down = min(_span(attributes, "col"), 100), _span(attributes, "row")
            _put(row, place, tall(bare(unescape("".join(pieces))), down))
            if down > 1:
                covered |= dict.fromkeys(range(place, place + across), number + down)
            if (place := place + across) > 1000:
                raise too_large()
        yield number, row
