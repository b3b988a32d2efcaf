"""The values that a question's code works with, and their limits."""

import math
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np

from quizzer.common.language import say

MAX_ENTRIES = 10_000
MAX_DEPTH = 12
MAX_INTEGER_BITS = 1000
# NumPy pads every string of a list to the longest, so this also bounds the memory of a list of labels.
MAX_STRING = 2000

PLAIN_NUMBERS = frozenset([int, float])
_ATOMS = frozenset([int, float, bool, type(None)])

Scope = dict[str, Any]


class CodeError(Exception):
    """A question's code cannot give a value."""


class LimitError(CodeError):
    """A question's code went past a limit. Unlike other failures, this is not worth another draw."""


class Formula(str):
    """Formula text as the marker reads it. In prose it is typeset."""


@dataclass(frozen=True)
class Bilingual:
    """Ready Markdown in both languages."""

    en: str
    zh: str


@dataclass(frozen=True)
class Joined:
    """Literal text and values in a row. Numbers are formatted only once their place is known."""

    pieces: tuple[Any, ...]
    maths: bool = True


class Literal(str):
    """A piece of a `Joined` that is never looked up as a phrase."""


@dataclass(frozen=True)
class Table:
    header: list[Any]
    rows: list[list[Any]]


@dataclass(frozen=True)
class Series:
    kind: str
    xs: list[float]
    ys: list[float]
    label: str
    names: list[str]
    dashed: bool


@dataclass(frozen=True)
class Figure:
    series: list[Series]
    x: str
    y: str
    equal: bool


def too_large() -> LimitError:
    return LimitError(
        say(
            f"a value may have at most {MAX_ENTRIES:,} entries, nested {MAX_DEPTH} deep",
            f"一个值最多包含 {MAX_ENTRIES:,} 个元素，最多嵌套 {MAX_DEPTH} 层",
        )
    )


def weigh(value: Any, depth: int = 0) -> int:
    """How many entries the value holds, counting shared ones each time. Refuses one past the limits."""
    if type(value) in _ATOMS:
        return 1
    if isinstance(value, str):
        if len(value) > MAX_STRING:
            raise LimitError(
                say(
                    f"a string may have at most {MAX_STRING:,} characters",
                    f"字符串最长 {MAX_STRING:,} 个字符",
                )
            )
        return 1 + len(value) // 4
    if depth > MAX_DEPTH:
        raise too_large()
    if isinstance(value, np.ndarray):
        # An empty array still has its other axes, and a sum along the empty one would fill them.
        weight = value.size or math.prod(length or 1 for length in value.shape)
    elif type(value) is Series:
        weight = 3 + len(value.xs) + len(value.ys) + weigh([value.label, *value.names], depth + 1)
    else:
        weight = 1
        for item in _contents(value):
            weight += 1 if type(item) in _ATOMS else weigh(item, depth + 1)
            if weight > MAX_ENTRIES + 1:
                break
    if weight > MAX_ENTRIES + 1:
        raise too_large()
    return weight


def _contents(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, (Joined, Table, Figure)):
        return vars(value).values()
    return ()


def settle(value: Any) -> Any:
    """NumPy scalars as Python numbers. Refuses a number that is not finite, real and of sane size."""
    kind = type(value)
    if kind is float:
        if math.isfinite(value):
            return value
    elif kind is int:
        if value.bit_length() > MAX_INTEGER_BITS:
            raise OverflowError
        return value
    elif (kind is np.ndarray and not value.ndim) or isinstance(value, np.generic):
        return settle(value.item())
    elif kind is not complex:
        return value
    raise CodeError(say("the result is not a finite real number", "结果不是有限实数"))


def items_of(value: Any) -> list[Any]:
    """What iterating over the value gives. The rows of a matrix stay arrays."""
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return list(value.tolist())
    return list(value)


def as_data(value: Any) -> Any:
    """The value as JSON can hold it."""
    value = settle(value)
    if type(value) in _ATOMS:
        return value
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "biuf" and np.isfinite(value).all():
            return value.tolist()
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        return [as_data(item) for item in value]
    if isinstance(value, dict) and all(isinstance(name, str) for name in value):
        return {name: as_data(item) for name, item in value.items()}
    if isinstance(value, str):
        return str(value)
    has_fields = ", ".join(field.name for field in fields(value)) if is_dataclass(value) else ""
    raise CodeError(
        say("a number, string or list is needed here", "此处需要数、字符串或列表")
        + (say(f"; pick a field: {has_fields}", f"；请选一个字段：{has_fields}") if has_fields else "")
    )


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)
