"""quizzer exam export"""

from dataclasses import asdict
from pathlib import Path
from random import Random

import click

from quizzer.cli import shell
from quizzer.cli.exam import open_exam
from quizzer.cli.exam_files import output_options, write_file
from quizzer.common.language import say
from quizzer.exams.export import MAX_VARIANTS, SUFFIXES, export_exam, losses_text
from quizzer.exams.saving import file_stem


@click.command(
    help=say(
        "Write fresh variants of the exam's questions as Moodle XML or Canvas QTI, and list what is lost.",
        "为考试中的各题抽取新的变式，导出为 Moodle XML 或 Canvas QTI，并列出该格式无法保留的内容。",
    ),
    epilog="\b\nquizzer exam export midterm --format moodle --variants 20",
)
@click.argument("name")
@click.option(
    "--format",
    "system",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    required=True,
    help=say("Where it will be imported.", "要导入的平台。"),
)
@click.option(
    "--variants",
    type=click.IntRange(1, MAX_VARIANTS),
    default=10,
    metavar="N",
    show_default=True,
    help=say("How many of each question.", "每道题的变式数量。"),
)
@output_options("FILE", say("By default, a file named after the exam.", "默认写入以考试命名的文件。"))
@shell.seed_option
@shell.json_option
def export(
    name: str, system: str, variants: int, out: Path | None, replace: bool, seed: int | None, as_json: bool
) -> None:
    db, exam = open_exam(name)
    path = out or Path(f"{file_stem(exam.name)}-{system}.{SUFFIXES[system]}")
    with db.read() as connection, shell.meter(exam.item_count, say("Drawing", "正在抽题")) as advance:
        done = export_exam(connection, exam, system, variants, Random(seed), advance)
    write_file(path, done.data, replace)
    if as_json:
        shell.show_json({"file": str(path), "not_carried": list(map(asdict, done.losses))})
    else:
        shell.show(losses_text(done.losses))
