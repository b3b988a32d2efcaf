"""Spreadsheets as forms, registrars and office programs save them."""

import io
import zipfile
from pathlib import Path

import pytest
from xlsxwriter import Workbook

from quizzer.common.errors import UserError
from quizzer.exams.answer_sheet import read_answer_sheets
from quizzer.exams.roster_file import read_class_list
from quizzer.exams.sheets import read_sheets
from tests.exams.course import Course, write


def zipped(**members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.xml", text)
    return output.getvalue()


def ods(rows):
    body = f'<o:body><o:spreadsheet><t:table t:name="S">{rows}</t:table></o:spreadsheet></o:body>'
    return zipped(content=f'<o:document-content xmlns:o="o" xmlns:t="t">{body}</o:document-content>')


def ods_cell(text, attributes=""):
    return f"<t:table-cell {attributes}><t:p>{text}</t:p></t:table-cell>"


def xlsx(fill):
    output = io.BytesIO()
    with Workbook(output) as book:
        fill(book.add_worksheet())
    return output.getvalue()


def rows(data):
    return [row for sheet in read_sheets(data, "f") for _, row in sheet.rows]


def answers(data):
    problems = []
    found = read_answer_sheets(data.encode() if isinstance(data, str) else data, "f", problems, [])
    read = {one.student: {entry.item: entry.answer for entry in one.entries} for one in found}
    return read, [problem.message for problem in problems]


def test_xls_keeps_zeros_errors_percentages_and_dates():
    data = Path(__file__).with_name("typed.xls").read_bytes()
    assert rows(data)[1] == ["0731", "#NAME?", "75%", "2027-03-04"]


def test_ods_is_read_as_typed_and_its_empty_edges_cost_nothing():
    cells = (
        ods_cell("0731", 'o:value-type="float" o:value="731"'),
        ods_cell("0.33", 'o:value-type="float" o:value="0.3333"'),
        ods_cell("#NAME?", 't:formula="of:=-x+1"'),
        ods_cell("2", 't:formula="of:=-[.W1]+2" o:value-type="float" o:value="2"'),
        '<t:table-cell t:number-columns-repeated="16380"/>',
    )
    data = ods(f'<t:table-row>{"".join(cells)}</t:table-row><t:table-row t:number-rows-repeated="1048575"/>')
    assert rows(data) == [["0731", "0.3333", "-x+1", "-w1+2"]]


def test_algebra_that_excel_took_for_cell_references_is_text():
    def fill(sheet):
        for place, (formula, value) in enumerate([("=-W1+2*W2", 0), ("=-1/2", -0.5), ("=B1*2", -1)]):
            sheet.write_formula(0, place, formula, None, value)

    assert rows(xlsx(fill)) == [["-w1+2*w2", "-0.5", "-1"]]


def registrars_xlsx(sheet):
    sheet.merge_range("A1:E1", "选课名单")
    for column, heading in zip("ABC", ("班级", "学 号", "姓名"), strict=True):
        sheet.merge_range(f"{column}2:{column}3", heading)
    sheet.merge_range("D2:E2", "成绩")
    sheet.write_row("D3", ["平时", "期末"])
    sheet.merge_range("A4:A5", "一班")
    sheet.write_row("B4", ["0731", "李明"])
    sheet.write_row("B5", ["0042", "王芳"])
    sheet.write_row("A6", ["任课教师：", "", "审核：", "日期："])


WEB_PAGE = """<html><body><table><tr><td colspan=3>选课名单<tr><th>班级</th><th>学号</th><th>姓名</th></tr>
<tr><td rowspan="2">一班</td><td>&nbsp;0731</td><td><b>李</b>明</td></tr><tr><td>0042<td>王芳</table>"""
EXCEL_XML = """<?xml version="1.0"?><Workbook xmlns="s" xmlns:ss="s"><Worksheet ss:Name="S"><Table>
<Row><Cell><Data>班级</Data></Cell><Cell><Data>学号</Data></Cell><Cell><Data>姓名</Data></Cell></Row>
<Row><Cell ss:MergeDown="1"><Data>一班</Data></Cell><Cell><Data>0731</Data></Cell>
<Cell><Data>李明</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>0042</Data></Cell><Cell><Data>王芳</Data></Cell></Row>
</Table></Worksheet></Workbook>"""


@pytest.mark.parametrize(
    "data", [xlsx(registrars_xlsx), WEB_PAGE.encode("gb18030"), EXCEL_XML.encode()], ids=range(3)
)
def test_a_registrars_list_with_merged_cells(data):
    found = read_class_list(data, "list.xls", {})
    students = [(one.id, one.name, one.section) for one in found.students]
    assert (students, found.problems) == ([("0731", "李明", "一班"), ("0042", "王芳", "一班")], [])


@pytest.mark.parametrize(
    "text",
    [
        "序号,提交答卷时间,来自IP,1、您的学号：,2、姓名,3、第一题,4、第2题(1),5、第2题第2问\n"
        "1,2027/3/4 9:00,x,0731,李明,A┋C,7,(空)\n",
        "Timestamp,Total score,What is your student ID?,Q1,Q1 [Score],Q1 [Feedback],Q2(1),Q2(2)\n"
        '2027/03/04,0 / 0,0731,"A, C",-- / 0,,7,\n',
        "ID,Start time,Email,Total points,Your student number,1. Q1,Points - 1. Q1,2. Q2(1),3. Q2(2)\n"
        '1,3/4/27,anonymous,0,0731,"A, C",0,7,\n',
        'id,1,2,\n,,(1),(2)\n0731,"A, C",7,\n',
    ],
    ids=["wenjuanxing", "google", "microsoft", "two-line header"],
)
def test_a_forms_export(text):
    assert answers(text) == ({"0731": {1: {"": "A, C"}, 2: {"1": "7", "2": ""}}}, [])


def test_a_forms_own_numbers_are_not_taken_for_items():
    read, problems = answers("1、学号,2、精确率是多少,3、召回率是多少\n0731,0.5,0.6\n")
    assert not read and "the form's number" in problems[0]


def test_a_gradebook_left_among_the_answers_changes_no_mark(cli, write_bank):
    course = Course(cli, write_bank)
    course.hand_in("0731")
    course.run("exam", "gradebook", "mid", "--out", "marks.csv")
    assert "gradebook" in course.run("grade", "marks.csv", code=2).stderr
    assert course.scores()["0731"] == 10


def test_a_response_number_is_never_a_student(cli, write_bank):
    course = Course(cli, write_bank, "id,email\n1,ann@example.edu\n2,bo@example.edu\n")
    key = course.keys()["2"]["answers"][0]["answer"]
    course.run("grade", write("form.csv", f"ID,Start time,Email,1,2,3\n1,today,Bo@example.edu,{key},,\n"))
    assert course.scores() == {"1": None, "2": 2}


@pytest.mark.parametrize(
    "data",
    [
        ods(
            '<t:table-row t:number-rows-repeated="999999999">'
            + ods_cell("x", 't:number-columns-repeated="16000"')
            + "</t:table-row>"
        ),
        ods("<t:table-row>" + ods_cell("x", 't:number-columns-repeated="999999999"') + "</t:table-row>"),
        zipped(sheet="<c/>" * 1_500_001),
        b"<table><tr>" + b"<td colspan=99 rowspan=9999>x" * 20,
    ],
    ids=range(4),
)
def test_a_small_file_cannot_unfold_into_a_huge_one(data):
    with pytest.raises(UserError, match="at most"):
        rows(data)


@pytest.mark.parametrize("typed", ["1-margin", "margin-1", "1 - decay", "2 separations"])
def test_a_word_that_begins_like_a_month_is_no_date(typed):
    problems = []
    [submission] = read_answer_sheets(f"id,1\ns1,{typed}".encode(), "f", problems, [])
    assert (submission.entries[0].answer, problems) == ({"": typed}, [])
