"""Markdown to a safe HTML fragment. The stylesheet styles it inside an element of class `markdown`."""

from functools import lru_cache
from html import escape
from itertools import groupby

from quizzer.common.language import current_language
from quizzer.render import document as doc
from quizzer.render.maths_html import maths_html

_LONGEST_KEPT = 1000


def to_html(markdown: str) -> str:
    """A question's variants share most of their prompts, options and feedback, so short texts are kept."""
    return (_html if len(markdown) <= _LONGEST_KEPT else _html.__wrapped__)(markdown, current_language())


@lru_cache(maxsize=8192)
def _html(markdown: str, _language: str) -> str:
    """The language is part of the cache's key, since a figure is described in it."""
    return _blocks(doc.parse(markdown))


def to_inline_html(markdown: str) -> str:
    """Phrasing content only, for a label, heading or cell."""
    kept = len(markdown) <= _LONGEST_KEPT
    return (_inline_html if kept else _inline_html.__wrapped__)(markdown, current_language())


@lru_cache(maxsize=2048)
def _inline_html(markdown: str, _language: str) -> str:
    return _spans(doc.one_line(markdown))


def _blocks(blocks: list[doc.Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: doc.Block) -> str:
    match block:
        case doc.Paragraph(spans):
            return "\n".join(map(_run, doc.split_at_displays(spans)))
        case doc.Heading(level, spans):
            return f"<h{level}>{_spans(spans)}</h{level}>"
        case doc.Code(text):
            return f"<pre><code>{escape(text)}</code></pre>"
        case doc.Quote(blocks):
            return f"<blockquote>{_blocks(blocks)}</blockquote>"
        case doc.Items(start, items, tight):
            inside = "".join(f"<li>{_blocks(item)}</li>" for item in items)
            spacing = ' class="tight"' if tight else ""
            return (
                f"<ul{spacing}>{inside}</ul>"
                if start is None
                else f'<ol start="{start}"{spacing}>{inside}</ol>'
            )
        case doc.Table(aligns, [header, *body]):
            rows = "".join(_row(row, aligns, "td") for row in body)
            head = _row(header, aligns, "th")
            return f'<div class="scroll"><table><thead>{head}</thead><tbody>{rows}</tbody></table></div>'
        case doc.Plot(figure):
            from quizzer.render.svg import to_svg

            return f"<figure>{to_svg(figure)}</figure>"
        case doc.AnswerBox(lines):
            return f'<div class="answer-box">{"<div></div>" * lines}</div>'
    return "<hr>"


def _run(run: list[doc.Span] | doc.Span) -> str:
    if isinstance(run, list):
        return f"<p>{_spans(run)}</p>"
    return f'<div class="formula">{maths_html(run.text, True)}</div>'


def _row(cells: list[list[doc.Span]], aligns: list[str], tag: str) -> str:
    scope = ' scope="col"' if tag == "th" else ""
    pairs = zip(cells, aligns, strict=True)
    inside = "".join(f'<{tag}{scope} class="{align}">{_spans(cell)}</{tag}>' for cell, align in pairs)
    return f"<tr>{inside}</tr>"


def _spans(spans: list[doc.Span]) -> str:
    pieces = []
    for link, run in groupby(spans, key=lambda span: span.link):
        inside = "".join(map(_span, run))
        pieces.append(f'<a href="{escape(link)}" rel="noopener noreferrer">{inside}</a>' if link else inside)
    return "".join(pieces)


def _span(span: doc.Span) -> str:
    if span.kind == "break":
        return "<br>"
    text = maths_html(span.text, False) if span.kind == "maths" else escape(span.text)
    for tag, applies in (("code", span.kind == "code"), ("em", span.italic), ("strong", span.bold)):
        if applies:
            text = f"<{tag}>{text}</{tag}>"
    return text
