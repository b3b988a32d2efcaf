"""Building Markdown around text that must stay text."""

import re
from collections.abc import Iterable, Sequence

# Control characters other than tab and newline, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def printable(text: str) -> str:
    """The text without anything that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def escape(text: str) -> str:
    """Markdown that shows exactly this text, on one line. Safe in a table cell."""
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(printable(text).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of cells that are already Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
