"""Fixed sample points in each variable's domain, and a tape evaluated on all of them in doubles."""

import hashlib
import math
import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quizzer.marking.tape import Input, Tape

Column = NDArray[np.float64]
Points = Callable[[Input], Column]

POINTS = 256
_SHIFT = 37
_NEAR_ZERO, _CORNERS, _SCALES, _MIXED = slice(1, 3), slice(112, 144), slice(144, 208), slice(208, POINTS)


@lru_cache(maxsize=2048)
def column(source: Input) -> Column:
    """A variable's value at each point. It depends on the name and the domain alone.

    Besides an even spread there are points at the edges, where clipping shows, and at every scale
    down to zero, where functions that saturate on a huge domain still differ.
    """
    noise = hashlib.shake_128(source.label.encode()).digest(3 * 8 * POINTS)
    spread, side, kind = (np.frombuffer(noise, "<u8") / 2.0**64).reshape(3, POINTS)
    low, high, listed = source.domain
    if listed:
        return np.array([listed[int(share * len(listed)) % len(listed)] for share in spread])
    width, anchor = high - low, min(max(low, 0.0), high)
    even = low + width * spread
    inset = max(width * 1e-9, 8 * math.ulp(max(-low, high))) * (1 + spread)
    edges = np.where(side < 0.5, low + inset, high - inset)
    room = np.where(((side < 0.5) & (low < anchor)) | (anchor == high), low - anchor, high - anchor)
    scales = anchor + room * (1e-3 / max(width, 1.0)) ** spread
    values: Column = even.copy()
    values[_NEAR_ZERO] = (anchor + np.clip(room, -2, 2) * (0.1 + 0.8 * spread))[_NEAR_ZERO]
    values[_CORNERS], values[_SCALES] = edges[_CORNERS], scales[_SCALES]
    values[_MIXED] = np.choose((3 * kind).astype(int) % 3, (even, edges, scales))[_MIXED]
    return values


def moved(source: Input) -> Column:
    """For each point another one, such that the line between them stays in the domain."""
    return column(source) if source.domain.values else np.roll(column(source), _SHIFT)


def moved_to(source: Input, row: int) -> float:
    return column(source).item(row if source.domain.values else row - _SHIFT)


def zeroed(source: Input) -> Column:
    """The points, with a variable often set to zero if its domain allows."""
    if source.domain.values or not source.domain.low <= 0 <= source.domain.high:
        return column(source)
    chosen = np.frombuffer(hashlib.shake_256(source.label.encode()).digest(POINTS), np.uint8) < 80
    return np.where(chosen, 0.0, column(source))


def rounded(source: Input) -> Column:
    """The points moved to whole numbers, or to halves, quarters and so on in a narrow domain."""
    low, high, listed = source.domain
    if listed:
        return column(source)
    unit = min(1.0, 2.0 ** math.floor(math.log2(high - low) - 1))
    units = np.where(np.arange(POINTS) % 4, unit, unit / 4)
    nearest = np.round(column(source) / units) * units
    inside = np.where(nearest <= low, nearest + units, np.where(nearest >= high, nearest - units, nearest))
    return inside + 0.0


def _number(top: int, bottom: int) -> np.float64:
    try:
        return np.float64(top / bottom)
    except OverflowError:
        return np.float64("nan")


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs", "pow")},
    **{name: getattr(np, name) for name in ("exp", "sqrt", "sign", "sin", "cos", "floor", "ceil")},
    **{"div": operator.truediv, "ln": np.log, "atan": np.arctan, "max": np.maximum, "min": np.minimum},
    **{"same": operator.pos, "number": _number},
}


def sweep(tape: Tape, places: Sequence[int], points: Points = column) -> Column:
    """A row of values for each of the places."""
    rows = np.empty((len(places), POINTS))
    with np.errstate(all="ignore"):
        values = tape.run(_OPERATIONS, [points(source) for source in tape.inputs])
    for row, place in enumerate(places):
        rows[row] = values[place]
    return rows


def sweep_work(tape: Tape, outputs: int, points: Points) -> int:
    unkept = 0 if points is column else 15 * len(tape.inputs)
    return 10 + 2 * (len(tape.steps) + outputs) + 10 * tape.costly + unkept
