"""Markdown to the one document model that every printer reads."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.token import Token

from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.render.dollars import Dollars
from quizzer.render.wrapping import is_chinese

if TYPE_CHECKING:
    from quizzer.render.figure import Figure

MAX_FIGURES = 50
MAX_BOX_LINES = 25
MAX_LINK = 2_000
SAFE_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
NUMBER = re.compile(r"[-+−]?[\d.,]+%?|[-–—]?")


# Named tuples, because defining a dataclass costs start-up time.
class Span(NamedTuple):
    """A run of one style. Spans are flat, so nested emphasis costs no recursion."""

    kind: Literal["text", "code", "maths", "display", "break"]
    text: str = ""
    bold: bool = False
    italic: bool = False
    link: str = ""
    line: int = 0  # Where a formula starts in the source.


class Paragraph(NamedTuple):
    spans: list[Span]


class Heading(NamedTuple):
    level: int
    spans: list[Span]


class Code(NamedTuple):
    text: str


class Quote(NamedTuple):
    blocks: list[Block]


class Items(NamedTuple):
    start: int | None  # None for bullets.
    items: list[list[Block]]
    tight: bool


class Table(NamedTuple):
    aligns: list[str]
    rows: list[list[list[Span]]]  # The header comes first.


class Plot(NamedTuple):
    figure: Figure


class AnswerBox(NamedTuple):
    lines: int


class Rule(NamedTuple):
    pass


Block = Paragraph | Heading | Code | Quote | Items | Table | Plot | AnswerBox | Rule


def parse(markdown: str) -> list[Block]:
    dollars = Dollars(printable(markdown.replace("\r\n", "\n").expandtabs(4)))
    return _Reader(dollars, _parser().parse(dollars.text)).blocks()


def all_spans(blocks: Sequence[Block]) -> Iterator[list[Span]]:
    """Every paragraph, heading and cell, in reading order."""
    for block in blocks:
        match block:
            case Paragraph(spans) | Heading(_, spans):
                yield spans
            case Quote(inner):
                yield from all_spans(inner)
            case Items(_, items):
                for item in items:
                    yield from all_spans(item)
            case Table(_, rows):
                for row in rows:
                    yield from row


def one_line(markdown: str) -> list[Span]:
    """The whole text as one run of spans, with no breaks or displayed formulas."""
    # A title such as "1. Precision" or an answer such as "-" is not a list.
    if "\n" not in markdown.strip():
        dollars = Dollars(printable(markdown.expandtabs(1)).strip())
        runs = [_Reader(dollars).spans(_parser().parseInline(dollars.text)[0])]
    else:
        runs = list(_runs(parse(markdown)))
    spans = [span for run in runs for span in (Span("break"), *run)][1:]
    return [_in_line(span) for span in spans]


def _runs(blocks: list[Block]) -> Iterator[list[Span]]:
    for block in blocks:
        if isinstance(block, Code):
            yield [Span("code", " ".join(block.text.split()))]
        elif isinstance(block, Plot):
            yield [Span("text", say("[figure]", "[图]"))]
        else:
            yield from all_spans([block])


def _in_line(span: Span) -> Span:
    if span.kind == "break":
        return Span("text", " ")
    return span._replace(kind="maths") if span.kind == "display" else span


def split_at_displays(spans: list[Span]) -> Iterator[list[Span] | Span]:
    """A paragraph's runs of text, and the displayed formulas between them."""
    run: list[Span] = []
    for span in spans:
        if span.kind == "display":
            yield from _unless_blank(run)
            yield span
            run = []
        elif run:
            run.append(span)
        elif text := span.text.lstrip():
            run.append(span._replace(text=text))
    yield from _unless_blank(run)


def _unless_blank(run: list[Span]) -> Iterator[list[Span]]:
    while run and not run[-1].text.strip():
        run.pop()
    if run:
        yield run


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return len(url) <= MAX_LINK and bool(SAFE_LINK.match(url))


