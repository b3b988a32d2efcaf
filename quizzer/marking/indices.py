"""What the indices of a tree run over, and which of them are left free."""

from functools import lru_cache

from quizzer.marking.limits import MOST_NESTED_SUMS
from quizzer.marking.marks import Unreadable
from quizzer.marking.tree import BINDERS, Node
from quizzer.marking.vocabulary import Range, Vocabulary

BARE = "*"  # stands for the index that sum(r^2) leaves out

# The counts, m first, in each world where a formula with indices is tried. No two in a world are equal.
WORLDS = ((3, 2, 4), (2, 4, 3), (5, 3, 2))

Letters = dict[str, Range]


@lru_cache(maxsize=256)
def counts_in(vocabulary: Vocabulary, world: int) -> dict[str, int]:
    return dict(zip(vocabulary.counts, WORLDS[world], strict=False))


def values_of(indices: Range, counts: dict[str, int]) -> range:
    return range(indices.first, (counts[indices.last] if isinstance(indices.last, str) else indices.last) + 1)


def free_values(letters: Letters, counts: dict[str, int], world: int) -> dict[str, int]:
    """Free indices over one range take different values, in the order given."""
    values: dict[str, int] = {}
    for letter, indices in letters.items():
        choices = values_of(indices, counts)
        values[letter] = choices[(world + sum(letters[other] == indices for other in values)) % len(choices)]
    return values


def bind(tree: Node, vocabulary: Vocabulary, usually_free: frozenset[str]) -> tuple[Node, Letters]:
    """The tree with an index and limits on every sum, and the letters that no sum binds."""
    if not vocabulary.ranges:
        return tree, {}
    bound, letters = _bind(tree, vocabulary, usually_free)
    return bound, dict(sorted((letter, each) for letter, each in letters.items() if letter[0] != BARE))


def _bind(node: Node, vocabulary: Vocabulary, outer: frozenset[str], sums: int = 0) -> tuple[Node, Letters]:
    if node.kind == "name":
        return node, _letters_of(node, vocabulary)
    if not node.args:
        return node, {}
    binds = node.kind in BINDERS
    if binds and node.kind == node.args[0].kind and not node.indices and not node.args[0].indices:
        letters = _bind(node.args[0].args[0], vocabulary, outer, sums + 2)[1] if sums < 2 else {}
        unclaimed = tuple(letter for letter in letters if letter not in outer and letter[0] != BARE)
        node = node.args[0]._replace(indices=unclaimed) if len(unclaimed) == 2 else node  # ΣΣ takes both
    if (sums := sums + binds) > MOST_NESTED_SUMS:
        raise Unreadable("too-many-sums", MOST_NESTED_SUMS, span=node.span)
    parts = [_bind(arg, vocabulary, outer | set(node.indices) if binds else outer, sums) for arg in node.args]
    letters = {}
    for _, found in parts:
        for letter, indices in found.items():
            if letters.setdefault(letter, indices) != indices:
                raise Unreadable("index-clash", letter)
    node = node._replace(args=tuple(part for part, _ in parts))
    return _bind_sum(node, letters, vocabulary, outer) if binds else (node, letters)


def _letters_of(node: Node, vocabulary: Vocabulary) -> Letters:
    variable = vocabulary.variables.get(node.text)
    if variable is None or not variable.ranges:
        return {}
    if not node.indices:
        return {BARE + variable.letters[0]: variable.ranges[0]}
    named = zip(node.indices, variable.ranges, strict=False)
    return {
        index[0]: each for index, each in named if index[0].isalpha() and index[0] not in vocabulary.counts
    }


def _bind_sum(
    node: Node, letters: Letters, vocabulary: Vocabulary, outer: frozenset[str]
) -> tuple[Node, Letters]:
    """One node for each index, each with both of its limits."""
    bare = sorted(letter for letter in letters if letter[0] == BARE)
    chosen = list(node.indices) or [letter for letter in letters if letter[0] != BARE]
    if not node.indices:
        unclaimed = [letter for letter in chosen if letter not in outer]
        chosen = unclaimed or bare[:1] or chosen
        if len(chosen) != 1:
            raise Unreadable("which-index", span=node.span)
    body = node.args[0]
    first, last = node.bounds or ("", "")
    for letter in reversed(chosen):
        if letter not in letters and BARE + letter in bare:
            letter = BARE + letter
        indices = letters.pop(letter, None) or vocabulary.ranges.get(letter)
        if letter in vocabulary.counts or (indices is None and not last):
            raise Unreadable("bad-sum", span=node.span)
        indices = indices or Range(1, 1)
        if node.text.isalpha() and node.text not in vocabulary.counts:
            letters.setdefault(node.text, indices)
        limits = (first or str(indices.first), last or str(indices.last))
        body = node._replace(args=(body,), indices=(letter,), bounds=limits)
    return body, {letter: each for letter, each in letters.items() if letter[0] != BARE}
