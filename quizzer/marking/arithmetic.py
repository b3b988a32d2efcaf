"""Typed text to an exact number, vector or matrix."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from quizzer.marking import grids
from quizzer.marking.decimals import number_latex, ratio_of
from quizzer.marking.limits import MOST_BITS, MOST_DIGITS, Budget
from quizzer.marking.lowering import Lowering
from quizzer.marking.marks import Unreadable, Value
from quizzer.marking.printing import latex, plain
from quizzer.marking.reading import Style, read_chain, unwrapped, with_rows
from quizzer.marking.tape import Tape
from quizzer.marking.tree import DERIVATIVES, Node, walk
from quizzer.marking.values import shape_of
from quizzer.marking.vocabulary import COURSE_FUNCTIONS, NO_NAMES, squashed

_NUMERAL = r"(?:[0-9]{1,40}(?:\.[0-9]{1,40})?|\.[0-9]{1,40})(?:[eE][-+]?[0-9]{1,2})?"
_SIMPLE = re.compile(rf" *+(?:[A-Za-z]\w{{0,20}} *+=|[=≈])? *+(-?)({_NUMERAL}) *+(?:(%)|/ *+({_NUMERAL}))? *")
_SIMPLE_LIST = re.compile(r" *+(?:\(([-0-9./, ]{3,400})\)|\[([-0-9./, ]{3,400})\]|([-0-9./, ]{3,400}+)) *")
_DECIMAL = re.compile(rf"-?{_NUMERAL}\.?(?:%|\*10\^\(?-?[0-9]+\)?)?|[0-9.]+")
_PAIR = re.compile(r" *+(?:\w++ *+=)? *+[(\[][-0-9]+,[0-9]+[)\]][ .]*")
_NAMED_ENTRY = re.compile(r"= ?[-0-9./%]{1,40}[,; \n]{1,3}[^\W\d][\w{}]{0,20}'? ?=")
_BEYOND_A_CALCULATOR = re.compile("sig|σ|logistic|expit|relu|dot|norm", re.IGNORECASE)
_LABEL = re.compile(r"\b([^\W\d]\w{0,20}(?:\{\w\})?)'? ?[=≈]")
_UNIT = re.compile(r"(?<=[0-9)}]) ?(?:bits?|比特|次|个|维|步|轮)[ .]*\Z")
_PERCENT = re.compile(r"(?<=[0-9]) ?per ?cent\b")
_TIGHT_COMMA = re.compile(r"[0-9],[0-9]")
_LOOSE_COMMA = re.compile(r"[0-9],-")
_ONE, _LISTS, _LISTS_WITH_COMMAS = Style(NO_NAMES), Style(NO_NAMES, True, False, False), Style(NO_NAMES, True)


class Reading(NamedTuple):
    value: Value
    read_as: str
    typeset: Callable[[], str]
    working: tuple[Value, ...] = ()  # the steps before the last equals sign

    @property
    def decimal(self) -> bool:
        return all(_DECIMAL.fullmatch(entry.strip("[]")) for entry in self.read_as.split(", "))


def read_key(text: str) -> Reading:
    """An author's text: of any shape, with the course's functions, and with no decimal commas."""
    if reading := _simple(text):
        return reading
    if "," in text and re.fullmatch(r" *-?[0-9]+,[0-9]+ *", text):
        raise Unreadable("bad-commas", text)
    lists = "," in text or "[" in text or ";" in text
    return _read(with_rows(text), _LISTS if lists else _ONE, Budget(), author=True)


def read_number(text: str) -> Reading:
    if reading := _simple(text):
        return reading
    text = _PERCENT.sub("%", _UNIT.sub("", text))
    if "," in text and _PAIR.fullmatch(text):
        raise Unreadable("expected-number")
    return _read(with_rows(text), _ONE, Budget())


def _simple(text: str) -> Reading | None:
    """Most answers are one number or one fraction, and need no parser."""
    if not (match := _SIMPLE.fullmatch(text)):
        return None
    sign, numeral, percent, divisor = match.groups()
    top, bottom = ratio_of(numeral)
    if percent:
        bottom *= 100
    elif divisor:
        above, below = ratio_of(divisor)
        top, bottom = top * below, bottom * above
    text = f"{sign}{numeral}/{divisor}" if divisor else f"{sign}{numeral}{percent or ''}"
    return (
        Reading(Fraction(-top if sign else top, bottom), text, partial(number_latex, text))
        if bottom
        else None
    )


def _simple_list(text: str, length: int) -> Reading | None:
    """Nor does a list of them, where its commas give the right length."""
    match = _SIMPLE_LIST.fullmatch(text)
    parts = match[match.lastindex or 0].split(",") if match else []
    if length < 2 or len(parts) != length:
        return None
    readings = [reading for part in parts if (reading := _simple(part))]
    if len(readings) < length:
        return None
    read_as = f"[{', '.join([reading.read_as for reading in readings])}]"
    return Reading(tuple([reading.value for reading in readings]), read_as, partial(_list_latex, read_as))


def _list_latex(text: str) -> str:
    return _read(text, _LISTS, Budget()).typeset()


def _without_labels(text: str, labels: tuple[str, ...]) -> str:
    """`b = 2, w = 1` as a list in the key's order. Names that do not settle the order are refused."""
    text = unwrapped(text).strip()
    before, *pieces = _LABEL.split(text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text)
    values = {
        squashed(name): value.strip(" ,;\n") for name, value in zip(pieces[::2], pieces[1::2], strict=True)
    }
    numbered = len({name[:-1] for name in values}) == 1 and all(name[-1].isdigit() for name in values)
    order = sorted(values) if numbered and not labels else list(map(squashed, labels))
    if before.strip() or len(order) * 2 != len(pieces) or set(order) != set(values):
        raise Unreadable("named-entries")
    return ", ".join(values[name] for name in order)


