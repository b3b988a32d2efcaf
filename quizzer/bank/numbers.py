"""Numbers as they are shown in prose."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from quizzer.bank.noise import kept
from quizzer.marking import clean

IN_FULL = 12
ROUNDED = 4

_SHORT = 6
_LOOK_BACK = 60
# After these a minus sign can only be the number's own.
_OPENS = re.compile(
    r"(?:^|[$(\[{=,<>&|:;，：≈≤≥~]|\\[\\ ]|\\(?:le|ge|leq|geq|ne|neq|approx|in|to|q?quad|lt|gt|sim|mid|colon"
    r"|[A-Za-z]*arrow|implies|iff|[lL]?[vV]ert|langle|lfloor|lceil|displaystyle)|\\(?:text|begin)\{[^{}]*\})\s*$"
)
_OPERATOR_IN_TEXT = re.compile(r"\S ?[+×·−*/÷] ?$|\S - $")
_POWER = re.compile(r"\s*(?:[\^!²³]|\*\*)")


def _digits(value: float, figures: int) -> Decimal:
    if isinstance(value, int) and abs(value) < 10**15:
        return Decimal(value)
    exact = clean(kept(float(value)))
    number = Context(prec=IN_FULL).divide(Decimal(exact.numerator), exact.denominator).normalize()
    if len(number.as_tuple().digits) <= max(figures, _SHORT):
        return number
    return Context(prec=max(figures, min(number.adjusted() + 2, 9)), rounding=ROUND_HALF_UP).plus(number)


def number_text(value: float, figures: int, maths: bool) -> str:
    number = _digits(value, figures)
    exponent = number.adjusted()
    if not number or -7 < exponent < 15:
        return f"{number:f}"
    mantissa = f"{number.scaleb(-exponent).normalize():f}"
    return rf"{mantissa} \times 10^{{{exponent}}}" if maths else f"{mantissa}e{exponent}"


def placed(number: str, before: str, after: str, maths: bool) -> str:
    """The number with the brackets or braces that it needs between its neighbours."""
    before = before[-_LOOK_BACK:]
    negative, scientific = number.startswith("-"), "\\" in number
    if maths and before.rstrip().endswith(("^", "_")):
        return f"{{{number}}}"
    if _POWER.match(after):
        return f"({number})" if negative or scientific else number
    if scientific and before.rstrip().endswith(("/", r"\div")):
        return f"({number})"
    follows_operand = negative and (not _OPENS.search(before) if maths else _OPERATOR_IN_TEXT.search(before))
    return f"({number})" if follows_operand else number
