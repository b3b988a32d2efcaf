"""Exact fractions to and from decimal notation."""

import math
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

NOISE = 1e-12
ZERO = Fraction(0)


@lru_cache(maxsize=4096)
def clean(x: float) -> Fraction:
    """A double to 12 significant figures, or 0 where only rounding noise is left."""
    digits = f"{x:.11e}"
    # Noise is made of powers of two, so it is never a short decimal such as 1e-15.
    if abs(x) < NOISE and "0000000e" not in digits:
        return ZERO
    return Fraction(*Decimal(digits).as_integer_ratio())


def simplest(x: float) -> Fraction:
    """As `clean`, but a double that is a simple fraction, such as 1/3, becomes that fraction."""
    value = clean(x)
    if value.denominator < 10**6:
        return value
    fraction = value.limit_denominator(10**4)
    return fraction if clean(float(fraction)) == value else value


def ratio_of(numeral: str) -> tuple[int, int]:
    """The numerator and denominator of a decimal, which may have an exponent."""
    if numeral.isdigit():
        return int(numeral), 1
    digits, _, exponent = numeral.lower().partition("e")
    whole, _, decimals = digits.partition(".")
    shift = (int(exponent) if exponent else 0) - len(decimals)
    top = int(whole + decimals)
    return (top * 10**shift, 1) if shift >= 0 else (top, 10**-shift)


@lru_cache(maxsize=512)
def power_of_ten(exponent: int) -> Fraction:
    return Fraction(10) ** exponent


def decade(value: Fraction) -> int:
    """The power of ten of the first significant figure."""
    top, bottom = value.as_integer_ratio()
    if not top:
        return 0
    estimate = math.log10(abs(top)) - math.log10(bottom)
    nearest = round(estimate)
    if abs(estimate - nearest) > 1e-9:
        return math.floor(estimate)
    return nearest if abs(value) >= power_of_ten(nearest) else nearest - 1


def units(value: Fraction, places: int) -> int:
    """The size of the value in units of a decimal place, rounded half away from zero."""
    top = abs(value.numerator) * 10 ** max(places, 0)
    bottom = value.denominator * 10 ** max(-places, 0)
    return int((2 * top + bottom) // (2 * bottom))


def round_figures(value: Fraction, figures: int) -> Fraction:
    places = figures - 1 - decade(value)
    size = units(value, places) * power_of_ten(-places)
    return -size if value < 0 else size


def to_places(value: Fraction, places: int) -> str:
    count = units(value, places)
    digits = str(count).rjust(places + 1, "0")
    sign = "-" if count and value.numerator < 0 else ""
    return sign + (f"{digits[:-places]}.{digits[-places:]}" if places else digits)


def to_figures(value: Fraction, figures: int) -> str:
    exponent = decade(value)
    if units(value, figures - 1 - exponent) == 10**figures:
        exponent += 1
    if not -5 <= exponent < max(figures, 6):
        return f"{to_places(value / power_of_ten(exponent), figures - 1)}e{exponent}"
    if exponent >= figures:
        return str(round_figures(value, figures))
    return to_places(value, figures - 1 - exponent)


def figures_in(value: Fraction) -> int | None:
    """How many significant figures write the value in full, or None if its decimals never end."""
    places = value.denominator.bit_length()
    scale, rest = divmod(10**places, value.denominator)
    return None if rest else len(str(abs(value.numerator) * scale).rstrip("0"))


def in_full(value: Fraction) -> str:
    """The exact value: a decimal if there is one, else a fraction."""
    if value.denominator == 1 and abs(value.numerator) < 10**21:
        return str(value.numerator)
    figures = figures_in(value)
    return str(value) if figures is None else to_figures(value, figures)


def number_latex(text: str) -> str:
    """LaTeX for a decimal, a percentage or a fraction."""
    if text.startswith("-"):
        return "-" + number_latex(text[1:])
    if text.endswith("%"):
        return number_latex(text[:-1]) + r"\%"
    if "/" in text:
        return r"\frac{{{}}}{{{}}}".format(*map(number_latex, text.split("/")))
    mantissa, _, exponent = text.lower().partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else text
