"""A figure as data. It travels in Markdown as JSON, in a fenced block marked `figure`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import msgspec

from quizzer.common.language import say
from quizzer.common.markdown import printable

MAX_SERIES = 24
MAX_POINTS = 5_000
MAX_MARKS = 500  # Bars, and points with names: each costs far more than a point of a line.
MAX_LABEL = 80
MAX_VALUE = 1e100


class BadFigure(ValueError):
    """Its text says what is wrong."""


@dataclass(frozen=True)
class Series:
    """`names` label single points, or stand under bars in place of their xs."""

    kind: Literal["points", "line", "bars"]
    xs: Sequence[float]
    ys: Sequence[float]
    label: str = ""
    names: Sequence[str] = ()
    dashed: bool = False


@dataclass(frozen=True)
class Figure:
    """`x` and `y` label the axes, and `equal` gives both one scale."""

    series: Sequence[Series]
    x: str = ""
    y: str = ""
    equal: bool = False


def figure_block(figure: Figure) -> str:
    """The figure as Markdown."""
    return f"```figure\n{msgspec.json.encode(figure, enc_hook=lambda array: array.tolist()).decode()}\n```"


def read_figure(text: str) -> Figure:
    try:
        return checked(msgspec.json.decode(text, type=Figure))
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadFigure(str(error)[:200]) from error


def checked(figure: Figure) -> Figure:
    """The figure within the limits, hashable, with printable labels and without empty series."""
    series = [one for one in figure.series if len(one.xs) or len(one.ys)]
    if not 0 < len(series) <= MAX_SERIES:
        raise BadFigure(say(f"it needs 1 to {MAX_SERIES} series", f"需要 1 到 {MAX_SERIES} 组数据"))
    if sum(len(one.xs) for one in series) > MAX_POINTS:
        raise BadFigure(say(f"over {MAX_POINTS:,} points", f"超过了 {MAX_POINTS:,} 个点"))
    if sum(len(one.xs if one.kind == "bars" else one.names) for one in series) > MAX_MARKS:
        raise BadFigure(say(f"over {MAX_MARKS} bars or names", f"柱形或名称超过了 {MAX_MARKS} 个"))
    return Figure(tuple(map(_checked_series, series)), _label(figure.x), _label(figure.y), figure.equal)


def _checked_series(series: Series) -> Series:
    if len(series.xs) != len(series.ys) or len(series.names) > len(series.xs):
        raise BadFigure(say("xs, ys and names differ in length", "xs、ys 和 names 的长度不一致"))
    if not all(abs(value) <= MAX_VALUE for value in (*series.xs, *series.ys)):
        raise BadFigure(say("a value is too large or not a number", "有数值过大或不是数"))
    xs, ys = tuple(map(float, series.xs)), tuple(map(float, series.ys))
    return replace(series, xs=xs, ys=ys, label=_label(series.label), names=tuple(map(_label, series.names)))


def _label(text: str) -> str:
    label = " ".join(printable(text).split())
    return label if len(label) <= MAX_LABEL else label[: MAX_LABEL - 1] + "…"
