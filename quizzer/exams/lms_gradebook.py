"""Filling an exam's scores into the gradebook that Canvas or Moodle exported."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from sqlalchemy import Connection

from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.exams.exam import Exam
from quizzer.exams.headings import cell, role_of
from quizzer.exams.results import iter_results
from quizzer.exams.roster import Student
from quizzer.exams.sheets import folded, read_sheets
from quizzer.exams.tables import Cell, csv_bytes, csv_text
from quizzer.grading.marks import score_text
from quizzer.grading.submissions import id_core

# Canvas takes a column with these words for one of its totals, and ignores it.
_CANVAS_TOTAL = re.compile("(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")
_CANVAS_NUMBER = re.compile(r" \(\d+\)$")
_MOODLE_REAL = re.compile(r" \((Real|实得分数|实际分数|分数)\)$")
_MOODLE_OTHER = re.compile(r" \((Percentage|Letter|Feedback|百分比|分数段|反馈)\)$")
_MOODLE_ACTIVITY = re.compile("^[^:：]+[:：]")

Row = list[str]
Scores = Mapping[Student, Fraction | None]


@dataclass(frozen=True)
class Filled:
    rows: list[list[Cell]]
    system: str  # Canvas or Moodle
    column: str
    is_new: bool
    matched_by: str
    filled: int
    problems: list[str]


@dataclass(frozen=True)
class _Export:
    system: str
    header: Row
    points_row: Row | None
    rows: list[tuple[int, Row]]
    identity: range  # The columns that may say who a row is.


def _read(data: bytes, name: str) -> _Export:
    lines = next((sheet.rows for sheet in read_sheets(data, name) if sheet.rows), [])
    header, rows = lines[0][1] if lines else [], lines[1:]
    start = (
        2 if header[:2] == ["Student", "ID"] else 3 if header[:3] == ["LastName", "FirstName", "ID"] else 0
    )
    if start and "Section" in header:
        section = header.index("Section")
        students = [(line, row) for line, row in rows if any(row[start - 1 : section])]
        points = next((row for _, row in rows[:2] if row[0] and not any(row[start - 1 : section])), None)
        # Canvas's own ID is never the university's, so the identity starts after it.
        return _Export("Canvas", header, points, students, range(start, section))
    if {"first", "last"} <= set(map(role_of, header[:3])):
        return _Export("Moodle", header, None, rows, range(len(header)))
    raise UserError(
        say(
            f"{name} is not a gradebook export. Canvas's starts `Student,ID` and has a `Section` column;"
            " Moodle's starts `First name,Last name`. Export it again, with the site in English if need be.",
            f"{name} 不是导出的成绩册。Canvas 的文件以 `Student,ID` 开头并含 `Section` 列；"
            "Moodle 的文件以名、姓两列开头。请重新导出，必要时把网站语言设为英文。",
        )
    )


def _titles(export: _Export, heading: str) -> set[str]:
    """What an instructor may call this column; nothing if it takes no points."""
    if export.system == "Canvas":
        is_grade = _CANVAS_NUMBER.search(heading)
        return {folded(heading), folded(_CANVAS_NUMBER.sub("", heading))} if is_grade else set()
    if _MOODLE_OTHER.search(heading) or role_of(heading):
        return set()
    title = _MOODLE_REAL.sub("", heading)
    return {folded(heading), folded(title), folded(_MOODLE_ACTIVITY.sub("", title))}


def _score_column(export: _Export, exam: Exam, wanted: str | None) -> int | None:
    header = export.header
    names = {folded(name) for name in ([wanted] if wanted else [exam.name, exam.title])}
    places = [place for place, heading in enumerate(header) if names & _titles(export, heading)]
    if len(places) > 1:
        listing = ", ".join(f"`{header[place]}`" for place in places)
        raise UserError(
            say(f"Choose among {listing} with --column.", f"请用 --column 从 {listing} 中选择一列。")
        )
    if wanted and not places:
        near = suggestion(wanted, (heading for heading in header if _titles(export, heading)))
        raise UserError(say(f"There is no grade column `{wanted}`.", f"没有 `{wanted}` 这一成绩列。") + near)
    if places and export.system == "Canvas" and (total := _CANVAS_TOTAL.search(header[places[0]])):
        raise UserError(
            say(
                f"Canvas ignores a column named `{total[0]}`. Rename the assignment and export again.",
                f"Canvas 会忽略名称中含 `{total[0]}` 的列。请给作业改名后重新导出。",
            )
        )
    return places[0] if places else None


def points_in(text: str) -> Fraction | None:
    """A plain number, with a decimal point or, for up to two places, a decimal comma."""
    text = re.sub(r",(?=[0-9]{3}[,.])", "", text)  # As Canvas writes 1,000.00.
    is_plain = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}|,[0-9]{1,2})?", text)
    return Fraction(text.replace(",", ".")) if is_plain else None


def _check_total(stated: str, total: Fraction) -> None:
    theirs, ours = score_text(points_in(stated) or total), score_text(total)
    if theirs != ours:
        raise UserError(
            say(
                f"The assignment is out of {theirs} and these scores are out of {ours}."
                f" Add --out-of {theirs} to scale them, or change its points in Canvas and export again.",
                f"该作业满分 {theirs} 分，而这些成绩满分 {ours} 分。"
                f"请加上 --out-of {theirs} 按比例换算，或在 Canvas 中修改分值后重新导出。",
            )
        )


def _finder(role: str | None, students: Sequence[Student]) -> Callable[[str], Student | None]:
    """Looks a cell up among what such a column may hold. What two students share names neither."""
    details = {"id": ["id"], "login": ["id", "login", "email"], "email": ["email"]}.get(role or "", [])
    fold = str if role == "id" else str.casefold
    owners: dict[str, set[Student]] = {}
    for student in students:
        for detail in filter(None, (getattr(student, name) for name in details)):
            owners.setdefault(fold(detail), set()).add(student)
    sole = {text: found.pop() for text, found in owners.items() if len(found) == 1}
    return lambda text: sole.get(fold(text))


def _match(export: _Export, students: Sequence[Student]) -> tuple[int, list[Student | None]]:
    """The column that names most students, and each row's student. Names are never compared."""
    found = {}
    for place in export.identity:
        if (role := role_of(export.header[place])) in ("id", "login", "email"):
            find = _finder(role, students)
            found[place] = [find(cell(row, place)) for _, row in export.rows]
    ranked = sorted(found, key=lambda place: found[place].count(None))
    if not ranked or not any(found[ranked[0]]):
        raise UserError(
            say(
                "No row matches the roster by student id, login or email. Export the gradebook with one of"
                " those columns, and do not save it in a spreadsheet, which drops leading zeros.",
                "没有任何一行能按学号、账号或邮箱与名单对应。请导出含其中一列的成绩册，"
                "并且不要用电子表格另存，以免丢失开头的 0。",
            )
        )
    # Moodle's import goes by one column, so there a match in another would be of no use.
    columns = [found[place] for place in (ranked if export.system == "Canvas" else ranked[:1])]
    matches = [set(row) - {None} for row in zip(*columns, strict=True)]
    return ranked[0], [match.pop() if len(match) == 1 else None for match in matches]


