"""A bank as one file for students: making it, and adding it to the data folder.

A pack is a zip of question files in UTF-8, with a manifest. It may come from a stranger.
"""

import io
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from quizzer.authoring.folder import clashes, folded, is_portable, top_of
from quizzer.bank import Bank, topic_of
from quizzer.bank.catalogue import (
    MAX_FILE_BYTES,
    MAX_FOLDER_DEPTH,
    added_banks,
    bundled_folder,
    is_ignored,
    is_sheet,
    scan,
)
from quizzer.common.errors import UserError, suggestion
from quizzer.common.files import read_bytes
from quizzer.common.home import added_banks_folder
from quizzer.common.language import say

SUFFIX = ".quizzer"
MAX_PACK_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_FILES = 10_000

_MANIFEST = "_pack.json"
_FORMAT = 1
_CLASHES_SHOWN = 10
# What zipfile raises on a damaged archive, by its source.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class Manifest(msgspec.Struct, frozen=True):
    format: int
    name: str
    packed: Annotated[datetime, msgspec.Meta(tz=True)]


@dataclass(frozen=True)
class Packed:
    data: bytes
    questions: int
    left_out: int


@dataclass(frozen=True)
class AddedBank:
    name: str
    folder: Path
    questions: int
    packed: datetime | None
    replaced: bool = False


def checked_name(name: str) -> str:
    if not is_portable(name) or name[0] in "._-":
        raise UserError(
            say(
                f"A bank cannot be named {name[:80]!r}. Give a plain name with --name.",
                f"题库不能命名为 {name[:80]!r}。请用 --name 指定一个普通的名称。",
            )
        )
    return name


def make_pack(folder: Path, name: str, now: datetime) -> Packed:
    """Raises `UserError` if a question is faulty: who could say whether it was meant to be exam-only?"""
    bank = Bank([folder])
    public = {one for one in bank.ids if not bank.question(one).exam_only}
    if not public:
        raise UserError(say("No question here is open to students.", "这里没有可向学生公开的题目。"))
    # The sheet of a topic whose questions are all exam-only would give that topic away.
    secret = {*map(topic_of, bank.ids)} - {*map(topic_of, public)}
    files = {_MANIFEST: msgspec.json.encode(Manifest(_FORMAT, checked_name(name), now))}
    for entry_id, entry in sorted(scan(folder).items()):
        if entry_id in public or (is_sheet(entry_id) and topic_of(entry_id) not in secret):
            files |= {entry_id + suffix: text.encode() for suffix, text in entry.read().items()}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    _opened(data.getvalue(), name)  # What students could not add is refused now.
    return Packed(data.getvalue(), len(public), len(bank.ids) - len(public))


def _is_pack(path: Path) -> bool:
    with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
        return _MANIFEST in archive.namelist()
    return False


