"""Lifts formulas out of Markdown before it is parsed.

Otherwise a `|` in a formula would end a table cell, and a `+` at the start of its line would start a list.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

# No formula crosses a blank line or a backtick, nor an inline one the start of another block.
DOLLARS = re.compile(
    r"\\[\\$] | \]\(https?://[^\s()]*+\) | <https?://[^\s<>]*+>"
    r"| \$\$ (?P<display> (?: [^$\\`\n] | \\[^`] | \$(?!\$) | \n(?![ >]*+\n) )++ ) \$\$"
    r"| \$ (?P<inline> (?: [^$\\`\n] | \\[^`\n] | \n(?![ >]*+(?:[\n|\#]|[-*]\ |\d+\.\ )) )++ ) \$",
    re.VERBOSE,
)
# CommonMark sees no emphasis in `**注意：**这` unless a letter stands between the punctuation and the stars.
STARS = re.compile(r"(?<=[，。：；！？、）”》」])(?=\*++\w)|(?<=\w\*\*)(?=[（“《「])")
# Control characters mark the places: the source has none left, and no entity decodes to these.
PLACE = re.compile("\x01([0-9]+)\x02")
LETTER = "\x03"
QUOTE = re.compile(" *>")


class Lifted(NamedTuple):
    source: str
    latex: str
    display: bool
    line: int


class Dollars:
    """`text` is the printable source given, with a numbered place for each formula."""

    def __init__(self, source: str) -> None:
        self.formulas: list[Lifted] = []
        pieces = []
        done = line = 0
        for found in _formulas(source):
            before = source[done : found.start()]
            line += before.count("\n")
            latex = found["display"] or found["inline"]
            if "\n>" in latex.replace(" ", "") and _is_quoted(source, found.start()):
                latex = re.sub(r"\n[ >]*", "\n", latex)
            pieces += [before, f"\x01{len(self.formulas)}\x02"]
            self.formulas.append(Lifted(found[0], latex, bool(found["display"]), line))
            line += found[0].count("\n")
            done = found.end()
        self.text = STARS.sub(LETTER, "".join(pieces) + source[done:])

    def restore(self, text: str) -> str:
        """The text as it was written, for code."""
        return PLACE.sub(lambda place: self.formulas[int(place[1])].source, text.replace(LETTER, ""))

    def split(self, text: str) -> Iterator[str | Lifted]:
        for place, piece in enumerate(PLACE.split(text.replace(LETTER, ""))):
            yield self.formulas[int(piece)] if place % 2 else piece


def _formulas(source: str) -> Iterator[re.Match[str]]:
    position = 0
    while found := DOLLARS.search(source, position):
        position = found.end()
        if found["inline"] and _is_money(found["inline"], source[position : position + 1]):
            position -= 1
        elif found["inline"] or found["display"]:
            yield found


def _is_money(between: str, after: str) -> bool:
    """As in "$5 and $6" or "$5-$6"."""
    return between[0].isdigit() and (between[-1].isspace() or (between[-1] in "-–/，、" and after.isdigit()))


def _is_quoted(source: str, position: int) -> bool:
    return bool(QUOTE.match(source, source.rfind("\n", 0, position) + 1))
