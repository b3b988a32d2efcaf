"""Performance measures of a binary classifier. The positive class is 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quizzer_engine.checks import Floats, binary_labels, finite, require, vector

__all__ = [
    "accuracy",
    "auc",
    "confusion_counts",
    "f1_from_rates",
    "f1_score",
    "false_positive_rate",
    "precision",
    "predict_at_threshold",
    "ranked_pairs",
    "recall",
    "roc_curve",
]


@dataclass(frozen=True)
class Confusion:
    tp: int
    fp: int
    fn: int
    tn: int


@dataclass(frozen=True)
class RocCurve:
    """A point for each threshold, from (0, 0) at an infinite threshold to (1, 1) at the lowest score."""

    thresholds: Floats
    fpr: Floats
    tpr: Floats


@dataclass(frozen=True)
class RankedPairs:
    """Of `total` positive/negative pairs, the positive scores higher in `won` and the same in `tied`."""

    won: int
    tied: int
    total: int


def confusion_counts(y: ArrayLike, predicted: ArrayLike) -> Confusion:
    """The counts .tp, .fp, .fn and .tn of 0/1 predictions (m,) against 0/1 labels y (m,)."""
    positive = binary_labels(y) == 1
    flagged = binary_labels(predicted, "predicted", len(positive)) == 1
    return Confusion(
        tp=int(np.sum(flagged & positive)),
        fp=int(np.sum(flagged & ~positive)),
        fn=int(np.sum(~flagged & positive)),
        tn=int(np.sum(~flagged & ~positive)),
    )


def accuracy(tp: float, fp: float, fn: float, tn: float) -> float:
    """(TP + TN) / (TP + FP + FN + TN): the share of predictions that are right."""
    return _share([tp, tn], [fp, fn], "accuracy is undefined without samples")


def precision(tp: float, fp: float) -> float:
    """TP / (TP + FP): the share of predicted positives that are positive."""
    return _share([tp], [fp], "precision is undefined when nothing is predicted positive")


def recall(tp: float, fn: float) -> float:
    """TP / (TP + FN): the share of positives that are found, also called the true positive rate."""
    return _share([tp], [fn], "recall is undefined when no sample is positive")


def false_positive_rate(fp: float, tn: float) -> float:
    """FP / (FP + TN): the share of negatives that are predicted positive."""
    return _share([fp], [tn], "the false positive rate is undefined when no sample is negative")


def f1_score(tp: float, fp: float, fn: float) -> float:
    """2 TP / (2 TP + FP + FN): F1 from the counts."""
    return _share([tp, tp], [fp, fn], "F1 is undefined when nothing is positive or predicted positive")


def f1_from_rates(p: float, r: float) -> float:
    """2 p r / (p + r): F1 as the harmonic mean of precision p and recall r."""
    require(0 <= p <= 1 and 0 <= r <= 1, "precision and recall must lie between 0 and 1")
    require(p + r > 0, "the harmonic mean is undefined when precision and recall are both 0")
    return 2 * p * r / (p + r)


def predict_at_threshold(scores: ArrayLike, threshold: float, inclusive: bool = True) -> NDArray[np.int64]:
    """1 where a score reaches the threshold (exceeds it, if not inclusive), else 0. Shape (m,)."""
    values = vector(scores, "scores")
    require(not np.isnan(threshold), "the threshold must be a number")
    return (values >= threshold if inclusive else values > threshold).astype(np.int64)


def roc_curve(y: ArrayLike, scores: ArrayLike) -> RocCurve:
    """The .fpr and .tpr of "positive if score >= t" for each t in .thresholds, from the highest down."""
    positives, negatives = _sorted_by_class(y, scores)
    thresholds = np.append(np.inf, np.union1d(positives, negatives)[::-1])
    fp = len(negatives) - np.searchsorted(negatives, thresholds)
    tp = len(positives) - np.searchsorted(positives, thresholds)
    return RocCurve(thresholds, fpr=fp / len(negatives), tpr=tp / len(positives))


def ranked_pairs(y: ArrayLike, scores: ArrayLike) -> RankedPairs:
    """How many positive/negative pairs there are (.total), ranked correctly (.won) and .tied."""
    positives, negatives = _sorted_by_class(y, scores)
    below = int(np.searchsorted(negatives, positives, side="left").sum())
    not_above = int(np.searchsorted(negatives, positives, side="right").sum())
    return RankedPairs(won=below, tied=not_above - below, total=len(positives) * len(negatives))


def auc(y: ArrayLike, scores: ArrayLike, tie_credit: float = 0.5) -> float:
    """The share of positive/negative pairs ranked correctly, a tie counting half: the area under the ROC."""
    require(0 <= tie_credit <= 1, "tie_credit must lie between 0 and 1")
    pairs = ranked_pairs(y, scores)
    return (pairs.won + tie_credit * pairs.tied) / pairs.total


def _share(counted: list[float], others: list[float], if_empty: str) -> float:
    counts = finite([*counted, *others], "the counts")
    require(counts.ndim == 1 and counts.min() >= 0, "each count must be one number, 0 or more")
    require(counts.any(), if_empty)
    return float(counts[: len(counted)].sum() / counts.sum())


def _sorted_by_class(y: ArrayLike, scores: ArrayLike) -> tuple[Floats, Floats]:
    """The positives' scores and the negatives' scores, each in rising order."""
    positive = binary_labels(y) == 1
    values = vector(scores, "scores", len(positive))
    require(positive.any() and not positive.all(), "ranking needs a positive and a negative sample")
    return np.sort(values[positive]), np.sort(values[~positive])
