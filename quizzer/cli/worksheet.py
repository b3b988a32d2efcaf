"""quizzer worksheet"""

from itertools import count as numbers_from
from pathlib import Path
from random import Random

import click

from quizzer.cli import shell
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape

MAX_COUNT = 500


def _free_paths(folder: Path) -> list[Path]:
    """Names that overwrite nothing, since an earlier answers.json may hold unmarked work."""
    candidates = (
        [folder / f"worksheet{tail}.html", folder / f"worksheet{tail}.txt", folder / f"answers{tail}.json"]
        for tail in (f"-{number}" if number > 1 else "" for number in numbers_from(1))
    )
    return next(paths for paths in candidates if not any(path.exists() for path in paths))


@click.command(
    help=say(
        "Write questions to read, as a web page and as text, and an answers.json to fill in.",
        "生成练习卷（网页和文本两种格式）以及待填写的 answers.json。",
    ),
    epilog="\b\nquizzer worksheet metrics regularization --count 8",
)
@click.argument("names", metavar="[TOPIC or QUESTION]...", nargs=-1, shell_complete=shell.complete_names)
@click.option(
    "--count",
    type=click.IntRange(1, MAX_COUNT),
    default=10,
    metavar="N",
    show_default=True,
    help=say("How many questions.", "题目数量。"),
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help=say("Where to write them.", "输出目录。"),
)
@shell.without_option
@shell.seed_option
@shell.student_option
@shell.json_option
def worksheet(
    names: tuple[str, ...],
    count: int,
    out: Path,
    without: frozenset[str],
    seed: int | None,
    student: str,
    as_json: bool,
) -> None:
    from quizzer.grading.papers import new_paper, store_papers
    from quizzer.render.html import to_html
    from quizzer.render.page import to_page
    from quizzer.render.terminal import to_terminal
    from quizzer.study.worksheet import blank_answers, draw_worksheet, worksheet_text

    bank, language = shell.current_bank(), current_language()
    problems: list[str] = []
    with shell.working():
        variants = draw_worksheet(bank, bank.select(names), count, Random(seed), without, problems)
    paper = new_paper("worksheet", student, language, [(v, v.question.points) for v in variants], shell.now())
    out.mkdir(parents=True, exist_ok=True)
    page, text, answers = _free_paths(out)
    markdown = worksheet_text(paper, answers.name)
    with shell.current_store().write() as connection:
        store_papers(connection, [paper])
    with shell.working():
        page.write_text(to_page(paper.id, to_html(markdown), language), encoding="utf-8")
        text.write_text(to_terminal(markdown) + "\n", encoding="utf-8")
    answers.write_text(blank_answers(paper), encoding="utf-8")
    if as_json:
        shell.show_json({"paper": paper.id, "page": str(page), "text": str(text), "answers": str(answers)})
    else:
        to_read, also, to_fill = (escape(str(path)) for path in (page, text, answers))
        grade = f'quizzer grade "{to_fill}"' if " " in str(answers) else f"quizzer grade {to_fill}"
        shell.show(
            say(
                f"1. Read the questions in {to_read} or {also}.\n2. Fill in {to_fill}.\n3. Run: {grade}",
                f"1. 在 {to_read} 或 {also} 中查看题目。\n2. 填写 {to_fill}。\n3. 运行：{grade}",
            )
        )
    shell.finish(problems)
