"""Arithmetic and comparison for question code: bounded in size, and free of rounding noise."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from quizzer.bank.noise import NOISE, after_cancelling, denoised
from quizzer.bank.values import MAX_ENTRIES, MAX_INTEGER_BITS, PLAIN_NUMBERS, settle, too_large

_EXACT_INTEGERS = 2**53

Operator = Callable[[Any, Any], Any]


def _add(left: Any, right: Any) -> Any:
    return after_cancelling(left + right, left)


def _subtract(left: Any, right: Any) -> Any:
    return after_cancelling(left - right, left)


def _multiply(left: Any, right: Any) -> Any:
    for sequence, times in ((left, right), (right, left)):
        repeats = isinstance(sequence, (list, tuple, str)) and isinstance(times, int)
        if repeats and len(sequence) * times > MAX_ENTRIES:
            raise too_large()
    return left * right


def _power(base: Any, exponent: Any) -> Any:
    whole = isinstance(base, int) and isinstance(exponent, int)
    if whole and (abs(base).bit_length() - 1) * exponent > MAX_INTEGER_BITS:
        raise OverflowError
    return base**exponent


def _floor_divide(left: Any, right: Any) -> Any:
    if isinstance(left, int) and isinstance(right, int):
        return left // right
    return np.floor(denoised(left / right))


def _modulo(left: Any, right: Any) -> Any:
    # Not `%`, which on a string would be formatting.
    return _subtract(left, right * _floor_divide(left, right))


def _operands(left: Any, right: Any) -> tuple[Any, Any]:
    """Two arrays whose broadcast is within the limit."""
    left, right = np.asarray(left), np.asarray(right)
    may_be_large = (left.size or MAX_ENTRIES) * (right.size or MAX_ENTRIES) > MAX_ENTRIES
    if may_be_large and math.prod(np.broadcast_shapes(left.shape, right.shape)) > MAX_ENTRIES:
        raise too_large()
    return left, right


def _entrywise(apply: Operator, keeps_whole: bool) -> Operator:
    def bounded(left: Any, right: Any) -> Any:
        if not (isinstance(left, np.ndarray) or isinstance(right, np.ndarray)):
            return settle(apply(left, right))
        left, right = _operands(left, right)
        # In doubles, because NumPy's integers wrap around silently.
        result = apply(left.astype(float, copy=False), right.astype(float, copy=False))
        whole = keeps_whole and left.dtype.kind in "bi" and right.dtype.kind in "bi"
        return result.astype(int) if whole and (np.abs(result) < _EXACT_INTEGERS).all() else result

    return bounded


def matrix_product(left: Any, right: Any) -> Any:
    left, right = np.asarray(left, dtype=float), np.asarray(right, dtype=float)
    if max(left.ndim, right.ndim) > 2 or math.prod(left.shape[:-1] + right.shape[1:]) > MAX_ENTRIES:
        raise too_large()
    return settle(after_cancelling(settle(left @ right), np.abs(left) @ np.abs(right)))


def all_true(value: Any) -> bool:
    return value if type(value) is bool else bool(np.all(value))


def _same(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return left == right
    if type(left) in PLAIN_NUMBERS and type(right) in PLAIN_NUMBERS:
        return math.isclose(left, right, rel_tol=NOISE)
    if isinstance(left, np.ndarray) or isinstance(right, np.ndarray):
        left, right = _operands(left, right)
        if "f" in (left.dtype.kind, right.dtype.kind):
            return np.abs(left - right) <= NOISE * np.abs(left)
    elif isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        return len(left) == len(right) and all(
            all_true(_same(a, b)) for a, b in zip(left, right, strict=True)
        )
    return left == right


def _different(left: Any, right: Any) -> Any:
    same = _same(left, right)
    return ~same if isinstance(same, np.ndarray) else not same


def _less(left: Any, right: Any) -> Any:
    return _different(left, right) & (left < right)


def _at_most(left: Any, right: Any) -> Any:
    return _same(left, right) | (left < right)


def _contains(item: Any, container: Any) -> bool:
    if isinstance(container, str | dict):
        return item in container
    return any(all_true(_same(item, member)) for member in container)


BINARY: dict[type[ast.AST], Operator] = {
    ast.Add: _entrywise(_add, True),
    ast.Sub: _entrywise(_subtract, True),
    ast.Mult: _entrywise(_multiply, True),
    ast.Div: _entrywise(operator.truediv, False),
    ast.FloorDiv: _entrywise(_floor_divide, True),
    ast.Mod: _entrywise(_modulo, True),
    ast.Pow: _entrywise(_power, False),
    ast.MatMult: matrix_product,
    ast.BitAnd: lambda left, right: settle(np.logical_and(*_operands(left, right))),
    ast.BitOr: lambda left, right: settle(np.logical_or(*_operands(left, right))),
}

UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Invert: lambda value: settle(np.logical_not(value)),
}

COMPARISONS: dict[type[ast.AST], Operator] = {
    ast.Eq: _same,
    ast.NotEq: _different,
    ast.Lt: _less,
    ast.LtE: _at_most,
    ast.Gt: lambda left, right: _less(right, left),
    ast.GtE: lambda left, right: _at_most(right, left),
    ast.In: _contains,
    ast.NotIn: lambda item, container: not _contains(item, container),
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
