"""The class: looking students up, and importing them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.grading.submissions import id_core, identifier
from quizzer_db import roster as tables
from quizzer_db.papers import rows_where


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    section: str = ""
    login: str = ""


@dataclass(frozen=True)
class Imported:
    """Ids, by what the import did with them."""

    added: list[str]
    updated: list[str]
    unchanged: list[str]
    not_in_file: list[str]
    problems: list[str]


def load_roster(connection: Connection) -> list[Student]:
    """In order of id."""
    return [Student(*row) for row in tables.student_rows(connection)]


def unknown_student(typed: str, known: Iterable[str]) -> UserError:
    """Offers only an id that a spreadsheet could have turned into this one: a near id is someone else."""
    alike = [one for one in known if id_core(one) == id_core(typed)]
    offer = say(f" Did you mean {alike[0]}?", f"是不是想写 {alike[0]}？") if alike else ""
    return UserError(say(f"Student {typed} is not on the roster.", f"名单中没有学生 {typed}。") + offer)


def find_student(connection: Connection, typed: str) -> Student:
    student = identifier(typed, "student") or ""
    for row in rows_where(connection, tables.students.c.id, [student]):
        return Student(*row)
    raise unknown_student(student, (one.id for one in load_roster(connection)))


def _look_alike(student: Student, old: Student, in_file: Collection[str]) -> bool:
    """Whether this may be a known student whose id has lost or gained zeros, or changed case."""
    return old.id not in in_file and (student.name == old.name or not (student.name and old.name))


def import_students(connection: Connection, students: Sequence[Student]) -> Imported:
    """Add the new and update the known. An empty detail keeps the old one, and nobody is removed."""
    known = {student.id: student for student in load_roster(connection)}
    by_core = {id_core(student.id): student for student in known.values()}
    in_file = {student.id for student in students}
    outcome = Imported([], [], [], [one for one in known if one not in in_file], [])
    changed = []
    for student in students:
        old, alike = known.get(student.id), by_core.get(id_core(student.id))
        if old is None and alike and _look_alike(student, alike, in_file):
            outcome.problems.append(
                say(
                    f"{student.id} was left out. Did you mean {alike.id}, who is on the roster? Format the id"
                    " column as text. If they are two people, list both in the file.",
                    f"未导入 {student.id}。是不是名单中已有的 {alike.id}？请把学号列设为文本格式。"
                    "若确是两个人，请在文件中同时列出。",
                )
            )
            continue
        new = replace(old or student, **{name: value for name, value in asdict(student).items() if value})
        (outcome.added if old is None else outcome.unchanged if new == old else outcome.updated).append(
            new.id
        )
        if new != old:
            changed.append(asdict(new))
    tables.put_students(connection, sorted(changed, key=lambda row: row["id"]))
    return outcome
