"""quizzer exam. Its commands are in the modules `quizzer.cli.exam_*`, loaded on demand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from quizzer.cli import shell
from quizzer.common.errors import suggestion
from quizzer.common.language import say

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from quizzer.bank import Bank
    from quizzer.exams.exam import Exam
    from quizzer_db.database import Database

# The module and summary of each, in the order of an exam's life.
_COMMANDS = {
    "issue": ("issue", "Give each student on the roster a paper", "为名单上的每位学生发卷"),
    "list": ("issue", "List the exams, or one exam's papers", "列出各场考试，或某场考试的试卷"),
    "extend": ("issue", "Give a student extra time", "为某位学生加时"),
    "print": ("print", "Write papers and keys as PDF or HTML", "生成 PDF 或 HTML 试卷及答案"),
    "key": ("issue", "Print every paper's full-mark answers", "输出每份试卷的满分答案"),
    "template": ("issue", "Write a spreadsheet to type answers into", "生成用于录入答案的表格"),
    "review": ("review", "List the answers that need a decision", "列出需要人工判定的作答"),
    "explain": ("review", "Show how a student's marks came about", "说明某位学生的得分依据"),
    "override": ("review", "Set a mark, with a reason", "人工改分并注明理由"),
    "choose": ("review", "Pick which of a student's submissions counts", "指定某位学生以哪次提交为准"),
    "regrade": ("regrade", "Apply a corrected key, or drop a question", "按更正后的答案重新评分，或作废某题"),
    "source": ("regrade", "Print a question as the exam stores it", "输出考试中保存的题目源文件"),
    "stats": ("stats", "Show how the class and each question did", "统计全班成绩和各题表现"),
    "release": ("review", "Let students see their marks", "向学生公布成绩"),
    "feedback": ("feedback", "Write a feedback sheet for each student", "为每位学生生成反馈单"),
    "gradebook": ("gradebook", "Write the marks for a spreadsheet, Canvas or Moodle", "导出成绩册"),
    "export": ("export", "Write the questions for Moodle or Canvas", "把试题导出到 Moodle 或 Canvas"),
}


def open_exam(name: str) -> tuple["Database", "Exam"]:
    """For each command that reads an exam's marks."""
    from quizzer.exams.exam import find_exam
    from quizzer.exams.sitting import collect_overdue

    db = shell.current_store()
    collect_overdue(db, shell.now())
    with db.read() as connection:
        return db, find_exam(connection, name)


def instructors_bank() -> "Bank":
    """With the current folder if it is a bank, as for `preview` and `bank check`."""
    from quizzer.authoring.folder import own_banks
    from quizzer.bank import open_bank

    return open_bank(own_banks(shell.extra_banks()))


class _Exam(click.Group):
    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        commands = [
            CompletionItem(name, help=say(*summary))
            for name, (_, *summary) in _COMMANDS.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"quizzer.cli.exam_{_COMMANDS[cmd_name][0]}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            near = suggestion(args[0], _COMMANDS)
            ctx.fail(say(f"There is no command {args[0]!r}.", f"没有命令 {args[0]!r}。") + near)
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(say("Commands", "命令")):
            formatter.write_dl([(name, say(*summary)) for name, (_, *summary) in _COMMANDS.items()])


@click.group(
    cls=_Exam,
    help=say(
        "Run an exam. Import the class first with `quizzer roster import`; mark with `quizzer grade`.",
        "组织考试。请先用 `quizzer roster import` 导入名单；用 `quizzer grade` 批改。",
    ),
)
def exam() -> None:
    pass
