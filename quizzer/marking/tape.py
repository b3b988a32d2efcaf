"""Straight-line arithmetic on real numbers. Repeated steps are shared, and rational ones done exactly."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from quizzer.marking.limits import MOST_BITS, Budget
from quizzer.marking.marks import Unreadable
from quizzer.marking.vocabulary import Domain

Step = tuple[str, int, int]  # an operation and the places of its operands, or a fraction, or an input
Ratio = tuple[int, int]

KINKED = frozenset(("abs", "sign", "max", "min", "floor", "ceil"))
JUMPING = frozenset(("sign", "floor", "ceil"))
_COSTLY = ("exp", "ln", "pow", "sin", "cos", "atan")
_STEP_WORK = 2
_LARGEST_MULTIPLIED_POWER = 64


class Input(NamedTuple):
    label: str  # such as z or x_{2,1}
    domain: Domain


class Tape:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.steps: list[Step] = []
        self.inputs: list[Input] = []
        self.costly = 0
        self.operations: set[str] = set()
        self._places: dict[Step, int] = {}
        self._labels: dict[str, int] = {}

    def copy(self, budget: Budget) -> "Tape":
        """A tape to add steps to, where this one is shared."""
        other = Tape(budget)
        other.inputs, other._labels = list(self.inputs), dict(self._labels)
        for step in self.steps:
            other._place(step)
        return other

    def _place(self, step: Step) -> int:
        place = self._places.get(step)
        if place is None:
            place = self._places[step] = len(self.steps)
            self.steps.append(step)
            self.operations.add(step[0])
            self.costly += step[0] in _COSTLY
            self.budget.spend(_STEP_WORK)
        return place

    def number(self, top: int, bottom: int = 1) -> int:
        if bottom != 1:
            common = math.gcd(top, bottom) * (1 if bottom > 0 else -1)
            top, bottom = top // common, bottom // common
        return self._place(("number", top, bottom))

    def input(self, label: str, domain: Domain) -> int:
        place = self._labels.get(label)
        if place is None:
            place = self._labels[label] = self._place(("input", len(self.inputs), 0))
            self.inputs.append(Input(label, domain))
        return place

    def ratio(self, place: int) -> Ratio | None:
        step = self.steps[place]
        return step[1:] if step[0] == "number" else None

    def unary(self, operation: str, a: int) -> int:
        kind, top, bottom = self.steps[a]
        if kind == "number" and operation in ("neg", "abs"):
            return self.number(-top if operation == "neg" else abs(top), bottom)
        return self._place((operation, a, -1))

    def binary(self, operation: str, a: int, b: int) -> int:
        right = self.steps[b]
        if right[0] == "number":
            _, r, s = right
            if operation == "div" and not r:
                raise Unreadable("division-by-zero")
            kind, p, q = self.steps[a]
            if kind == "number" and (exact := self._folded(operation, p, q, r, s)):
                return self.number(*exact)
            if operation == "pow" and s == 1 and 0 < abs(r) <= _LARGEST_MULTIPLIED_POWER:
                power = self._multiplied(a, abs(r))
                return power if r > 0 else self.binary("div", self.number(1), power)
        return self._place((operation, a, b))

    def _folded(self, operation: str, p: int, q: int, r: int, s: int) -> Ratio | None:
        bits = (abs(p) | q).bit_length()
        if operation == "pow":
            if s != 1 or (bits - 1) * abs(r) > MOST_BITS or abs(r) > MOST_BITS or (not p and r < 0):
                return None
            self.budget.spend(bits * abs(r) // 64)
            return (p**r, q**r) if r >= 0 else (q**-r, p**-r)
        bits += (abs(r) | s).bit_length()
        if bits > 64:
            self.budget.spend(bits // 32)
            if bits > 2 * MOST_BITS:
                return None
        if operation == "mul":
            return p * r, q * s
        if operation == "div":
            return p * s, q * r
        if operation in ("add", "sub"):
            return p * s + (r if operation == "add" else -r) * q, q * s
        return (p, q) if (p * s > r * q) == (operation == "max") else (r, s)

    def _multiplied(self, base: int, exponent: int) -> int:
        # Ball arithmetic has no general power of a ball that holds zero.
        if exponent == 1:
            return base
        half = self._multiplied(base, exponent // 2)
        square = self.binary("mul", half, half)
        return self.binary("mul", square, base) if exponent % 2 else square

    def total(self, operation: str, places: Sequence[int]) -> int:
        result = places[0]
        for place in places[1:]:
            result = self.binary(operation, result, place)
        return result

    def factors(self, places: Sequence[int]) -> list[int]:
        """The steps that make any of these zero by being zero: x and x - 1 for |x|*(x - 1)^2/3."""
        found: list[int] = []
        waiting, seen = list(places), set()
        while waiting:
            if (place := waiting.pop()) in seen:
                continue
            seen.add(place)
            operation, a, b = self.steps[place]
            if operation == "mul":
                waiting += (a, b)
            elif operation in ("div", "neg", "abs", "sqrt", "pow") or (operation == "sub" and self._zero(b)):
                waiting.append(a)
            elif operation == "sub" and self._zero(a):
                waiting.append(b)
            elif operation not in ("number", "exp"):
                found.append(place)
        return found

    def _zero(self, place: int) -> bool:
        return self.steps[place] == ("number", 0, 1)

    def run(self, operations: Mapping[str, Callable[..., Any]], inputs: Sequence[Any]) -> list[Any]:
        """The value of every step, in whichever arithmetic `operations` does."""
        values: list[Any] = []
        keep, number = values.append, operations["number"]
        for operation, a, b in self.steps:
            if b < 0:
                keep(operations[operation](values[a]))
            elif operation == "number":
                keep(number(a, b))
            elif operation == "input":
                keep(inputs[a])
            else:
                keep(operations[operation](values[a], values[b]))
        return values
