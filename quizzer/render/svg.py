"""Figures as SVG that can stand anywhere in a page: it has no ids, no styles, and takes the text's colour.

Lengths are in points, from the top left corner of the axes. The viewer's fonts draw the text.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import product
from typing import NamedTuple

from rich.cells import cell_len

from quizzer.common.language import say
from quizzer.render.axes import Range, bar_edges, looks, ranges, x_ticks, y_ticks
from quizzer.render.figure import Figure, Series, checked

# Each has a contrast of at least 3 to 1 with both white and near-black.
COLOURS = ("#2f7fd6", "#d9640a", "#1a9a6c", "#c0569e", "#8570d8", "#94841a")
MARKERS = (
    "M-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0z",
    "M-4.5-4.5h9v9h-9z",  # Wide enough to go round a dot at the same place.
    "M0-4 4 3.5H-4z",
    "M0-5 5 0 0 5-5 0z",
    "M0 4 4-3.5H-4z",
    "M-3.5-3.5 3.5 3.5M-3.5 3.5 3.5-3.5",
    "M0-4.5v9M-4.5 0h9",
    "M0-5 1.3-1.3 5 0 1.3 1.3 0 5-1.3 1.3-5 0-1.3-1.3z",
)
DASHES = ("7.5 4.5", "1.5 3", "9 3 1.5 3", "15 4.5")
FILLS = (0.9, 0.0, 0.4, 0.15)
FONTS = "'DejaVu Sans', Verdana, 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
WIDTH, HEIGHT, SQUARE_HEIGHT = 268, 172, 216
SIZE, LINE = 11, 15  # Of text.
SAMPLE = 24  # The width of a series' sample in the legend.
MOST_DESCRIBED = 16
CELL = 3  # Names are kept apart on a grid this fine.


class _Frame(NamedTuple):
    x: Range
    y: Range
    width: float
    height: float
    below: dict[float, str]
    beside: dict[float, str]

    def across(self, x: float) -> float:
        return self.x.share(x) * self.width

    def down(self, y: float) -> float:
        return (1 - self.y.share(y)) * self.height


def to_svg(figure: Figure) -> str:
    """An `svg` element, described in the current language. Raises BadFigure past the limits."""
    figure = checked(figure)
    frame, shapes = _frame(figure), []
    for series, look in sorted(zip(figure.series, looks(figure), strict=True), key=lambda pair: pair[0].kind):
        shapes += _series(frame, figure, series, *look)
    legend, top = _legend(figure, frame)
    below, bottom = _below(frame, figure)
    beside, left = _beside(frame, figure)
    left = min(left, -_spill(figure, frame))
    width, height = frame.width + _spill(figure, frame) - left, bottom - top
    return _tag(
        "svg",
        "".join([*_axes(frame), *shapes, *_names(frame, figure), *legend, *below, *beside]),
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width:.0f}pt",
        height=f"{height:.0f}pt",
        viewBox=f"{left:.0f} {top:.0f} {width:.0f} {height:.0f}",
        class_="plot",
        role="img",
        aria_label=describe(figure),
        fill="currentColor",
        font_family=FONTS,
        font_size=SIZE,
        stroke_linejoin="round",
    )


def describe(figure: Figure) -> str:
    """The figure in words, for those who cannot see it."""
    x, y = figure.x or "x", figure.y or "y"
    opening = say(f"Plot of {y} against {x}.", f"{y} 随 {x} 变化的图。")
    return " ".join([opening, *map(_describe_series, figure.series)])


def _describe_series(series: Series) -> str:
    line = say("Dashed line", "虚线") if series.dashed else say("Line", "实线")
    kind = {"points": say("Points", "散点"), "line": line, "bars": say("Bars", "柱形")}[series.kind]
    count = len(series.xs)
    shown = count if series.names else min(count, MOST_DESCRIBED)
    names = dict(enumerate(series.names))
    places = (round(step * (count - 1) / max(1, shown - 1)) for step in range(shown))
    points = ", ".join(f"{names.get(at, '')}({series.xs[at]:.4g}, {series.ys[at]:.4g})" for at in places)
    part = say(f", {shown} of {count} points", f"，{count} 个点中的 {shown} 个") if shown < count else ""
    title = f"{kind} {series.label}".strip()
    return say(f"{title}{part}: {points}.", f"{title}{part}：{points}。")


def _tag(name: str, inside: str = "", **attributes: object) -> str:
    pairs = (
        (key.rstrip("_").replace("_", "-"), f"{value:.2f}" if isinstance(value, float) else str(value))
        for key, value in attributes.items()
    )
    return f"<{name}{''.join(f' {key}={_quoted(value)}' for key, value in pairs)}>{inside}</{name}>"


def _xml(text: str) -> str:
    return escape(re.sub("[\ufffe\uffff]", "\ufffd", text))  # XML forbids these two.


def _quoted(text: str) -> str:
    return f'"{_xml(text)}"'


def _text(text: str, x: float, y: float, anchor: str = "middle", turn: int = 0) -> str:
    place = f"translate({x:.2f} {y:.2f})" + (f" rotate({turn})" if turn else "")
    return text and _tag("text", _xml(text), transform=place, text_anchor=anchor)


def _length(text: str) -> float:
    """An estimate, on the generous side."""
    return 0.62 * SIZE * cell_len(text)


def _frame(figure: Figure) -> _Frame:
    x, y = ranges(figure)
    width, height = float(WIDTH), float(HEIGHT)
    if figure.equal:
        x, y = x.widened(y.size / 2), y.widened(x.size / 2)
        scale = min(WIDTH / x.size, SQUARE_HEIGHT / y.size)
        width, height = scale * x.size, scale * y.size
    below = x_ticks(figure, x, max(4, int(width) // 30))
    below = dict(list(below.items())[:: len(below) // 20 + 1])
    return _Frame(x, y, width, height, below, y_ticks(figure, y, 7))


def _spill(figure: Figure, frame: _Frame) -> float:
    """How far centred text may reach past either side of the axes."""
    keys = (_length(series.label) + SAMPLE + 14 for series in figure.series)
    return max(LINE, (max(_length(figure.x), *keys) - frame.width) / 2, (WIDTH - frame.width) / 2)


def _axes(frame: _Frame) -> Iterator[str]:
    xs, ys = list(map(frame.across, frame.below)), list(map(frame.down, frame.beside))
    right, bottom = f"{frame.width:.2f}", f"{frame.height:.2f}"
    grid = [f"M{x:.2f} 0V{bottom}" for x in xs] + [f"M0 {y:.2f}H{right}" for y in ys]
    marks = [f"M{x:.2f} {bottom}v3.5" for x in xs] + [f"M0 {y:.2f}h-3.5" for y in ys]
    yield _tag("path", d="".join(grid), fill="none", stroke="#888888", stroke_opacity=0.25, stroke_width=0.6)
    outline = f"M0 0V{bottom}H{right}{''.join(marks)}"
    yield _tag("path", d=outline, fill="none", stroke="currentColor", stroke_width=0.8)


def _below(frame: _Frame, figure: Figure) -> tuple[list[str], float]:
    """The x axis's text, and where it ends. Labels that would touch stand on end."""
    longest, top = max(map(_length, frame.below.values()), default=0), frame.height + 6
    crowded = longest * len(frame.below) > frame.width
    labels = [
        _text(label, frame.across(x) + 4, top, "end", -90)
        if crowded
        else _text(label, frame.across(x), top + SIZE)
        for x, label in frame.below.items()
    ]
    end = top + (longest if crowded else SIZE) + LINE * bool(figure.x)
    return [*labels, _text(figure.x, frame.width / 2, end)], end + 6


