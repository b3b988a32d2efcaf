"""Refusing formulas with many unclosed brackets, each of which doubles math-core's time and memory."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

MAX_UNCLOSED = 6
OPEN, CLOSE = "\ue000", "\ue001"  # Stand-ins, which math-core takes for letters.
TOKEN = re.compile(
    r"(?P<kept> \\(?:left|right|middle)(?![A-Za-z]) \s* (?:\\[A-Za-z]+|\\?.) | \\sqrt \s* \[[0-9A-Za-z +-]*\] )"
    r"| (?P<size> \\[Bb]igg?[lr]?(?![A-Za-z]) ) | (?P<root> \\sqrt \s* \[ )"
    r"| (?P<recast> \\(?:math(?:open|close|ord|op|bin|rel|punct|inner)|not|[Bb]igg?m)(?![A-Za-z]) )"
    r"| (?P<closing> [)\]⟩⌉⌋] | \\\} | \\r(?:angle|ceil|floor|[vV]ert|brace|brack)(?![A-Za-z]) )"
    r"| \\[A-Za-z]+ | \\. | [(\[] | [^\x00-\x7f]",
    re.VERBOSE | re.DOTALL,
)


class Unclosed(ValueError):
    pass


def is_opening_sign(sign: str) -> bool:
    return unicodedata.category(sign[0]) == "Ps" or sign in "⌜⌞⎰"


def check_brackets(latex: str, convert: Callable[[str], Element], is_opening: Callable[[str], bool]) -> None:
    """Only the parser knows which brackets share a row, so it is first given letters in their place."""

    def stand_in(token: re.Match[str]) -> str:
        if token["kept"]:
            return token[0]
        if token["size"]:
            return OPEN if token[0].endswith("l") and "|" in latex[token.end() : token.end() + 3] else " "
        if token["closing"]:
            return CLOSE
        if token["root"]:
            return OPEN * MAX_UNCLOSED
        if token["recast"]:
            return OPEN * 2
        return OPEN if token[0] == CLOSE or is_opening(token[0]) else token[0]

    harmless = TOKEN.sub(stand_in, latex)
    if harmless.count(OPEN) > MAX_UNCLOSED and max(map(_unclosed, convert(harmless).iter())) > MAX_UNCLOSED:
        raise Unclosed


def _unclosed(row: Element) -> int:
    count = 0
    for child in row:
        base = child[0] if child.tag in ("msub", "msup", "msubsup") else child
        if base.tag == "mi" and base.text == CLOSE:
            count = max(0, count - 1)
        elif base.tag != "mtext":
            count += (base.text or "").count(OPEN)
    return count
