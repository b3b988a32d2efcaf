"""A spreadsheet of answers, a row a student: reading one, and writing one to fill in."""

import re
from collections.abc import Iterator

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.answer_columns import Layout, find_layout, unread_columns
from quizzer.exams.cells import DateCell
from quizzer.exams.exam import Exam, exam_questions, exam_sittings
from quizzer.exams.headings import cell, student_id
from quizzer.exams.results import items_of
from quizzer.exams.sheets import Sheet, read_sheets
from quizzer.grading.submissions import Entry, Problem, Submission, Where, identifier
from quizzer.render.listing import some_of

_MONTH = (
    "(?:jan(?:uary?)?|feb(?:ruary?)?|m[aä]r(?:ch|z)?|apr(?:il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(?:ust)?"
    "|sep(?:t(?:ember)?)?|o[ck]t(?:ober)?|nov(?:ember)?|de[cz](?:ember)?)"
)
_YEAR = r"(?:19|20)\d\d"
# What is left of a date once it has been saved as CSV.
_DATE = re.compile(
    rf"(?:\d\d?[-. ]+{_MONTH}(?:[- ]\d{{2,4}})?|{_MONTH}[- ]\d{{1,4}}|(?:\d+年)?\d\d?月(?:\d\d?日)?"
    rf"|\d\d?([-/.])\d\d?\1{_YEAR}|{_YEAR}([-/.])\d\d?\2\d\d?)(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_LEFT_BLANK = ("-", "–", "—", "/", "(空)", "(跳过)")  # The last two, and ┋ for a comma, are Wenjuanxing's.


def _typed(text: str, heading: str, where: Where, problems: list[Problem]) -> str:
    if isinstance(text, DateCell) or _DATE.fullmatch(text):
        message = say(
            f"Column {heading} holds the date {text}, as a spreadsheet makes of 3/4. It is marked unreadable."
            " Format the cell as text, type it again and grade again.",
            f"{heading} 列是日期 {text}（电子表格会把 3/4 变成日期），已按无法识别处理。"
            "请把单元格设为文本格式，重新录入后再批改。",
        )
        problems.append(Problem(where, message))
        return f"date? {text}"  # Bare, it could be read as arithmetic.
    return "" if text in _LEFT_BLANK else text.replace("┋", ", ")


def _submission(row: list[str], layout: Layout, where: Where, problems: list[Problem]) -> Submission:
    student, paper = student_id(cell(row, layout.student)), identifier(cell(row, layout.paper), "paper")
    if not (student or paper):
        raise UserError(say("This row names no student or paper.", "这一行没有学号或试卷号。"))
    if len(row) > len(layout.header):
        raise UserError(
            say(
                "This row has more cells than the header. In CSV, quote any answer with a comma.",
                "这一行的单元格比表头多。CSV 中含逗号的答案须加引号。",
            )
        )
    entries = [
        Entry(
            where,
            {
                label: _typed(cell(row, at), layout.header[at][:60], where, problems)
                for label, at in parts.items()
            },
            item,
            by_column=True,
        )
        for item, parts in layout.answers.items()
    ]
    return Submission(where, student, paper and paper.upper(), entries, from_sheet=True)


def _sheet_submissions(
    sheet: Sheet, file: str, problems: list[Problem], blank: list[str]
) -> Iterator[Submission]:
    if (layout := find_layout(sheet)) is None:
        return
    rows = [(number, row) for number, row in sheet.rows if number > layout.line]
    if unread := ", ".join(f"`{heading}`" for heading in unread_columns(layout, rows)):
        message = say(
            f"Not read: {unread}. Head an answer column like `3` or `3.w1`.",
            f"以下列未读取：{unread}。答案列的表头应形如 `3` 或 `3.w1`。",
        )
        problems.append(Problem(Where(file, line=layout.line), message))
    places = [place for parts in layout.answers.values() for place in parts.values()]
    for number, row in rows:
        where = Where(file, line=number)
        try:
            if not any(cell(row, place) for place in places):
                blank += filter(None, [cell(row, layout.student) or cell(row, layout.paper)])
            elif row != layout.header:
                yield _submission(row, layout, where, problems)
        except UserError as error:
            problems.append(Problem(where, str(error)))


def read_answer_sheets(data: bytes, file: str, problems: list[Problem], notes: list[str]) -> list[Submission]:
    """A row with nothing in it is no submission, since a template has one for every student."""
    sheets, before = read_sheets(data, file), len(problems)
    submissions: list[Submission] = []
    blank: list[str] = []
    headless = []
    for sheet in sheets:
        name = f"{file} [{sheet.name}]" if len(sheets) > 1 else file
        before_it = len(submissions), len(blank), len(problems)
        try:
            submissions += _sheet_submissions(sheet, name, problems, blank)
        except UserError as error:
            problems.append(Problem(Where(name), str(error)))
        if len(sheet.rows) > 1 and before_it == (len(submissions), len(blank), len(problems)):
            headless.append(name)
    if blank:
        listing = some_of(blank, 10)
        notes.append(
            say(
                f"{file}: empty rows are not submissions ({listing}). For a blank paper,"
                " type - in any answer.",
                f"{file}：空行不算提交（{listing}）。如为白卷，请在任一答案格中填 -。",
            )
        )
    if not submissions and len(problems) == before:
        raise UserError(
            say(
                "No answers were found. The header needs a `student` column and columns like `1` or"
                " `2.w1`; `quizzer exam template NAME` writes one.",
                "没有找到答案。表头须有 `学号` 列和形如 `1`、`2.w1` 的列；"
                "可用 `quizzer exam template NAME` 生成模板。",
            )
        )
    notes += [
        say(f"{name} was passed over: it has no header for answers.", f"已跳过 {name}：没有答案表头。")
        for name in headless
    ]
    return submissions


def template_rows(connection: Connection, exam: Exam) -> list[list[str]]:
    """A header, and a row for each paper. Where papers differ in their parts, the columns go by position."""
    sittings, questions = exam_sittings(connection, exam), exam_questions(connection, exam)
    shapes: dict[int, set[tuple[str, ...]]] = {}
    for rows in items_of(connection, [sitting.paper for sitting in sittings]).values():
        for row in rows:
            shapes.setdefault(row.item, set()).add(tuple(part.name for part in questions[row.question].parts))
    header = [say("student", "学号"), say("name", "姓名"), say("paper", "试卷")]
    for item, names in shapes.items():
        most = max(map(len, names))
        labels = (
            [f".{name}" for name in min(names)] if len(names) == 1 else [f"#{n + 1}" for n in range(most)]
        )
        header += [f"{item}{label if most > 1 else ''}" for label in labels]
    empty = [""] * (len(header) - 3)
    return [header, *([one.student.id, one.student.name, one.paper, *empty] for one in sittings)]
