"""Refusing formulas with many unclosed brackets, each of which doubles math-core's time and memory."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

MAX_UNCLOSED = 6
OPEN, CLOSE = "\ue000", "\ue001"  # Stand-ins, which math-core takes for letters.
SCRIPTED = ("msub", "msup", "msubsup")
END = r"(?![A-Za-z])"
FENCE = rf"{END} \s* (?: \\[A-Za-z]+ | \\?. )"
TOKEN = re.compile(
    rf"""  (?P<kept> \\(?:left|right|middle){FENCE} | \\sqrt \s* \[[0-9A-Za-z +-]*\] )
    | (?P<root> \\sqrt \s* \[ )
    | (?P<opening> \\[Bb]igg?[lm]{FENCE} | {CLOSE} )
    | (?P<recast> \\(?:math(?:open|close|ord|op|bin|rel|punct|inner)|not){END} )
    | (?P<closing> \\[Bb]igg?r{FENCE} | [)\]⟩⌉⌋] | \\\}} | \\r(?:angle|ceil|floor|[vV]ert|brace|brack){END} )
    | (?P<neutral> \\[Bb]igg?{FENCE} )
    | \\[A-Za-z]+ | \\. | [(\[] | [^\x00-\x7f]""",
    re.VERBOSE | re.DOTALL,
)
# Whatever may change the role of a bracket counts as unclosed, even if a script takes one stand-in.
STAND_INS = {
    "root": OPEN * MAX_UNCLOSED,
    "recast": OPEN * 2,
    "opening": OPEN,
    "closing": CLOSE,
    "neutral": " x",
}


class Unclosed(ValueError):
    pass


def is_opening_sign(sign: str) -> bool:
    return unicodedata.category(sign[0]) == "Ps" or sign in "⌜⌞⎰"


def check_brackets(latex: str, convert: Callable[[str], Element], is_opening: Callable[[str], bool]) -> None:
    """Only the parser knows which brackets share a row, so it is first given letters in their place."""

    def stand_in(token: re.Match[str]) -> str:
        if token.lastgroup:
            return STAND_INS.get(token.lastgroup, token[0])
        return OPEN if is_opening(token[0]) else token[0]

    if latex.count("\\") + latex.count("(") + latex.count("[") <= MAX_UNCLOSED and latex.isascii():
        return
    harmless = TOKEN.sub(stand_in, latex)
    if harmless.count(OPEN) > MAX_UNCLOSED and _most_unclosed(convert(harmless)) > MAX_UNCLOSED:
        raise Unclosed


def _most_unclosed(root: Element) -> int:
    unclosed: dict[Element, int] = {}
    for row in reversed(list(root.iter())):
        count = 0
        for child in row:
            base = child[0] if child.tag in SCRIPTED else child
            if base.tag == "mi" and base.text == CLOSE:
                count = max(0, count - 1)
            elif base.tag != "mtext":
                # A function takes the letter after it into a row of its own, so inner rows count too.
                count += (base.text or "").count(OPEN) + unclosed[base]
        unclosed[row] = count
    return max(unclosed.values())
