"""The names that a question declares, checked once and shared between keys."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from quizzer.marking.limits import MOST_VALUES, MOST_VARIABLES
from quizzer.marking.marks import BadKey
from quizzer.marking.symbols import GAP, GREEK, legible, respelt

_CALCULATOR = (
    "exp ln log log2 log10 sqrt cbrt abs sign max min sin cos tan atan sinh cosh tanh floor ceil pow root"
    " sech atanh log1p expm1"
)
COURSE_FUNCTIONS = ("sigma", "sigmoid", "relu", "dot", "norm")
FUNCTIONS = {name: name for name in (*_CALCULATOR.split(), *COURSE_FUNCTIONS)} | {
    **{"lg": "log10", "sgn": "sign", "arctan": "atan", "fabs": "abs", "maximum": "max", "minimum": "min"},
    **dict.fromkeys(("artanh", "arctanh"), "atanh"),
    **{"logistic": "sigmoid", "expit": "sigmoid", "ceiling": "ceil", "power": "pow"},
}
OPERATORS = {"sum": "sum", "Sigma": "sum", "prod": "prod", "product": "prod", "Pi": "prod", "mean": "mean"}
CONSTANTS = ("e", "E", "pi")
MOST_COUNTS = 3

_DEFAULT_INDICES = {"i": "m", "j": "n", "k": "K"}
_GREEK_NAMES = {ord(letter): name for name, letter in GREEK.items()}
_SQUASH = _GREEK_NAMES | dict.fromkeys(map(ord, "_^{}()[], " + GAP), "")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9]{0,23}(?:_[A-Za-z0-9]{1,12}){0,3}")


class Range(NamedTuple):
    """What an index runs over: from a whole number to another, or to a count such as m."""

    first: int
    last: int | str


class Domain(NamedTuple):
    low: float
    high: float
    values: tuple[float, ...] = ()


class Variable(NamedTuple):
    name: str
    letters: tuple[str, ...] = ()  # its indices as declared: i and j for x_ij
    ranges: tuple[Range, ...] = ()
    domain: Domain | None = None  # None for a count, a definition and the identity matrix
    definition: str | None = None


@dataclass(frozen=True, eq=False)
class Vocabulary:
    variables: dict[str, Variable] = field(default_factory=dict)
    spelled: dict[str, Variable] = field(default_factory=dict)  # by squashed spelling
    ranges: dict[str, Range] = field(default_factory=dict)  # by index letter
    counts: tuple[str, ...] = ()
    open: bool = False  # nothing is declared, and every word is one name


NO_NAMES = Vocabulary()
ANY_NAMES = Vocabulary(open=True)


def squashed(spelling: str) -> str:
    """What all the ways to write one name have in common: w_1, w1 and w_{1}, or θ and theta."""
    return spelling.translate(_SQUASH)


def vocabulary_from(variables: object, indices: object, definitions: object, spellings: object) -> Vocabulary:
    return _vocabulary(
        _pairs("variables", variables),
        _pairs("indices", indices),
        _pairs("definitions", definitions),
        _pairs("spellings", spellings),
    )


Pairs = tuple[tuple[str, Any], ...]


def _pairs(setting: str, given: object) -> Pairs:
    """A setting in a form that can be hashed."""
    if given is None:
        return ()
    if not isinstance(given, (dict, Mapping)) or len(given) > MOST_VARIABLES:
        raise BadKey("bad-mapping", setting, MOST_VARIABLES)
    return tuple([(str(name)[:100], _frozen(setting, name, value)) for name, value in given.items()])


def _frozen(setting: str, name: object, value: Any) -> object:
    if type(value) in (tuple, list) and len(value) == 2 and {int, float}.issuperset(map(type, value)):
        return tuple(value)
    if isinstance(value, str):
        return str(value)
    listed = isinstance(value, Mapping) and list(value) == ["values"]
    items = value["values"] if listed else value
    items = items.tolist() if hasattr(items, "tolist") else items
    if isinstance(items, list | tuple | range) and len(items[: MOST_VALUES + 1]) <= MOST_VALUES:
        frozen = tuple([item if isinstance(item, int | float | str) else _real(item) for item in items])
        return (frozen,) if listed else frozen
    raise BadKey(f"bad-{setting}", legible(str(name)[:100]))


def _real(item: Any) -> float | None:
    return float(item) if isinstance(item, Fraction) or getattr(item, "shape", None) == () else None


@lru_cache(maxsize=256)
def _vocabulary(domains: Pairs, indices: Pairs, definitions: Pairs, spellings: Pairs) -> Vocabulary:
    chosen = {letter: _range(letter, ends) for letter, ends in indices}
    known = {letter: Range(1, count) for letter, count in _DEFAULT_INDICES.items()} | chosen
    declared = [_variable(name, known)._replace(domain=_domain(name, ends)) for name, ends in domains]
    for name, text in definitions:
        if not isinstance(text, str):
            raise BadKey("bad-definitions", legible(name))
        declared.append(_variable(name, known)._replace(definition=text))
    ranges = {letter: known[letter] for variable in declared for letter in variable.letters} | chosen
    counts = tuple(sorted({last for _, last in ranges.values() if isinstance(last, str)}, key=_m_first))
    if len(counts) > MOST_COUNTS:
        raise BadKey("too-many-counts", MOST_COUNTS)
    declared = [each for each in declared if each.name not in counts] + [Variable(each) for each in counts]
    spelled: dict[str, Variable] = {}
    for variable in declared:
        if spelled.setdefault(squashed(variable.name), variable) is not variable:
            raise BadKey("declared-twice", variable.name)
    _add_spellings(spelled, spellings, known)
    return Vocabulary({variable.name: variable for variable in spelled.values()}, spelled, ranges, counts)


def _m_first(count: str) -> tuple[bool, str]:
    return count != "m", count


def _add_spellings(spelled: dict[str, Variable], spellings: Pairs, known: dict[str, Range]) -> None:
    for other, usual in spellings:
        variable = spelled.get(squashed(_variable(str(usual), known).name))
        spelling = squashed(_variable(other, known).name)
        if variable is None or spelled.setdefault(spelling, variable) is not variable:
            raise BadKey("bad-spellings", legible(other))
    for one, other in (("epsilon", "eps"), ("eps", "epsilon"), ("lambda", "lamda")):
        if one in spelled:
            spelled.setdefault(other, spelled[one])
    for variable in list(spelled.values()):
        if len(variable.ranges) == 2 and len(variable.name) == 1:
            spelled.setdefault(variable.name.upper(), variable)
            if variable.ranges[0] == variable.ranges[1]:
                spelled.setdefault("I", Variable("I", variable.letters, variable.ranges))


def _variable(written: str, known: dict[str, Range]) -> Variable:
    name = re.sub(f"[{{}},{GAP}]", "", respelt(written[:100])).translate(_GREEK_NAMES)
    if not NAME.fullmatch(name):
        raise BadKey("bad-name", legible(written))
    base, _, subscript = name.rpartition("_")
    if base and len(set(subscript)) == len(subscript) <= 2 and all(letter in known for letter in subscript):
        return Variable(base, tuple(subscript), tuple(known[letter] for letter in subscript))
    return Variable(name)


def _range(letter: str, ends: Any) -> Range:
    if re.fullmatch("[a-z]", letter):
        match (1, ends) if isinstance(ends, str) else ends:
            case (0 | 1 as first, str(count)) if re.fullmatch("[A-Za-z]", count) and count != letter:
                return Range(int(first), count)
            case (0 | 1 as first, int(last)) if first < last <= 10:
                return Range(int(first), last)
    raise BadKey("bad-indices", legible(letter))


def _domain(name: str, ends: Any) -> Domain:
    match ends:
        case (tuple(values),) if values and all(map(_usable, values)):
            return Domain(min(values), max(values), tuple(map(float, values)))
        case (low, high) if _usable(low) and _usable(high) and low < high:
            return Domain(float(low), float(high))
    raise BadKey("bad-variables", legible(name))


def _usable(end: object) -> bool:
    return isinstance(end, int | float) and abs(end) <= 1e100 and math.isfinite(end)
