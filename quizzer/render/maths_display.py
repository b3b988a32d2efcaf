"""Displayed formulas in the terminal: lines of working, matrices in rows, and breaks at operators."""

import re
from itertools import zip_longest
from xml.etree.ElementTree import Element

from rich.cells import cell_len

from quizzer.render.mathml import flatten, is_aligned, rows_of
from quizzer.render.maths_text import RELATIONS, Atom, Grid, join, row_atoms, spaced
from quizzer.render.wrapping import pad, wrap

# The top, middle and bottom of each tall bracket.
TALL = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "[": "⎡⎢⎣", "]": "⎤⎥⎦", "{": "⎧⎨⎩", "}": "⎫⎬⎭", "|": "│││", "‖": "║║║"}
HANG = 2


def display_lines(root: Element, width: int) -> list[str]:
    elements = list(flatten(root))
    if not (elements and is_aligned(elements[0]) and len(elements) == 1):
        return _lines(row_atoms([root]), width, 0, None)
    rows = rows_of(elements[0])
    lefts = [join(row_atoms(row[:1])) if len(row) > 1 else "" for row in rows]
    lines = [row_atoms(row) for row in rows]
    sizes = [cell_len(left) + 1 if left else 0 for left in lefts]
    column = max(sizes, default=0)
    longest = max((cell_len(join(line)) - size for line, size in zip(lines, sizes, strict=True)), default=0)
    if column + longest > width and column > width // 4:
        column = HANG
    return [
        text
        for line, size in zip(lines, sizes, strict=True)
        for text in _lines(line, width, max(column - size, 0), column)
    ]


def _lines(atoms: list[Atom], width: int, indent: int, column: int | None) -> list[str]:
    """`column` is where a continuation that starts with a relation goes."""
    if any(atom.grid for atom in atoms) and (lines := _with_grids(atoms, width - indent)):
        return [" " * indent + line for line in lines]
    text = join(atoms)
    if column is None:
        first = re.search(f" [{RELATIONS}] ", text)
        column = cell_len(text[: first.start() + 1]) if first else HANG
        column = column if column <= width // 4 else HANG
    return _broken(text, width, indent, column)


def _broken(text: str, width: int, indent: int, column: int) -> list[str]:
    lines = []
    costs = break_costs(text)
    start = 0
    while start < len(text):
        room = max(width - indent, 2)
        end = _line_end(text, costs, start, room)
        lines.append(" " * indent + text[start:end].rstrip())
        start = end + len(text[end : end + 9]) - len(text[end : end + 9].lstrip())
        cost = costs.get(start - 1, 9)
        indent = 0 if cost == 0 else column if cost == 1 else column + HANG
    return lines


def _line_end(text: str, costs: dict[int, int], start: int, room: int) -> int:
    # Combining marks take no room, so more characters than columns may fit.
    end = min(len(text), start + 2 * room)
    while (excess := cell_len(text[start:end]) - room) > 0:
        end -= (excess + 1) // 2
    if end == len(text):
        return end
    # A break that leaves the line nearly empty is the last resort.
    places = [
        (place - start < room // 5, costs[place], -place)
        for place in range(start + 1, end + 1)
        if place in costs
    ]
    return -min(places)[2] if places else end


def break_costs(text: str) -> dict[int, int]:
    """How bad a break at each space is: best between formulas, then before a relation, then before a sign."""
    costs = {}
    depth = 0
    for place, char in enumerate(text):
        depth = max(0, depth + (char in "([{") - (char in ")]}"))
        after = text[place + 1 : place + 2]
        if char == "/" and text[place - 1 : place] == ")":
            costs[place] = 3 * depth + 3
        if char != " ":
            continue
        if text[place - 1 : place] == " " or after == " ":
            rank = 0
        elif after in RELATIONS:
            rank = 1
        elif text[place + 1 : place + 3] in ("+ ", "- ", "± ") or text[place - 1] in ",;":
            rank = 2
        else:
            rank = 3 if after in "·×" else 30
        costs[place] = 3 * depth + rank
    return costs


def _with_grids(atoms: list[Atom], width: int) -> list[str]:
    """The formula with its matrices in rows; nothing if one of them is too wide for that."""
    terms: list[list[list[str]]] = [[]]
    for space, atom in spaced(atoms):
        if atom.kind in ("relation", "sign") or atom.gap > 1:
            terms.append([])
        terms[-1] += [[space], _grid_lines(atom.grid) if atom.grid else [atom.text + atom.script]]
    rows: list[list[list[str]]] = [[]]
    for term in terms:
        if _size(term) > width:
            return _stacked_cases(atoms, width)
        if _size(rows[-1]) + _size(term) > width:
            rows.append([])
        rows[-1] += term
    return [line for row in rows if row for line in ("", *_side_by_side(row))][1:]


def _stacked_cases(atoms: list[Atom], width: int) -> list[str]:
    """Cases too wide for one line each go under what they define."""
    grid = atoms[-1].grid
    if not grid or grid.opening != "{":
        return []
    lines = [
        line
        for row in grid.cells
        for place, cell in enumerate(row)
        for line in _broken(cell, width - 4, 4 if place else 0, HANG)
    ]
    tall = _tall("{", len(lines))
    head = [line.rstrip() for line in wrap(join(atoms[:-1]), width)]
    return head + [f"  {bracket} {line}" for bracket, line in zip(tall, lines, strict=True)]


def _size(boxes: list[list[str]]) -> int:
    return sum(max(map(cell_len, box)) for box in boxes)


def _side_by_side(boxes: list[list[str]]) -> list[str]:
    height = max(map(len, boxes))
    columns = []
    for box in boxes:
        above = (height - 1) // 2 - (len(box) - 1) // 2
        size = _size([box])
        columns.append([pad(line, size) for line in [""] * above + box + [""] * (height - above - len(box))])
    return ["".join(line).rstrip() for line in zip(*columns, strict=True)]


def _grid_lines(grid: Grid) -> list[str]:
    align = "left" if grid.opening == "{" else "right"
    sizes = [max(map(cell_len, column)) for column in zip_longest(*grid.cells, fillvalue="")]
    rows = [
        "  ".join(pad(cell or "", size or 0, align) for cell, size in zip_longest(row, sizes))
        for row in grid.cells
    ] or [""]
    sides = zip(_tall(grid.opening, len(rows)), rows, _tall(grid.closing, len(rows)), strict=True)
    lines = [" ".join(filter(None, line)) for line in sides]
    lines[0] += grid.script
    return lines


def _tall(bracket: str, height: int) -> list[str]:
    if height < 2 or bracket not in TALL:
        return [bracket] * height
    top, middle, bottom = list(TALL[bracket])
    inside = ["⎪" if bracket in "{}" else middle] * (height - 2)
    if inside:
        inside[(height - 3) // 2] = middle
    return [top, *inside, bottom]
