"""The functions that build something to show: sums written out, formulas, tables and figures."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from quizzer import marking
from quizzer.bank.values import (
    MAX_ENTRIES,
    CodeError,
    Figure,
    Formula,
    Joined,
    Literal,
    Series,
    Table,
    as_data,
    items_of,
    too_large,
)
from quizzer.common.language import say

_PLACEHOLDER = re.compile(r"(?<!\\)#(\d?)")


def _uneven() -> CodeError:
    return CodeError(say("the lists must have one length", "各列表的长度必须相同"))


def between(separator: str, groups: list[list[Any]]) -> tuple[Any, ...]:
    literal = Literal(separator)
    return tuple([piece for group in groups for piece in (literal, *group)][1:])


def listed(values: Any, sep: str = ", ") -> Joined:
    """The values in a row, without brackets."""
    return Joined(between(sep, [[value] for value in items_of(values)]), maths=False)


def each(pattern: str, *lists: Any, sep: str = " + ") -> Joined:
    """LaTeX once for each entry, with `#1`, `#2`... standing for the entries of the lists."""
    chunks = _PLACEHOLDER.split(pattern)
    if len({len(values) for values in lists}) != 1:
        raise _uneven()
    if len(chunks) * len(lists[0]) > MAX_ENTRIES:
        raise too_large()
    pieces = [int(chunk or 1) - 1 if place % 2 else Literal(chunk) for place, chunk in enumerate(chunks)]
    groups = [
        [row[piece] if isinstance(piece, int) else piece for piece in pieces if piece != ""]
        for row in zip(*map(items_of, lists), strict=True)
    ]
    return Joined(between(sep, groups))


def linear(coefficients: Any, names: Any) -> Joined:
    """A sum of terms as one writes it: without terms of 0, factors of 1 or `+ -`."""
    if len(coefficients) != len(names):
        raise _uneven()
    pieces: list[Any] = []
    for coefficient, name in zip(items_of(coefficients), names, strict=True):
        exact = marking.clean(float(coefficient))
        if exact:
            sign = "-" if exact < 0 else "+" if pieces else ""
            size = [] if abs(exact) == 1 and name else [abs(coefficient)]
            pieces += [Literal(f" {sign} " if pieces else sign), *size, Literal(name)]
    return Joined(tuple(pieces) or (0,))


def fraction(value: float) -> Joined:
    """The number as a fraction in lowest terms, or as a decimal if no small fraction equals it."""
    exact = Fraction(value).limit_denominator(100_000)
    if exact.denominator == 1 or abs(exact - value) > 1e-12 * abs(value):
        return Joined((value,))
    sign = "-" if exact < 0 else ""
    return Joined((Literal(rf"{sign}\frac{{{abs(exact.numerator)}}}{{{exact.denominator}}}"),))


def formula(text: str, /, **values: Any) -> Formula:
    """Formula text, with numbers or other formulas in place of the given names."""
    return Formula(marking.substitute(text, as_data(values)) if values else text)


def table(header: Any, *rows: Any) -> Table:
    """A table. Strings in it may name phrases."""
    if any(len(row) != len(header) for row in rows):
        raise _uneven()
    return Table(items_of(header), [items_of(row) for row in rows])


def _series(kind: str, xs: Any, ys: Any, label: str, names: Any = (), dashed: bool = False) -> Series:
    if len(xs) != len(ys) or len(names) not in (0, len(xs)):
        raise _uneven()
    xs, ys = (list(map(float, as_data(values))) for values in (xs, ys))
    return Series(kind, xs, ys, label, items_of(names), bool(dashed))


def points(xs: Any, ys: Any, label: str = "", names: Any = ()) -> Series:
    """Points for a figure, with a name beside each if `names` is given."""
    return _series("points", xs, ys, label, names)


def line(xs: Any, ys: Any, label: str = "", dashed: bool = False) -> Series:
    """A line through the points, for a figure."""
    return _series("line", xs, ys, label, dashed=dashed)


def bars(xs: Any, ys: Any, label: str = "", names: Any = ()) -> Series:
    """Bars for a figure."""
    return _series("bars", xs, ys, label, names)


def figure(*series: Series, x: str = "", y: str = "", equal: bool = False) -> Figure:
    """A plot of the series, with labels for its axes."""
    if not series or not all(isinstance(one, Series) for one in series):
        raise CodeError(
            say("a figure is made of points(), line() and bars()", "图由 points()、line() 和 bars() 组成")
        )
    return Figure(list(series), x, y, bool(equal))


DISPLAYS: dict[str, Callable[..., Any]] = {
    display.__name__: display
    for display in (listed, each, linear, fraction, formula, table, points, line, bars, figure)
}