def read_list(text: str, shape: tuple[int, ...], labels: tuple[str, ...]) -> Reading:
    """Commas separate entries, unless only decimal commas give the shape that is asked for."""
    if len(shape) == 1 and (simple := _simple_list(text, shape[0])):
        return simple
    if _NAMED_ENTRY.search(text):
        try:
            return _read(_without_labels(text, labels), _LISTS, Budget())
        except Unreadable as error:
            error.span = None  # the entries have been moved
            raise
    budget = Budget()
    text = text if len(shape) == 1 else with_rows(text)
    if not _TIGHT_COMMA.search(text) or _LOOSE_COMMA.search(text):
        return _read(text, _LISTS, budget)
    failure = None
    try:
        reading = _read(text, _LISTS, budget)
        if shape_of(reading.value) == shape:
            return reading
    except Unreadable as error:
        failure = error
    try:
        other = _read(text, _LISTS_WITH_COMMAS, budget)
        if shape_of(other.value) == shape:
            return other
    except Unreadable as error:
        if error.note.code == "ambiguous":
            raise
    if failure:
        raise failure
    return reading


def _read(text: str, style: Style, budget: Budget, author: bool = False) -> Reading:
    *steps, tree = read_chain(text, style, budget)
    if not author and _BEYOND_A_CALCULATOR.search(text) and (node := _not_arithmetic(tree)):
        raise Unreadable("course-function", node.text, span=node.span)
    working = tuple([_value_of(step, budget) for step in steps if not _not_arithmetic(step)])
    return Reading(_value_of(tree, budget), plain(tree), partial(latex, tree), working)


def _not_arithmetic(tree: Node) -> Node | None:
    for node in walk(tree):
        if node.kind in DERIVATIVES or node.text in COURSE_FUNCTIONS:
            return node
    return None


def _value_of(tree: Node, budget: Budget) -> Value:
    tape = Tape(budget)
    tensor = Lowering(tape, NO_NAMES, {}, {}).lower(tree)
    numbers = _fractions(tape, grids.flat(tensor))
    shape = grids.shape(tensor)
    if len(shape) < 2:
        return tuple(numbers) if shape else numbers[0]
    return tuple(tuple(numbers[start : start + shape[1]]) for start in range(0, len(numbers), shape[1]))


def _fractions(tape: Tape, places: list[int]) -> list[Fraction]:
    found, rest = {}, []
    for place in places:
        if (ratio := tape.ratio(place)) is None:
            rest.append(place)
        elif abs(ratio[0].bit_length() - ratio[1].bit_length()) > MOST_BITS:
            raise Unreadable("too-large", MOST_DIGITS)
        else:
            found[place] = Fraction(*ratio)
    if rest:
        found.update(zip(rest, _constants()(tape, rest), strict=True))
    return [found[place] for place in places]


@cache
def _constants() -> Callable[[Tape, list[int]], list[Fraction]]:
    """flint takes longer to load than thousands of fractions take to mark, so it waits until it is needed."""
    from quizzer.marking.balls import constants

    return constants
