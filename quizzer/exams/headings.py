"""What registrars, Canvas, Moodle and instructors call the columns about a student."""

import re

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.sheets import DateCell, folded
from quizzer.grading.submissions import identifier

HEADER_WITHIN = 30  # rows

_HEADINGS = {
    "id": """id sid uid studentid studentidnumber studentnumber studentno studentnum studentcode stuid stuno
        idnumber idno sisuserid sisid universityid campusid matric matricno matricnumber matriculationnumber
        rollno rollnumber regno registrationnumber candidatenumber emplid
        学号 學號 学生学号 学生编号 学生id 学籍号 学工号 考号 id号""",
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


def role_of(heading: str) -> str | None:
    """As in "Student ID", "学号 Student ID" or "Name (required)"."""
    whole = folded(heading[:200])
    pieces = [whole, folded(re.split("[(（]", heading[:200])[0]), re.sub("[a-z]", "", whole)]
    return next((_ROLES[piece] for piece in pieces if piece in _ROLES), None)


def columns_by_role(header: list[str]) -> dict[str, list[int]]:
    roles: dict[str, list[int]] = {}
    for place, heading in enumerate(header):
        if role := role_of(heading):
            roles.setdefault(role, []).append(place)
    return roles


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