def _beside(frame: _Frame, figure: Figure) -> tuple[list[str], float]:
    """The y axis's text, and where it begins."""
    labels = [_text(label, -7, frame.down(y) + 4, "end") for y, label in frame.beside.items()]
    start = -14 - max(map(_length, frame.beside.values()), default=0)
    return [*labels, _text(figure.y, start, frame.height / 2, turn=-90)], start - LINE * bool(figure.y)


def _marker(x: float, y: float, colour: str, shape: int, scale: float = 1) -> str:
    return _tag(
        "path",
        d=MARKERS[shape % len(MARKERS)],
        transform=f"translate({x:.2f} {y:.2f}) scale({scale})",
        fill="none" if shape % 2 else colour,
        stroke=colour,
        stroke_width=1.4,
    )


def _drawn(series: Series, points: list[tuple[float, float]], hue: int, shape: int) -> list[str]:
    """Series differ in shape as well as in colour. A bar is given by two opposite corners."""
    colour = COLOURS[hue % len(COLOURS)]
    if series.kind == "points":
        return [_marker(*point, colour, shape, 1 if len(points) <= 60 else 0.5) for point in points]
    if series.kind == "bars":
        corners = zip(points[::2], points[1::2], strict=True)
        outline = "".join(f"M{x:.2f} {y:.2f}H{u:.2f}V{v:.2f}H{x:.2f}z" for (x, y), (u, v) in corners)
        return [_tag("path", d=outline, fill=colour, fill_opacity=FILLS[shape % len(FILLS)], stroke=colour)]
    dashes = {"stroke_dasharray": DASHES[shape % len(DASHES)]} if series.dashed else {}
    course = "M" + " ".join(f"{x:.2f} {y:.2f}" for x, y in points)
    marked = points[:: 1 + len(points) // 10] if shape and not series.dashed else []
    line = _tag("path", "", d=course, fill="none", stroke=colour, stroke_width=1.5, **dashes)
    return [line, *(_marker(*point, colour, shape, 0.6) for point in marked)]


def _series(frame: _Frame, figure: Figure, series: Series, hue: int, shape: int) -> list[str]:
    points = list(zip(series.xs, series.ys, strict=True))
    if series.kind == "bars":
        bars = zip(bar_edges(figure, series), series.ys, strict=True)
        points = [corner for (left, right), top in bars for corner in ((left, 0.0), (right, top))]
    return _drawn(series, [(frame.across(x), frame.down(y)) for x, y in points], hue, shape)


def _cells(left: float, top: float, width: float, height: float) -> set[tuple[int, int]]:
    spans = (left, left + width), (top, top + height)
    across, down = (range(int(low // CELL), int(high // CELL) + 1) for low, high in spans)
    return set(product(across, down))


def _names(frame: _Frame, figure: Figure) -> Iterator[str]:
    """Each at the corner of its point where it covers least."""
    dots = [series for series in figure.series if series.kind == "points"]
    if not any(series.names for series in dots):
        return
    places = [list(zip(map(frame.across, one.xs), map(frame.down, one.ys), strict=True)) for one in dots]
    taken = {cell for points in places for x, y in points for cell in _cells(x - 3, y - 3, 6, 6)}
    for series, points in zip(dots, places, strict=True):
        for name, (x, y) in zip(series.names, points, strict=False):
            length = _length(name)
            corners = [(left, base) for base in (y - 6, y + 14) for left in (x + 5, x - 5 - length)]
            boxes = {corner: _cells(corner[0], corner[1] - 8, length, 8) for corner in corners}
            inside = [corner for corner in corners if -5 <= corner[0] <= frame.width + LINE - length]
            best = min(inside or corners, key=lambda corner: len(boxes[corner] & taken))
            taken |= boxes[best]
            yield _text(name, *best, "start")


def _key(series: Series, look: tuple[int, int], x: float, y: float) -> list[str]:
    sample = {
        "points": [(x + SAMPLE / 2, y - 4)],
        "bars": [(x + 4, y), (x + SAMPLE - 4, y - 8)],
        "line": [(x + 2, y - 4), (x + SAMPLE - 4, y - 4)],
    }
    return [*_drawn(series, sample[series.kind], *look), _text(series.label, x + SAMPLE + 2, y, "start")]


def _legend(figure: Figure, frame: _Frame) -> tuple[list[str], float]:
    """In centred rows above the axes, and where it begins."""
    labelled = {look: one for one, look in zip(figure.series, looks(figure), strict=True) if one.label}
    widths = {look: SAMPLE + _length(series.label) + 14 for look, series in labelled.items()}
    rows: list[list[tuple[int, int]]] = []
    for look in labelled:
        if not rows or sum(widths[one] for one in (*rows[-1], look)) > WIDTH + 2 * LINE:
            rows.append([])
        rows[-1].append(look)
    shapes = []
    for up, row in enumerate(reversed(rows), 1):
        x = (frame.width - sum(widths[look] for look in row)) / 2
        for look in row:
            shapes += _key(labelled[look], look, x, -LINE * up + 2)
            x += widths[look]
    return shapes, -LINE * len(rows) - 12
