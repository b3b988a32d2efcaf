"""quizzer bank"""

from collections.abc import Sequence
from pathlib import Path

import click

from quizzer.authoring import packs, starting
from quizzer.authoring.check import DRAWS, DRAWS_BEFORE_PACKING, Report, plan_check, refuse_to_pack, run_check
from quizzer.authoring.folder import is_bank, own_banks
from quizzer.bank.catalogue import bundled_folder
from quizzer.cli import shell
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import escape, printable, table

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def _tell(message: object) -> None:
    click.echo(printable(str(message)))


def _count(number: int, english: str, chinese: str) -> str:
    return say(f"{number} {english}{'s' * (number != 1)}", f"{number} {chinese}")


def _questions(number: int) -> str:
    return _count(number, "question", "道题")


def _own_bank() -> Path:
    return (shell.extra_banks() or [Path()])[-1]


@click.group(
    help=say("Start, check, pack or add a question bank.", "新建、检查、打包或添加题库。"),
    epilog="\b\nquizzer bank init my-bank\nquizzer bank check my-bank\nquizzer bank add my-bank.quizzer",
)
def bank() -> None:
    pass


@bank.command(help=say("Make a working bank with an example.", "新建一个带示例题的题库。"))
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@shell.json_option
def init(folder: Path, as_json: bool) -> None:
    starting.init_bank(folder)
    if as_json:
        shell.show_json({"folder": str(folder), "question": starting.EXAMPLE})
    else:
        _tell(
            say(
                f"Made the bank {folder}. In that folder, try:",
                f"已新建题库 {folder}。进入该文件夹后可运行：",
            )
        )
        _tell(f"  quizzer preview {starting.EXAMPLE}\n  quizzer bank new topic/name\n  quizzer bank check")


@bank.command(
    help=say("Start a question, in this folder or in --bank DIR.", "在当前文件夹或 --bank DIR 中新建题目。"),
    epilog="\b\nquizzer bank new trees/depth --kind choice\n"
    "quizzer bank new mine/precision --from metrics/precision",
)
@click.argument("name", metavar="QUESTION")
@click.option(
    "--kind",
    type=click.Choice(starting.KINDS, case_sensitive=False),
    help=say("The kind of answer; number by default.", "答案的类型，默认为 number。"),
)
@click.option("--from", "model", metavar="QUESTION", help=say("Copy this question.", "复制这道题。"))
@click.option("--exam-only", is_flag=True, help=say("Keep it from students.", "仅用于考试，不向学生公开。"))
@shell.json_option
def new(name: str, kind: str | None, model: str | None, exam_only: bool, as_json: bool) -> None:
    if kind and model:
        raise UserError(say("Give --kind or --from, not both.", "--kind 和 --from 只能选其一。"))
    sources = (
        starting.copy_of(model, own_banks(shell.extra_banks()))
        if model
        else starting.starter(kind or "number")
    )
    paths = starting.new_question(_own_bank(), name, sources, exam_only)
    if as_json:
        shell.show_json({"files": [str(path) for path in paths]})
    else:
        _tell("\n".join(say(f"Wrote {path}", f"已写入 {path}") for path in paths))
        _tell(say("Edit it beside: ", "可一边编辑一边运行：") + f"quizzer preview {paths[0]} --watch")


def _checked(folders: Sequence[Path], draws: int, only: Sequence[str] = ()) -> Report:
    plan = plan_check(folders, only)
    with shell.meter(len(plan.jobs), say("Checking", "正在检查")) as advance:
        return run_check(plan, draws, advance)


@bank.command(
    help=say(
        "Draw each question many times, and report every fault. Without DIR: this folder if it is a bank, "
        "else the bundled bank; and any --bank.",
        "多次抽取每道题并报告全部问题。省略 DIR 时检查当前文件夹（若是题库）或内置题库，以及各个 --bank。",
    ),
    short_help=say("Report every fault in a bank.", "报告题库中的全部问题。"),
    epilog="\b\nquizzer bank check my-bank\nquizzer bank check --only trees/depth --draws 1000",
)
@click.argument("folder", metavar="[DIR]", type=_FOLDER, required=False)
@click.option(
    "--draws",
    type=click.IntRange(1, 100_000),
    default=DRAWS,
    metavar="N",
    help=say(f"Variants of each question; {DRAWS} by default.", f"每道题抽取的变式数，默认 {DRAWS}。"),
)
@click.option(
    "--only",
    multiple=True,
    metavar="NAME",
    shell_complete=shell.complete_names,
    help=say("Only this topic or question; may be repeated.", "只检查该主题或题目，可重复。"),
)
@shell.json_option
def check(folder: Path | None, draws: int, only: tuple[str, ...], as_json: bool) -> None:
    folders = [folder] if folder else [Path() if is_bank(Path()) else bundled_folder(), *shell.extra_banks()]
    if not folder and folders[0] == bundled_folder():
        shell.warn(
            say(
                "This folder is not a bank; checking the bundled one.",
                "当前文件夹不是题库，改为检查内置题库。",
            )
        )
    report = _checked(folders, draws, only)
    errors, warnings = len(report.errors), len(report.findings) - len(report.errors)
    if as_json:
        counts = {"questions": report.questions, "draws": draws, "errors": errors, "warnings": warnings}
        shell.show_json(counts | {"findings": [finding.as_data() for finding in report.findings]})
    else:
        for finding in report.findings:
            _tell(finding)
        tally = (
            _questions(report.questions),
            _count(errors, "error", "处错误"),
            _count(warnings, "warning", "条警告"),
        )
        _tell(say("Checked {}: {}, {}.", "已检查 {}：{}，{}。").format(*tally))
        if any(finding.given for finding in report.findings):
            _tell(say("To see one: ", "复现方法：") + "quizzer preview FILE --given VALUES")
    if errors:
        raise click.exceptions.Exit(shell.SOMETHING_REFUSED)


