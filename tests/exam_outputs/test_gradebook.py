import csv
import io
from pathlib import Path

import pytest
from openpyxl import load_workbook

from quizzer.exams.tables import csv_text
from tests.exams.course import EXAM, Course, write

ROSTER = "id,name,email\n0731,=1+1,ann@x.edu\n0042,李明,li@x.edu\ns3,Cy,cy@x.edu\ns4,Di,di@x.edu\n"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Mid (12),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Lee, Ann",42,0731,ann,A,4.00,1.00,80
李明,731,,LI@x.edu,A,,,
Cy,9,s3,cy,B,3.00,EX,60
Di,10,s4,di,B,3.00,,60
"Student, Test",11,,f00,A,,,
"""
MOODLE = """First name,Last name,ID number,Institution,Department,Email address,Quiz: mid (Real),\
Quiz: mid (Percentage),Last downloaded from this course
Ann,Lee,0731,,,ann@x.edu,-,-,1700000000
明,李,{},,,{},-,-,1700000000
Cy,C,s3,,,cy@x.edu,3.50,35 %,1700000000
Di,D,s4,,,di@x.edu,-,-,1700000000
Guest,G,,,,,9.00,90 %,1700000000
"""


def rows(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.fixture
def course(cli, write_bank):
    course = Course(cli, write_bank, ROSTER)
    course.hand_in("0731", x="1")
    course.hand_in("0042", x="", u="", v="", pick="")
    return course


def filled(course, text, *more, code=0):
    return course.run("exam", "gradebook", "mid", "--fill", write("lms.csv", text), *more, code=code)


def test_absent_is_empty_and_zero_is_zero(course):
    course.run("roster", "import", write("late.csv", "id,name\nz9,Late\n"))
    book = list(csv.DictReader(io.StringIO(course.run("exam", "gradebook", "mid").stdout)))
    assert [(row["id"], row["score"], row["status"], row["item_2"]) for row in book] == [
        ("0042", "0", "marked", "0"),
        ("0731", "8", "marked", "6"),
        ("s3", "", "absent", ""),
        ("s4", "", "absent", ""),
        ("z9", "", "no paper", ""),
    ]
    assert [row["score"] for row in course.json("exam", "gradebook", "mid")] == [0, 8, None, None, None]


def test_saved_files_open_in_excel_as_they_are(course):
    for name in ("marks.csv", "marks.xlsx"):
        course.run("exam", "gradebook", "mid", "--out", name)
        course.run("exam", "gradebook", "mid", "--out", name, code=2)
    course.run("exam", "gradebook", "mid", "--out", "marks.xls", code=2)
    data = Path("marks.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf") and [row[1] for row in rows(data.decode())[1:3]] == [
        "李明",
        "'=1+1",
    ]
    _, li, ann, cy, _ = load_workbook("marks.xlsx").active.iter_rows()
    assert [(cell.value, cell.data_type) for cell in ann[:2]] == [("0731", "s"), ("=1+1", "s")]
    assert (li[3].value, ann[3].value, cy[3].value, ann[0].number_format) == (0, 8, None, "@")


@pytest.mark.parametrize(
    "text", ["=A1", "+A1", "-A1", "@A1", " =A1", "\t=A1", "＝A1", "x;=A1", 'x;"=A1', "x\n=A1"]
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_on(text, delimiter):
    cells = [
        cell for row in csv.reader(io.StringIO(csv_text([["a", text]])), delimiter=delimiter) for cell in row
    ]
    assert not any(cell.strip().startswith(tuple("=+-@＝")) for cell in cells)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030"])
def test_canvas_keeps_its_identity_cells_and_gets_no_blank(course, encoding):
    Path("canvas.csv").write_bytes(CANVAS.encode(encoding))
    assert rows(course.run("exam", "gradebook", "mid", "--fill", "canvas.csv").stdout) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Mid (12)"],
        ["Points Possible", "", "", "", "", "10"],
        ["Lee, Ann", "42", "0731", "ann", "A", "8"],
        ["李明", "731", "", "LI@x.edu", "A", "0"],
        ["Cy", "9", "s3", "cy", "B", "EX"],
    ]


def test_nobody_is_matched_by_name_by_canvas_id_or_by_a_spoilt_id(course):
    spoilt = CANVAS.replace("42,0731,ann", "0731,731,x").replace('"Lee, Ann"', "=1+1")
    done = filled(course, spoilt, code=1)
    assert (
        rows(done.stdout)[2][-1] == "1.00" and "0731 has a score" in done.stderr and "has 731" in done.stderr
    )


def test_a_student_on_two_rows_is_filled_on_neither(course):
    done = filled(course, CANVAS + "Other,77,0731,zz,A,,,\n", code=1)
    assert "8" not in [row[-1] for row in rows(done.stdout)] and "2 rows" in done.stderr


def test_another_total_must_be_asked_for(course):
    assert "--out-of 5" in filled(course, CANVAS, "--column", "essay", code=2).stderr
    scaled = rows(filled(course, CANVAS, "--column", "essay", "--out-of", "5").stdout)
    assert [row[-1] for row in scaled] == ["Essay (7)", "5", "4", "0", "3.00", "3.00"]
    assert "Essay (7)?" in filled(course, CANVAS, "--column", "Esay (7)", code=2).stderr
    filled(course, CANVAS, "--out-of", "nan", code=2)


def test_scores_have_no_thousands_separator(course):
    assert rows(filled(course, CANVAS.replace("10.00", "2000"), "--out-of", "2000").stdout)[2][-1] == "1600"


def test_a_new_column_avoids_the_names_that_canvas_ignores(cli, write_bank):
    course = Course(cli, write_bank, ROSTER, 'title = "Final Score"\n' + EXAM)
    course.hand_in("0731")
    done = filled(course, CANVAS.replace("Mid (12)", "Other (12)"))
    assert [row[-1] for row in rows(done.stdout)] == ["Final score", "10", "10"] and "is new" in done.stderr
    assert "Rename" in filled(course, CANVAS.replace("Mid (12)", "Final Score (12)"), code=2).stderr


def test_moodle_is_matched_by_one_column_that_is_never_blank(course):
    done = filled(course, MOODLE.format("", "li@x.edu"))
    assert "`Email address`" in done.stderr
    assert rows(done.stdout)[1:] == [
        ["Ann", "Lee", "0731", "", "", "ann@x.edu", "8", "-", "1700000000"],
        ["明", "李", "", "", "", "li@x.edu", "0", "-", "1700000000"],
        ["Cy", "C", "s3", "", "", "cy@x.edu", "3.50", "35 %", "1700000000"],
    ]
    unknown = filled(course, MOODLE.format("", "other@x.edu"), code=1)
    assert [row[2] for row in rows(unknown.stdout)] == ["ID number", "0731", "s3"]


@pytest.mark.parametrize("text", ["", ROSTER, "Student,ID,Section,Mid (12)\n=1+1,0731,A,\n"])
def test_other_files_are_refused(course, text):
    assert filled(course, text, code=2).stdout == ""


def test_canvas_with_split_names_gets_no_byte_order_mark(course):
    split = "LastName,FirstName,ID,SIS Login ID,Section\nLee,Ann,42,0731,A\n李,明,43,0042,A\n"
    filled(course, split, "--out", "upload.csv")
    written = rows(Path("upload.csv").read_bytes().decode())
    assert [(row[0], row[-1]) for row in written] == [
        ("LastName", "mid"),
        ("Points Possible", "10"),
        ("Lee", "8"),
        ("李", "0"),
    ]
