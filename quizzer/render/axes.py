"""What both drawings of a figure share: ranges, ticks, the places of bars, and which series look alike."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from quizzer.render.figure import Figure, Series

MARGIN = 0.06


class Range(NamedTuple):
    low: float
    high: float

    @property
    def size(self) -> float:
        return self.high - self.low

    def share(self, value: float) -> float:
        return (value - self.low) / self.size

    def widened(self, size: float) -> "Range":
        extra = max(0, size - self.size) / 2
        return Range(self.low - extra, self.high + extra)


def ranges(figure: Figure) -> tuple[Range, Range]:
    """The x and y ranges, which hold everything drawn."""
    xs = [x for series in figure.series for x in series.xs]
    ys = [y for series in figure.series for y in series.ys]
    if not (bars := _bars(figure)):
        return _around(xs), _around(ys)
    half = _bar_step(bars) / 2
    y = _around([*ys, 0])
    return _around([min(xs) - half, max(xs) + half]), Range(0, y.high) if min(ys) >= 0 else y


def _around(values: Sequence[float]) -> Range:
    low, high = min(values), max(values)
    if high - low <= max(1e-9 * abs(high), 1e-100):
        return Range(low - max(1, abs(low) / 10), high + max(1, abs(high) / 10))
    return Range(low - MARGIN * (high - low), high + MARGIN * (high - low))


def ticks(span: Range, most: int, values: Sequence[float]) -> dict[float, str]:
    """Round positions and their labels; whole ones if the values count something."""
    rough = span.size / most
    if span.size > 2 and all(value.is_integer() for value in values):
        rough = max(rough, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    counts = range(math.ceil(span.low / step), math.floor(span.high / step) + 1)
    return {count * step: f"{count * step:.11g}" for count in counts}


def x_ticks(figure: Figure, span: Range, most: int) -> dict[float, str]:
    named = {x: name for series in _bars(figure) for x, name in zip(series.xs, series.names, strict=False)}
    return named or ticks(span, most, [x for series in figure.series for x in series.xs])


def y_ticks(figure: Figure, span: Range, most: int) -> dict[float, str]:
    return ticks(span, most, [y for series in figure.series for y in series.ys])


def bar_edges(figure: Figure, series: Series) -> list[tuple[float, float]]:
    """Left and right of each bar. Series that share an x stand side by side."""
    bars = _bars(figure)
    places = [x for one in bars for x in set(one.xs)]
    beside = bars if len(set(places)) < len(places) else [series]
    width = 0.8 * _bar_step(bars) / len(beside)
    shift = ([one is series for one in beside].index(True) - len(beside) / 2) * width
    return [(x + shift, x + shift + width) for x in series.xs]


def _bars(figure: Figure) -> list[Series]:
    return [series for series in figure.series if series.kind == "bars"]


def _bar_step(bars: list[Series]) -> float:
    xs = sorted({x for series in bars for x in series.xs})
    return min((right - left for left, right in pairwise(xs)), default=1)


def looks(figure: Figure) -> list[tuple[int, int]]:
    """For each series, the number of its colour, and of its shape among those of its kind.

    Series with one label look alike, and so does a line with no label and the one before it: two margins.
    """
    known: dict[tuple[str, bool, object], tuple[int, int]] = {}
    latest: dict[tuple[str, bool], tuple[int, int]] = {}
    result = []
    for place, series in enumerate(figure.series):
        family = (series.kind, series.dashed)
        if series.kind != "line" or series.label or family not in latest:
            shape = sum(key[:2] == family for key in known)
            latest[family] = known.setdefault((*family, series.label or place), (len(known), shape))
        result.append(latest[family])
    return result
