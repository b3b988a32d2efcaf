"""Typed text to a verdict against one key."""

from quizzer.marking.decimals import clean
from quizzer.marking.key import Key
from quizzer.marking.marks import BadKey, Mark, Note

__all__ = ["BadKey", "Key", "Mark", "Note", "clean"]
