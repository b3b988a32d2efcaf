"""Backups: a zip of the database, as a SQLite file whatever it runs on, and of the banks that were added."""

import errno
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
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
from quizzer_db.errors import DamagedValue, Reason, StoreError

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


def _bank_files() -> list[Path]:
    """Those of a bank that is a link too. A hidden folder is what a killed `bank add` left."""
    banks = added_banks_folder().glob("[!.]*")
    return sorted(path for bank in banks for path in bank.rglob("*") if path.is_file())


def _pack(database: Path, packed: Path) -> None:
    packed.touch(mode=0o600)
    with packed.open("wb") as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(database, _DATABASE)
            for path in _bank_files():
                archive.write(path, path.relative_to(data_folder()))
        file.flush()
        os.fsync(file.fileno())


def _sync_names(folder: Path) -> None:
    """So that a new name outlasts a power cut. Windows cannot open a folder, and needs no such step."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _write_backup(source: Connection, path: Path, meter: Meter) -> int:
    counts = transfer.row_counts(source)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Built beside its place and moved there whole, so that a kill never leaves half a backup.
        with TemporaryDirectory(dir=path.parent, prefix=".quizzer-") as scratch:
            copy, packed = Path(scratch, _DATABASE), Path(scratch, "backup.zip")
            with _open_file(copy) as db, db.write() as target, meter(sum(counts.values())) as advance:
                transfer.replace_rows(source, target, advance)
            # Closing moves the log into the file, and says nothing if the disk has no room for that.
            if Path(f"{copy}-wal").exists():
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            _pack(copy, packed)
            packed.replace(path)
    except OSError as error:
        raise _not_written(path, error.strerror or str(error)) from error
    except StoreError as error:
        if error.reason == "damaged":  # The copy is new, so it is the source that is.
            raise DamagedValue(error.detail) from error
        raise _not_written(path, error.detail) from error
    _sync_names(path.parent)
    return counts["attempts"]


def _not_written(path: Path, why: str) -> UserError:
    return UserError(
        say(
            f"The backup {path} could not be made ({why}), and nothing was changed. It needs a folder that"
            " you can write to, with room for twice the database.",
            f"未能生成备份 {path}（{why}），未作任何改动。所在文件夹须可写入，且有数据库两倍大小的空间。",
        )
    )


def default_name(now: datetime) -> str:
    return f"quizzer-{now.astimezone():%Y%m%d-%H%M%S}.zip"


def back_up(db: Database, path: Path, meter: Meter) -> int:
    """Write a backup of one moment, while others go on working. Gives the number of attempts in it."""
    if path.exists():
        raise UserError(
            say(f"{path} exists already. Choose another name.", f"{path} 已存在，请换一个文件名。")
        )
    with db.read() as connection:
        transfer.keep_out_restores(connection)
        return _write_backup(connection, path, meter)


def _not_a_backup(path: Path) -> UserError:
    return UserError(
        say(
            f"{path} is not a whole backup from `quizzer backup`.",
            f"{path} 不是 `quizzer backup` 生成的完整备份。",
        )
    )


def _unpack(path: Path, scratch: Path) -> None:
    try:
        with ZipFile(path) as archive:
            if archive.getinfo(_DATABASE).file_size == 0:
                raise _not_a_backup(path)
            # No member unpacks to more than the size that it states.
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(scratch).free:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(scratch.parent))
            archive.extractall(scratch)
    except (BadZipFile, KeyError, EOFError, RuntimeError, zlib.error) as error:
        raise _not_a_backup(path) from error


@contextmanager
def _opened_backup(path: Path, scratch: Path) -> Iterator[Database]:
    """Its database, brought up to this release and read through, so that a later fault is not its own."""
    _unpack(path, scratch)
    with ExitStack() as stack:
        try:
            source = stack.enter_context(_open_file(scratch / _DATABASE))
            with source.read() as connection:
                transfer.check_readable(connection)
        except StoreError as error:
            if error.reason in ("damaged", "foreign"):
                raise _not_a_backup(path) from error
            where = path if error.reason == "newer" else scratch.parent
            raise StoreError(error.reason, str(where), error.detail) from error
        yield source


def _restore_rows(source: Database, aside: Path, replace: bool, meter: Meter) -> Restored:
    # An error is put down to the innermost transaction, so the one that is written to comes last.
    with source.read() as rows, closing(open_store()) as db, db.write() as target:
        transfer.keep_out_others(target)
        transfer.check_whole(target)
        occupied = any(transfer.row_counts(target).values()) or bool(_bank_files())
        if occupied and not replace:
            raise UserError(
                say(
                    f"{db.location} holds data, so nothing was restored. Add --replace to overwrite it.",
                    f"{db.location} 中已有数据，未作恢复。如需覆盖，请加上 --replace。",
                )
            )
        if occupied:
            _write_backup(target, aside, meter)
        counts = transfer.row_counts(rows)
        with meter(sum(counts.values())) as advance:
            transfer.replace_rows(rows, target, advance)
        return Restored(counts["attempts"], aside if occupied else None)


def _move_aside(damaged: Path, stamp: str) -> Path:
    if transfer.is_in_use(damaged):  # Its answers would go on into the file that was set aside.
        raise UserError(
            say(
                f"{damaged} is damaged and still in use. Stop `quizzer serve` and any other quizzer, then"
                " restore again.",
                f"{damaged} 已损坏且仍在使用中。请先停止 `quizzer serve` 及其他 quizzer 进程，再重新恢复。",
            )
        )
    aside = damaged.with_name(f"{damaged.name}.damaged-{stamp}")
    for tail in ("-wal", "-shm", ""):
        if (file := Path(f"{damaged}{tail}")).exists():
            file.rename(f"{aside}{tail}")
    return aside


def _swap_banks(scratch: Path) -> None:
    """By renaming, so that a kill never leaves half a bank."""
    folder, new = added_banks_folder(), scratch / _BANKS
    new.mkdir(exist_ok=True)
    new.chmod(0o700)
    folder.rename(scratch / "replaced")
    new.replace(folder)


def restore(path: Path, replace: bool, now: datetime, meter: Meter) -> Restored:
    """Put the backup in place in one transaction. With `replace`, what was there is saved first."""
    stamp = f"{now.astimezone():%Y%m%d-%H%M%S-%f}"
    aside = data_folder() / f"before-restore-{stamp}.zip"
    with _scratch() as name, _opened_backup(path, Path(name)) as source:
        try:
            restored = _restore_rows(source, aside, replace, meter)
        except StoreError as error:
            if not (replace and error.reason == "damaged" and Path(error.where).is_file()):
                raise
            moved = _move_aside(Path(error.where), stamp)
            restored = Restored(_restore_rows(source, aside, replace, meter).attempts, moved)
        _swap_banks(Path(name))
    return restored


def _scratch() -> TemporaryDirectory[str]:
    folder = data_folder()
    try:
        return TemporaryDirectory(dir=folder, prefix=".restoring-")
    except OSError as error:
        reason: Reason = "full" if error.errno == errno.ENOSPC else "read-only"
        raise StoreError(reason, str(folder), error.strerror or "") from error
