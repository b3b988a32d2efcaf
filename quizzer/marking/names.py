"""One word of the text: a variable with its indices, a function, or the head of a sum."""

import re
from collections.abc import Iterator

from quizzer.marking.marks import Unreadable
from quizzer.marking.symbols import GAP, GREEK, legible
from quizzer.marking.tree import Node
from quizzer.marking.vocabulary import CONSTANTS, FUNCTIONS, OPERATORS, Variable, Vocabulary, squashed

Word = tuple[str, Node, int]  # the kind of token, what it stands for, and where it ends

_LETTERS = re.compile(r"log1p|expm1|[A-Za-z]{1,40}|.")
_LONE = re.compile(r"[A-Za-z]{1,40}+(?![0-9_])")
_COMMONEST = ("exp", "ln", "sqrt")
_WHOLE = re.compile(r"[A-Za-z][A-Za-z0-9]*|.")
_TAIL = re.compile(r"(?:[0-9]|_\{[^{}]{0,20}\}|_[A-Za-z0-9]*)*")
_ENCLOSED = re.compile(r"_\{[^{}]{1,24}\}|_\([^()]{1,24}\)")
_RUN = re.compile(rf"_{GAP}?(?:[A-Za-z0-9]{{1,24}}|[α-ω])|[0-9]{{1,6}}")
_RAISED_OR_SQUARE = re.compile(r"\^\{?\(\w{1,6}\)\}?|\^\{\w{1,6}\}|\^(?:new|old|t)|\[\w{1,6}\]")
_INDEX = r"[A-Za-z](?: ?[-+] ?[0-9])?|[0-9]{1,3}"
_DIGITS, _LETTER = re.compile("_?([0-9]{1,3})"), re.compile("_([A-Za-z])|,?([a-z])(?!_)")
_SQUARE = re.compile(rf"\[((?:{_INDEX})(?:, ?(?:{_INDEX}))?)\]")
_RAISED = re.compile(
    rf"\^(?:\{{\(({_INDEX})\)\}}|(?![({{]?[0-9])(?:\(({_INDEX})\)|\{{({_INDEX})\}}|([a-z])))"
)
_FROM = re.compile(
    r"_ ?[{(] ?([a-z](?:,? ?[a-z])?) ?(?:= ?([0-9]) ?(?:(?:\.\.\.?|:) ?([A-Za-z]))?)?[})]|_([a-z])=([0-9])"
)
_BETWEEN = re.compile(r"_[{(] ?([0-9]) ?<= ?([a-z]) ?<= ?([A-Za-z]|[0-9]) ?[})]")
_EXCEPT = re.compile(rf"_[{{(] ?([a-z])(?: ?= ?([0-9]) ?, ?\1)? ?(?:≠|!=)[ {GAP}]?([a-z0-9]) ?[}})]")
_TO = re.compile(rf"\^(?:[{{(] ?({_INDEX}) ?[}})]|([A-Za-z]|[0-9]+))")
_MODULE = re.compile(r"(?:np|numpy|math|torch|sympy)\.(?:linalg\.)?(?=([A-Za-z]+))")
_ARRAY = re.compile(r"(?:array|[Mm]atrix|tensor|float(?:32|64)|int(?:32|64))(?=\()")
_LOG_BASE = re.compile(
    rf"_?(2|10)(?=[ {GAP}]*[({{\[|⅟]|[ {GAP}]+[\w.]|[A-Za-zα-ω])|_\{{([0-9]+|e)\}}|_([0-9]|e)"
)
_DIFFERENTIAL = re.compile(r"d(?=[A-Za-z]?/d[A-Za-zα-ω])")
_PLAIN_WORDS = {*FUNCTIONS, *OPERATORS, *CONSTANTS, "diff", "derivative"}