@bank.command(
    help=say(
        "Make one file for students, without the exam-only questions.",
        "打包成一个发给学生的文件，不含仅限考试的题目。",
    ),
    short_help=say("Make one file to give to students.", "打包成一个发给学生的文件。"),
    epilog="\b\nquizzer bank pack my-bank -o week-3.quizzer",
)
@click.argument("folder", metavar="[DIR]", type=_FOLDER, required=False)
@click.option(
    "--out",
    "-o",
    "output",
    type=click.Path(dir_okay=False, path_type=Path),
    help=say("The file to write; NAME.quizzer by default.", "输出文件，默认为 NAME.quizzer。"),
)
@click.option("--name", help=say("The bank's name; by default, its folder's.", "题库名称，默认为文件夹名。"))
@shell.json_option
def pack(folder: Path | None, output: Path | None, name: str | None, as_json: bool) -> None:
    folder = folder or _own_bank()
    name = packs.checked_name(name or folder.resolve().name)
    refuse_to_pack(_checked([folder], DRAWS_BEFORE_PACKING))
    packed, output = packs.make_pack(folder, name, shell.now()), output or Path(name + packs.SUFFIX)
    packs.write_pack(output, packed)
    if as_json:
        shell.show_json(
            {"file": str(output), "name": name, "questions": packed.questions, "exam_only": packed.left_out}
        )
    else:
        counts = output, _questions(packed.questions), packed.left_out
        _tell(
            say(
                "Wrote {}: {}, leaving out {} exam-only.", "已写入 {}：{}，另有 {} 道仅限考试的题目未包含。"
            ).format(*counts)
        )
        _tell(say("Students run: ", "学生运行：") + f"quizzer bank add {output.name}")


def _as_json(added: packs.AddedBank) -> dict[str, object]:
    packed = added.packed and added.packed.isoformat()
    return {"name": added.name, "folder": str(added.folder), "questions": added.questions, "packed": packed}


@bank.command(help=say("Add a pack for good, or update it.", "添加或更新题库包，长期有效。"))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", help=say("Keep it under another name.", "以另一个名称保存。"))
@shell.json_option
def add(file: Path, name: str | None, as_json: bool) -> None:
    added = packs.add_pack(file, name)
    if as_json:
        shell.show_json(_as_json(added) | {"replaced": added.replaced})
    else:
        verb = say("Updated", "已更新") if added.replaced else say("Added", "已添加")
        _tell(say("{} {}: {}.", "{} {}：{}。").format(verb, added.name, _questions(added.questions)))


@bank.command("list", help=say("List the banks that you added.", "列出已添加的题库。"))
@shell.json_option
def list_banks(as_json: bool) -> None:
    banks = packs.list_added()
    if as_json:
        shell.show_json([_as_json(added) for added in banks])
    elif banks:
        rows = [
            [escape(one.name), str(one.questions), f"{one.packed:%Y-%m-%d}" if one.packed else ""]
            for one in banks
        ]
        shell.show(table([say("Bank", "题库"), say("Questions", "题数"), say("Packed", "打包日期")], rows))
    else:
        _tell(
            say(
                "No bank is added. `quizzer bank add FILE` adds one.",
                "尚未添加题库。可用 `quizzer bank add FILE` 添加。",
            )
        )


@bank.command(help=say("Remove an added bank. Progress is kept.", "移除已添加的题库，练习记录保留。"))
@click.argument("name")
@shell.json_option
def remove(name: str, as_json: bool) -> None:
    removed = packs.remove_added(name)
    if as_json:
        shell.show_json({"removed": removed})
    else:
        _tell(say(f"Removed {removed}.", f"已移除 {removed}。"))
