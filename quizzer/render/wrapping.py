"""Measuring and breaking lines of English and Chinese in a terminal."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells

GLUE = "\xa0"  # A space that breaks only when nothing else can.
OPENING = "（［｛〈《「『【〔“‘([{"
CLOSING = "，。、；：！？）］｝〉》」』】〕”’…％,.;:!?)]}%"
# Written as what it is not, because the ranges of Chinese take milliseconds to compile.
MAYBE_CHINESE = re.compile("[^\x00-\u2e7f]")


def is_chinese(text: str) -> bool:
    """Whether any character is of a script that is written without spaces."""
    return any(cell_len(char) == 2 for char in MAYBE_CHINESE.findall(text))


def pad(text: str, width: int, align: str = "left", size: int | None = None) -> str:
    """`size` is the text's width, if it holds colour codes."""
    spare = width - (cell_len(text) if size is None else size)
    before = {"left": 0, "center": spare // 2, "right": spare}[align]
    return " " * before + text + " " * (spare - before)


def words(text: str) -> Iterator[str]:
    """The text, cut wherever a line may break. Spaces stay with the word before them."""
    start = 0
    last, last_wide = "", False
    for place, char in enumerate(text):
        if char == " ":
            continue
        wide = char > "\u2e7f" and cell_len(char) == 2
        spaced = text[place - 1 : place] == " "
        closes = char in CLOSING and not (spaced and char == ".")
        if last and (spaced or wide or last_wide) and not closes and last not in OPENING and cell_len(char):
            yield text[start:place]
            start = place
        last, last_wide = char, wide
    yield text[start:]


def wrap(text: str, width: int) -> list[str]:
    """Lines that join up to the text again: each keeps the spaces at which it was broken."""
    lines: list[list[str]] = [[]]
    used = 0
    for word in words(text):
        for piece in _fitting(word, width):
            if used and used + cell_len(piece.rstrip(" " + GLUE)) > width:
                lines.append([])
                used = 0
            lines[-1].append(piece)
            used += cell_len(piece)
    return ["".join(line) for line in lines]


def _fitting(word: str, width: int) -> Iterator[str]:
    if cell_len(word.rstrip(" ")) <= width:
        yield word
        return
    for part in re.split(f"(?<={GLUE})", word):
        bare = part.rstrip(" " + GLUE)
        *whole, rest = chop_cells(bare, width) or [""]
        yield from whole
        yield rest + part[len(bare) :]
