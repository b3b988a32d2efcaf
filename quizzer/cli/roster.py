"""quizzer roster"""

from dataclasses import asdict
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.common.files import read_bytes
from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.exams.roster import Imported, import_students, load_roster
from quizzer.exams.roster_file import ClassList, read_class_list
from quizzer.exams.sheets import MAX_FILE_BYTES
from quizzer.render.listing import some_of


@click.group(help=say("Import and list the class.", "导入和查看学生名单。"))
def roster() -> None:
    pass


def _imported_text(found: ClassList, done: Imported) -> str:
    column, added, updated, same = (
        escape(found.columns["id"]),
        len(done.added),
        len(done.updated),
        len(done.unchanged),
    )
    text = say(
        f"{added} added, {updated} updated, {same} unchanged. Ids are from the column **{column}**.",
        f"新增 {added} 人，更新 {updated} 人，{same} 人无变化。学号取自 **{column}** 列。",
    )
    if kept := escape(some_of(done.not_in_file)):
        text += say(
            f"\n\nNot in this file, and kept with their marks: {kept}",
            f"\n\n以下学生不在此文件中，其记录和成绩均已保留：{kept}",
        )
    return text


@roster.command(
    "import",
    help=say(
        "Add or update students from a CSV or Excel file. Nobody is removed, and no mark is lost.",
        "从 CSV 或 Excel 文件添加或更新学生。不会删除任何学生或成绩。",
    ),
    epilog="\b\nquizzer roster import class.xlsx\n"
    'quizzer roster import moodle.csv --id-column "Email address"',
)
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--id-column", metavar="HEADING", help=say("The column of ids.", "学号所在的列。"))
@click.option("--name-column", metavar="HEADING", help=say("The column of names.", "姓名所在的列。"))
@shell.json_option
def import_(file: Path, id_column: str | None, name_column: str | None, as_json: bool) -> None:
    chosen = {role: heading for role, heading in (("id", id_column), ("name", name_column)) if heading}
    found = read_class_list(read_bytes(file, MAX_FILE_BYTES), str(file), chosen)
    with shell.current_store().write() as connection:
        done = import_students(connection, found.students)
    problems = found.problems + done.problems
    if as_json:
        shell.show_json(asdict(done) | {"columns": found.columns, "problems": problems})
    else:
        shell.show(_imported_text(found, done))
    shell.finish(problems)


@roster.command("list", help=say("List the students.", "列出学生。"))
@shell.json_option
def list_(as_json: bool) -> None:
    with shell.current_store().read() as connection:
        students = [vars(student) for student in load_roster(connection)]
    if as_json:
        shell.show_json(students)
    elif not students:
        shell.show(
            say(
                "The roster is empty. Run `quizzer roster import FILE`.",
                "名单为空。请运行 `quizzer roster import FILE`。",
            )
        )
    else:
        headings = zip(
            students[0], say("Id Name Email Section Login", "学号 姓名 邮箱 班级 账号").split(), strict=True
        )
        shown = {key: heading for key, heading in headings if any(student[key] for student in students)}
        shell.show(table(list(shown.values()), ([escape(one[key]) for key in shown] for one in students)))
