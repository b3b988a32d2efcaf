"""The questions of one or more banks, found by path and parsed only when asked for."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from quizzer.bank.layout import list_of, read_layout
from quizzer.bank.parse import SUFFIXES, language_of, parse_question
from quizzer.bank.question import Question, topic_of
from quizzer.common.errors import UserError, suggestion
from quizzer.common.files import read_bytes, read_text
from quizzer.common.home import added_banks_folder
from quizzer.common.language import say

MAX_FILE_BYTES = 100_000
MAX_FOLDER_DEPTH = 6
SHEET = "_learn"

# The exam-only tag, or anything after `tags:` but the harmless tags, since that may be its misspelling.
# Each begins with a literal, which makes the search several times faster.
_MAY_BE_EXAM_ONLY = (
    re.compile(rb"exam(?:[\W_]{0,3}only|(?<=- exam)\b)"),
    re.compile(rb"tag(?<!\wtag)s?[ \t]*+[:\x80-\xff](?!(?:[ \t\r,\[\]\"']|supplementary|optional)*+\n)"),
)
_MAY_HAVE_MOVED = re.compile(rb"formerly")


class Entry(NamedTuple):
    """Where a question's files are. `names` maps each suffix to the file's name."""

    root: Path
    folder: str
    names: dict[str, str]

    @property
    def stem(self) -> str:
        suffix, name = next(iter(self.names.items()))
        return str(Path(self.folder, name))[: -len(suffix)]

    def read(self) -> dict[str, str]:
        paths = {suffix: Path(self.folder, name) for suffix, name in self.names.items()}
        if self.root == bundled_folder():  # Known to be UTF-8, so start-up need not load the detector.
            return {suffix: path.read_text(encoding="utf-8") for suffix, path in paths.items()}
        return {suffix: read_text(path, MAX_FILE_BYTES) for suffix, path in paths.items()}

    def mentions(self, *patterns: re.Pattern[bytes]) -> bool:
        """Whether a file may hold these lower-case words. Far cheaper than decoding and parsing it."""
        for name in self.names.values():
            try:
                data = read_bytes(Path(self.folder, name), MAX_FILE_BYTES)
            except UserError:
                return True
            # Without its zero bytes, an ASCII word reads the same in every encoding that banks come in.
            data = data.replace(b"\0", b"").lower()
            if any(pattern.search(data) for pattern in patterns):
                return True
        return False


@dataclass(frozen=True)
class Topic:
    name: str
    titles: dict[str, str]
    sheets: dict[str, str]  # Markdown, by language.
    after: tuple[str, ...]

    def title(self, language: str) -> str:
        return self.titles.get(language) or next(iter(self.titles.values()), self.name)

    def sheet(self, language: str) -> str:
        return self.sheets.get(language) or next(iter(self.sheets.values()), "")


@cache
def bundled_folder() -> Path:
    package = Path(__file__).parents[1]
    # A wheel carries the bank inside the package; a checkout keeps it beside it.
    return inside if (inside := package / "questions").is_dir() else package.parent / "questions"


def is_ignored(name: str) -> bool:
    """Whether a file or folder of this name is no part of the bank."""
    return (name[0] in "._" and not name.startswith(f"{SHEET}.")) or name.lower().startswith("readme.")


def is_sheet(entry_id: str) -> bool:
    return entry_id.rpartition("/")[2] == SHEET


def scan(root: Path) -> dict[str, Entry]:
    """A bank's questions and topic sheets by id. Links are not followed, since they could lead outside."""
    entries: dict[str, Entry] = {}
    folders = [(str(root), "")]
    for folder, prefix in folders:
        try:
            items = list(os.scandir(folder))
        except OSError as error:
            reason = f"{folder}: {error.strerror}"
            raise UserError(say(f"Cannot open the bank {reason}.", f"无法打开题库 {reason}。")) from error
        for item in items:
            name, folded = item.name, item.name.lower()
            if is_ignored(name):
                continue
            if folded.endswith(".md") and item.is_file(follow_symlinks=False):
                suffix = folded[-6:] if folded[-6:] in SUFFIXES else ".md"
                question_id = prefix + name[: -len(suffix)]
                entry = entries.get(question_id) or entries.setdefault(question_id, Entry(root, folder, {}))
                entry.names[suffix] = name
            elif item.is_dir(follow_symlinks=False) and prefix.count("/") < MAX_FOLDER_DEPTH:
                folders.append((item.path, f"{prefix}{name}/"))
    return entries


