"""Markdown to terminal text."""

from rich.cells import chop_cells

from quizzer.render import document as doc
from quizzer.render.mathml import BadLatex, to_mathml
from quizzer.render.maths_display import display_lines
from quizzer.render.terminal_table import table_lines
from quizzer.render.terminal_text import CYAN, DIM, paint, styled
from quizzer.render.wrapping import GLUE

NARROWEST = 10
INDENT = "  "


def to_terminal(markdown: str, width: int = 80, colour: bool = False) -> str:
    """Wrapped text with no final newline. It holds ANSI codes only if `colour`."""
    return "\n".join(_blocks(doc.parse(markdown), width, colour))


def to_line(markdown: str) -> str:
    """Plain text on one line."""
    return styled(doc.one_line(markdown)).text.replace(GLUE, " ").strip()


def _blocks(blocks: list[doc.Block], width: int, colour: bool, tight: bool = False) -> list[str]:
    return _stacked([_block(block, max(width, NARROWEST), colour) for block in blocks], tight)


def _stacked(parts: list[list[str]], tight: bool = False) -> list[str]:
    lines: list[str] = []
    for part in parts:
        lines += part if tight or not lines or not part else ["", *part]
    return lines


def _block(block: doc.Block, width: int, colour: bool) -> list[str]:
    match block:
        case doc.Paragraph(spans):
            return _stacked([_run(run, width, colour) for run in doc.split_at_displays(spans)])
        case doc.Heading(level, spans):
            lines = styled(spans, bold=True).lines(width, colour)
            rule = ("═" if level == 1 else "─") * max(size for _, size in lines)
            return [text for text, _ in lines] + ([paint(rule, DIM, colour)] if level <= 2 else [])
        case doc.Code(text):
            pieces = (piece for line in text.split("\n") for piece in chop_cells(line, width - 2) or [""])
            return _indented(list(pieces), CYAN, colour)
        case doc.Quote(blocks):
            return [
                f"{paint('│', DIM, colour)} {line}".rstrip() for line in _blocks(blocks, width - 2, colour)
            ]
        case doc.Items():
            return _items(block, width, colour)
        case doc.Table():
            return table_lines(block, width, colour)
        case doc.Plot(figure):
            from quizzer.render.terminal_figure import figure_lines

            return list(figure_lines(figure, width, colour))
        case doc.AnswerBox(count):
            return _stacked([[paint("_" * width, DIM, colour)]] * count)
        case doc.Rule():
            return [paint("─" * width, DIM, colour)]


def _run(run: list[doc.Span] | doc.Span, width: int, colour: bool) -> list[str]:
    if isinstance(run, list):
        return [text for text, _ in styled(run).lines(width, colour)]
    try:
        lines = display_lines(to_mathml(run.text, True), width - len(INDENT))
    except BadLatex:
        lines = _run([run], width - len(INDENT), False)
    return _indented(lines, CYAN, colour)


def _indented(lines: list[str], style: str, colour: bool) -> list[str]:
    return [INDENT + paint(line, style, colour) if line.strip() else "" for line in lines]


def _items(block: doc.Items, width: int, colour: bool) -> list[str]:
    numbers = range(block.start or 0, (block.start or 0) + len(block.items))
    markers = ["• " if block.start is None else f"{number}. " for number in numbers]
    size = len(markers[-1])
    parts = []
    for marker, item in zip(markers, block.items, strict=True):
        first, *rest = _blocks(item, width - size, colour, block.tight) or [""]
        parts.append([(marker.rjust(size) + first).rstrip(), *(line and " " * size + line for line in rest)])
    return _stacked(parts, block.tight)
