"""Tables that fit the terminal: long cells wrap, and many columns go in groups that repeat the first."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len

from quizzer.render.document import Table
from quizzer.render.terminal_text import DIM, Styled, paint, styled
from quizzer.render.wrapping import pad, words

GAP = 2
NARROWEST = 14  # A column is not wrapped to less than this to save a group.


def table_lines(table: Table, width: int, colour: bool) -> list[str]:
    rows = [[styled(cell, bold=place == 0) for cell in row] for place, row in enumerate(table.rows)]
    least, natural = _sizes(rows, width)
    lines: list[str] = []
    for group in _groups(least, width):
        sizes = _widened([least[place] for place in group], [natural[place] for place in group], width)
        aligns = [table.aligns[place] for place in group]
        header, *body = (_row([row[place] for place in group], sizes, aligns, colour) for row in rows)
        rule = paint((" " * GAP).join("─" * size for size in sizes), DIM, colour)
        lines += ["", *(header if any(header) else []), rule, *(line for row in body for line in row)]
    return lines[1:]


def column_groups(table: Table, width: int) -> list[list[int]]:
    """The columns that fit side by side in so many characters. Each group starts with column 0."""
    least, _ = _sizes([[styled(cell) for cell in row] for row in table.rows], width)
    return list(_groups(least, width))


def _sizes(rows: list[list[Styled]], width: int) -> tuple[list[int], list[int]]:
    """The least width of each column, and the width at which it does not wrap."""
    columns = list(zip(*rows, strict=True))
    natural = [max(1, *(cell_len(cell.text) for cell in column)) for column in columns]
    half = max(2, (width - GAP) // 2)
    least = [
        min(size, half, max(NARROWEST, *map(_longest_word, column)))
        for size, column in zip(natural, columns, strict=True)
    ]
    return least, natural


def _longest_word(cell: Styled) -> int:
    return max(cell_len(word.rstrip(" ")) for word in words(cell.text))


def _groups(sizes: list[int], width: int) -> Iterator[list[int]]:
    group, used = [0], sizes[0]
    for place, size in enumerate(sizes[1:], 1):
        if len(group) > 1 and used + GAP + size > width:
            yield group
            group, used = [0], sizes[0]
        group.append(place)
        used += GAP + size
    yield group


def _widened(sizes: list[int], natural: list[int], width: int) -> list[int]:
    """Share the spare room between the columns that would wrap, the narrowest first."""
    for _ in range(width - sum(sizes) - GAP * (len(sizes) - 1)):
        cramped = [place for place, size in enumerate(sizes) if size < natural[place]]
        if not cramped:
            break
        sizes[min(cramped, key=sizes.__getitem__)] += 1
    return sizes


def _row(cells: list[Styled], sizes: list[int], aligns: list[str], colour: bool) -> list[str]:
    wrapped = [cell.lines(size, colour) for cell, size in zip(cells, sizes, strict=True)]
    lines = []
    for level in zip_longest(*wrapped, fillvalue=("", 0)):
        parts = zip(level, sizes, aligns, strict=True)
        lines.append((" " * GAP).join(pad(text, size, align, used) for (text, used), size, align in parts))
    return [line.rstrip(" ") for line in lines]
