"""Values put into an author's formula, and the tidying that they call for."""

import math
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from quizzer.marking.decimals import figures_in, in_full, ratio_of, simplest
from quizzer.marking.limits import MOST_TOKENS, MOST_VARIABLES, Budget, check_length
from quizzer.marking.marks import BadKey, authored
from quizzer.marking.printing import latex, plain
from quizzer.marking.reading import Style, read_one
from quizzer.marking.symbols import respelt
from quizzer.marking.tree import Node, joined, number, size, walk
from quizzer.marking.values import value_from, written
from quizzer.marking.vocabulary import ANY_NAMES, squashed

_AUTHORS = Style(ANY_NAMES, relations=True, decimal_commas=False)
_LARGEST_FOLDED = 10**24


def substitute(text: str, values: Mapping[str, object]) -> str:
    """Formula text with numbers or other formulas in place of names."""
    if len(values) > MOST_VARIABLES:
        raise BadKey("bad-mapping", "values", MOST_VARIABLES)
    return _substituted(
        formula_text(text), tuple([(name, formula_text(value)) for name, value in values.items()])
    )


def to_latex(text: str) -> str:
    return _typeset(formula_text(text))


def formula_text(value: object) -> str:
    if not isinstance(value, str):
        return written(value_from(value, simplest), in_full)
    with authored(value):
        check_length(value)
    return str(value)


@lru_cache(maxsize=512)
def _tree(text: str) -> Node:
    with authored(text):
        return read_one(respelt(text), _AUTHORS, Budget())


@lru_cache(maxsize=1024)
def _typeset(text: str) -> str:
    return latex(_tree(text))


@lru_cache(maxsize=1024)
def _substituted(text: str, values: tuple[tuple[str, str], ...]) -> str:
    tree, trees, total = _tree(text), {}, 0
    texts = {squashed(name): value for name, value in values}
    for node in walk(tree):
        if node.kind == "name" and (name := squashed(plain(node))) in texts:
            trees[name] = _tree(texts[name])
            total += size(trees[name])
            if total > MOST_TOKENS:
                raise BadKey("too-many-symbols", MOST_TOKENS)

    def replaced(node: Node) -> Node:
        if node.kind == "name":
            return trees.get(squashed(plain(node)), node)
        return node._replace(args=tuple(map(replaced, node.args)))

    return plain(tidy(replaced(tree)))


def tidy(node: Node) -> Node:
    """The same value, with numbers gathered and no 1*x, x^1, + 0 or + -3."""
    if not node.args:
        return node
    node = node._replace(args=tuple(map(tidy, node.args)))
    match node.kind:
        case "add":
            return _tidy_sum(node.args)
        case "neg":
            return _negative(node.args[0])
        case "mul":
            return _tidy_product(node.args)
        case "pow":
            return _tidy_power(*node.args)
        case "call" if node.text == "abs" and (value := _value(node.args[0])) is not None:
            return _numeral(abs(value))
        case _:
            return node


def _value(node: Node) -> Fraction | None:
    """The value of a number of modest size or a fraction of two."""
    if node.kind == "neg":
        value = _value(node.args[0])
        return None if value is None else -value
    if node.kind == "mul" and len(node.args) == 2 and node.args[1].kind == "over":
        top, bottom = _value(node.args[0]), _value(node.args[1].args[0])
        return top / bottom if top is not None and bottom else None
    if node.kind != "number" or not re.fullmatch(r"[0-9.]{1,25}([eE][-+]?[0-9]{1,2})?", node.text):
        return None
    return Fraction(*ratio_of(node.text))


def _modest(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) < _LARGEST_FOLDED


def _numeral(value: Fraction, decimal: bool = True) -> Node:
    if value < 0:
        return Node("neg", (_numeral(-value, decimal),))
    if value.denominator == 1 or (decimal and figures_in(value) is not None):
        return number(in_full(value))
    return Node("mul", (number(str(value.numerator)), Node("over", (number(str(value.denominator)),))))


def _negative(node: Node) -> Node:
    if node.kind == "neg":
        return node.args[0]
    return node if _value(node) == 0 else Node("neg", (node,))


def _tidy_sum(terms: tuple[Node, ...]) -> Node:
    kept: list[Node] = []
    total, place, decimal = Fraction(0), None, False
    for term in (part for each in terms for part in (each.args if each.kind == "add" else (each,))):
        value = _value(term)
        if value is None or not _modest(total + value):
            kept.append(term)
        elif value:
            total, place = total + value, len(kept) if place is None else place
            decimal = decimal or any(not part.text.isdigit() for part in walk(term) if part.text)
    if total or not kept:
        kept.insert(place or 0, _numeral(total, decimal))
    return joined("add", kept)


def _tidy_product(factors: tuple[Node, ...]) -> Node:
    kept: list[Node] = []
    scale, decimal, leading = Fraction(1), False, False
    waiting = list(reversed(factors))
    while waiting:
        factor = waiting.pop()
        inner = factor.args[0] if factor.kind == "over" else factor
        value = _value(inner) if inner.kind == "number" or factor.kind == "over" else None
        if value is not None and (value or factor is inner) and _modest(scale * value):
            scale = scale * value if factor is inner else scale / value
            decimal = decimal or "." in inner.text or "e" in inner.text
            leading = leading or (factor is not inner and not kept)
        elif (
            factor is not inner
            and inner.kind == "mul"
            and (common := _common_factor(scale, inner.args[0])) > 1
        ):
            scale /= common
            rest = _tidy_product((number(str(int(inner.args[0].text) // common)), *inner.args[1:]))
            kept.append(Node("over", (rest,)))
        elif inner.kind == "neg":
            scale = -scale
            waiting.append(inner.args[0] if factor is inner else Node("over", inner.args))
        elif factor.kind == "mul" and all(part.kind != "dot" for part in factor.args):
            waiting += reversed(factor.args)
        else:
            kept.append(factor)
    if not scale or not kept:
        return _numeral(scale, decimal)
    numeral = _numeral(abs(scale), decimal)
    top, *below = numeral.args or (numeral,)
    front = [top] if top.text != "1" or kept[0].kind in ("over", "dot") or (below and leading) else []
    product = joined("mul", [*front, *below, *kept] if leading else [*front, *kept, *below])
    return Node("neg", (product,)) if scale < 0 else product


def _common_factor(scale: Fraction, node: Node) -> int:
    whole = node.kind == "number" and node.text.isdigit() and scale.denominator == 1
    return math.gcd(scale.numerator, int(node.text)) if whole else 1


def _tidy_power(base: Node, exponent: Node) -> Node:
    below, above = _value(base), _value(exponent)
    if above == 1 or below == 1:
        return base
    if above == 0:
        return number("1")
    if below is not None and above in range(2, 9) and _modest(power := below ** int(above or 0)):
        return _numeral(power, "/" not in plain(base))
    return Node("pow", (base, exponent))
