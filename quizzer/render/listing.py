"""Naming some of many things in a sentence."""

from collections.abc import Sequence


def some_of(names: Sequence[str], most: int = 20, between: str = ", ") -> str:
    """As plain text, with an ellipsis for the rest."""
    return between.join(names[:most]) + " …" * (len(names) > most)
