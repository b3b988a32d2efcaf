"""A tape in ball arithmetic, where each result comes with a proven bound on its error."""

import operator
import threading
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx

from quizzer.marking.limits import MOST_BITS, MOST_DIGITS
from quizzer.marking.marks import Unreadable
from quizzer.marking.tape import Tape

Ball = Any  # flint's stubs leave out most of arb's methods

# For each precision in bits, the work of a plain step and the further work of a costly one.
PRECISIONS = {256: (1, 3), 1280: (2, 20), 4096: (5, 120)}
LOWEST, HIGHEST = min(PRECISIONS), max(PRECISIONS)
exactly: Callable[[float | Ball], Ball] = arb
FIGURES = 40
_DIGITS_A_BIT = 0.30103


def two_to(exponent: int) -> Ball:
    return arb((1, exponent))


_LARGEST, _SMALLEST = two_to(MOST_BITS), two_to(-MOST_BITS)
_LARGEST_ANGLE = two_to(200)
_LOCK = threading.RLock()


class Precision:
    """flint has one precision for the whole process, so threads take turns with it."""

    def __init__(self, bits: int = LOWEST) -> None:
        self.bits = bits

    def __enter__(self) -> None:
        _LOCK.acquire()
        self.before, ctx.prec = ctx.prec, self.bits

    def __exit__(self, *_: object) -> None:
        ctx.prec = self.before
        _LOCK.release()


def _root(x: Ball) -> Ball:
    root = x.sqrt()
    return root if root.is_finite() or not x.is_finite() or x < 0 else x.nonnegative_part().sqrt()


def _guarded(name: str, bound: Ball) -> Callable[[Ball], Ball]:
    """Bounded functions must not make a number of what is undefined, nor labour over a huge argument."""
    function = getattr(arb, name)
    return lambda x: function(x) if abs(x) < bound else arb("nan")


def _stepped(name: str) -> Callable[[Ball], Ball]:
    """What even the highest precision cannot tell from a whole number is one, as in ceil(log2(8))."""
    function = _guarded(name, _LARGEST)

    def stepped(x: Ball) -> Ball:
        settled = ctx.prec == HIGHEST and x.rad() < _SMALLEST and abs(x) < _LARGEST and x.contains_integer()
        return (x.mid() + 0.5).floor() if settled else function(x)

    return stepped


def _power(x: Ball, y: Ball) -> Ball:
    return x**y if x.is_finite() and abs(y) < _LARGEST_ANGLE else arb("nan")


_OPERATIONS: dict[str, Callable[..., Ball]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg", "abs")},
    **{name: getattr(arb, name) for name in ("max", "min")},
    **{name: _guarded(name, _LARGEST_ANGLE) for name in ("exp", "sin", "cos")},
    **{"floor": _stepped("floor"), "ceil": _stepped("ceil"), "atan": _guarded("atan", _LARGEST)},
    **{"div": operator.truediv, "ln": arb.log, "sqrt": _root, "pow": _power, "same": operator.pos},
    "sign": _guarded("sgn", arb("inf")),
    "number": lambda top, bottom: arb(top) if bottom == 1 else arb(top) / bottom,
}


def work(tape: Tape, bits: int) -> int:
    plain, costly = PRECISIONS[bits]
    return 5 + plain * len(tape.steps) + costly * tape.costly


def run(tape: Tape, inputs: Sequence[Ball], bits: int) -> list[Ball]:
    with Precision(bits):
        return tape.run(_OPERATIONS, inputs)


def out_of_range(ball: Ball) -> bool:
    size = abs(ball)
    return bool(size > _LARGEST or (size < _SMALLEST and size > 0))


def constants(tape: Tape, places: list[int]) -> list[Fraction]:
    """Steps that depend on no input, to 40 significant figures, which makes sqrt(0.64) exactly 0.8."""
    for bits in PRECISIONS:
        tape.budget.spend(work(tape, bits) + 20 * len(places))
        values = run(tape, (), bits)
        found = [_fraction(values[place], bits) for place in places]
        if all(value is not None for value in found):
            return [value for value in found if value is not None]
    too_large = any(value.is_finite() and out_of_range(value) for value in values)
    raise Unreadable("too-large", MOST_DIGITS) if too_large else Unreadable("not-finite")


def _fraction(ball: Ball, bits: int) -> Fraction | None:
    if not ball.is_finite():
        return None
    if ball.is_zero() or (bits == HIGHEST and ball.contains(0) and ball.rad() < _SMALLEST):
        return Fraction(0)
    if ball.rel_accuracy_bits() < 4 * FIGURES or out_of_range(ball):
        return None
    mantissa, exponent = map(int, ball.mid().man_exp())
    top, bottom = abs(mantissa) << max(exponent, 0), 1 << max(-exponent, 0)
    places = FIGURES - int((top.bit_length() - bottom.bit_length()) * _DIGITS_A_BIT)
    up, down = 10 ** max(places, 0), 10 ** max(-places, 0)
    units = (2 * top * up + bottom * down) // (2 * bottom * down)
    return Fraction((units if mantissa > 0 else -units) * down, up)