class NameReader:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.text = text
        self.vocabulary = vocabulary
        self.has_vectors = bool(vocabulary.ranges)
        self.letters = {*"ijk", *vocabulary.ranges} if self.has_vectors or vocabulary.open else set()
        self.denominator = -1  # where the second d of d/dz stands

    def read(self, start: int) -> Word:
        text = self.text
        if text[start] != "d" and (match := _LONE.match(text, start)):
            variable = self.vocabulary.variables.get(match[0])
            if variable and not variable.ranges:
                return "name", Node("name", (), match[0], (), (), match.span()), match.end()
            if match[0] in _COMMONEST and match[0] not in self.vocabulary.spelled and self.vocabulary.spelled:
                return "function", Node("call", (), match[0], (), (), match.span()), match.end()
        if text[start] in "∂∇d" and (word := self._differential(start)):
            return word
        if self.vocabulary.open:
            return self._whole(start)
        end = _end_of(_LETTERS, text, start)
        stem = squashed(text[start:end])
        if word := self._known(stem, start, end):
            return word
        module = _MODULE.match(text, start)
        if array := _ARRAY.match(text, module.end() if module else start):
            return "array", Node(""), array.end()
        if module and module[1] in _PLAIN_WORDS:
            return self.read(module.end())
        if stem.lower() in ("nan", "inf", "infinity"):
            raise Unreadable("not-finite", span=(start, end))
        if stem == "and":
            return ",", Node(""), end
        return self._first_of_several(stem, start, end)

    def _differential(self, start: int) -> Word | None:
        if self.text[start] == "∇":
            return "∇", Node(""), start + 1 + self.text.startswith("_", start + 1)
        if _DIFFERENTIAL.match(self.text, start) and (
            "d" not in self.vocabulary.spelled or self.text[start + 1] == "/"
        ):
            self.denominator = self.text.index("/", start) + 1
        elif self.text[start] == "d" and start != self.denominator:
            return None
        return "d", Node(""), start + 1

    def _first_of_several(self, stem: str, start: int, end: int) -> Word:
        """Letters run together, as in wx: the longest name that they begin with."""
        if self.text[start].isascii() and (stem not in GREEK or stem == "xi" or stem == "pi"):
            for cut in range(end - 1, start, -1):
                if word := self._known(self.text[start:cut], start, cut):
                    return word
        if self.text[start] == "d" and self.vocabulary.spelled and re.search("[/⅟]", self.text):
            return "d", Node(""), start + 1
        raise self._unknown(start, end)

    def _known(self, stem: str, start: int, end: int) -> Word | None:
        spelled, following = self.vocabulary.spelled, self.text[end : end + 1]
        if following == "_" or following.isdigit() or (following in "^[" and stem not in spelled):
            for suffix, after in self._suffixes(end, 2):
                if variable := spelled.get(stem + suffix):
                    return self._variable(variable, start, after)
        if variable := spelled.get(stem):
            return self._variable(variable, start, end)
        word = stem if stem in _PLAIN_WORDS or stem == "Sigma" else stem.lower()
        if word in FUNCTIONS:
            return self._function(FUNCTIONS[word], start, end)
        if word in OPERATORS and self.vocabulary.spelled:
            return self._binder(OPERATORS[word], start, end)
        if word in ("diff", "derivative"):
            return "function", Node("call", (), "diff", span=(start, end)), end
        shadowed = self.text[start:end] == "pi" and "p" in spelled and spelled["p"].ranges
        if (stem in CONSTANTS or stem in self.letters) and not shadowed:
            return self._variable(Variable(stem), start, end)
        return None

    def _suffixes(self, place: int, levels: int) -> Iterator[tuple[str, int]]:
        """The subscripts that could be meant, longest first: w_1x_1 begins with w_1."""
        text = self.text
        if match := _ENCLOSED.match(text, place) or _RAISED_OR_SQUARE.match(text, place):
            ends = [match.end()]
        elif match := _RUN.match(text, place):
            ends = [end for end in range(match.end(), place, -1) if not text[end - 1 : end + 1].isdigit()]
            ends += [match.end()] * (match.end() == len(text))
        else:
            return
        for end in ends:
            if suffix := squashed(text[place:end]):
                if levels > 1:
                    yield from ((suffix + more, after) for more, after in self._suffixes(end, levels - 1))
                yield suffix, end

    def _variable(self, variable: Variable, start: int, end: int) -> Word:
        indices: list[str] = []
        if variable.ranges:
            end = self._indices(indices, len(variable.ranges), end)
        following = self.text[end : end + 1]
        if following == "_" or following.isdigit() or len(indices) > len(variable.ranges):
            raise self._unknown(start, end)
        return "name", Node("name", (), variable.name, tuple(indices), (), (start, end)), end

    def _indices(self, indices: list[str], wanted: int, place: int) -> int:
        """Collect indices written as x_ij, x_{i,j}, xij, x[i][j] or x_j^{(i)}."""
        text = self.text
        while len(indices) < wanted:
            room = wanted - len(indices)
            if match := _ENCLOSED.match(text, place):
                indices += _split_indices(match[0][2:-1], room, match.span())
            elif match := _SQUARE.match(text, place):
                indices += _split_indices(match[1], 1, match.span())
            elif (match := _RAISED.match(text, place)) and self._is_index(match[match.lastindex or 0][0]):
                indices.insert(0, match[match.lastindex or 0].replace(" ", ""))
            elif match := _DIGITS.match(text, place):
                indices += _split_indices(match[1], room, match.span())
            elif (match := _LETTER.match(text, place)) and (match[1] or match[2] in self.letters):
                indices.append(match[1] or match[2])
            else:
                break
            place = match.end()
        return place

    def _is_index(self, character: str) -> bool:
        return character.isdigit() or character in self.letters or character in self.vocabulary.counts

    def _function(self, name: str, start: int, end: int) -> Word:
        base: tuple[Node, ...] = ()
        if name == "log" and (match := _LOG_BASE.match(self.text, end)):
            written, end = match[match.lastindex or 0], match.end()
            name = {"2": "log2", "10": "log10", "e": "ln"}.get(written, "log")
            base = (Node("number", (), written),) if name == "log" else ()
        elif self.text.startswith("_", end):
            raise self._unknown(start, end)
        return "function", Node("call", base, name, (), (), (start, end)), end

    def _binder(self, kind: str, start: int, end: int) -> Word:
        text, letters, first, skipped = self.text, "", None, ""
        end += text.startswith(GAP + "_", end)
        raised = _TO.match(text, end)
        end = raised.end() if raised else end
        last = raised[raised.lastindex or 0] if raised else None
        if match := _FROM.match(text, end):
            letters = re.sub("[, ]", "", match[1] or match[4])
            first, last, end = match[2] or match[5], match[3] or last, match.end()
        elif match := _BETWEEN.match(text, end):
            (first, letters, last), end = match.groups(), match.end()
        elif match := _EXCEPT.match(text, end):
            (letters, first, skipped), end = match.groups(), match.end()
        elif match := re.compile(r"_([a-z])(?:,?([ijk])(?!_))?|([ijk]{1,2})\b").match(text, end):
            letters, end = match[3] or match[1] + (match[2] or ""), match.end()
        elif text.startswith("_", end):
            raise Unreadable("bad-sum", span=(start, _end_of(_TAIL, text, end)))
        if raised := _TO.match(text, end):
            last, end = raised[raised.lastindex or 0], raised.end()
        self.letters |= set(letters)
        bounds = (first or "", (last or "").replace(" ", "")) if first or last else ()
        return "binder", Node(kind, (), skipped, tuple(letters), bounds, (start, end)), end

    def _whole(self, start: int) -> Word:
        """With nothing declared, a word is one name, and a function only if a bracket follows."""
        text = self.text
        end = _end_of(_WHOLE, text, start)
        stem = squashed(text[start:end])
        word = stem if stem in _PLAIN_WORDS else stem.lower()
        if word in OPERATORS and re.compile(r"[_(]").match(text, end):
            return self._binder(OPERATORS[word], start, end)
        if word in FUNCTIONS and re.compile(r"'?[({]|_(2|10)\(" if word == "log" else "'?[({]").match(
            text, end
        ):
            return self._function(FUNCTIONS[word], start, end)
        after = _end_of(_TAIL, text, end)
        parts = [stem, *re.sub(f"[{{}} ,{GAP}]", "", text[end:after]).split("_")[1:]]
        if not all(re.fullmatch("[A-Za-z0-9]+|[a-z][-+][0-9]", part) for part in parts):
            raise Unreadable("bad-subscript", span=(start, after))
        indices: list[str] = []
        if len(parts) > 1 and (not parts[-1].isalnum() or set(parts[-1]) <= self.letters):
            indices = _split_indices(parts.pop(), 2, (start, after))
        return "name", Node("name", (), "_".join(parts), tuple(indices), (), (start, after)), after

    def _unknown(self, start: int, end: int) -> Unreadable:
        """The error for the whole word round a place that could not be read."""
        while start and self.text[start - 1].isascii() and self.text[start - 1].isalpha():
            start -= 1
        end = _end_of(_TAIL, self.text, end)
        word = legible(self.text[start:end])
        if word.endswith("_"):
            return Unreadable("bad-subscript", span=(start, end))
        if not self.vocabulary.spelled:
            return Unreadable("not-a-number", word, span=(start, end))
        names = (
            f"{each.name}_{''.join(each.letters)}".rstrip("_") for each in self.vocabulary.variables.values()
        )
        return Unreadable("unknown-name", word, ", ".join(names), span=(start, end))


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _split_indices(written: str, room: int, span: tuple[int, int]) -> list[str]:
    written = written.replace(" ", "").replace(GAP, "")
    several = room > 1 and written.isalnum()
    indices = written.split(",") if "," in written or not several else list(written)
    if not all(re.fullmatch(_INDEX, index) for index in indices):
        raise Unreadable("bad-subscript", span=span)
    return indices
