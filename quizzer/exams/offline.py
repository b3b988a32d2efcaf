"""A paper as one web page that needs no network. Options go by letter, as their names give keys away."""

from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from quizzer.bank import Part
from quizzer.common.language import current_language, say
from quizzer.exams.exam import Exam, Sitting
from quizzer.exams.paper_text import item_heading, paper_heading, part_prompt
from quizzer.grading.feedback import instruction
from quizzer.grading.papers import Item, Paper
from quizzer.render.html import to_html
from quizzer.render.page import to_page
from quizzer.render.question import options, paragraphs, stem


class Prose(NamedTuple):
    """Markdown among a page's HTML. Drawing its figures is the slow step, which any process can take."""

    markdown: str


Piece = str | Prose


def _inputs(item: Item, part: Part, name: str) -> Iterator[Piece]:
    if part.kind == "choice":
        kind = "checkbox" if part.choosing.many else "radio"
        for letter, text in options(item.variant, part).items():
            yield f'<label class="option"><input type="{kind}" name="{name}" value="{letter}"><div>'
            yield from (Prose(f"**{letter}.** {text}"), "</div></label>")
        return
    yield f'<p class="muted" id="how-{name}">{escape(instruction(item.variant, part))}</p>'
    shared = (
        f'name="{name}" aria-labelledby="ask-{name}" aria-describedby="how-{name}"'
        ' spellcheck="false" autocapitalize="off" autocorrect="off"'
    )
    yield (
        f'<textarea rows="7" {shared}></textarea>'
        if part.kind == "derivation"
        else f'<input type="text" {shared}>'
    )


def _item(item: Item) -> Iterator[Piece]:
    yield Prose(paragraphs(item_heading(item), stem(item.variant)))
    for part in item.variant.question.parts:
        number, name = item.number, escape(f"{item.number}-{part.name}")
        every = say("Select all that apply.", "请选出所有符合的选项。") if part.choosing.many else ""
        yield f'<fieldset data-item="{number}" data-part="{escape(part.name)}" aria-labelledby="ask-{name}">'
        yield from (f'<div id="ask-{name}">', Prose(part_prompt(item, part, every)), "</div>")
        yield from (*_inputs(item, part, name), "</fieldset>")


def _controls() -> str:
    clear = say("Erase my answers from this computer", "从这台电脑上清除我的答案")
    sure = say("Erase every answer on this page? Save them first.", "要清除本页的全部答案吗？请先保存。")
    saved = say("Now hand in the file from your downloads.", "请提交下载文件夹中的这个文件。")
    no_draft = say(
        "This browser keeps no draft. Save before you close the page.",
        "此浏览器无法保留草稿，请在关闭页面前保存。",
    )
    return f"""<button type="button" id="clear" data-question="{sure}">{clear}</button>
<footer><button type="button" id="save">{say("Save answers.json", "保存 answers.json")}</button>
<span id="count" class="muted"></span>
<span role="status"><span id="saved" hidden>{saved}</span>
<strong id="no-draft" hidden>{no_draft}</strong></span>
</footer>"""


def offline_pieces(exam: Exam, sitting: Sitting, paper: Paper) -> list[Piece]:
    how = say(
        "A draft stays in this browser as you type. At the end, save answers.json and hand it in.",
        "输入的内容会作为草稿保留在此浏览器中。答完后，请保存 answers.json 并提交该文件。",
    )
    total = sum(len(item.variant.question.parts) for item in paper.items)
    counted = say(f"{{}} of {total} answered", f"已答 {{}} / {total}")
    needs_script = say("Turn on JavaScript to save your answers.", "请启用 JavaScript，否则无法保存答案。")
    return [
        Prose(paragraphs(paper_heading(exam, sitting), how)),
        f"<noscript><strong>{needs_script}</strong></noscript>",
        f'<form autocomplete="off" data-student="{escape(paper.student)}" data-paper="{paper.id}"'
        f' data-counted="{counted}">',
        *(piece for item in paper.items for piece in _item(item)),
        _controls(),
        "</form>",
    ]


def offline_page(title: str, pieces: Sequence[Piece]) -> bytes:
    body = "\n".join(to_html(one.markdown) if isinstance(one, Prose) else one for one in pieces)
    script, style = (
        files(__package__).joinpath(f"offline.{kind}").read_text("utf-8") for kind in ("js", "css")
    )
    return to_page(title, body, current_language(), script, style).encode()
