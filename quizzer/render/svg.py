"""Figures as SVG that can stand anywhere in a page: it has no ids, no styles, and takes the text's colour."""

import re
import threading
import warnings
from functools import lru_cache
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from rich.cells import cell_len

from quizzer.common.language import say
from quizzer.render.axes import bar_edges, looks, ranges, x_ticks, y_ticks
from quizzer.render.figure import Figure, Series, checked
from quizzer.render.mathml import style_of

# Each has a contrast of at least 3 to 1 with both white and near-black.
COLOURS = ("#2f7fd6", "#d9640a", "#1a9a6c", "#c0569e", "#8570d8", "#94841a")
MARKERS = "os^DvXP*"
DASHES = ((5, 3), (1, 2), (6, 2, 1, 2), (10, 3))
FILLS = (0.9, 0.0, 0.4, 0.15)
FONTS = "'DejaVu Sans', Verdana, 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
SETTINGS: dict[Any, Any] = {
    **{name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"},
    "svg.fonttype": "none",  # The viewer's fonts draw the text, Chinese included.
    "text.parse_math": False,
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}
MOST_DESCRIBED = 16
LINK = "{http://www.w3.org/1999/xlink}href"

_drawing = threading.Lock()  # matplotlib's settings are global.


def to_svg(figure: Figure) -> str:
    """An `svg` element, described in the current language. Raises BadFigure past the limits."""
    figure = checked(figure)
    return _svg(figure, describe(figure))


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


@lru_cache(maxsize=128)
def _svg(figure: Figure, description: str) -> str:
    output = BytesIO()
    with _drawing, matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _plot(figure).savefig(output, format="svg", bbox_inches="tight", pad_inches=0.08, transparent=True)
    # These two characters are not allowed in XML.
    drawn = fromstring(re.sub("[\ufffe\uffff]", "\ufffd", output.getvalue().decode()))
    root = Element("svg", {name: drawn.attrib[name] for name in ("width", "height", "viewBox")})
    root.attrib |= {
        "xmlns": "http://www.w3.org/2000/svg",
        "class": "plot",
        "role": "img",
        "aria-label": re.sub("[\ufffe\uffff]", "\ufffd", description),
        "fill": "currentColor",
        "font-family": FONTS,
        "stroke-linejoin": "round",
    }
    root.extend(_shapes(drawn))
    return tostring(root, encoding="unicode")


def _plot(figure: Figure) -> Canvas:
    canvas = Canvas(figsize=(4.8, 3.9 if figure.equal else 3.1))
    axes = canvas.add_subplot(xlabel=figure.x, ylabel=figure.y)
    x, y = ranges(figure)
    if figure.equal:
        x, y = x.widened(y.size / 2), y.widened(x.size / 2)
        axes.set_aspect("equal")
    below, left = x_ticks(figure, x, 8), y_ticks(figure, y, 7)
    below = dict(list(below.items())[:: len(below) // 40 + 1])
    crowded = max(map(cell_len, below.values()), default=0) * len(below) > 44
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    axes.set_xticks(list(below), list(below.values()), **slant)
    axes.set_yticks(list(left), list(left.values()))
    axes.set(xlim=x, ylim=y)
    axes.grid(color="#888888", alpha=0.25, linewidth=0.6)
    keys = {}
    for series, look in zip(figure.series, looks(figure), strict=True):
        handle = _draw(axes, figure, series, *look)
        if series.label:
            keys[look] = (handle, series.label)
    if keys:
        handles, labels = zip(*keys.values(), strict=True)
        columns = max(1, 50 // (max(map(cell_len, labels)) + 7))
        place: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "columnspacing": 1.2}
        axes.legend(handles, labels, ncols=columns, frameon=False, fontsize=10, **place)
    return canvas


def _draw(axes: Axes, figure: Figure, series: Series, hue: int, shape: int) -> Any:
    """Series differ in shape as well as in colour."""
    colour = COLOURS[hue % len(COLOURS)]
    marker = MARKERS[shape % len(MARKERS)]
    if series.kind == "bars":
        edges = bar_edges(figure, series)
        lefts, widths = [left for left, _ in edges], [right - left for left, right in edges]
        fill = (colour, FILLS[shape % len(FILLS)])
        return axes.bar(lefts, series.ys, widths, align="edge", facecolor=fill, edgecolor=colour)
    style: dict[str, Any]
    if series.kind == "points":
        size = 7 if len(series.xs) <= 60 else 3.5
        style = {"ls": "", "marker": marker, "ms": size, "mfc": "none" if shape % 2 else colour, "mew": 1.4}
        for x, y, name in zip(series.xs, series.ys, series.names, strict=False):
            axes.annotate(name, (x, y), xytext=(5, 5), textcoords="offset points")
    elif series.dashed:
        style = {"dashes": DASHES[shape % len(DASHES)]}
    else:
        style = {"marker": marker if shape else "", "markevery": 1 + len(series.xs) // 10, "ms": 4.5}
    return axes.plot(series.xs, series.ys, color=colour, zorder=3 + (series.kind == "points"), **style)[0]


def _shapes(drawn: Element) -> list[Element]:
    """matplotlib's paths and texts, with styles as attributes and a copy of each marker where it is used."""
    markers = {f"#{element.get('id')}": element for element in drawn.findall(".//{*}defs/{*}path")}
    shapes = []
    for element in drawn.iter():
        tag = element.tag.rpartition("}")[2]
        if tag == "use":
            place = f"translate({element.get('x', 0)} {element.get('y', 0)})"
            outline = markers[element.attrib[LINK]].get("d", "")
            shapes.append(_shape("path", {"d": outline, "transform": place}, element))
        elif tag in ("path", "text") and "id" not in element.attrib:
            kept = {name: element.attrib[name] for name in ("d", "x", "y", "transform") if element.get(name)}
            shapes.append(_shape(tag, kept, element))
    return shapes


def _shape(tag: str, geometry: dict[str, str], original: Element) -> Element:
    style = {name: value.replace("#000000", "currentColor") for name, value in style_of(original).items()}
    style.pop("font-family", None)
    shape = Element(tag, {name: " ".join(value.split()) for name, value in (geometry | style).items()})
    shape.text = original.text
    return shape
