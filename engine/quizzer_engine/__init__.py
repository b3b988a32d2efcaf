"""The mathematics of the course, on NumPy, one module a topic. `derive` holds the SymPy derivations.

`UndefinedError`, and every name in a topic module's `__all__`, is also importable from here:

>>> from quizzer_engine import precision
>>> precision(tp=30, fp=10)
0.75
"""

from importlib import import_module
from typing import Any

TOPICS = (
    "metrics",
    "adaptive_optimizers",
    "regularization",
    "losses_activations",
    "logistic_regression",
    "gradient_descent",
    "feature_scaling",
    "capacity",
    "bias_variance",
    "svm",
    "decision_trees",
    "unsupervised",
    "high_dimensions",
)


def __getattr__(name: str) -> Any:
    if name in TOPICS:
        return import_module(f"{__name__}.{name}")
    if name == "UndefinedError":
        return import_module(f"{__name__}.checks").UndefinedError
    if not name.startswith("_"):
        for topic in TOPICS:
            module = import_module(f"{__name__}.{topic}")
            if name in module.__all__:
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
