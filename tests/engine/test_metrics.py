import numpy as np
import pytest
from sklearn import metrics as oracle

from quizzer_engine import metrics
from quizzer_engine.checks import UndefinedError


def scored_samples(seed):
    """Labels of both classes, and scores coarse enough to tie."""
    rng = np.random.default_rng(seed)
    y = np.append(rng.integers(0, 2, rng.integers(4, 40)), [0, 1])
    return y, rng.integers(0, 11, len(y)) / 10


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_rates_match_scikit_learn(seed):
    y, scores = scored_samples(seed)
    predicted = metrics.predict_at_threshold(scores, np.median(scores))
    c = metrics.confusion_counts(y, predicted)
    assert [[c.tn, c.fp], [c.fn, c.tp]] == oracle.confusion_matrix(y, predicted).tolist()
    p, r, f1, _ = oracle.precision_recall_fscore_support(y, predicted)
    assert metrics.accuracy(c.tp, c.fp, c.fn, c.tn) == pytest.approx(oracle.accuracy_score(y, predicted))
    assert metrics.precision(c.tp, c.fp) == pytest.approx(p[1])
    assert metrics.recall(c.tp, c.fn) == pytest.approx(r[1])
    assert metrics.false_positive_rate(c.fp, c.tn) == pytest.approx(1 - r[0])
    assert metrics.f1_score(c.tp, c.fp, c.fn) == pytest.approx(f1[1])
    assert metrics.f1_from_rates(p[1], r[1]) == pytest.approx(f1[1])


@pytest.mark.parametrize("seed", range(12))
def test_roc_and_auc_match_scikit_learn(seed):
    y, scores = scored_samples(seed)
    curve = metrics.roc_curve(y, scores)
    expected = oracle.roc_curve(y, scores, drop_intermediate=False)
    np.testing.assert_allclose([curve.fpr, curve.tpr, curve.thresholds], expected)
    assert metrics.auc(y, scores) == pytest.approx(oracle.roc_auc_score(y, scores))


@pytest.mark.parametrize("seed", range(12))
def test_ranked_pairs_match_enumeration(seed):
    y, scores = scored_samples(seed)
    gaps = [p - n for p in scores[y == 1] for n in scores[y == 0]]
    won = sum(gap > 0 for gap in gaps)
    assert metrics.ranked_pairs(y, scores) == metrics.RankedPairs(won, gaps.count(0), len(gaps))
    assert metrics.auc(y, scores, tie_credit=0) == pytest.approx(won / len(gaps))


def test_a_score_at_the_threshold_is_positive_unless_asked():
    assert metrics.predict_at_threshold([0.4, 0.5, 0.6], 0.5).tolist() == [0, 1, 1]
    assert metrics.predict_at_threshold([0.4, 0.5, 0.6], 0.5, inclusive=False).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("function", "arguments", "reason"),
    [
        (metrics.precision, (0, 0), "nothing is predicted positive"),
        (metrics.recall, (0, 0), "no sample is positive"),
        (metrics.false_positive_rate, (0, 0), "no sample is negative"),
        (metrics.accuracy, (0, 0, 0, 0), "without samples"),
        (metrics.f1_score, (0, 0, 0), "F1 is undefined"),
        (metrics.f1_from_rates, (0, 0), "both 0"),
        (metrics.f1_from_rates, (80, 60), "between 0 and 1"),
        (metrics.precision, (3, -1), "0 or more"),
        (metrics.auc, ([1, 1], [0.2, 0.4]), "a positive and a negative"),
        (metrics.confusion_counts, ([1, -1], [1, 0]), "only 0 and 1"),
        (metrics.roc_curve, ([1, 0], [0.5]), "2 entries"),
    ],
)
def test_undefined_input_is_refused(function, arguments, reason):
    with pytest.raises(UndefinedError, match=reason):
        function(*arguments)
