"""The command line. `quizzer NAME` is the command NAME of the module `quizzer.cli.NAME`, loaded on demand."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click
from click.formatting import wrap_text

from quizzer.common.language import LANGUAGES, current_language, say, speaking

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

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

OPTIONS = {
    "--lang en|zh": ("The language; by default, the locale's", "界面语言，默认跟随系统"),
    "--bank DIR": ("Add a question bank; may be repeated", "附加题库，可重复使用"),
    "--student ID": ("Whose history to use in a class database", "使用班级数据库中某位学生的记录"),
    "--version": ("Show the version", "显示版本"),
    "-h, --help": ("Show help; works after any command too", "显示帮助，也可跟在任何命令之后"),
}
_SHARED_OPTIONS = ("--lang", "--bank")

# Click's own words, by the text that it passes to gettext. One that is missing stays English.
_CLICK_WORDS = {
    "Usage:": "用法：",
    "Options": "选项",
    "Commands": "命令",
    "Show this message and exit.": "显示帮助。",
    "default: {default}": "默认：{default}",
    "required": "必填",
    "Aborted!": "已中止。",
    "Error: {message}": "错误：{message}",
    "Try '{command} {option}' for help.": "可用 `{command} {option}` 查看帮助。",
    "Missing command.": "缺少命令。",
    "Missing argument": "缺少参数",
    "Missing option": "缺少选项",
    "Choose from:\n\t{choices}": "可选值：\n\t{choices}",
    "No such command {name!r}.": "没有命令 {name!r}。",
    "No such option {name!r}.": "没有选项 {name!r}。",
    "Did you mean {possibility}?": "是不是想写 {possibility}？",
    "(Did you mean one of: {possibilities}?)": "是不是想写 {possibilities} 之一？",
    "Got unexpected extra argument ({args})": "多余的参数：{args}",
    "Got unexpected extra arguments ({args})": "多余的参数：{args}",
    "Option {name!r} requires an argument.": "选项 {name!r} 后面缺少取值。",
    "Option {name!r} does not take a value.": "选项 {name!r} 不带取值。",
    "Invalid value: {message}": "取值无效：{message}",
    "Invalid value for {param_hint}: {message}": "{param_hint} 的取值无效：{message}",
    "{value!r} is not one of {choices}.": "{value!r} 不是 {choices} 之一。",
    "{value!r} is not a valid {number_type}.": "{value!r} 不是此处所需的数。",
    "{value} is not in the range {range}.": "{value} 不在范围 {range} 内。",
    "{name} {filename!r} does not exist.": "{filename!r} 不存在。",
    "{name} {filename!r} is a file.": "{filename!r} 是文件，此处需要文件夹。",
    "{name} {filename!r} is a directory.": "{filename!r} 是文件夹，此处需要文件。",
    "{name} {filename!r} is not readable.": "无法读取 {filename!r}。",
    "{name} {filename!r} is not writable.": "无法写入 {filename!r}。",
}


def _click_says(english: str) -> str:
    return say(english, _CLICK_WORDS.get(english, english))


def _wrap_help(text: str, width: int = 78, initial_indent: str = "", *rest: Any, **options: Any) -> str:
    """Click counts characters, but a Chinese one fills two columns and may end a line."""
    wide, room = sum(char > "\u2e7f" for char in text), width - len(initial_indent)
    if not wide or "\n" in text or len(text) + wide <= room:
        return wrap_text(text, width, initial_indent, *rest, **options)
    from quizzer.render.wrapping import wrap

    return "\n".join(initial_indent + line.rstrip() for line in wrap(text, room))


def _teach_click_chinese() -> None:
    """Gettext takes its language from the environment, so `--lang` cannot reach click through it."""
    for module in (
        click.core,
        click.decorators,
        click.exceptions,
        click.formatting,
        click.parser,
        click.types,
    ):
        vars(module).update(_=_click_says, ngettext=lambda one, many, n: _click_says(one if n == 1 else many))
    vars(click.formatting).update(wrap_text=_wrap_help)


def _split_shared(args: Sequence[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The options that belong before the command, wherever they were typed, and all the rest."""
    shared, rest, words = [], [], iter(args)
    for word in words:
        name, equals, value = word.partition("=")
        if name in _SHARED_OPTIONS and (value := value if equals else next(words, "")):
            shared.append((name, value))
        else:
            rest += [word, *words] if word == "--" else [word]
    return shared, rest


def _locale_language() -> str:
    names = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None)
    if name is None:
        import locale

        name = locale.getlocale()[0] or ""  # On Windows, such as "Chinese (Simplified)_China".
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


class _Quizzer(click.Group):
    def main(self, args: Sequence[str] | None = None, *rest: Any, **options: Any) -> Any:
        # The language is settled first, since a mistake on the command line is worded in it too.
        shared, _ = _split_shared(sys.argv[1:] if args is None else args)
        language = dict(shared).get("--lang", "").lower()
        with speaking(language if language in LANGUAGES else current_language()):
            if current_language() == "zh":
                _teach_click_chinese()
            return super().main(args, *rest, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        shared, rest = _split_shared(args)
        return super().parse_args(ctx, [*(word for option in shared for word in option), *rest])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        commands = [
            CompletionItem(name, help=say(*summary))
            for commands in _COMMANDS.values()
            for name, summary in commands.items()
            if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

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
                "Exam practice and marking for a machine-learning course.",
                "机器学习课程的备考练习与自动批改。",
            )
        )
        formatter.write_text(say("Start with `quizzer practice`.", "请从 `quizzer practice` 开始。"))
        for heading, commands in _COMMANDS.items():
            with formatter.section(say(*heading)):
                formatter.write_dl([(name, say(*summary)) for name, summary in commands.items()])
        with formatter.section(say("Options", "选项")):
            formatter.write_dl([(name, say(*meaning)) for name, meaning in OPTIONS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from quizzer.cli.shell import reporting_errors

        with reporting_errors():
            return super().invoke(ctx)


@click.group("quizzer", cls=_Quizzer, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--lang", type=click.Choice(LANGUAGES, case_sensitive=False), expose_value=False)
@click.option("--bank", "banks", multiple=True, type=click.Path(exists=True, file_okay=False))
@click.option("--student")
@click.version_option(package_name="quizzer")
def quizzer(banks: tuple[str, ...], student: str | None) -> None:
    """Commands read these options through `quizzer.cli.shell`."""


def _use_unicode() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # Arguments and file names are decoded as Python starts, so only a new start can read Chinese ones.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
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
