"""What an answer must and must not contain, whatever its value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from quizzer.marking.marks import BadKey, Note
from quizzer.marking.symbols import legible, respelt
from quizzer.marking.tidying import tidy
from quizzer.marking.tree import Node, call, walk
from quizzer.marking.vocabulary import FUNCTIONS, OPERATORS, Vocabulary, squashed

_ONE_FUNCTION = {
    "sigma": "sigmoid",
    "log": "ln",
    "log2": "ln",
    "log10": "ln",
    "log1p": "ln",
    "expm1": "exp",
    "mean": "sum",
}
_MOST_ITEMS = 20


class Form(NamedTuple):
    using: tuple[tuple[str, str], ...] = ()  # each as the author wrote it, and the name that it stands for
    without: tuple[tuple[str, str], ...] = ()

    def fault(self, tree: Node, vocabulary: Vocabulary) -> Note | None:
        if not self.using and not self.without:
            return None
        if self.without and (
            found := [item for item, name in self.without if name in _contents(tree, vocabulary)]
        ):
            return Note("give-without", (", ".join(found),))
        contents = _contents(tidy(tree), vocabulary) if self.using else set()
        missing = [item for item, name in self.using if name not in contents]
        return Note("give-using", (", ".join(missing),)) if missing else None

    def distortions(self, tree: Node, vocabulary: Vocabulary) -> Iterator[tuple[str, Node]]:
        """For each item to be used, the tree with that item bent. If its value stays, the item cancels."""

        def bent(node: Node, name: str) -> Node:
            node = node._replace(args=tuple(bent(arg, name) for arg in node.args))
            return call("atan", node) if _content(node, vocabulary) == name else node

        return ((item, bent(tree, name)) for item, name in self.using)

    def instructions(self) -> list[Note]:
        settings = (("give-using", self.using), ("give-without", self.without))
        return [Note(code, (", ".join(item for item, _ in items),)) for code, items in settings if items]


def form_from(using: tuple[str, ...], without: tuple[str, ...], vocabulary: Vocabulary) -> Form:
    return Form(*(tuple((item, _meaning(item, vocabulary)) for item in items) for items in (using, without)))


def items_from(setting: str, given: object) -> tuple[str, ...]:
    items = (given,) if isinstance(given, str) else given or ()
    if not isinstance(items, list | tuple) or len(items) > _MOST_ITEMS:
        raise BadKey("bad-form", setting)
    return tuple(legible(str(item)[:100]) for item in items)


def _meaning(item: str, vocabulary: Vocabulary) -> str:
    written = re.split(r"[(^]", respelt(item))[0]
    for name in (squashed(written), squashed(written.rpartition("_")[0])):
        if name in vocabulary.spelled:
            return "variable " + vocabulary.spelled[name].name
        if function := FUNCTIONS.get(name) or OPERATORS.get(name) or {"e": "exp"}.get(name):
            return _ONE_FUNCTION.get(function, function)
    raise BadKey("bad-form", item)


def _contents(tree: Node, vocabulary: Vocabulary) -> set[str]:
    return {_content(node, vocabulary) for node in walk(tree)}


def _content(node: Node, vocabulary: Vocabulary) -> str:
    if node.kind == "name" and node.text in vocabulary.variables:
        return "variable " + node.text
    if node.kind == "name":
        return "exp" if node.text in ("e", "E") else ""
    if node.kind == "pow" and "".join(part.text for part in walk(node.args[1])) in ("0.5", ".5", "12"):
        return "sqrt" if node.args[1].text != "12" else ""
    if node.kind == "pow" and node.args[1].kind == "neg" and node.args[1].args[0].text == "1":
        return ""  # m^-1 is a division
    name = node.text if node.kind in ("call", "slope") else node.kind
    return _ONE_FUNCTION.get(name, name)
