"""A bank's folder: its files, its topic sheets, and its ids beside those of other banks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from quizzer.authoring.findings import Finding
from quizzer.authoring.showing import markup_faults
from quizzer.bank import Bank, Fault, Place, open_bank
from quizzer.bank.catalogue import (
    MAX_FILE_BYTES,
    MAX_FOLDER_DEPTH,
    Entry,
    bundled_folder,
    is_ignored,
    is_sheet,
    scan,
)
from quizzer.bank.layout import list_of, read_layout
from quizzer.bank.parts import cut_part
from quizzer.common.errors import UserError, suggestion
from quizzer.common.files import read_text
from quizzer.common.language import say

_FILES_SAMPLED = 20
_LONGEST_NAME_BYTES = 150
_UNPORTABLE = re.compile(
    r'[<>:"/\\|?*]|[. ]$|^ |^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)', re.IGNORECASE
)
_MISNAMED_TRANSLATION = re.compile(r"(.+)[._-](zh|cn|en|zh[_-](?:cn|hans)|en[_-](?:us|gb))", re.IGNORECASE)
_MISNAMED_QUESTION = re.compile(r".+\.(?:md\.txt|markdown|mdown|mdx|rmd|qmd|txt)|[^.]+", re.IGNORECASE)


def is_portable(name: str) -> bool:
    """Whether a file or folder can have this name on every system."""
    return (
        name.isprintable() and 0 < len(name.encode()) <= _LONGEST_NAME_BYTES and not _UNPORTABLE.search(name)
    )


def folded(name: str) -> str:
    """Names that fold alike are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def _holds_a_question(path: Path) -> bool:
    with suppress(UserError):
        sections = read_layout(read_text(path, MAX_FILE_BYTES), "", []).sections
        # Ordinary Markdown has headings such as `## Note: ...` too.
        return any((part := cut_part(one)) and (part.directives or part.name.islower()) for one in sections)
    return False


def is_bank(folder: Path) -> bool:
    """Whether a question lies in the folder, or in a topic of it."""
    paths = chain(folder.glob("[!._]*/[!._]*.md"), folder.glob("[!._]*.md"))
    plain = (path for path in paths if path.is_file() and not (path.is_symlink() or path.parent.is_symlink()))
    return any(map(_holds_a_question, islice(plain, _FILES_SAMPLED)))


def own_banks(named: Sequence[Path]) -> list[Path]:
    """The named folders, and the current one if it is a bank by itself."""
    here = Path.cwd()
    overlaps = any(here.is_relative_to(one.resolve()) or one.resolve().is_relative_to(here) for one in named)
    return [*named, Path()] if not overlaps and is_bank(Path()) else list(named)


def locate(name: str, own: Sequence[Path]) -> tuple[Bank, str]:
    """The bank and the id for a question's id or file. The author's folders come before any added pack."""
    path = Path(name)
    if path.suffix.lower() == ".md" and path.is_file():
        path = path.resolve()
        root = next((one for one in own if path.is_relative_to(one.resolve())), None)
        stem = re.sub(r"(?i)(\.(zh|en))?\.md$", "", path.name)
        if root is None:
            return Bank([path.parent]), stem
        return Bank([root]), path.relative_to(root.resolve()).with_name(stem).as_posix()
    bank = Bank([bundled_folder(), *own])
    return (bank if name in bank.entries else open_bank(own)), name


def top_of(entry: Entry) -> Place:
    return Place(str(Path(entry.folder, min(entry.names.values(), key=len))), 1)


def _file_faults(path: Path, depth: int, in_topic: bool) -> Iterator[tuple[str, bool]]:
    """Messages, each with whether it is only a warning."""
    if path.is_symlink():
        yield say("a link is never followed; copy the file here", "不会跟随链接；请把文件复制到此处"), True
    elif path.is_dir() and depth >= MAX_FOLDER_DEPTH:
        yield (
            say("this folder is too deep to be read; move it up", "此文件夹层级过深，不会被读取；请上移"),
            False,
        )
    elif not (path.is_dir() or path.suffix.lower() == ".md"):
        if _MISNAMED_QUESTION.fullmatch(path.name) and path.is_file() and _holds_a_question(path):
            yield (
                say("this question is ignored; end its name in .md", "此题会被忽略；文件名须以 .md 结尾"),
                False,
            )
        elif in_topic:
            message = say(
                "this file is no part of the bank; remove it, or begin its name with _",
                "此文件不属于题库；请删除，或让文件名以 _ 开头",
            )
            yield message, True
    elif not is_portable(path.name):
        yield say("not every system allows this name; rename it", "并非所有系统都允许此名称；请改名"), False


