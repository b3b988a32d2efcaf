"""Backups: a zip of the database, as a SQLite file whatever it runs on, and of the banks that were added."""

import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import URL, Connection

from quizzer.common.errors import UserError
from quizzer.common.home import added_banks_folder, data_folder
from quizzer.common.language import say
from quizzer.common.storage import open_store
from quizzer_db import transfer
from quizzer_db.database import Database, open_database
from quizzer_db.errors import StoreError

MAX_EXPANSION = 200

_DATABASE = "quizzer.db"
_BANKS = "banks"

# Given the number of rows, a context whose value is told of each batch that is done.
Meter = Callable[[int], AbstractContextManager[Callable[[int], object]]]


@dataclass(frozen=True)
class Restored:
    attempts: int
    set_aside: Path | None  # Where what was replaced can still be found.


def _open_file(path: Path) -> closing[Database]:
    return closing(open_database(URL.create("sqlite", database=str(path))))


def _copy(source: Connection, target: Connection, meter: Meter) -> int:
    counts = transfer.row_counts(source)
    with meter(sum(counts.values())) as advance:
        transfer.replace_rows(source, target, advance)
    return counts["attempts"]


def _write_backup(source: Connection, path: Path, meter: Meter) -> int:
    # Built beside its place and moved there whole, so that a kill never leaves half a backup.
    with TemporaryDirectory(dir=path.parent, prefix=".quizzer-") as scratch:
        copy, packed = Path(scratch, _DATABASE), Path(scratch, "backup.zip")
        with _open_file(copy) as target, target.write() as connection:
            attempts = _copy(source, connection, meter)
        packed.touch(mode=0o600)
        with packed.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.write(copy, _DATABASE)
                for source_file in sorted(added_banks_folder().rglob("*")):
                    archive.write(source_file, source_file.relative_to(data_folder()))
            file.flush()
            os.fsync(file.fileno())
        packed.replace(path)
    return attempts


def default_name(now: datetime) -> str:
    return f"quizzer-{now.astimezone():%Y%m%d-%H%M%S}.zip"


def back_up(db: Database, path: Path, meter: Meter) -> int:
    """Write a backup of one moment, while others go on working. Gives the number of attempts in it."""
    if path.exists():
        raise UserError(
            say(f"{path} exists already. Choose another name.", f"{path} 已存在，请换一个文件名。")
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with db.read() as connection:
        transfer.begin_snapshot(connection)
        return _write_backup(connection, path, meter)


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[Database, Path]]:
    """The backup's database, brought up to this release, and the folder of its banks."""
    not_ours = UserError(
        say(
            f"{path} is not a whole backup from `quizzer backup`.",
            f"{path} 不是 `quizzer backup` 生成的完整备份。",
        )
    )
    with TemporaryDirectory(dir=data_folder(), prefix=".restoring-") as scratch:
        try:
            with ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
                if archive.getinfo(_DATABASE).file_size == 0 or size > MAX_EXPANSION * path.stat().st_size:
                    raise not_ours
                archive.extractall(scratch)
        except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error) as error:
            raise not_ours from error
        try:
            with _open_file(Path(scratch, _DATABASE)) as source:
                yield source, Path(scratch, _BANKS)
        except StoreError as error:
            if error.where.startswith(scratch) and error.reason == "newer":
                raise StoreError("newer", str(path)) from error
            raise (
                not_ours if error.where.startswith(scratch) and error.reason == "damaged" else error
            ) from None


def _restore_rows(source: Database, aside: Path, replace: bool, meter: Meter) -> Restored:
    with closing(open_store()) as db, db.write() as target, source.read() as rows:
        transfer.keep_out_writers(target)
        occupied = any(transfer.row_counts(target).values()) or any(added_banks_folder().glob("*"))
        if occupied and not replace:
            raise UserError(
                say(
                    f"{db.location} holds data, so nothing was restored. Add --replace to overwrite it.",
                    f"{db.location} 中已有数据，未作恢复。如需覆盖，请加上 --replace。",
                )
            )
        if occupied:
            _write_backup(target, aside, meter)
        return Restored(_copy(rows, target, meter), aside if occupied else None)


def _move_aside(damaged: Path, stamp: str) -> Path:
    aside = damaged.with_name(f"{damaged.name}.damaged-{stamp}")
    for tail in ("-wal", "-shm", ""):
        if (file := Path(f"{damaged}{tail}")).exists():
            file.rename(f"{aside}{tail}")
    return aside


def restore(path: Path, replace: bool, now: datetime, meter: Meter) -> Restored:
    """Put the backup in place in one transaction. With `replace`, what was there is saved first."""
    stamp = f"{now.astimezone():%Y%m%d-%H%M%S-%f}"
    aside = data_folder() / f"before-restore-{stamp}.zip"
    with _unpacked(path) as (source, banks):
        try:
            restored = _restore_rows(source, aside, replace, meter)
        except StoreError as error:
            if not (replace and error.reason == "damaged" and error.where != source.location):
                raise
            moved = _move_aside(Path(error.where), stamp)
            restored = Restored(_restore_rows(source, aside, replace, meter).attempts, moved)
        if added_banks_folder().exists():
            shutil.rmtree(added_banks_folder())
        if banks.exists():
            banks.rename(added_banks_folder())
    return restored
