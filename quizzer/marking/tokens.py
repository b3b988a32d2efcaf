"""Respelt text to tokens. Words are split into the names that the question declares."""

import re
from dataclasses import dataclass
from functools import lru_cache

from quizzer.marking.limits import MOST_DIGITS, MOST_TOKENS
from quizzer.marking.marks import Unreadable
from quizzer.marking.names import NameReader
from quizzer.marking.symbols import CLOSE_BAR, GAP, OPEN_BAR, OVER, legible
from quizzer.marking.tree import Node
from quizzer.marking.vocabulary import Vocabulary


@dataclass(slots=True)
class Token:
    kind: str  # a sign, or number, name, function, array, binder, range, d, transposed, norm-order, end
    start: int
    end: int
    spaced: bool
    node: Node


_BLANK = Node("")
_TOKEN = re.compile(
    rf"""{GAP}*+(?P<space>[ \n][ \n{GAP}]*+)?(?:
    (?P<operator>[-+/^]|\*(?!\*))|
    (?P<turned>(?<=\^{GAP})T(?![PN_])|(?<=\^)(?:T(?![PN_])|\{{[ {GAP}]{{0,3}}T\}}))
    |(?P<flipped>(?<=[\w)\]])\.T\b)
    |(?P<sign>\*\*|[<>=]=|=<|=>|[()\[\]{{}}|,;%'·@<>=√⅟⟨⟩∈∞{OPEN_BAR}{CLOSE_BAR}{OVER}]|\.[*^]|\.(?![0-9]))
    |(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?P<power>[eE][-+]?[0-9]+)?)
    |(?P<word>[A-Za-zΑ-Ωα-ω∂∇])
    |_(?P<order>[12]|\{{[12]\}})
    |(?P<other>[^ \n{GAP}]))""",
    re.VERBOSE,
)
_SAME_SIGNS = {"**": "^", "==": "=", "=<": "<=", "=>": ">=", "@": "·", ".": "·", ".*": "*", ".^": "^"}
_WITH_COMMAS = re.compile(r"(?P<digits>[0-9][0-9.,]*[0-9])(?P<power>[eE][-+]?[0-9]+)?")
_TIMES = re.compile(r"(?<=\.0)[xX](?= ?10\^)|(?<!\b0)[xX](?= ?[0-9])|(?<= )[xX](?= ?\()")
_LOOSE_POWER = re.compile(r" ?[eE] ?[-+] ?[0-9]+(?![.0-9^])|[eE] *$")
_RANGE = re.compile(r", *\(?([a-z])(?: *[=,] *([0-9]) *(?:\.\.\.?|,|:|to) *([A-Za-z](?:[-+][0-9])?|[0-9]+))?")
_SEVERAL_ARGUMENTS = ("max", "min", "log", "pow", "root", "dot", "norm")
_PLAIN = re.compile(
    r"(?=.{1,400}\Z)(?:[-+/^() ]|\*(?!\*)|(?:[a-z]++|[0-9]{1,20}+(?:\.[0-9]++(?! ?e))?)(?![\w.]))++", re.ASCII
)
_PIECE = re.compile(r"[a-z]+|[0-9.]+| +|.")
_NUMBER = ("number", "number")


@lru_cache(maxsize=256)
def _whole_words(vocabulary: Vocabulary) -> dict[str, tuple[str, str]]:
    """The kinds of token and node for each word that means the same wherever it stands."""
    if vocabulary.open:
        return {}
    words = {name: ("function", "call") for name in ("exp", "ln", "sqrt") if name not in vocabulary.spelled}
    scalars = (name for name, variable in vocabulary.variables.items() if not variable.ranges)
    return words | {name: ("name", "name") for name in scalars if name[0] != "d"}


class Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary, decimal_commas: bool) -> None:
        self.text = text
        self.names = NameReader(text, vocabulary)
        self.decimal_commas = decimal_commas
        self.found: list[Token] = []
        self.openers: list[str] = []  # for each open bracket, the function or binder that it belongs to

    def tokens(self) -> list[Token]:
        text, found, place = self.text, self.found, 0
        if plain := self._plain_tokens():
            return plain
        while match := _TOKEN.match(text, place):
            group = match.lastgroup or ""
            start, end = match.span(group)
            if group == "operator":
                kind, node = text[start], _BLANK
            elif group == "sign":
                kind, node, end = self._sign(match[group], start, end)
            elif group == "number":
                kind = "number"
                node, end = self._number(match, start, end)
            elif group == "word":
                times = text[start] in "xX" and self._is_times(start)
                kind, node, end = ("*", _BLANK, end) if times else self.names.read(start)
            elif group == "turned":
                kind, node, end = self._turned(start, end)
            elif group == "flipped":
                kind, node = "'", _BLANK
            elif group == "order":
                kind, node, start, end = (
                    "norm-order",
                    Node("number", (), match[group].strip("{}")),
                    place,
                    match.end(),
                )
            else:
                raise self._stray(start)
            found.append(Token(kind, start, end, match["space"] is not None, node))
            if len(found) > MOST_TOKENS:
                raise Unreadable("too-many-symbols", MOST_TOKENS)
            place = end
        return [*found, Token("end", place, place, False, _BLANK)]

    def _plain_tokens(self) -> list[Token] | None:
        """Most text is whole words, numbers and operators, which need none of the care below."""
        if not _PLAIN.fullmatch(self.text):
            return None
        words, found, place, spaced = _whole_words(self.names.vocabulary), [], 0, False
        for piece in _PIECE.findall(self.text):
            start, place = place, place + len(piece)
            if piece in "+-*/^()":
                found.append(Token(piece, start, place, spaced, _BLANK))
            elif piece[0] != " ":
                kinds = words.get(piece) if piece[0] > "9" else _NUMBER
                if kinds is None:
                    return None
                node = Node(kinds[1], (), piece, (), (), (start, place))
                found.append(Token(kinds[0], start, place, spaced, node))
            spaced = piece[0] == " "
        self.found = found
        end = found[-1].end if found else 0
        return [*found, Token("end", end, end, False, _BLANK)]

    def _sign(self, sign: str, start: int, end: int) -> tuple[str, Node, int]:
        if sign == ")":
            del self.openers[-1:]
            return sign, _BLANK, end
        if sign in "([{⟨":
            owner = self.found[-1].node if self.found else _BLANK
            self.openers.append(sign if sign == "⟨" else owner.text if owner.kind == "call" else owner.kind)
        elif sign in "]}⟩":
            del self.openers[-1:]
        elif sign == "," and self.openers[-1:] in (["sum"], ["prod"]):
            if match := _RANGE.match(self.text, start):
                bounds = (match[2], match[3]) if match[2] else ()
                end = match.end() + ("(" in match[0] and self.text.startswith(")", match.end()))
                return "range", Node("range", (), "", (match[1],), bounds), end
        elif (
            sign[0] == "." and (sign == ".") != self.names.has_vectors
        ):  # w.x needs vectors; x.^2 must have none
            raise self._stray(start)
        return _SAME_SIGNS.get(sign, sign), _BLANK, end

    def _number(self, match: re.Match[str], start: int, end: int) -> tuple[Node, int]:
        text, power = match["number"], match["power"]
        following = self.text[end : end + 1]
        if following != "," and text.isdigit() and len(text) < MOST_DIGITS:
            return Node("number", (), text, (), (), (start, end)), end
        if (
            following == ","
            and not power
            and self.text[end + 1 : end + 2].isdigit()
            and self._one_number(text)
        ):
            longer = _WITH_COMMAS.match(self.text, start)
            if longer:
                end, power = longer.end(), longer["power"]
                text = _without_commas(longer["digits"], (start, end)) + (power or "")
        span = (start, end)
        if len(text) > MOST_DIGITS or (power and abs(int(power[1:])) > MOST_DIGITS):
            raise Unreadable("too-large", MOST_DIGITS, span=span)
        if power and power[0] in self.names.vocabulary.variables:
            product = f"{text[: -len(power)]}*{power[0]} {power[1:]}"
            raise Unreadable("ambiguous", f"{text[: -len(power)]}*10^({power[1:]})", product, span=span)
        loose = _LOOSE_POWER.match(self.text, end) if not power and "." in text else None
        if loose and loose[0].strip()[0] not in self.names.vocabulary.variables:
            raise Unreadable("broken-power", span=(start, loose.end()))
        return Node("number", (), text, (), (), span), end

    def _one_number(self, digits: str) -> bool:
        """Whether a comma after these digits is part of the number, and not a separator."""
        owner = self.openers[-1] if self.openers else ""
        if owner == "log" and digits == "0":
            return True
        return self.decimal_commas and owner not in _SEVERAL_ARGUMENTS and owner != "⟨"

    def _turned(self, start: int, end: int) -> tuple[str, Node, int]:
        if "T" not in self.names.vocabulary.spelled:
            return "transposed", _BLANK, end
        return self.names.read(start) if self.text[start] == "T" else self._sign("{", start, start + 1)

    def _is_times(self, start: int) -> bool:
        """As in 1.2x10^-3 or 3 x 4, unless the x could be a variable."""
        if not (self.found and self.found[-1].kind in ("number", ")") and _TIMES.match(self.text, start)):
            return False
        vocabulary = self.names.vocabulary
        if vocabulary.open or any(name[0] in "xX" for name in vocabulary.spelled):
            return False
        return not vocabulary.spelled or self.text.startswith("10^", start + 1)

    def _stray(self, start: int) -> Unreadable:
        character = self.text[start]
        if command := re.compile(r"\\[A-Za-z]+").match(self.text, start):
            return Unreadable("unknown-command", legible(command[0]), span=command.span())
        if words := re.compile(r"[^\W\d_]+").match(self.text, start):
            return Unreadable("words", legible(words[0]), span=words.span())
        code = {"±": "both-signs", "∓": "both-signs", "_": "bad-subscript"}.get(character)
        return Unreadable(code or "unexpected", legible(character), span=(start, start + 1))


def _without_commas(digits: str, span: tuple[int, int]) -> str:
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", digits):
        raise Unreadable("ambiguous", digits.replace(",", ""), digits.replace(",", "."), span=span)
    if re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?", digits):
        return digits.replace(",", "")
    if re.fullmatch(r"([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+),[0-9]+", digits):
        return digits.replace(".", "").replace(",", ".")
    raise Unreadable("bad-commas", legible(digits), span=span)