def _unplaced(student: Student, times: int, near: str | None) -> str:
    if times:
        return say(
            f"Student {student.id} is on {times} rows, so none was filled. Keep one.",
            f"学生 {student.id} 出现在 {times} 行中，均未填写。请只保留一行。",
        )
    offer = say(f" The file has {near}: mend that id.", f"文件中有 {near}，请更正该学号。") if near else ""
    return (
        say(
            f"Student {student.id} has a score, and no row that is clearly theirs.",
            f"学生 {student.id} 有成绩，但文件中没有明确对应的行。",
        )
        + offer
    )


def _output_row(export: _Export, row: Row, place: int | None, score: Cell) -> list[Cell]:
    cells: list[Cell] = [cell(row, column) for column in range(len(export.header))]
    if export.system == "Canvas":
        # Canvas imports every assignment in the file, and would undo what was graded since the export.
        return [*cells[: export.identity.stop + 1], score]
    return [*cells, score] if place is None else [*cells[:place], score, *cells[place + 1 :]]


def _fill(export: _Export, scores: Scores, place: int | None, title: str, total: Fraction) -> Filled:
    by, owners = _match(export, list(scores))
    times = Counter(owners)
    placed = {one: score for one, score in scores.items() if score is not None and times[one] == 1}
    rows = [_output_row(export, export.header, place, title)]
    if export.system == "Canvas":
        rows.append(_output_row(export, ["Points Possible"], place, total))
    for (_, row), owner in zip(export.rows, owners, strict=True):
        score = placed.get(owner, cell(row, place)) if owner else cell(row, place)
        # A blank erases a score. Moodle gives the score of a row with a blank id to the student above.
        if score not in ("", "-") and (export.system == "Canvas" or cell(row, by)):
            rows.append(_output_row(export, row, place, score))
    strangers = (cell(row, by) for (_, row), owner in zip(export.rows, owners, strict=True) if not owner)
    alike = {id_core(text): text for text in strangers}
    missing = (one for one, score in scores.items() if score is not None and one not in placed)
    problems = [_unplaced(one, times[one], alike.get(id_core(one.id))) for one in missing]
    return Filled(rows, export.system, title, place is None, export.header[by], len(placed), problems)


def fill(
    connection: Connection,
    exam: Exam,
    data: bytes,
    name: str,
    column: str | None = None,
    out_of: Fraction | None = None,
) -> Filled:
    """The file to import. Without a `column`, the one named as the exam is filled, or else added."""
    export, total = _read(data, name), out_of or exam.points
    place = _score_column(export, exam, column)
    _check_total(cell(export.points_row or [], place), total)
    title = cell(export.header, place) or _CANVAS_TOTAL.sub(lambda words: words[0].capitalize(), exam.title)
    scores = {
        result.student: None if (score := result.score) is None else score * total / exam.points
        for result in iter_results(connection, exam)
    }
    return _fill(export, scores, place, title, total)


def import_bytes(filled: Filled, path: Path) -> bytes:
    if path.suffix.lower() == ".xlsx":
        raise UserError(
            say(
                f"{filled.system} imports CSV: end the name in .csv.",
                f"{filled.system} 只能导入 CSV，文件名请以 .csv 结尾。",
            )
        )
    # Canvas compares this heading whole, and a byte-order mark would be part of it.
    return csv_text(filled.rows).encode() if filled.rows[0][0] == "LastName" else csv_bytes(filled.rows)


def summary(filled: Filled) -> str:
    """As plain text."""
    column, by = filled.column, filled.matched_by
    said = say(
        f"Scores filled into `{column}`: {filled.filled}, matched by `{by}`.",
        f"已按 `{by}` 匹配，在 `{column}` 中填入 {filled.filled} 个成绩。",
    )
    if filled.is_new:
        said += say(
            " That column is new; --column picks one that exists.",
            "这是新增的一列；可用 --column 指定已有的列。",
        )
    if filled.system == "Moodle":
        said += say(
            f" In Moodle, map only `{by}` and `{column}`.", f"导入 Moodle 时，请只映射 `{by}` 和 `{column}`。"
        )
    return said