def _dense_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Short rows are filled with empty cells, so a row far shorter than the header ends a wide table."""
    if not table(state, start, end, True):
        return False
    bars = (state.src.count("|", state.bMarks[line], state.eMarks[line]) for line in range(start + 1, end))
    least = next(bars) // 8
    if silent or not least:
        return table(state, start, end, silent)
    stop = next((line for line, count in enumerate(bars, start + 2) if count < least), end)
    return table(state, start, stop, False)


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False}).enable("table")
    parser.block.ruler.at("table", _dense_table, {"alt": ["paragraph", "reference"]})
    return parser


class _Reader:
    """Builds blocks from markdown-it's flat stream of tokens."""

    def __init__(self, dollars: Dollars, tokens: Sequence[Token] = ()) -> None:
        self.dollars = dollars
        self.tokens = iter(tokens)
        self.figures = 0
        self.loose = False
        # A long address can be defined once and cited over and over.
        self.link_room = 10 * len(dollars.text)

    def blocks(self) -> list[Block]:
        """The blocks up to the end of the open container."""
        return [self._block(token) for token in self._children()]

    def _children(self) -> Iterator[Token]:
        for token in self.tokens:
            if token.nesting < 0:
                return
            yield token

    def _block(self, token: Token) -> Block:
        match token.type:
            case "paragraph_open":
                self.loose |= not token.hidden
                return Paragraph(self._inline())
            case "heading_open":
                return Heading(int(token.tag[1]), [_in_line(span) for span in self._inline()])
            case "blockquote_open":
                return Quote(self.blocks())
            case "bullet_list_open":
                return self._items(None)
            case "ordered_list_open":
                return self._items(int(token.attrs.get("start", 1)))
            case "table_open":
                return self._table()
            case "hr":
                return Rule()
        return self._fence(token.info.strip(), self.dollars.restore(token.content).rstrip("\n"))

    def _inline(self) -> list[Span]:
        return [span for token in self._children() for span in self.spans(token)]

    def _items(self, start: int | None) -> Items:
        outer, self.loose = self.loose, False
        items = [self.blocks() for _ in self._children()]
        tight, self.loose = not self.loose, outer
        return Items(start, items, tight)

    def _table(self) -> Table:
        rows, styles = [], []
        for _section in self._children():
            for _row in self._children():
                row = []
                for cell in self._children():
                    styles.append(str(cell.attrs.get("style", "")).removeprefix("text-align:"))
                    row.append([_in_line(span) for span in self._inline()])
                rows.append(row)
        columns = zip(styles, zip(*rows, strict=True), strict=False)
        return Table([style or _natural_align(column[1:]) for style, column in columns], rows)

    def _fence(self, info: str, text: str) -> Block:
        if info == "answer-box":
            lines = int(text) if re.fullmatch(r"[0-9]{1,9}", text.strip()) else 2
            return AnswerBox(max(1, min(lines, MAX_BOX_LINES)))
        if info != "figure":
            return Code(text)
        from quizzer.render.figure import BadFigure, read_figure

        self.figures += 1
        try:
            if self.figures > MAX_FIGURES:
                raise BadFigure(say(f"over {MAX_FIGURES} figures", f"图超过了 {MAX_FIGURES} 幅"))
            return Plot(read_figure(text))
        except BadFigure as error:
            reason = printable(str(error))
            return Paragraph([Span("text", say(f"[Figure not shown: {reason}]", f"[图无法显示：{reason}]"))])

    def spans(self, inline: Token) -> list[Span]:
        spans: list[Span] = []
        depth = {"strong": 0, "em": 0}
        link = ""
        for token in inline.children or []:
            if token.tag in depth:
                depth[token.tag] += token.nesting
            elif token.tag == "a":
                link = str(token.attrs.get("href", ""))
            else:
                for span in self._leaves(token):
                    self.link_room -= len(link)
                    link = link if self.link_room >= 0 else ""
                    spans.append(span._replace(bold=depth["strong"] > 0, italic=depth["em"] > 0, link=link))
        return _soften(spans)

    def _leaves(self, token: Token) -> Iterator[Span]:
        if token.type == "hardbreak":
            yield Span("break")
        elif token.type == "softbreak":
            yield Span("text", "\n")
        elif token.type == "code_inline":
            yield Span("code", _clean(self.dollars.restore(token.content)))
        elif token.type == "image":
            yield Span("text", _clean(self.dollars.restore(f"![{token.content}]({token.attrs['src']})")))
        else:
            for piece in self.dollars.split(token.content):
                if not isinstance(piece, str):
                    yield Span("display" if piece.display else "maths", piece.latex, line=piece.line)
                elif text := _clean(piece):
                    yield Span("text", text)


def _clean(text: str) -> str:
    """Entities can spell control characters, so text is cleaned again once they are decoded."""
    return printable(text).replace("\n", " ").replace("\t", " ")


def _soften(spans: list[Span]) -> list[Span]:
    """A soft line break is a space, except in Chinese."""
    softened = []
    for place, span in enumerate(spans):
        if span.text == "\n":
            before = spans[place - 1].text[-1:] if place else ""
            after = spans[place + 1].text[:1] if place + 1 < len(spans) else ""
            if is_chinese(before + after):
                continue
            span = span._replace(text=" ")
        softened.append(span)
    return softened


def _natural_align(cells: Sequence[list[Span]]) -> str:
    texts = ["".join(span.text for span in cell) for cell in cells]
    return "right" if any(texts) and all(map(NUMBER.fullmatch, texts)) else "left"
