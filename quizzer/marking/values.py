"""Numbers, vectors and matrices as exact fractions in nested tuples."""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from quizzer.marking.decimals import clean, number_latex
from quizzer.marking.limits import MOST_BITS, MOST_ENTRIES
from quizzer.marking.marks import BadKey, Value

# Fraction is an abstract base's subclass, which is slow to test for, so lists are tried before it.
_LISTS, _EXACT = (list, tuple), (int, Fraction)


def value_from(data: object, convert: Callable[[float], Fraction] = clean, depth: int = 0) -> Value:
    """Python or NumPy data as a value; anything else is the author's error."""
    if isinstance(data, float):
        if math.isfinite(data):
            return convert(data)
    elif isinstance(data, _LISTS):
        if depth < 2 and data and len(data) * _length(data[0]) <= MOST_ENTRIES:
            items = tuple([value_from(item, convert, depth + 1) for item in data])
            if tuple not in map(type, items) or len(set(map(shape_of, items))) == 1:
                return items
    elif isinstance(data, _EXACT):
        if max(data.numerator.bit_length(), data.denominator.bit_length()) <= MOST_BITS:
            return Fraction(data)
    elif isinstance(data, Decimal):
        return value_from(float(data), convert, depth)
    elif hasattr(data, "dtype") and hasattr(data, "tolist") and data.dtype.kind in "biuf":
        return value_from(data.tolist(), convert, depth)
    raise BadKey("bad-value", data if isinstance(data, float) else type(data).__name__)


def _length(row: object) -> int:
    return len(row) if isinstance(row, _LISTS) else 1


def shape_of(value: Value) -> tuple[int, ...]:
    return (len(value), *shape_of(value[0])) if isinstance(value, tuple) else ()


def entries(value: Value) -> list[Fraction]:
    if not isinstance(value, tuple):
        return [value]
    if not isinstance(value[0], tuple):
        return list(value)  # type: ignore[arg-type]
    return [entry for item in value for entry in entries(item)]


def reshaped(value: Value, shape: tuple[int, ...]) -> Value:
    """Typed text cannot tell a row from a column, or one number from a list of one, so the key decides."""
    if 1 not in shape or shape_of(value) != tuple(length for length in shape if length > 1):
        return value
    numbers = tuple(entries(value))
    if len(shape) == 1:
        return numbers
    return (numbers,) if shape[0] == 1 else tuple((number,) for number in numbers)


def rational(value: Value) -> Value:
    """What was worked out to 40 figures, as the simple fraction that it is, if any: 2/sqrt(9) is 2/3."""
    if isinstance(value, tuple):
        return tuple(map(rational, value))
    if not 10**30 < value.denominator < 10**60:
        return value
    simple = value.limit_denominator(10**9)
    return simple if abs(simple - value) * 10**37 < abs(value) else value


def negated(value: Value) -> Value:
    return tuple(map(negated, value)) if isinstance(value, tuple) else -value


def written(value: Value, show: Callable[[Fraction], str]) -> str:
    if not isinstance(value, tuple):
        return show(value)
    if isinstance(value[0], tuple):
        return "[" + ", ".join(f"[{', '.join(map(show, entries(row)))}]" for row in value) + "]"
    inside = ", ".join(map(show, entries(value)))
    return f"({inside})" if len(value) > 1 else f"[{inside}]"


def typeset(value: Value, show: Callable[[Fraction], str]) -> str:
    if not isinstance(value, tuple):
        return number_latex(show(value))
    if isinstance(value[0], tuple):
        rows = (" & ".join(typeset(entry, show) for entry in entries(row)) for row in value)
        return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"
    return r"\left(" + r",\ ".join(typeset(entry, show) for entry in value) + r"\right)"
