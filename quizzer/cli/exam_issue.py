"""quizzer exam issue, list, extend, key and template"""

import json
from pathlib import Path

import click

from quizzer.cli import shell
from quizzer.cli.exam import instructors_bank, open_exam
from quizzer.common.errors import UserError
from quizzer.common.files import read_text
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.exams import issue as issuing
from quizzer.exams.answer_sheet import template_rows
from quizzer.exams.exam import (
    exam_questions,
    exam_sittings,
    find_exam,
    find_sitting,
    list_exams,
    set_extra_minutes,
)
from quizzer.exams.exam_file import MAX_FILE_BYTES, read_exam_file
from quizzer.exams.overview import exam_json, exam_line, exam_text
from quizzer.exams.results import key_submission, keyed_papers
from quizzer.exams.saving import save
from quizzer.exams.tables import file_bytes
from quizzer.render.question import paragraphs


@click.command(
    help=say(
        "Give each student on the roster a paper of their own. Run it again to add late students.",
        "为名单上的每位学生发一份专属试卷。再次运行可为后加入的学生补发。",
    ),
    epilog="\b\nquizzer exam issue midterm.toml",
)
@click.argument("path", metavar="FILE.toml", type=click.Path(path_type=Path))
@click.option(
    "--update", is_flag=True, help=say("Apply a changed title or times.", "采用修改后的标题或时间。")
)
@shell.json_option
def issue(path: Path, update: bool, as_json: bool) -> None:
    file = read_exam_file(read_text(path, MAX_FILE_BYTES), str(path))
    db, bank, now = shell.current_store(), instructors_bank(), shell.now()
    with shell.working():
        exam = issuing.open_exam_file(db, bank, file, now)
    with db.write() as connection:
        exam = issuing.update_settings(connection, exam, file) if update else exam
        waiting = len(issuing.waiting_students(connection, exam))
    papers = issuing.issue_papers(db, exam, now, every_core=True)
    issued = [paper.student for paper in shell.progress_bar(papers, waiting, say("Issuing", "发卷中"))]
    with db.read() as connection:
        sittings, notes = exam_sittings(connection, exam), issuing.cautions(connection, bank, exam)
        exposed = issuing.self_gradable(bank, exam_questions(connection, exam))
    problems = issuing.file_differences(exam, file)
    if as_json:
        done = {"issued": issued, "self_gradable": exposed, "notes": notes, "problems": problems}
        shell.show_json(exam_json(exam, sittings) | done)
    else:
        count = say(f"New papers: {len(issued)}.", f"新发试卷 {len(issued)} 份。")
        shell.show(
            paragraphs(
                exam_line(exam, sittings), count, issuing.self_gradable_text(exposed), *map(escape, notes)
            )
        )
    shell.finish(problems)


@click.command(
    "list",
    help=say(
        "List the exams, or one exam's papers and regrades.", "列出各场考试，或某场考试的试卷和重新评分记录。"
    ),
)
@click.argument("name", required=False)
@shell.json_option
def list_(name: str | None, as_json: bool) -> None:
    with shell.current_store().read() as connection:
        exams = [find_exam(connection, name)] if name else list_exams(connection)
        seated = [(exam, exam_sittings(connection, exam)) for exam in exams]
    if as_json:
        shell.show_json(exam_json(*seated[0]) if name else [exam_json(*one) for one in seated])
    else:
        text = exam_text(*seated[0]) if name else "\n".join(f"- {exam_line(*one)}" for one in seated)
        shell.show(text or say("No exam has been issued.", "还没有发过试卷。"))


@click.command(
    help=say(
        "Set a student's extra time for an online exam; 0 takes it away.",
        "设置某位学生在线考试的加时；填 0 则取消。",
    ),
    epilog="\b\nquizzer exam extend midterm 0731 30",
)
@click.argument("name")
@click.argument("student")
@click.argument("minutes", type=int)
@shell.json_option
def extend(name: str, student: str, minutes: int, as_json: bool) -> None:
    with shell.current_store().write() as connection:
        sitting = find_sitting(connection, find_exam(connection, name), student)
        set_extra_minutes(connection, sitting, minutes)
    if as_json:
        shell.show_json({"student": sitting.student.id, "extra_minutes": minutes})
    else:
        who = escape(f"{sitting.student.id} {sitting.student.name}")
        shell.show(say(f"{who} has {minutes} extra minutes.", f"{who} 加时 {minutes} 分钟。"))


@click.command(
    help=say(
        "Print every paper's full-mark answers, as JSON submissions. Grading them records them, so try that"
        " only on a copy of the data.",
        "以 JSON 答卷的形式输出每份试卷的满分答案。批改它们会写入记录，请只在数据副本上尝试。",
    )
)
@click.argument("name")
@shell.student_option
@shell.json_option
def key(name: str, student: str, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.read() as connection, shell.working():
        sittings = [find_sitting(connection, exam, student)] if student else exam_sittings(connection, exam)
        lines = [
            json.dumps(key_submission(paper), ensure_ascii=False)
            for _, paper in keyed_papers(connection, sittings)
        ]
    click.echo("[\n" + ",\n".join(lines) + "\n]")


@click.command(
    help=say(
        "Write a spreadsheet with a row a student, to type answers into and give to `quizzer grade`.",
        "生成每位学生一行的表格，录入答案后交给 `quizzer grade` 批改。",
    ),
    epilog="\b\nquizzer exam template midterm --out typed.xlsx",
)
@click.argument("name")
@click.option(
    "--out",
    "-o",
    type=click.Path(path_type=Path),
    help=say("A new .xlsx or .csv file.", "新的 .xlsx 或 .csv 文件。"),
)
@shell.json_option
def template(name: str, out: Path | None, as_json: bool) -> None:
    db, exam = open_exam(name)
    out = out or Path(f"{exam.name}-answers.xlsx")
    if out.exists():
        raise UserError(
            say(
                f"{out} exists already, and may hold typed answers. Give --out a new name.",
                f"{out} 已存在，其中可能有已录入的答案。请用 --out 另取文件名。",
            )
        )
    with db.read() as connection, shell.working():
        save(out, file_bytes(template_rows(connection, exam), out))
    if as_json:
        shell.show_json({"file": str(out)})
    else:
        shown = escape(str(out))
        shell.show(
            say(
                f"Wrote {shown}. A column such as 3#2 is the second part of item 3. Leave an absent student's"
                " row empty; for a blank paper type - in any answer.",
                f"已生成 {shown}。形如 3#2 的列表示第 3 题的第 2 小题。缺考学生的行留空；"
                "白卷请在任一答案格中填 -。",
            )
        )
