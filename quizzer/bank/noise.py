"""Telling rounding noise from a number that is really tiny.

Size alone cannot: 0.3 - 0.1 * 3 is larger than exp(-40). So noise is removed where cancellation makes it, and
whatever tiny number reaches a key is real.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

# Doubles this close, relatively, are the same number: 0.1 * 3 is 0.3.
NOISE = 1e-13
TINY = 1e-12

_ELEMENTARY_THAT_CANCEL = ("ln", "log", "log2", "log10", "sin", "cos", "cumsum")
_ENGINE_THAT_CANNOT = (
    *("sigmoid", "sigmoid_slope", "tanh_slope", "softmax", "logistic_cdf", "logistic_density"),
    *("logistic_probability", "bernoulli_likelihood", "decay_only", "subcube_edge"),
)


def denoised(value: Any) -> Any:
    """Whole where only noise says otherwise, so that floor(0.3 / 0.1) is 3."""
    nearest = np.rint(value)
    return np.where(np.abs(value - nearest) <= NOISE * np.abs(value), nearest, value)


def after_cancelling(result: Any, operand: Any) -> Any:
    """A sum or difference, as 0 where it is only noise beside its operand."""
    if not isinstance(result, (float, np.ndarray)):
        return result
    left: Any = abs(result)
    size = abs(operand)
    # The operand may carry noise of its own, from an earlier difference such as 1000.1 - 1000.
    is_noise = (left <= NOISE * size) | ((left < TINY) & (left < 1e-6 * size))
    if isinstance(result, float):
        return 0.0 if is_noise else result
    return np.where(is_noise, 0.0, result)


def may_cancel(name: str, function: Callable[..., Any]) -> bool:
    if function.__module__.startswith("quizzer_engine."):
        return name not in _ENGINE_THAT_CANNOT
    return name in _ELEMENTARY_THAT_CANCEL


def without_tiny(value: Any) -> Any:
    """The result of something that may cancel inside, where the operands cannot be seen."""
    if isinstance(value, float):
        return 0.0 if abs(value) < TINY else value
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(np.abs(value) < TINY, 0.0, value)
    if type(value) in (list, tuple):
        return type(value)(map(without_tiny, value))
    return value


def kept(data: Any) -> Any:
    """Tiny numbers as short decimals, which the marker knows are not noise."""
    if isinstance(data, list):
        return [kept(entry) for entry in data]
    return float(f"{data:.4e}") if 0 < abs(data) < TINY else data
