"""The functions that draw at random. Each takes the generator first; questions leave it out."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from quizzer.bank.values import MAX_DEPTH, MAX_ENTRIES, CodeError, items_of, too_large
from quizzer.common.language import say

Size = int | tuple[int, ...] | None


def _on_grid(rng: Random, count: int, at: Callable[[int], Any], size: Size, zero_at: Fraction | None) -> Any:
    """Draw among `count` evenly spaced values, leaving out the one at `zero_at`."""
    skipped = zero_at if zero_at is not None and zero_at.denominator == 1 and 0 <= zero_at < count else None
    count -= skipped is not None
    if count < 1:
        raise CodeError(say("there is nothing to draw in that range", "该范围内没有可抽取的数"))

    def one() -> Any:
        index = rng.randrange(count)
        return at(index + (skipped is not None and index >= skipped))

    if size is None:
        return one()
    shape = tuple(map(operator.index, size if isinstance(size, list | tuple) else [size]))
    if len(shape) > MAX_DEPTH or math.prod(abs(length) or 1 for length in shape) > MAX_ENTRIES:
        raise too_large()
    return np.array([one() for _ in range(math.prod(shape))]).reshape(shape)


def integers(rng: Random, low: float, high: float, size: Size = None, nonzero: bool = False) -> Any:
    """A whole number from `low` to `high`, both included; with `size`, an array of them."""
    first, last = math.ceil(low), math.floor(high)
    if size is not None and max(abs(first), abs(last)) > 2**53:
        raise OverflowError
    return _on_grid(rng, last - first + 1, first.__add__, size, Fraction(-first) if nonzero else None)


def decimals(
    rng: Random, low: float, high: float, step: float = 0.1, size: Size = None, nonzero: bool = False
) -> Any:
    """A number from `low` to `high` in steps of `step`; with `size`, an array of them."""
    count, first, stride, scale = _grid(low, high, step)
    zero_at = Fraction(-first, stride) if nonzero else None
    return _on_grid(rng, count, lambda index: (first + index * stride) / scale, size, zero_at)


@lru_cache(maxsize=1024)
def _grid(low: float, high: float, step: float) -> tuple[int, int, int, int]:
    """How many values there are, then the first and the step as whole numbers over a common scale."""
    first, last, stride = (Fraction(f"{number:.12g}") for number in (low, high, step))
    scale = math.lcm(first.denominator, stride.denominator)
    return (last - first) // stride + 1, int(first * scale), int(stride * scale), scale


def choice(rng: Random, *options: Any) -> Any:
    """One of the arguments, or one item of a single list."""
    single_list = len(options) == 1 and not isinstance(options[0], str | int | float)
    return rng.choice(items_of(options[0]) if single_list else options)


def sample(rng: Random, items: Any, count: int) -> list[Any]:
    """A list of `count` different items."""
    return rng.sample(items_of(items), count)


def shuffled(rng: Random, items: Any) -> list[Any]:
    """The items as a list in random order."""
    return sample(rng, items, len(items))


DRAWS: dict[str, Callable[..., Any]] = {
    draw.__name__: draw for draw in (integers, decimals, choice, sample, shuffled)
}