def write_pack(path: Path, packed: Packed) -> None:
    """It may replace an earlier pack, but no other file."""
    if path.is_file() and path.stat().st_size and not _is_pack(path):
        raise UserError(
            say(
                f"{path} exists and is not a pack. Choose another file.",
                f"{path} 已存在且不是题库包，请另选文件名。",
            )
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(packed.data)


def _refusal(source: str, reason: str) -> UserError:
    return UserError(
        say(f"{source} is not a usable pack: {reason}.", f"{source} 不是可用的题库包：{reason}。")
    )


def _is_sound(member: zipfile.ZipInfo) -> bool:
    *folders, name = names = member.filename.split("/")
    return (
        all(is_portable(one) and not is_ignored(one) for one in names)
        and name.endswith(".md")
        and not any(folder.lower().endswith(".md") for folder in folders)
        and len(folders) <= MAX_FOLDER_DEPTH
    )


def _contents(archive: zipfile.ZipFile, source: str) -> Iterator[tuple[str, bytes]]:
    members, seen = archive.infolist(), set()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        limits = MAX_FILES, MAX_UNPACKED_BYTES
        reason = say("it holds over {:,} files or {:,} bytes", "内容超过了 {:,} 个文件或 {:,} 字节")
        raise _refusal(source, reason.format(*limits))
    for member in members:
        name = repr(member.filename[:100])
        is_file = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        # The other methods decompress without a bound on memory.
        is_plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not (is_file and is_plain and (member.filename == _MANIFEST or _is_sound(member))):
            raise _refusal(source, say(f"{name} is not a question file", f"{name} 不是题目文件"))
        if folded(member.filename) in seen:
            raise _refusal(source, say(f"it holds {name} twice", f"{name} 重复出现"))
        if member.file_size > MAX_FILE_BYTES:
            reason = say(f"{name} is over {MAX_FILE_BYTES:,} bytes", f"{name} 超过了 {MAX_FILE_BYTES:,} 字节")
            raise _refusal(source, reason)
        seen.add(folded(member.filename))
        with archive.open(member) as file:
            # Never more than the stated size, which may be a lie.
            yield member.filename, file.read(member.file_size + 1)


def _opened(data: bytes, source: str) -> tuple[Manifest, dict[str, bytes]]:
    not_a_pack = _refusal(
        source,
        say(
            "it is damaged, or `quizzer bank pack` did not make it",
            "文件已损坏，或并非由 `quizzer bank pack` 生成",
        ),
    )
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            has_manifest = _MANIFEST in archive.namelist()
            files = dict(_contents(archive, source)) if has_manifest else {}
        manifest = msgspec.json.decode(files[_MANIFEST], type=Manifest)
    except (*_DAMAGE, KeyError, msgspec.DecodeError) as error:
        raise not_a_pack from error
    if manifest.format != _FORMAT:
        raise _refusal(source, say("it needs a newer quizzer", "需要更新版本的 quizzer"))
    return manifest, files


def _packed_at(folder: Path) -> datetime | None:
    try:
        return msgspec.json.decode(read_bytes(folder / _MANIFEST, MAX_FILE_BYTES), type=Manifest).packed
    except (UserError, msgspec.DecodeError):
        return None


def _described(folder: Path, replaced: bool = False) -> AddedBank:
    return AddedBank(folder.name, folder, len(Bank([folder]).select([])), _packed_at(folder), replaced)


def list_added() -> list[AddedBank]:
    return [_described(folder) for folder in added_banks()]


def _added_as(name: str) -> Path | None:
    return next((folder for folder in added_banks() if folded(folder.name) == folded(name)), None)


def _check_replacing(old: Path, new: Path, manifest: Manifest, source: str) -> None:
    advice = say(
        f" Add it under another --name, or run `quizzer bank remove {old.name}` first.",
        f"请用 --name 另取名称，或先运行 `quizzer bank remove {old.name}`。",
    )
    # Two teachers may both call their folder `bank`.
    if {*map(topic_of, scan(old))}.isdisjoint(map(topic_of, scan(new))):
        message = say(
            f"A different bank is already added as {old.name}.", f"已添加了另一个名为 {old.name} 的题库。"
        )
        raise UserError(message + advice)
    if (packed := _packed_at(old)) and packed > manifest.packed:
        raise UserError(
            say(
                f"{source} is older than the {old.name} that you have. To go back to it, "
                f"run `quizzer bank remove {old.name}` first.",
                f"{source} 比已添加的 {old.name} 更旧。若要退回旧版，"
                f"请先运行 `quizzer bank remove {old.name}`。",
            )
        )


def _check_ids(new: Path, old: Path | None, source: str) -> None:
    others = [bundled_folder(), *(folder for folder in added_banks() if folder != old)]
    lines = [
        say(
            f"{name} is in both {source} and {top_of(other).file}.",
            f"{name} 同时出现在 {source} 和 {top_of(other).file} 中。",
        )
        for name, other in clashes(scan(new), others)
        if not is_sheet(name)
    ]
    if lines:
        advice = say(
            "Nothing was added. Ask the author to rename, or drop the other bank with `quizzer bank remove`.",
            "未添加任何内容。请让作者改名，或用 `quizzer bank remove` 移除另一个题库。",
        )
        raise UserError("\n".join([*lines[:_CLASHES_SHOWN], advice]))


def add_pack(path: Path, name: str | None = None) -> AddedBank:
    """Unpack it for good, in place of an earlier pack of the same bank. A refusal changes nothing."""
    manifest, files = _opened(read_bytes(path, MAX_PACK_BYTES), str(path))
    name = checked_name(name or manifest.name)
    home, old = added_banks_folder(), _added_as(name)
    home.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=home) as scratch:
        new = Path(scratch, "new")
        for file, content in files.items():
            (new / file).parent.mkdir(parents=True, exist_ok=True)
            (new / file).write_bytes(content)
        if old:
            _check_replacing(old, new, manifest, str(path))
        _check_ids(new, old, str(path))
        if old:
            old.rename(Path(scratch, "old"))
        try:
            new.rename(home / name)
        except OSError:
            if old:
                Path(scratch, "old").rename(old)
            raise
    return _described(home / name, replaced=old is not None)


def remove_added(name: str) -> str:
    """Gives the bank's own spelling of its name. Progress on its questions is kept."""
    folder = _added_as(name)
    if folder is None:
        near = suggestion(name, (one.name for one in added_banks()))
        raise UserError(
            say(f"No bank named {name[:80]} was added.", f"没有添加过名为 {name[:80]} 的题库。")
            + (near or say(" `quizzer bank list` shows them.", "可用 `quizzer bank list` 查看。"))
        )
    if folder.is_symlink():
        folder.unlink()
    else:
        shutil.rmtree(folder)
    return folder.name
