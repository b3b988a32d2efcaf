"""The class. A student is added or updated, and never removed."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, Connection, Table, Text, select

from quizzer_db.columns import metadata, upsert
from quizzer_db.papers import Values

DETAILS = ("name", "email", "section", "login")

students = Table(
    "students",
    metadata,
    Column("id", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in DETAILS),
)


def student_rows(connection: Connection) -> list[Any]:
    # Sorted here, since each database has its own collation.
    return sorted(connection.execute(select(students)), key=lambda row: row.id)


def put_students(connection: Connection, rows: Sequence[Values]) -> None:
    if rows:
        rows = sorted(rows, key=lambda row: row["id"])  # So that two imports never wait for each other.
        insert = upsert(connection, students)
        details = {name: insert.excluded[name] for name in DETAILS}
        connection.execute(insert.on_conflict_do_update(index_elements=[students.c.id], set_=details), rows)
