"""One setting that gives the margin, the instruction and the displayed key."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from quizzer.marking.decimals import decade, figures_in, in_full, power_of_ten, to_figures, to_places
from quizzer.marking.marks import BadKey, Note

AROUND_ZERO = Fraction(1, 10**9)
MOST_FIGURES = 30

_ROUNDED = re.compile(r"to ([0-9]{1,2}) ?(dp|sf)")
_WITHIN = re.compile(r"within ([0-9]{0,20}\.?[0-9]{1,20}(?:e[-+]?[0-9]{1,2})?) ?(%?)")


@dataclass(frozen=True)
class Tolerance:
    rule: str  # default, exactly, dp, sf, absolute or relative
    digits: int = 3
    amount: Fraction = Fraction(0)

    def margin(self, key: Fraction) -> Fraction:
        if self.rule in ("exactly", "absolute"):
            return self.amount
        if self.rule == "dp":
            return _half_unit(-self.digits)
        if not key:
            return AROUND_ZERO
        if self.rule == "relative":
            return abs(key) * self.amount
        return _half_unit(decade(key) + 1 - self.digits)

    def show(self, key: Fraction) -> str:
        if self.rule == "dp":
            return to_places(key, self.digits)
        if self.rule == "sf" and key:
            return to_figures(key, self.digits)
        figures = figures_in(key)
        if (figures is not None and figures <= 6) or not self.margin(key):
            return in_full(key)
        if self.rule == "default":
            return to_figures(key, 4)
        return to_figures(key, max(4, decade(key) - decade(self.margin(key)) + 1))

    def instruction(self) -> Note:
        if self.rule == "exactly":
            return Note("give-exact")
        if self.rule == "dp":
            return Note(
                {0: "give-whole", 1: "give-place"}.get(self.digits, "give-places"), (str(self.digits),)
            )
        if self.rule == "absolute":
            return Note("give-within", (in_full(self.amount),))
        if self.rule == "relative":
            return Note("give-within", (in_full(self.amount * 100) + "%",))
        return Note("give-figures", (str(self.digits),))


DEFAULT = Tolerance("default")


@lru_cache(maxsize=512)
def _half_unit(exponent: int) -> Fraction:
    return power_of_ten(exponent) / 2


def tolerance_from(words: object) -> Tolerance:
    if words is None:
        return DEFAULT
    if isinstance(words, str) and len(words) < 80 and (tolerance := _read(words)):
        return tolerance
    raise BadKey("bad-tolerance", str(words)[:80])


@lru_cache(maxsize=128)
def _read(words: str) -> Tolerance | None:
    words = " ".join(words.lower().split())
    if words == "exactly":
        return Tolerance("exactly")
    if match := _ROUNDED.fullmatch(words):
        digits, rule = int(match[1]), match[2]
        return Tolerance(rule, digits) if (rule == "sf") <= digits <= MOST_FIGURES else None
    if match := _WITHIN.fullmatch(words):
        amount = Fraction(match[1])
        return (
            Tolerance("relative", amount=amount / 100) if match[2] else Tolerance("absolute", amount=amount)
        )
    return None
