"""Runs of spans as wrapped terminal lines."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len

from quizzer.render.document import Span
from quizzer.render.mathml import BadLatex, to_mathml
from quizzer.render.maths_text import RELATIONS, maths_line
from quizzer.render.wrapping import GLUE, wrap

BOLD, DIM, ITALIC, UNDERLINE, CYAN = "1", "2", "3", "4", "36"
SHORT_FORMULA = 24  # Up to this width, a formula or a piece of code is kept on one line.


class Styled(NamedTuple):
    """Plain text, with the ANSI style of each character."""

    text: str
    styles: list[str]

    def lines(self, width: int, colour: bool) -> list[tuple[str, int]]:
        """Each line, and its width."""
        lines = []
        start = 0
        for paragraph in self.text.split("\n"):
            bare = paragraph.lstrip(" ")
            start += len(paragraph) - len(bare)
            for line in wrap(bare, width):
                shown = line.replace(GLUE, " ").rstrip(" ")
                styles = self.styles[start : start + len(shown)]
                lines.append((_painted(shown, styles) if colour else shown, cell_len(shown)))
                start += len(line)
            start += 1
        return lines


def paint(text: str, style: str, colour: bool = True) -> str:
    return f"\x1b[{style}m{text}\x1b[0m" if colour and style and text else text


def _painted(text: str, styles: list[str]) -> str:
    runs = groupby(zip(styles, text, strict=True), key=lambda pair: pair[0])
    return "".join(paint("".join(char for _, char in run), style) for style, run in runs)


def styled(spans: Sequence[Span], bold: bool = False) -> Styled:
    pieces: list[tuple[str, str]] = []
    for link, run in groupby(spans, key=lambda span: span.link):
        linked = [(_text(span), _style(span, bold)) for span in run]
        pieces += linked
        if link and "".join(text for text, _ in linked) != link.removeprefix("mailto:"):
            pieces.append((f" ({link})", DIM))
    return Styled("".join(text for text, _ in pieces), [style for text, style in pieces for _ in text])


def _style(span: Span, bold: bool) -> str:
    wanted = {BOLD: bold or span.bold, ITALIC: span.italic, UNDERLINE: span.link, CYAN: span.kind != "text"}
    return ";".join(code for code, applies in wanted.items() if applies)


def _text(span: Span) -> str:
    if span.kind == "break":
        return "\n"
    if span.kind == "text":
        return span.text
    text = span.text if span.kind == "code" else inline_maths(span.text)
    if cell_len(text) <= SHORT_FORMULA:
        return text.replace(" ", GLUE)
    return text if span.kind == "code" else re.sub(f"(?<![-+,;·×{RELATIONS}]) ", GLUE, text)


def inline_maths(latex: str) -> str:
    try:
        return maths_line(to_mathml(latex, False))
    except BadLatex:
        return " ".join(latex.split())
