"""The elementary functions of question code. None passes a caller's keywords on to NumPy."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from quizzer.bank.noise import after_cancelling, denoised
from quizzer.bank.operators import matrix_product
from quizzer.bank.values import MAX_ENTRIES, is_number, items_of, settle, too_large

ELEMENTARY: dict[str, Callable[..., Any]] = {}

_LARGEST_FACTORIAL = 160


def _named(name: str, summary: str) -> Callable[[Callable[..., Any]], None]:
    def register(function: Callable[..., Any]) -> None:
        function.__doc__ = summary
        function.__qualname__ = name  # Python's own errors about arguments quote this.
        ELEMENTARY[name] = function

    return register


def _floats(values: Any) -> Any:
    return np.asarray(values, dtype=float)


def _whole(values: Any) -> Any:
    """Whole doubles as integers, so that they can count and index."""
    if isinstance(values, float):
        return int(values) if values.is_integer() and abs(values) < 2**53 else values
    values = np.asarray(values)
    whole = values.dtype.kind == "f" and (values == np.rint(values)).all() and (np.abs(values) < 2**53).all()
    return values.astype(int) if whole else values


def _entrywise(name: str, summary: str, apply: Callable[[Any], Any]) -> None:
    _named(name, f"{summary}, entry by entry.")(lambda x: apply(_floats(x)))


_entrywise("sqrt", "Square root", np.sqrt)
_entrywise("exp", "Exponential", np.exp)
_entrywise("ln", "Natural logarithm", np.log)
_entrywise("log", "Natural logarithm", np.log)
_entrywise("log2", "Logarithm to base 2", np.log2)
_entrywise("log10", "Logarithm to base 10", np.log10)
_entrywise("sin", "Sine", np.sin)
_entrywise("cos", "Cosine", np.cos)
_entrywise("tanh", "Hyperbolic tangent", np.tanh)
_entrywise("abs", "Absolute value", lambda x: _whole(np.abs(x)))
_entrywise("sign", "-1, 0 or 1", lambda x: _whole(np.sign(x)))
_entrywise("floor", "Round down", lambda x: _whole(np.floor(denoised(x))))
_entrywise("ceil", "Round up", lambda x: _whole(np.ceil(denoised(x))))
_entrywise("int", "Round towards zero", lambda x: _whole(np.trunc(denoised(x))))
_entrywise("float", "The same number", lambda x: x)


@_named("round", "Round to `places` decimals, halves away from zero.")
def _round(x: Any, places: int = 0) -> Any:
    x = _floats(x)
    if abs(places) > 300:
        raise OverflowError
    scale = Fraction(10) ** places
    steps = np.sign(x) * np.floor(denoised(np.abs(x) * float(scale) + 0.5))
    rounded = steps / float(scale) if places > 0 else _whole(steps * float(1 / scale))
    return rounded + 0  # Adding zero turns -0.0 into 0.0.


@_named("sum", "The sum, of all entries or along an axis.")
def _sum(values: Any, axis: int | None = None) -> Any:
    values = _floats(values)
    total, size = values.sum(axis), np.abs(values).sum(axis)
    return _whole(after_cancelling(total, size))


@_named("mean", "The mean, of all entries or along an axis.")
def _mean(values: Any, axis: int | None = None) -> Any:
    values = _floats(values)
    return ELEMENTARY["sum"](values, axis) / np.size(values, axis)


def _reduction(name: str, summary: str, apply: Callable[..., Any]) -> None:
    _named(name, summary)(lambda values, axis=None: _whole(apply(_floats(values), axis=axis)))


_reduction("prod", "The product, of all entries or along an axis.", np.prod)
_reduction("cumsum", "Running sums.", np.cumsum)
_reduction("argmax", "The index of the largest entry, from 0.", np.argmax)
_reduction("argmin", "The index of the smallest entry, from 0.", np.argmin)
_reduction("norm", "The Euclidean norm, of all entries or along an axis.", np.linalg.norm)


def _extreme(name: str, summary: str, plain: Callable[..., Any], numeric: Callable[..., Any]) -> None:
    @_named(name, f"The {summary} of the arguments, or of one list or array.")
    def extreme(*values: Any, axis: int | None = None, key: Any = None) -> Any:
        candidates = values[0] if len(values) == 1 else values
        if key is not None or all(is_number(value) or isinstance(value, str) for value in candidates):
            return plain(items_of(candidates), key=key)
        return _whole(numeric(_floats(candidates), axis=axis))


_extreme("max", "largest", max, np.max)
_extreme("min", "smallest", min, np.min)


@_named("array", "A list as an array, whose arithmetic goes entry by entry.")
def _array(values: Any) -> Any:
    return _whole(_floats(values))


@_named("range", "The list of whole numbers that Python's range gives.")
def _range(*bounds: Any) -> list[int]:
    numbers = range(*(settle(_whole(bound)) for bound in bounds))
    if len(numbers) > MAX_ENTRIES:
        raise too_large()
    return list(numbers)


@_named("linspace", "`count` evenly spaced numbers, with both ends.")
def _linspace(first: float, last: float, count: int = 50) -> Any:
    if count > MAX_ENTRIES:
        raise too_large()
    return np.linspace(float(first), float(last), count)


@_named("factorial", "n!")
def _factorial(n: int) -> int:
    if n > _LARGEST_FACTORIAL:
        raise OverflowError
    return math.factorial(n)


@_named("comb", "The number of ways to choose k of n.")
def _comb(n: int, k: int) -> int:
    if min(k, n - k) > _LARGEST_FACTORIAL:
        raise OverflowError
    return math.comb(n, k)


@_named("str", "A number as a string, for building a phrase's name.")
def _str(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


@_named("unique", "The different values, in increasing order.")
def _unique(values: Any) -> Any:
    items = items_of(values)
    if all(isinstance(item, str) for item in items):
        return sorted(set(items))
    return _whole(np.unique([float(f"{number:.12g}") for number in _floats(values).ravel()]))


_named("dot", "The dot or matrix product.")(lambda a, b: matrix_product(a, b))
_named("len", "The number of items.")(lambda items: len(items))
_named("list", "The items as a list.")(lambda items: items_of(items))
_named("reversed", "The items as a list, last first.")(lambda items: items_of(items)[::-1])
_named("any", "Whether some entry is true.")(lambda values: np.any(_floats(values)))
_named("all", "Whether every entry is true.")(lambda values: np.all(_floats(values)))
_named("zip", "A list of tuples, from lists of one length.")(
    lambda *lists: list(zip(*map(items_of, lists), strict=True))
)
_named("enumerate", "A list of (index, item) pairs.")(
    lambda items, start=0: list(enumerate(items_of(items), start))
)
_named("sorted", "The items as a list in order.")(
    lambda items, key=None, reverse=False: sorted(items_of(items), key=key, reverse=reverse)
)
