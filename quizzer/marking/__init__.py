"""Typed text to a verdict against one key."""

from collections.abc import Mapping

from quizzer.marking.decimals import clean
from quizzer.marking.key import Key
from quizzer.marking.marks import BadKey, Mark, Note

__all__ = ["BadKey", "Key", "Mark", "Note", "clean", "substitute", "to_latex"]


def substitute(text: str, values: Mapping[str, object]) -> str:
    """An author's formula with numbers or other formulas in place of names, tidied."""
    from quizzer.marking import tidying  # the parser is loaded only when there is text to read

    return tidying.substitute(text, values)


def to_latex(text: str) -> str:
    """An author's formula as LaTeX."""
    from quizzer.marking import tidying

    return tidying.to_latex(text)
