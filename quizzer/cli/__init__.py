"""The command line. `quizzer NAME` is the command NAME of the module `quizzer.cli.NAME`, loaded on demand."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from quizzer.common.language import LANGUAGES, say, speaking

# The summaries stand here so that `--help` imports no command.
_COMMANDS = {
    ("For students", "学生"): {
        "practice": ("Answer fresh questions, with instant feedback", "做新题，即时反馈"),
        "worksheet": (
            "Write questions to read and an answers.json to fill in",
            "生成练习卷和待填写的 answers.json",
        ),
        "grade": ("Mark answers files", "批改答案文件"),
        "progress": ("Show how ready you are", "查看掌握程度"),
        "plan": ("Plan the days until the exam", "制定考前计划"),
        "mock": ("Sit a timed paper", "限时模拟考试"),
        "learn": ("Read a topic's revision sheet", "阅读某主题的复习提纲"),
        "derive": ("Show a derivation step by step", "逐步展示推导"),
        "list": ("List the topics and questions", "列出主题和题目"),
    },
    ("For authors", "出题人"): {
        "bank": ("Start, check, pack or add a question bank", "新建、检查、打包或添加题库"),
        "preview": ("Show a variant with its keys", "预览题目及答案"),
    },
    ("For instructors", "教师"): {
        "roster": ("Import and list the class", "导入和查看学生名单"),
        "exam": ("Issue, print, review and export an exam", "发卷、打印、复核和导出考试"),
    },
    ("For everyone", "通用"): {
        "serve": ("Start the web service", "启动网页服务"),
        "backup": ("Save all data in one file", "把全部数据备份为一个文件"),
        "restore": ("Bring back a backup", "从备份恢复"),
    },
}


def _locale_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None)
    if name is None:
        import locale

        name = locale.getlocale()[0] or ""  # On Windows, such as "Chinese (Simplified)_China".
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def _speak(context: click.Context, _option: click.Parameter, language: str | None) -> None:
    if language:
        context.with_resource(speaking(language))


class _Quizzer(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for commands in _COMMANDS.values() for name in commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        members = vars(import_module(f"quizzer.cli.{cmd_name}")).values()
        return next(one for one in members if isinstance(one, click.Command) and one.name == cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.list_commands(ctx) and not ctx.resilient_parsing:
            from quizzer.common.errors import suggestion

            near = suggestion(args[0], self.list_commands(ctx))
            ctx.fail(say(f"There is no command {args[0]!r}.", f"没有命令 {args[0]!r}。") + near)
        return super().resolve_command(ctx, args)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.format_usage(ctx, formatter)
        formatter.write_paragraph()
        formatter.write_text(
            say(
                "Exam practice and marking for a machine-learning course. Start with `quizzer practice`.",
                "机器学习课程的备考练习与自动批改。请从 `quizzer practice` 开始。",
            )
        )
        options = [
            ("--lang en|zh", say("The language; by default, the locale's", "界面语言，默认跟随系统")),
            ("--bank DIR", say("Add a question bank; may be repeated", "附加题库，可重复使用")),
            (
                "--student ID",
                say("Whose history to use in a class database", "使用班级数据库中某位学生的记录"),
            ),
            ("--version", say("Show the version", "显示版本")),
            ("-h, --help", say("Show help; works after any command too", "显示帮助，也可跟在任何命令之后")),
        ]
        for heading, commands in _COMMANDS.items():
            with formatter.section(say(*heading)):
                formatter.write_dl([(name, say(*summary)) for name, summary in commands.items()])
        with formatter.section(say("Options", "选项")):
            formatter.write_dl(options)

    def invoke(self, ctx: click.Context) -> Any:
        from quizzer.cli.shell import reporting_errors

        with reporting_errors():
            return super().invoke(ctx)


@click.group("quizzer", cls=_Quizzer, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    is_eager=True,
    expose_value=False,
    callback=_speak,
)
@click.option("--bank", "banks", multiple=True, type=click.Path(exists=True, file_okay=False))
@click.option("--student")
@click.version_option(package_name="quizzer")
def quizzer(banks: tuple[str, ...], student: str | None) -> None:
    """Commands read these options through `quizzer.cli.shell`."""


def _use_unicode() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal knows its own encoding; a pipe or file gets UTF-8 whatever the locale.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def main() -> None:
    # Start-up makes many objects and no garbage, and the arrays are too small to gain from threads.
    gc.set_threshold(400_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _use_unicode()
    try:
        with speaking(_locale_language()):
            quizzer(prog_name="quizzer")
    finally:
        gc.freeze()  # Spares a last full collection on the way out.
