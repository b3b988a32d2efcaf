"""What registrars, Canvas, Moodle and instructors call the columns about a student."""

import re

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.cells import DateCell
from quizzer.exams.sheets import folded
from quizzer.grading.submissions import identifier

HEADER_WITHIN = 30  # rows

_HEADINGS = {
    "id": """id sid uid studentid studentidnumber studentnumber studentno studentnum studentcode stuid stuno
        idnumber idno sisuserid sisid universityid campusid matric matricno matricnumber matriculationnumber
        rollno rollnumber regno registrationnumber candidatenumber emplid
        学号 學號 学生学号 学生编号 学生id 学籍号 学工号 学号工号 考号 准考证号 id号""",
    "name": "name fullname studentname 姓名 学生姓名 學生姓名 全名",
    "student": "student 学生 學生",
    "first": "firstname givenname givennames forename first 名 名字",
    "last": "lastname surname familyname last 姓 姓氏",
    "email": "email emailaddress mail studentemail 邮箱 电子邮箱 电子邮件 电子邮件地址 email地址 邮件",
    "section": "section class group groups 班级 行政班 行政班级 教学班 小组",
    "login": "login loginid sisloginid username netid 用户名 账号",
    "paper": "paper paperid papercode 试卷 试卷号 试卷编号 卷号",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
# How a form numbers its questions, and how it asks for a detail. In 3.name the 3 is an item.
FORM_NUMBER = re.compile(r"\d{1,3}(?:、|[.．](?![\x21-\x7e]))\s*")
_ASKING = re.compile(
    r"^(?:please)?(?:whatis|whats|enter|type)?your|^(?:请(?:输入|填写|写下))?(?:[你您]的)?|(?:是|为)(?:什么|多少)?$"
)


def role_of(heading: str) -> str | None:
    """As in "Student ID", "学号 Student ID", "Name (required)" or "1、您的学号："."""
    heading = heading[number.end() if (number := FORM_NUMBER.match(heading)) else 0 :][:200]
    whole, start = (_ASKING.sub("", folded(text)) for text in (heading, re.split("[(（]", heading)[0]))
    pieces = [whole, start, re.sub("[a-z]", "", whole)]
    return next((_ROLES[piece] for piece in pieces if piece in _ROLES), None)


def columns_by_role(header: list[str]) -> dict[str, list[int]]:
    roles: dict[str, list[int]] = {}
    for place, heading in enumerate(header):
        if role := role_of(heading):
            roles.setdefault(role, []).append(place)
    return roles


def numbers_responses(header: list[str]) -> bool:
    """Whether this is from Microsoft Forms, whose first column, ID, only counts the responses."""
    return list(map(folded, header[:2])) in (["id", "starttime"], ["id", "开始时间"])


def cell(row: list[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""


def student_id(text: str) -> str | None:
    """Refuses an id that a spreadsheet has spoilt past repair."""
    if isinstance(text, DateCell) or re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|#[A-Z/0]+[!?]?", text):
        raise UserError(
            say(
                f"A spreadsheet has turned this id into {text}. Format the column as text and retype it.",
                f"电子表格把这个学号变成了 {text}。请把该列设为文本格式后重新录入。",
            )
        )
    return identifier(re.sub(r"^(\d+)\.0$", r"\1", text), "id")
