"""Text for a CSV cell that no spreadsheet will run."""

import re

from quizzer.common.markdown import printable

# Where Excel splits on semicolons or tabs, each of those starts a cell too.
_FORMULA_START = re.compile(r"(^|[;\t\n])(?=(?:[^\S\t\n]|\")*[-=+@＝＋－＠])")
_HARMLESS = re.compile(r"-?[0-9.,]*")


def inert(text: str) -> str:
    """With an apostrophe before anything that could begin a formula."""
    return text if _HARMLESS.fullmatch(text) else _FORMULA_START.sub(r"\1'", printable(text))
