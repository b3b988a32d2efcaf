"""Facts about a whole bank that the coach needs, found without parsing most of it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from quizzer.bank import Bank, Question

_FRONT_MATTER_BYTES = 8192


def _mentioning(bank: Bank, ids: Iterable[str], word: bytes) -> Iterator[Question]:
    """The questions with front matter that may hold this word."""

    def mentions(path: Path) -> bool:
        with suppress(OSError), path.open("rb", buffering=0) as file:
            # Without its zero bytes, an ASCII word reads the same in every encoding that banks come in.
            start = file.read(_FRONT_MATTER_BYTES).replace(b"\0", b"").lower()
            return b"---" in start[:32] and word in start
        return False

    entries = ((question, bank.entries[question]) for question in ids)
    return bank.questions(
        (key for key, entry in entries if any(mentions(Path(entry.folder, n)) for n in entry.names.values())),
        [],
    )


def practisable(bank: Bank, ids: list[str]) -> list[str]:
    """These ids without the exam-only ones."""
    hidden = {question.id for question in _mentioning(bank, ids, b"exam") if question.exam_only}
    return [question for question in ids if question not in hidden]


def current_id(bank: Bank, question: str) -> str:
    """The id that a question has now, if it was moved."""
    return question if question in bank.entries else _moved(bank).get(question, question)


@lru_cache(maxsize=4)
def _moved(bank: Bank) -> dict[str, str]:
    return {former: one.id for one in _mentioning(bank, bank.ids, b"formerly") for former in one.formerly}
