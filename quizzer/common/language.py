"""The language of the current command or request. Each message stands beside its translation."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

LANGUAGES = ("en", "zh")

_language: ContextVar[str] = ContextVar("language", default="en")


def current_language() -> str:
    return _language.get()


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Use this language for everything said inside the block."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def say(english: str, chinese: str) -> str:
    return chinese if _language.get() == "zh" else english
