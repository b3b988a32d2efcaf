"""quizzer exam review, explain, override, choose and release"""

import click

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.exams import explain as explaining
from quizzer.exams.exam import find_sitting
from quizzer.exams.override import find_answer, item_and_part, override_answers
from quizzer.exams.release import release_marks, withhold_marks
from quizzer.exams.review import find_group, review_exam
from quizzer.exams.review_text import answer_json, group_text, review_json, review_text
from quizzer.exams.submit import choose_submission
from quizzer.render.question import shortened
from quizzer.render.report import out_of

_reason_option = click.option(
    "--reason", required=True, help=say("Why; it is kept in the history.", "理由，会记入历史。")
)


@click.command(
    help=say(
        "List unreadable answers, near misses and groups of equal wrong answers, for a decision.",
        "列出无法识别的作答、差一点的作答，以及成组的相同错误答案，供人工判定。",
    )
)
@click.argument("name")
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help=say("Also the smaller groups.", "同时列出人数较少的分组。"),
)
@click.option("--group", metavar="ID", help=say("Show every answer of one group.", "显示某一组的全部作答。"))
@shell.json_option
def review(name: str, everything: bool, group: str | None, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.read() as connection, shell.working():
        found = review_exam(connection, exam)
    if group:
        found.groups[:] = [find_group(found, group)]
    if as_json:
        shell.show_json(review_json(found))
    else:
        shell.show(group_text(found.groups[0]) if group else review_text(exam, found, everything))


@click.command(
    help=say(
        "Show what a student typed, how it was read, the key, the rule and each change to the mark.",
        "显示某位学生的作答、识别结果、答案、评分规则以及每次改分。",
    ),
    epilog="\b\nquizzer exam explain midterm 0731 3",
)
@click.argument("name")
@click.argument("student")
@click.argument("item", type=int, required=False)
@shell.json_option
def explain(name: str, student: str, item: int | None, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.read() as connection:
        found = explaining.explain(connection, exam, find_sitting(connection, exam, student), item)
    if as_json:
        shell.show_json(explaining.explanation_json(found))
    else:
        shell.show(explaining.explanation_text(found))


@click.command(
    help=say(
        "Set the mark of one part, or of a whole group from `exam review`. It survives every regrade.",
        "修改某个小题的得分，或为 `exam review` 中的一整组改分。重新评分后依然有效。",
    ),
    epilog='\b\nquizzer exam override midterm 0731 3.w1 --score 1.5 --reason "Copied a sign wrongly"\n'
    'quizzer exam override midterm --group g1a2b3c4d --score full --reason "Clear enough"',
)
@click.argument("name")
@click.argument("student", required=False)
@click.argument("item", metavar="[ITEM[.PART]]", required=False)
@click.option("--group", metavar="ID", help=say("A group from `exam review`.", "`exam review` 中的分组。"))
@click.option(
    "--score",
    help=say("Points, a share such as 50%, or `full`.", "分数、50% 这样的比例，或 `full`（满分）。"),
)
@click.option("--clear", is_flag=True, help=say("Go back to the marker's score.", "恢复自动批改的得分。"))
@_reason_option
@shell.json_option
def override(
    name: str,
    student: str | None,
    item: str | None,
    group: str | None,
    score: str | None,
    clear: bool,
    reason: str,
    as_json: bool,
) -> None:
    if clear == (score is not None):
        raise UserError(say("Give either --score or --clear.", "请在 --score 和 --clear 中选用一个。"))
    if group and student:
        raise UserError(say("Give either a student or a --group.", "学号和 --group 只能选用一个。"))
    db, exam = open_exam(name)
    with db.read() as connection, shell.working():
        if group:
            before = find_group(review_exam(connection, exam), group).answers
        else:
            before = [find_answer(connection, exam, student or "", *item_and_part(item))]
    with db.write() as connection:
        after = override_answers(connection, exam, before, score, reason, shell.now())
    if as_json:
        shell.show_json([answer_json(answer) for answer in after])
        return
    rows = (
        [
            escape(new.student),
            escape(f"{new.item}.{new.mark.name}"),
            shortened(new.mark.typed, 60),
            out_of(old.score, old.points),
            out_of(new.score, new.points),
        ]
        for old, new in zip(before, after, strict=True)
    )
    shell.show(table(say("Student Part Typed Before After", "学生 小题 作答 原分 新分").split(), rows))


@click.command(
    help=say(
        "Make one of a student's submissions count; with 0, they are absent. `exam explain` lists them.",
        "指定某位学生以哪次提交为准；填 0 则记为缺考。可用 `exam explain` 查看各次提交。",
    ),
    epilog='\b\nquizzer exam choose midterm 0731 1 --reason "The second came late"',
)
@click.argument("name")
@click.argument("student")
@click.argument("number", type=int)
@_reason_option
@shell.json_option
def choose(name: str, student: str, number: int, reason: str, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.write() as connection:
        sitting = find_sitting(connection, exam, student)
        choose_submission(connection, sitting, number, reason)
    who = escape(sitting.student.id)
    if as_json:
        shell.show_json({"student": sitting.student.id, "submission": number})
    elif not number:
        shell.show(say(f"{who} is now absent.", f"{who} 现记为缺考。"))
    else:
        shell.show(say(f"Submission {number} of {who} now counts.", f"{who} 现以第 {number} 次提交为准。"))


@click.command(
    help=say(
        "Let students see their marks, keys and solutions in the service.",
        "允许学生在网页服务中查看成绩、答案和解答。",
    )
)
@click.argument("name")
@click.option("--undo", is_flag=True, help=say("Hide them again.", "重新隐藏。"))
@shell.json_option
def release(name: str, undo: bool, as_json: bool) -> None:
    db, exam = open_exam(name)
    if undo:
        withhold_marks(db, exam)
    else:
        release_marks(db, exam, shell.now())
    shown = escape(exam.name)
    if as_json:
        shell.show_json({"name": exam.name, "released": not undo})
    elif undo:
        shell.show(say(f"The marks of {shown} are hidden.", f"{shown} 的成绩已隐藏。"))
    else:
        shell.show(say(f"The marks of {shown} are released.", f"{shown} 的成绩已公布。"))