class Bank:
    """The questions of several folders under one set of ids.

    `ids`, `question` and `find` reach all of them. What is listed or suggested leaves out the exam-only ones.
    """

    def __init__(self, folders: Iterable[Path]) -> None:
        self.folders = list({folder.resolve(): folder for folder in folders}.values())
        self.entries: dict[str, Entry] = {}
        self.clashes: dict[str, list[Entry]] = {}
        self._sheets: dict[str, Entry] = {}
        self._questions: dict[str, Question] = {}
        self._topics: dict[str, Topic] = {}
        self._withheld: dict[str, bool] = {}
        for folder in self.folders:
            for question_id, entry in scan(folder).items():
                if is_sheet(question_id):
                    self._sheets.setdefault(question_id.rpartition("/")[0], entry)
                elif (first := self.entries.setdefault(question_id, entry)) is not entry:
                    self.clashes.setdefault(question_id, [first]).append(entry)
        self.ids = sorted(self.entries)

    @cached_property
    def topics(self) -> list[str]:
        """Those with a question that students may see."""
        found: dict[str, None] = {}
        for question_id in self.ids:
            if (topic := topic_of(question_id)) not in found and not self.is_withheld(question_id):
                found[topic] = None
        return list(found)

    def is_withheld(self, question_id: str) -> bool:
        """Whether it is exam-only, or is faulty and looks as if it were meant to be."""
        if question_id not in self._withheld:
            entries = self.clashes.get(question_id) or [self.entries[question_id]]
            withheld = any(entry.mentions(*_MAY_BE_EXAM_ONLY) for entry in entries)
            with suppress(UserError):
                withheld = withheld and self.question(question_id).exam_only
            self._withheld[question_id] = withheld
        return self._withheld[question_id]

    def offered(self, ids: Iterable[str]) -> list[str]:
        """Those of the ids that students may see."""
        return [question_id for question_id in ids if not self.is_withheld(question_id)]

    def question(self, question_id: str) -> Question:
        """Raises `UserError` if it is unknown, in two banks, unreadable or faulty."""
        if question_id not in self._questions:
            if question_id not in self.entries:
                raise self._unknown(question_id, self.offered(self.ids))
            entry = self.entries[question_id]
            files = entry.read()
            for other in self.clashes.get(question_id, [])[1:]:
                if other.read() != files:
                    raise UserError(
                        say(
                            f"{question_id} is in two banks, {entry.root} and {other.root}. Rename one.",
                            f"{question_id} 在题库 {entry.root} 和 {other.root} 中重名，请改名。",
                        )
                    )
            self._questions[question_id] = parse_question(question_id, files, entry.stem)
        return self._questions[question_id]

    def questions(self, ids: Iterable[str], problems: list[str]) -> Iterator[Question]:
        """Those that can be read. What is wrong with the others is added to `problems`."""
        for question_id in ids:
            try:
                yield self.question(question_id)
            except UserError as error:
                problems.append(str(error))

    def find(self, name: str) -> Question:
        """The question of this id, in any letter case, or the one that formerly had it."""
        if name in self.entries:
            return self.question(name)
        matches = self._matching(name)
        if len(matches) == 1 and "/" in name:
            return self.question(matches[0])
        if name in self._moved:
            return self.question(self._moved[name])
        raise self._unknown(name, self.offered(self.ids))

    def current_id(self, question_id: str) -> str:
        """The id that a question has now, if it was moved."""
        return question_id if question_id in self.entries else self._moved.get(question_id, question_id)

    def moved_questions(self, ids: Iterable[str]) -> Iterator[Question]:
        """Those that may name a former id."""
        return self.questions((one for one in ids if self.entries[one].mentions(_MAY_HAVE_MOVED)), [])

    @cached_property
    def _moved(self) -> dict[str, str]:
        return {former: one.id for one in self.moved_questions(self.ids) for former in one.formerly}

    def select(self, names: Sequence[str], exam_only: bool = False) -> list[str]:
        """The ids that these topics and questions stand for; all of them for no names.

        Exam-only questions count as absent, unless `exam_only` lets them in.
        """
        allowed = list if exam_only else self.offered
        if not names:
            return allowed(self.ids)
        chosen: dict[str, None] = {}
        for name in names:
            matches = allowed(self._matching(name) or self._titled(name))
            if not matches:
                known = allowed(self.ids)
                raise self._unknown(name, [*dict.fromkeys(map(topic_of, known)), *known])
            chosen.update(dict.fromkeys(matches))
        return list(chosen)

    def topic(self, name: str) -> Topic:
        if name not in self._topics:
            self._topics[name] = _read_topic(name, self._sheets.get(name))
        return self._topics[name]

    def _matching(self, name: str) -> list[str]:
        if name in self.entries:
            return [name]
        folded = name.strip().replace("\\", "/").removesuffix(".md").strip("/").casefold() + "/"
        return [question_id for question_id in self.ids if f"{question_id}/".casefold().startswith(folded)]

    def _titled(self, title: str) -> list[str]:
        named = [
            t for t in self.topics if title.casefold() in map(str.casefold, self.topic(t).titles.values())
        ]
        return self._matching(named[0]) if named else []

    def _unknown(self, name: str, known: list[str]) -> UserError:
        same_name = [question_id for question_id in known if question_id.endswith(f"/{name}")]
        near = suggestion(same_name[0], same_name) if same_name else suggestion(name, known)
        return UserError(
            say(f"There is no `{name[:100]}`.", f"没有 `{name[:100]}`。")
            + (near or say(" `quizzer list` shows what there is.", "可用 `quizzer list` 查看全部内容。"))
        )


def _read_topic(name: str, entry: Entry | None) -> Topic:
    titles, sheets, after = {}, {}, list[str]()
    try:
        files = entry.read() if entry else {}
    except UserError:
        files = {}  # A damaged sheet must not stop practice; `bank check` reports it.
    for suffix, source in sorted(files.items(), key=lambda file: len(file[0])):
        layout = read_layout(source, name, [])
        language = language_of(layout, suffix)
        titles[language] = layout.title.text if layout.title else name
        sheets[language] = "\n".join(source.split("\n")[layout.title.place.line - 1 if layout.title else 0 :])
        after += list_of(layout.front.get("after"))
    return Topic(name, titles, sheets, tuple(dict.fromkeys(after)))


def added_banks() -> list[Path]:
    return sorted(path for path in added_banks_folder().glob("[!.]*") if path.is_dir())


def open_bank(extra: Iterable[Path] = ()) -> Bank:
    """The bundled bank, the banks that the user added, and these."""
    return Bank([bundled_folder(), *added_banks(), *extra])
