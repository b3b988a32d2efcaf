from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from tests.exams.course import Course, write

PEOPLE = [("0042", "李明"), ("0731", "Ann Lee")]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (77)
,,,,,Manual Posting
    Points Possible,,,,,10
李明,9001,0042,lm,A,
Ann Lee,9002,0731,al,A,7
"Student, Test",9003,,ab12,A,
"""


def listed(cli):
    return [(one["id"], one["name"]) for one in cli.json("roster", "list")]


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n0731,Ann Lee\n0042,李明",
        "机器学习 选课名单\n\n序号,学号,姓 名\n1,００４２,李明\n2, 0731 ,Ann Lee\n合计,2\n",
        "sep=;\nStudent No.;Full name\n0042;李明\n;\nStudent No.;Full name\n0731;Ann Lee\nTotal: 2",
        'Name\tStudent ID\n李明\t="0042"\nAnn Lee\t\'0731\n',
        '"First name","Last name","ID number","Email address"\n明,李,0042,a@x.edu\nAnn,Lee,0731,b@x.edu\n',
        CANVAS,
    ],
    ids=["plain", "registrar", "semicolons", "protected", "moodle", "canvas"],
)
def test_lists_as_they_are_saved(cli, text):
    cli("roster", "import", write("r.csv", text))
    assert listed(cli) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_encodings(cli, encoding):
    Path("r.csv").write_bytes("学号,姓名\r\n0042,李明\r\n0731,Ann Lee\r\n".encode(encoding))
    cli("roster", "import", "r.csv")
    assert listed(cli) == PEOPLE


def test_a_workbooks_numbers_are_read_as_they_are_shown(cli):
    book = Workbook()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("class")
    for row in [
        ("学号", "姓名"),
        (42, "李明"),
        ("0731", "Ann Lee"),
        (20270001, "Bo"),
        (date(2027, 3, 4), "Cy"),
    ]:
        sheet.append(row)
    sheet.append((202700010002000300, "Di"))
    sheet["A2"].number_format = "0000"
    book.save("r.xlsx")
    problems = cli.json("roster", "import", "r.xlsx", code=1)["problems"]
    assert listed(cli) == [*PEOPLE, ("20270001", "Bo")]
    assert [problem.split(": ")[0] for problem in problems] == ["r.xlsx [class]:5", "r.xlsx [class]:6"]


def test_duplicates_and_bad_rows_are_named(cli):
    text = "id,name\n1,Ann\n2,Bo\n1,Al\n2,Bo\n,Cy\n2.02E+11,Di\n4,Lee, Ed\n"
    said = cli("roster", "import", write("r.csv", text), code=1).stderr
    assert listed(cli) == [("2", "Bo")]
    for words in ("r.csv:2, r.csv:4", "r.csv:3, r.csv:5", "r.csv:6: Cy", "r.csv:7", "r.csv:8"):
        assert words in said


def test_an_unclear_column_is_not_guessed(cli):
    write("r.csv", "ID,Student number,name\n1,0731,Ann\n")
    assert "`ID`, `Student number`" in cli("roster", "import", "r.csv", code=2).stderr
    cli("roster", "import", "r.csv", "--id-column", "student number")
    assert listed(cli) == [("0731", "Ann")]


@pytest.mark.parametrize(
    "data",
    [b"", b"0731,Ann\n", b'id,name\n1,"Ann\n2,Bo\n', b"PK\x03\x04junk", b"Student,ID,Section\nAnn,9,A\n"],
    ids=["empty", "headless", "open quote", "damaged", "only Canvas's own number"],
)
def test_a_useless_file_imports_nobody(cli, data):
    Path("r.csv").write_bytes(data)
    assert "r.csv" in cli("roster", "import", "r.csv", code=2).stderr
    assert listed(cli) == []


def test_importing_again_updates_and_keeps_marks(each_database, cli, write_bank):
    course = Course(cli, write_bank)
    course.hand_in("s3")
    done = cli.json("roster", "import", write("r.csv", "id,name\n0042,李 明\n731,Ann\n9,New\n"), code=1)
    assert (done["added"], done["updated"], done["not_in_file"]) == (["9"], ["0042"], ["0731", "s3"])
    assert "Did you mean 0731" in done["problems"][0]
    assert course.scores() == {"0042": None, "0731": None, "9": None, "s3": 10}
