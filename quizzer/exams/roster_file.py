"""A class list as a registrar, Excel, Canvas or Moodle saves it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.exams.headings import HEADER_WITHIN, cell, columns_by_role, numbers_responses, student_id
from quizzer.exams.roster import Student
from quizzer.exams.sheets import Sheet, folded, read_sheets

MAX_DETAIL = 200

Rows = list[tuple[int, list[str]]]

_CANVAS_FURNITURE = (
    "pointspossible",
    "studentteststudent",
    "studenttest",
    "teststudent",
    "测试学生",
    "学生测试",
)
_FOOTER = re.compile(
    r"(?i)#|\W+$|(total|count|合计|总计|共计?|人数|制表|打印|备注)(?![a-z])|.*[:：]"
    r"|\d+ (students|rows|records)"
)


@dataclass
class ClassList:
    students: list[Student] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # The heading that each detail was read from.
    problems: list[str] = field(default_factory=list)


def _is_canvas(header: list[str]) -> bool:
    names = list(map(folded, header))
    ends_as_canvas = {"section", "sisuserid", "sisloginid", "班级"}.intersection(names)
    return bool(ends_as_canvas) and (names[:2] in (["student", "id"], ["学生", "id"]) or "sisuserid" in names)


def _filled(places: list[int], rows: Rows) -> list[int]:
    """Those of the columns that hold anything, without repeats of one another."""
    columns = {tuple(cell(row, place) for _, row in rows): place for place in reversed(places)}
    return sorted(place for values, place in columns.items() if any(values))


def _unclear(header: list[str], places: list[int], role: str) -> UserError:
    listing = ", ".join(f"`{header[place][:40]}`" for place in places[:30] if header[place])
    return UserError(
        say(
            f"It is not clear which column holds the {role}: {listing}. Name it with --{role}-column.",
            f"无法确定哪一列是{'学号' if role == 'id' else '姓名'}：{listing}。请用 --{role}-column 指明。",
        )
    )


def _named_column(header: list[str], wanted: str) -> int:
    """By its heading, or else by its number."""
    for place, heading in enumerate(header):
        if folded(heading) == folded(wanted):
            return place
    if re.fullmatch("[1-9][0-9]{0,2}", wanted):
        return int(wanted) - 1
    raise UserError(
        say(f"There is no column `{wanted}`.", f"没有 `{wanted}` 这一列。") + suggestion(wanted, header)
    )


def _columns(header: list[str], rows: Rows, chosen: Mapping[str, str]) -> dict[str, int]:
    roles = columns_by_role(header)
    if _is_canvas(header) or numbers_responses(header):  # Its ID is its own number, never the university's.
        roles["id"] = [place for place in roles.get("id", []) if folded(header[place]) != "id"]
    elif "id" not in roles and ("name" in roles or "last" in roles):
        roles["id"] = roles.pop("student", [])
    roles = {role: _filled(places, rows) for role, places in roles.items()}
    roles["id"] = roles.get("id") or roles.get("login", [])
    roles["name"] = roles.get("name") or roles.get("student", [])
    roles.update({role: [_named_column(header, wanted)] for role, wanted in chosen.items()})
    if len(roles["id"]) != 1:
        raise _unclear(header, roles["id"] or list(range(len(header))), "id")
    if len(roles["name"]) > 1:
        raise _unclear(header, roles["name"], "name")
    return {role: places[0] for role, places in roles.items() if places and role not in ("student", "paper")}


def _header_place(sheet: Sheet, chosen: Mapping[str, str]) -> int | None:
    """The row near the top with the most headings that are known. Titles may stand above it."""
    wanted = {folded(heading) for heading in chosen.values()}
    known = [
        len(columns_by_role(row)) + len(wanted.intersection(map(folded, row)))
        for _, row in sheet.rows[:HEADER_WITHIN]
    ]
    return known.index(max(known)) if any(known) else None


def _student(row: list[str], columns: Mapping[str, int]) -> Student:
    details = {
        role: " ".join(printable(normalize("NFC", cell(row, place))).split())[:MAX_DETAIL]
        for role, place in columns.items()
    }
    first, last = details.pop("first", ""), details.pop("last", "")
    joined = last + first if re.fullmatch("[\u3400-\u9fff]+", last + first) else f"{first} {last}".strip()
    name = details.get("name") or joined
    student = student_id(cell(row, columns["id"]))
    if student is None:
        who = name or next(filter(None, row))[:MAX_DETAIL]
        raise UserError(say(f"{who} has no id, and was left out.", f"{who} 没有学号，未导入。"))
    return Student(**details | {"id": student, "name": name})


def _is_furniture(row: list[str], header: list[str], columns: Mapping[str, int]) -> bool:
    """Whether this is a repeated header, a total, or one of the rows that Canvas adds."""
    if _is_canvas(header):
        return not any(row[:2]) or folded(row[0]) in _CANVAS_FURNITURE
    filled = [text for text in row if text]
    has_id = re.fullmatch(r"[\w.@/-]*\d[\w.@/-]*", cell(row, columns["id"]), re.ASCII)
    is_total = folded(filled[0]) in ("total", "合计", "总计")
    is_footer = not has_id and all(map(_FOOTER.match, filled if len(filled) > 2 else filled[:1]))
    return cell(row, columns["id"]) == cell(header, columns["id"]) != "" or is_total or is_footer


def _students(
    sheet: Sheet, file: str, chosen: Mapping[str, str], into: ClassList
) -> Iterator[tuple[str, Student]]:
    """Each with where it stands."""
    start = _header_place(sheet, chosen)
    if start is None:
        return
    (_, header), *rows = sheet.rows[start:]
    if not rows:
        return
    columns = _columns(header, rows, chosen)
    if not any(cell(rows[0][1], place) for place in columns.values()):
        del rows[0]  # The second line of the header.
    into.columns.update({role: cell(header, place) for role, place in columns.items()})
    for number, row in rows:
        where = f"{file}{sheet.name and f' [{sheet.name}]'}:{number}"
        try:
            if _is_furniture(row, header, columns):
                continue
            if len(row) > len(header) and not sheet.name:
                raise UserError(
                    say(
                        "This row has more cells than the header, and was left out. Quote any comma.",
                        "这一行的单元格比表头多，未导入。含逗号的内容请加引号。",
                    )
                )
            yield where, _student(row, columns)
        except UserError as error:
            into.problems.append(f"{where}: {error}")


def _duplicate(student: str, places: list[str], agree: bool) -> str:
    listing = ", ".join(places[:10])
    if agree:
        return say(
            f"{student} is listed more than once ({listing}), and was taken once.",
            f"{student} 重复出现（{listing}），只导入一次。",
        )
    return say(
        f"{student} is listed with different details ({listing}), and was left out. Keep one.",
        f"{student} 重复出现且信息不一致（{listing}），未导入。请只保留一行。",
    )


def read_class_list(data: bytes, file: str, chosen: Mapping[str, str]) -> ClassList:
    """From every sheet that has a header. `chosen` may give the heading of the "id" or "name" column."""
    found = ClassList()
    by_id: dict[str, list[tuple[str, Student]]] = {}
    for sheet in read_sheets(data, file):
        try:
            for where, student in _students(sheet, file, chosen, found):
                by_id.setdefault(student.id, []).append((where, student))
        except UserError as error:
            found.problems.append(f"{file}{sheet.name and f' [{sheet.name}]'}: {error}")
    for rows in by_id.values():
        student = rows[0][1]
        agree = all(other == student for _, other in rows)
        if len(rows) > 1:
            found.problems.append(_duplicate(student.id, [where for where, _ in rows], agree))
        if agree:
            found.students.append(student)
    if not found.students:
        nobody = say(
            f"{file} lists no student. It needs a header with an id column, as in `id,name` or `学号,姓名`.",
            f"{file} 中没有学生。文件须有包含学号列的表头，例如 `学号,姓名` 或 `id,name`。",
        )
        raise UserError("\n".join(found.problems) or nobody)
    return found
