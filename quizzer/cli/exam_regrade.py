"""quizzer exam regrade and source"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from quizzer.bank.catalogue import MAX_FILE_BYTES
from quizzer.cli import shell
from quizzer.cli.exam import instructors_bank, open_exam
from quizzer.common.errors import UserError
from quizzer.common.files import read_text
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.exams import corrections
from quizzer.exams import regrade as regrading
from quizzer.exams.exam import Sitting, exam_questions
from quizzer.exams.review_text import regraded_json, regraded_text


def _with_bar(batches: Sequence[Sequence[Sitting]]) -> Iterator[Sequence[Sitting]]:
    return shell.progress_bar(batches, len(batches), say("Regrading", "重新评分中"))


@click.command(
    help=say(
        "Mark again on the original numbers, and show who changes; nothing is changed without --apply."
        " With no QUESTION, it takes every question that has been edited in the bank.",
        "按原有数值重新评分，并显示哪些人的成绩有变；不加 --apply 不会作任何改动。未指明题目时，"
        "处理题库中所有修改过的题。",
    ),
    epilog="\b\nquizzer --bank mine exam regrade midterm --apply\n"
    'quizzer exam regrade midterm metrics/precision --tolerance "within 1%"\n'
    'quizzer exam regrade midterm svm/smo-step --drop --reason "Not taught"',
)
@click.argument("name")
@click.argument("named", metavar="[QUESTION]...", nargs=-1)
@click.option(
    "--source", type=click.Path(path_type=Path), help=say("A corrected question file.", "更正后的题目文件。")
)
@click.option(
    "--tolerance",
    metavar="WORDS",
    help=say('Such as "within 1%" or "to 2 dp".', '例如 "within 1%" 或 "to 2 dp"。'),
)
@click.option("--part", help=say("The part that --tolerance is for.", "--tolerance 针对的小题。"))
@click.option(
    "--drop",
    is_flag=True,
    help=say("Leave it out, and scale the rest to the same total.", "作废该题，其余各题折算到原总分。"),
)
@click.option(
    "--credit", is_flag=True, help=say("Give full marks to everyone who had it.", "抽到该题的学生均得满分。")
)
@click.option("--restore", is_flag=True, help=say("Undo --drop or --credit.", "撤销 --drop 或 --credit。"))
@click.option("--reason", default="", help=say("Why; it is kept in the history.", "理由，会记入历史。"))
@click.option("--apply", is_flag=True, help=say("Make the changes.", "使改动生效。"))
@shell.json_option
def regrade(
    name: str,
    named: tuple[str, ...],
    source: Path | None,
    tolerance: str | None,
    part: str | None,
    reason: str,
    apply: bool,
    as_json: bool,
    **drops: bool,
) -> None:
    ways = [way for way, asked in (drops | {"source": source, "tolerance": tolerance}).items() if asked]
    if len(ways) > 1 or (ways and not named) or (source and len(named) > 1) or (part and not tolerance):
        raise UserError(
            say(
                "Name the question, and give just one of --source, --tolerance (with --part), --drop,"
                " --credit or --restore.",
                "请指明题目，"
                "并只选用 --source、--tolerance（可带 --part）、--drop、--credit、--restore 中的一个。",
            )
        )
    (db, exam), problems = open_exam(name), list[str]()
    with db.read() as connection:
        questions = exam_questions(connection, exam)
    chosen = [corrections.exam_question(exam, questions, one) for one in named]
    if source:
        changes = [
            corrections.from_text(chosen[0], read_text(source, MAX_FILE_BYTES), str(source.with_suffix("")))
        ]
    elif tolerance:
        changes = [corrections.with_tolerance(question, part, tolerance) for question in chosen]
    elif ways:
        changes = [corrections.Change(ways[0], question) for question in chosen]
    elif chosen:
        bank = instructors_bank()
        changes = [corrections.from_bank(bank, question) for question in chosen]
    else:
        bank = instructors_bank()
        changes = corrections.edited_in_bank(bank, exam, questions, problems)
        if note := corrections.not_in_bank_note(bank, questions):
            shell.warn(note)
    outcome = regrading.regrade(db, exam.name, changes, reason, apply, shell.now(), _with_bar)
    if as_json:
        shell.show_json(regraded_json(outcome) | {"problems": problems})
    elif changes or not problems:
        shell.show(regraded_text(outcome))
    shell.finish([*problems, *outcome.flags])


@click.command(
    help=say(
        "Print a question as the exam stores it, to correct and give to `exam regrade --source`.",
        "输出考试中保存的题目源文件，更正后可交给 `exam regrade --source`。",
    ),
    epilog="\b\nquizzer exam source midterm metrics/precision > fixed.md",
)
@click.argument("name")
@click.argument("question")
@shell.json_option
def source(name: str, question: str, as_json: bool) -> None:
    db, exam = open_exam(name)
    with db.read() as connection:
        stored = corrections.exam_question(exam, exam_questions(connection, exam), question)
    if as_json:
        shell.show_json({"question": stored.id, "source": corrections.source_text(stored)})
    else:
        click.echo(printable(corrections.source_text(stored)), nl=False)
