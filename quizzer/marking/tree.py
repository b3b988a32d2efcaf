"""The tree that text is read into. It keeps what was written; `lowering` gives it a meaning.

number, name      `text`; a name may have `indices`
add, mul          any number of `args`, in order. A term may be `neg`; a factor may be `over` or `dot`
pow, percent, transposed, prime, list
call, slope       the function `text` of `args`; `slope` is as sigma'(z), with the primes in `bounds`
sum, prod, mean   over `indices` (none if left out), within `bounds` if any, skipping the index `text`
diff              the derivative of args[0] by args[1]; `d` is one half of such a fraction
relation          `args` with the signs in `indices` between them; `all` joins several
"""

from collections.abc import Iterator
from typing import NamedTuple

from quizzer.marking.marks import Span

BINDERS = ("sum", "prod", "mean")
DERIVATIVES = ("diff", "slope", "d")
RELATIONS = ("relation", "all")


class Node(NamedTuple):
    kind: str
    args: tuple["Node", ...] = ()
    text: str = ""
    indices: tuple[str, ...] = ()  # each a letter, a number, or a letter with an offset such as t-1
    bounds: tuple[str, ...] = ()
    span: Span | None = None


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.args)


def size(node: Node) -> int:
    return sum(part.kind not in ("neg", "over", "dot") for part in walk(node))


def has_derivative(tree: Node) -> bool:
    return any(node.kind in DERIVATIVES or node.kind == "prime" for node in walk(tree))


def call(function: str, *args: Node) -> Node:
    return Node("call", args, function)


def number(text: str) -> Node:
    return Node("number", (), text)


def joined(kind: str, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node(kind, tuple(parts))


def open_letters(node: Node) -> set[str]:
    """Index letters that the tree uses and does not bind itself."""
    if node.kind == "name":
        return {index[0] for index in node.indices if index[0].isalpha()} | {node.text}
    letters: set[str] = set().union(*map(open_letters, node.args))
    return (letters - set(node.indices)) | set(node.text) if node.kind in BINDERS else letters
