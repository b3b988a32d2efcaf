import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

from quizzer_engine import decision_trees as trees
from quizzer_engine.checks import UndefinedError

SEEDS = range(10)
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], ["no", "no", "yes", "yes"]


def examples(seed, values):
    rng = np.random.default_rng(seed)
    return rng.integers(0, values, (40, 4)), rng.integers(0, 3, 40)


@pytest.mark.parametrize("seed", SEEDS)
def test_entropies_match_scipy_and_mutual_information(seed):
    X, y = examples(seed, values=4)
    splits = [trees.split_counts(column, y) for column in X.T]
    parent = stats.entropy(np.bincount(y), base=2)
    gains = np.array([mutual_info_score(column, y) for column in X.T]) / np.log(2)
    spreads = [stats.entropy(np.bincount(column), base=2) for column in X.T]
    assert trees.entropy(np.bincount(y)) == pytest.approx(parent)
    assert trees.entropy(np.bincount(y), base=np.e) == pytest.approx(stats.entropy(np.bincount(y)))
    assert [trees.information_gain(split) for split in splits] == pytest.approx(gains)
    assert [trees.conditional_entropy(split) for split in splits] == pytest.approx(parent - gains)
    assert [trees.split_information(split) for split in splits] == pytest.approx(spreads)
    assert [trees.gain_ratio(split) for split in splits] == pytest.approx(gains / spreads)
    assert trees.best_split(splits) == trees.grow_tree(X, y).attribute == np.argmax(gains)
    assert trees.grow_tree(X, y, "ratio").attribute == np.argmax(gains / spreads)


@pytest.mark.parametrize("seed", SEEDS)
def test_gini_matches_a_scikit_learn_stump(seed):
    X, y = examples(seed, values=2)
    stump = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y).tree_
    ours = trees.grow_tree(X, y, "gini", max_depth=1)
    weighted = np.average(stump.impurity[1:], weights=stump.n_node_samples[1:])
    assert trees.gini(np.bincount(y)) == pytest.approx(stump.impurity[0])
    assert trees.split_gini(trees.split_counts(X[:, ours.attribute], y)) == pytest.approx(weighted)
    assert (ours.depth, ours.leaves) == (1, 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_full_tree_errs_as_little_as_scikit_learns(seed):
    X, y = examples(seed, values=3)
    tree = trees.grow_tree(X, y)
    accuracy = np.mean([trees.tree_predict(tree, row) for row in X] == y)
    assert accuracy == DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X, y).score(X, y)


def test_xor_is_learnt_through_a_split_without_gain():
    tree = trees.grow_tree(*XOR)
    assert (tree.attribute, tree.depth, tree.leaves) == (0, 2, 4)
    assert [trees.tree_predict(tree, row) for row in XOR[0]] == XOR[1]


def test_an_unseen_value_gets_the_commonest_class():
    assert trees.tree_predict(trees.grow_tree([["a"], ["b"], ["b"]], [0, 1, 1]), ["c"]) == 1


def test_empty_classes_and_branches_count_for_nothing():
    assert trees.entropy([5, 0]) == 0
    assert trees.information_gain([[3, 0], [0, 0], [0, 3]]) == 1
    assert trees.information_gain([[1, 2], [3, 6]]) == 0


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (trees.entropy, ([0, 0],), "no examples"),
        (trees.entropy, ([1, 2], 1), "base"),
        (trees.gini, ([1, -1],), "negative"),
        (trees.split_gini, ([[0, 0]],), "no examples"),
        (trees.information_gain, ([1, 2],), "each branch"),
        (trees.gain_ratio, ([[1, 2], [0, 0]],), "single value"),
        (trees.grow_tree, (*XOR, "luck"), "criterion"),
        (trees.grow_tree, ([[1], [1, 2]], [0, 1]), "same attributes"),
        (trees.grow_tree, ([[1]] * 501, [0] * 501), "at most 500"),
        (trees.tree_predict, (trees.grow_tree(*XOR), [0]), "lacks"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