def check_files(folder: Path, depth: int = 0) -> Iterator[Finding]:
    seen: dict[str, str] = {}
    paths = sorted(path for path in folder.iterdir() if not is_ignored(path.name))
    # A folder with no question, such as one of printed papers, is not a topic.
    in_topic = depth > 0 and any(path.suffix.lower() == ".md" for path in paths)
    for path in paths:
        place = Place(str(path), 1)
        yield from (
            Finding(place, message, is_warning) for message, is_warning in _file_faults(path, depth, in_topic)
        )
        if (other := seen.setdefault(folded(path.name), path.name)) != path.name:
            yield Finding(
                place,
                say(f"this differs from {other} only in case; rename it", f"与 {other} 仅大小写不同；请改名"),
            )
        if path.is_dir() and not path.is_symlink() and depth < MAX_FOLDER_DEPTH:
            yield from check_files(path, depth + 1)


def misnamed(question_id: str, entries: Mapping[str, Entry]) -> Finding | None:
    """For a faulty question: whether it is really a translation or a sheet under the wrong name."""
    top, match = top_of(entries[question_id]), _MISNAMED_TRANSLATION.fullmatch(question_id)
    if match and match[1] in entries:
        proper = f"{match[1]}.{'en' if match[2].lower().startswith('en') else 'zh'}.md"
    elif question_id.lower().endswith("/learn") and not _holds_a_question(Path(top.file)):
        proper = "_learn.md"
    else:
        return None
    return Finding(top, say(f"rename this to {proper}", f"请改名为 {proper}"), question=question_id)


def _sheet_faults(source: str, file: str, topics: list[str]) -> list[Fault]:
    faults: list[Fault] = []
    layout = read_layout(source, file, faults)
    if layout.title is None:
        faults.append(Fault(Place(file, 1), say("begin with a title: `# ...`", "请以标题开头：`# ...`")))
    for name, block in layout.front.items():
        if name not in ("after", "language"):
            message = say("a sheet takes only `after` and `language`", "复习提纲只接受 `after` 和 `language`")
            faults.append(Fault(block.place, message))
    for topic in list_of(after := layout.front.get("after"))[:50]:
        if after and topic not in topics:
            message = say(f"there is no topic `{topic}`.", f"没有主题 `{topic}`。") + suggestion(
                topic, topics
            )
            faults.append(Fault(after.place, message))
    return faults + [Fault(Place(file, line + 1), message) for line, message in markup_faults(source)]


def check_sheet(entry: Entry, topics: list[str]) -> list[Finding]:
    try:
        files = entry.read()
    except UserError as error:
        return [Finding(top_of(entry), str(error))]
    faults = (
        one for suffix, text in files.items() for one in _sheet_faults(text, entry.stem + suffix, topics)
    )
    return [Finding(fault.place, fault.message) for fault in faults]


def _same_files(first: Entry, second: Entry) -> bool:
    with suppress(UserError):
        return first.read() == second.read()
    return False


def clashes(entries: Mapping[str, Entry], others: Iterable[Path]) -> Iterator[tuple[str, Entry]]:
    """Each id that one of the other banks uses for something else, with what it has there."""
    for folder in others:
        theirs = {folded(other_id): entry for other_id, entry in scan(folder).items()}
        for entry_id, entry in entries.items():
            other = theirs.get(folded(entry_id))
            if other and not _same_files(entry, other):
                yield entry_id, other


def check_clashes(entries: Mapping[str, Entry], others: Iterable[Path]) -> Iterator[Finding]:
    for entry_id, other in clashes(entries, others):
        there = top_of(other).file
        if is_sheet(entry_id):
            message = say(
                f"this topic already has the sheet {there}, which is shown instead; remove this one",
                f"该主题已有复习提纲 {there}，本文件不会显示；请删除",
            )
        else:
            message = say(
                f"the id {entry_id} is already used by {there}; rename this question",
                f"题号 {entry_id} 已被 {there} 使用；请给此题改名",
            )
        yield Finding(top_of(entries[entry_id]), message, is_sheet(entry_id), entry_id)
