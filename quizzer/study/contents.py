"""What a list or a plan needs of each question. It is kept on disk, since parsing a whole bank is a wait."""

from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from quizzer.bank import Bank, Question, parse
from quizzer.bank.catalogue import MAX_FILE_BYTES
from quizzer.common.errors import UserError
from quizzer.common.files import read_bytes
from quizzer.common.home import data_folder
from quizzer.common.language import LANGUAGES
from quizzer.study.course import in_course_order


class Listed(msgspec.Struct, frozen=True):
    digest: str  # of the files that this was read from
    titles: dict[str, str]  # plain text, by language
    kinds: list[str]
    languages: list[str]
    tags: list[str]
    minutes: float


def contents(bank: Bank, ids: Iterable[str], problems: list[str]) -> dict[str, Listed]:
    """In course order. What is wrong with any that cannot be read is added to `problems`."""
    path = data_folder() / "cache" / "contents.json"
    known, found = _stored(path), {}
    installed = Path(parse.__file__).stat().st_mtime_ns  # Another release may read the same files otherwise.
    for question_id in in_course_order(ids):
        try:
            digest, listed = _digest(bank, question_id, installed), known.get(question_id)
            if listed is None or listed.digest != digest:
                listed = _listed(bank.question(question_id), digest)
            found[question_id] = listed
        except UserError as error:
            problems.append(str(error))
    if known | found != known:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            path.write_bytes(msgspec.json.encode(known | found))
    return found


def _stored(path: Path) -> dict[str, Listed]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Listed])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _digest(bank: Bank, question_id: str, installed: int) -> str:
    files = [
        (name, read_bytes(Path(entry.folder, name), MAX_FILE_BYTES))
        for entry in bank.clashes.get(question_id) or [bank.entries[question_id]]
        for name in sorted(entry.names.values())
    ]
    return sha256(repr((installed, files)).encode()).hexdigest()


def _listed(question: Question, digest: str) -> Listed:
    from quizzer.render.terminal import to_line

    titles = {language: to_line(question.title(language)) for language in LANGUAGES}
    return Listed(digest, titles, question.kinds, question.languages, sorted(question.tags), question.minutes)
