"""Impurity, split criteria and multiway decision trees on categorical attributes.

`counts` has an entry for each class, and may as well hold proportions. A `split` has a row of counts for
each branch. Entropies are in bits unless `base` says otherwise. Tables of examples have at most 500 rows
and 4,000 cells.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from quizzer_engine.checks import Floats, check_base, finite, require, vector

__all__ = [
    "TreeNode",
    "best_split",
    "conditional_entropy",
    "entropy",
    "gain_ratio",
    "gini",
    "grow_tree",
    "information_gain",
    "split_counts",
    "split_gini",
    "split_information",
    "tree_predict",
]

MAX_ROWS = 500
MAX_CELLS = 4000
MAX_ATTRIBUTES = 50
ROUNDING = 1e-12

Row = Sequence[Hashable]


@dataclass(frozen=True)
class TreeNode:
    label: Hashable  # the commonest class here; of equally common ones, the first met
    size: int
    attribute: int | None  # the column tested, or None in a leaf
    branches: dict[Hashable, "TreeNode"]
    depth: int  # the most tests on a path down from here
    leaves: int


def _proportions(counts: Floats) -> Floats:
    """Each row divided by its total."""
    require((counts >= 0).all(), "counts must not be negative")
    require(counts.any(), "there are no examples")
    shares: Floats = counts / counts.sum(axis=-1, keepdims=True)
    return shares


def _branches(split: ArrayLike) -> tuple[Floats, Floats]:
    """The share of the examples, and the class proportions, of each branch that has any."""
    counts = finite(split, "split")
    require(counts.ndim == 2, "split must have a row of class counts for each branch")
    counts = counts[counts.any(axis=1)]
    within = _proportions(counts)
    return _proportions(counts.sum(axis=1)), within


def _entropy(p: Floats, base: float) -> Floats:
    check_base(base)
    # 0 log 0 counts as 0.
    terms: Floats = np.abs(p * np.log2(np.where(p > 0, p, 1))).sum(axis=-1) / np.log2(base)
    return terms


def entropy(counts: ArrayLike, base: float = 2) -> float:
    """H = -sum(p log p) over the class proportions p."""
    return float(_entropy(_proportions(vector(counts, "counts")), base))


def gini(counts: ArrayLike) -> float:
    """Gini = 1 - sum(p^2) over the class proportions p."""
    return split_gini([vector(counts, "counts")])


def split_gini(split: ArrayLike) -> float:
    """The branches' Gini indices weighted by their sizes: sum_v (m_v / m) Gini_v."""
    weights, p = _branches(split)
    return float(weights @ (1 - (p**2).sum(axis=1)))


def conditional_entropy(split: ArrayLike, base: float = 2) -> float:
    """The branches' entropies weighted by their sizes: sum_v (m_v / m) H_v."""
    weights, p = _branches(split)
    return float(weights @ _entropy(p, base))


def information_gain(split: ArrayLike, base: float = 2) -> float:
    """The parent's entropy minus the conditional entropy."""
    weights, p = _branches(split)
    gain = float(_entropy(weights @ p, base) - weights @ _entropy(p, base))
    return gain if gain > ROUNDING else 0.0


def split_information(split: ArrayLike, base: float = 2) -> float:
    """H(attribute): the entropy of the branch sizes."""
    return float(_entropy(_branches(split)[0], base))


def gain_ratio(split: ArrayLike) -> float:
    """The information gain divided by H(attribute)."""
    spread = split_information(split)
    require(spread > 0, "an attribute with a single value has no gain ratio")
    return information_gain(split) / spread


def split_counts(values: Row, labels: Row) -> Floats:
    """The split made by one attribute: a row a value and a column a class, both in order of appearance."""
    require(0 < len(values) == len(labels), "there must be examples, and one label for each")
    require(len(values) <= MAX_ROWS, f"there may be at most {MAX_ROWS} examples")
    rows = {value: row for row, value in enumerate(dict.fromkeys(values))}
    columns = {label: column for column, label in enumerate(dict.fromkeys(labels))}
    counts = np.zeros((len(rows), len(columns)))
    for value, label in zip(values, labels, strict=True):
        counts[rows[value], columns[label]] += 1
    return counts


def _check_criterion(criterion: str) -> None:
    require(criterion in ("gain", "ratio", "gini"), 'criterion must be "gain", "ratio" or "gini"')


def _merit(split: ArrayLike, criterion: str) -> float:
    if criterion == "gini":
        return -split_gini(split)
    return gain_ratio(split) if criterion == "ratio" else information_gain(split)


def best_split(splits: Sequence[ArrayLike], criterion: str = "gain") -> int:
    """Index of the split with the highest "gain" or "ratio", or the lowest "gini"; of equals, the first."""
    _check_criterion(criterion)
    require(0 < len(splits) <= MAX_ATTRIBUTES, f"there must be 1 to {MAX_ATTRIBUTES} splits")
    merits = np.array([_merit(split, criterion) for split in splits])
    return int(np.argmax(merits >= merits.max() - ROUNDING))


def grow_tree(
    rows: Sequence[Row], labels: Row, criterion: str = "gain", max_depth: int = MAX_ATTRIBUTES
) -> TreeNode:
    """Split greedily, a branch a value, until a node is pure, its rows are alike or max_depth is reached.

    A split without gain is still made, since the next may need it, as in XOR.
    """
    _check_criterion(criterion)
    require(0 < len(rows) == len(labels), "there must be examples, and one label for each")
    width = len(rows[0])
    require(all(len(row) == width for row in rows), "every row must have the same attributes")
    require(
        len(rows) <= MAX_ROWS and width <= MAX_ATTRIBUTES and len(rows) * width <= MAX_CELLS,
        f"there may be at most {MAX_ROWS} examples, {MAX_ATTRIBUTES} attributes and {MAX_CELLS} cells",
    )
    return _grow(rows, labels, criterion, max_depth)


def _grow(rows: Sequence[Row], labels: Row, criterion: str, levels: int) -> TreeNode:
    classes = Counter(labels)
    commonest = classes.most_common(1)[0][0]
    columns = list(zip(*rows, strict=True))
    varying = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    if len(classes) == 1 or not varying or levels < 1:
        return TreeNode(commonest, len(rows), None, {}, depth=0, leaves=1)
    attribute = varying[best_split([split_counts(columns[index], labels) for index in varying], criterion)]
    groups: dict[Hashable, list[int]] = {}
    for index, value in enumerate(columns[attribute]):
        groups.setdefault(value, []).append(index)
    branches = {
        value: _grow([rows[i] for i in group], [labels[i] for i in group], criterion, levels - 1)
        for value, group in groups.items()
    }
    depth = 1 + max(child.depth for child in branches.values())
    leaves = sum(child.leaves for child in branches.values())
    return TreeNode(commonest, len(rows), attribute, branches, depth, leaves)


def tree_predict(tree: TreeNode, row: Row) -> Hashable:
    """The tree's class for one example. A value without a branch gets the commonest class at that node."""
    while tree.attribute is not None:
        require(tree.attribute < len(row), "the row lacks an attribute that the tree tests")
        if row[tree.attribute] not in tree.branches:
            break
        tree = tree.branches[row[tree.attribute]]
    return tree.label
