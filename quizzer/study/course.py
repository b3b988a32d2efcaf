"""The order in which topics are taught."""

from collections.abc import Iterable

from quizzer.bank import topic_of

COURSE = (
    "learning-basics",
    "metrics",
    "losses-activations",
    "logistic-regression",
    "gradient-descent",
    "adaptive-optimizers",
    "feature-scaling",
    "capacity",
    "bias-variance",
    "regularization",
    "svm",
    "decision-trees",
    "unsupervised",
    "high-dimensions",
)
_PLACES = {topic: place for place, topic in enumerate(COURSE)}


def in_course_order(names: Iterable[str]) -> list[str]:
    """Topics or question ids. The topics of other banks come last, by name."""
    return sorted(names, key=lambda name: (_PLACES.get(topic_of(name), len(COURSE)), name.split("/")))
