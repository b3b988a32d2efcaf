"""Figures in the terminal. Each series has its own character, so colour is never needed."""

import threading
from functools import lru_cache
from itertools import chain, groupby, product, repeat
from typing import Any

import plotext
from rich.cells import cell_len

from quizzer.render.axes import Range, bar_edges, looks, ranges, x_ticks, y_ticks
from quizzer.render.figure import Figure, Series
from quizzer.render.terminal_text import paint
from quizzer.render.wrapping import GLUE, pad, wrap

MARKERS = {"points": "●○▲□◆×▽■", "line": "⠒•∗∘≈", "dashed": "·╌˜¨", "bars": "█▒░▓"}
FINE = "⠒"  # Stands for a line drawn in Braille dots.
COLOURS = ("34", "31", "32", "35", "33", "36")
WIDEST, ROWS, MOST_ROWS = 72, 15, 21
CELL_SHAPE = 2  # A cell is about twice as tall as it is wide.

_drawing = threading.Lock()  # plotext has one figure for the whole process.


@lru_cache(maxsize=32)
def figure_lines(figure: Figure, width: int, colour: bool) -> tuple[str, ...]:
    width = min(width, WIDEST)
    markers, styles = [], {}
    for series, (hue, shape) in zip(figure.series, looks(figure), strict=True):
        choices = MARKERS["dashed" if series.kind == "line" and series.dashed else series.kind]
        markers.append(choices[shape % len(choices)])
        styles[markers[-1]] = COLOURS[hue % len(COLOURS)]
    with _drawing:
        canvas, keys = _canvas(figure, markers, width)
    size = max(map(cell_len, canvas))
    for series, marker in zip(figure.series, markers, strict=True):
        if series.label:
            keys.append(f"{marker * (3 if series.kind == 'line' else 1)} {series.label}")
    legend = "   ".join(key.replace(" ", GLUE) for key in dict.fromkeys(keys))
    below = [pad(line.strip(), size, "center") for line in wrap(figure.x, size)] + wrap(legend, width)
    lines = [line.replace(GLUE, " ").rstrip() for line in (*wrap(figure.y, width), *canvas, *below)]
    return tuple(_coloured(line, styles) if colour else line for line in lines if line)


def _coloured(line: str, styles: dict[str, str]) -> str:
    runs = groupby(line, key=lambda char: styles.get(FINE if "⠀" <= char <= "⣿" else char, ""))
    return "".join(paint("".join(run), style) for style, run in runs)


def _canvas(figure: Figure, markers: list[str], width: int) -> tuple[list[str], list[str]]:
    """The framed plot, and a key to the bars' names if they do not fit under it."""
    x, y, columns, rows = _frame(figure, width)
    left = y_ticks(figure, y, 10 if rows > 18 else 6)
    margin = max(map(len, left.values()), default=0)
    columns = max(2, min(columns, width - margin - 2))
    below, keys = _fitted(x_ticks(figure, x, max(2, columns // (5 if figure.equal else 7))), columns, figure)
    plot = plotext.figure
    plot.clear()
    plotext.terminal.limit(False, False)
    plot.plot_size(columns + margin + 2, rows + 3)
    # Everything is drawn in the unit square, so that plotext never meets a huge or tiny number.
    for name, span, labels in (("x", x, below), ("y", y, left)):
        plot.ruler(name).lim(0, 1).ticks([span.share(value) for value in labels], list(labels.values()))
    # Points go last, so that nothing hides them.
    for series, marker in sorted(zip(figure.series, markers, strict=True), key=lambda pair: pair[0].kind):
        _draw(plot, figure, series, marker, x, y)
    lines = [line.rstrip() for line in plot.build().string(colorless=True).splitlines()]
    return _with_names(lines, figure, x, y, margin, columns, rows), keys


def _frame(figure: Figure, width: int) -> tuple[Range, Range, int, int]:
    x, y = ranges(figure)
    if not figure.equal:
        return x, y, width, ROWS
    columns = max(4, width - 8)
    unit = max(x.size / (columns - 1), y.size / (CELL_SHAPE * (MOST_ROWS - 1)))
    rows = max(7, round(y.size / unit / CELL_SHAPE + 1.49))
    columns = min(columns, max(25, round(x.size / unit + 1.49)))
    return x.widened(unit * (columns - 1)), y.widened(unit * CELL_SHAPE * (rows - 1)), columns, rows


def _fitted(labels: dict[float, str], columns: int, figure: Figure) -> tuple[dict[float, str], list[str]]:
    """plotext leaves out labels that collide, so long names are replaced by numbers and listed."""
    is_named = any(series.kind == "bars" and series.names for series in figure.series)
    if not is_named or max(map(cell_len, labels.values())) < 0.88 * columns / len(labels) - 1:
        return labels, []
    numbers = {place: str(number) for number, place in enumerate(sorted(labels), 1)}
    return numbers, [f"{number}: {labels[place]}" for place, number in numbers.items()]


def _draw(plot: Any, figure: Figure, series: Series, marker: str, x: Range, y: Range) -> None:
    xs, ys = [x.share(value) for value in series.xs], [y.share(value) for value in series.ys]
    if series.kind != "bars":
        signal = plot.signal(xs, ys, marker="braille" if marker == FINE else marker)
        plot.draw(signal.lines(series.kind == "line"))
        return
    for (left, right), top, value in zip(bar_edges(figure, series), ys, series.ys, strict=True):
        if value:
            plot.draw(plot.rectangle((x.share(left), x.share(right)), (y.share(0), top), marker=marker))


def _with_names(
    lines: list[str], figure: Figure, x: Range, y: Range, margin: int, columns: int, rows: int
) -> list[str]:
    """Each name goes in the nearest free cells; failing those, it is listed under the plot."""
    grid, listed = [list(line) for line in lines], []
    points = [
        (name, round(x.share(across) * (columns - 1)), round((1 - y.share(up)) * (rows - 1)), (across, up))
        for series in figure.series
        if series.kind == "points"
        for across, up, name in zip(series.xs, series.ys, chain(series.names, repeat("")), strict=False)
    ]
    taken = {(column, row) for _, column, row, _ in points}
    for name, column, row, (across, up) in points:
        size = cell_len(name)
        for down, start in product((0, -1, 1), (column + 1, column - size)) if size else ():
            cells = {(start + step, row + down) for step in range(size)}
            if 0 <= start <= columns - size and 0 <= row + down < rows and not cells & taken:
                # A space on each side, so that two names never read as one.
                taken |= cells | {(start - 1, row + down), (start + size, row + down)}
                first = margin + 1 + start
                grid[row + down + 1][first : first + size] = [name, *[""] * (size - 1)]
                break
        else:
            listed += [f"{name}({across:.4g}, {up:.4g})"] if size else []
    return ["".join(line) for line in grid] + wrap("  ".join(listed), margin + columns + 2)
