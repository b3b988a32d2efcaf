"""Exam practice and automatic marking for a machine-learning course."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quizzer.marking import Key, Mark
    from quizzer.study.learner import Learner

__all__ = ["Key", "Learner", "Mark"]

_HOMES = {"Key": "quizzer.marking", "Mark": "quizzer.marking", "Learner": "quizzer.study.learner"}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a command pays only for what it runs.
    if name not in _HOMES:
        raise AttributeError(f"module 'quizzer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
