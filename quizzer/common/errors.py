"""Errors that a user can act on."""

from collections.abc import Iterable

from quizzer.common.language import say


class UserError(Exception):
    """Its text is the whole report, in the current language: what is wrong and how to mend it."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known name; empty if none is near."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    near = get_close_matches(name[:100].casefold(), by_folded, n=1)
    if not near:
        return ""
    return say(f" Did you mean {by_folded[near[0]]}?", f"是不是想写 {by_folded[near[0]]}？")
