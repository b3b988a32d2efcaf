"""The data folder."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from quizzer.common.language import say

_PRIVATE = 0o700


def _chosen_folder() -> Path:
    if chosen := os.environ.get("QUIZZER_HOME"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's raises on an unknown ~name)
    from platformdirs import user_data_path

    return user_data_path("quizzer", appauthor=False)


def _make_private(folder: Path) -> None:
    with suppress(OSError):
        mode = folder.stat().st_mode
        if not mode & 0o077:
            return
        if mode & stat.S_ISVTX or any(folder.iterdir()):
            # It is shared like /tmp, or holds other things, so only what we put in it is ours to close.
            (folder / "cache").mkdir(mode=_PRIVATE)
        else:
            folder.chmod(mode & _PRIVATE)


def data_folder() -> Path:
    """Where the database, added banks and caches live. Made on first use, private to its user."""
    folder = _chosen_folder()
    try:
        folder.mkdir(mode=_PRIVATE, parents=True, exist_ok=True)
    except OSError as error:
        is_file = isinstance(error, FileExistsError | NotADirectoryError)
        why = say("a file is in its place", "该路径已被文件占用") if is_file else error.strerror
        # Still an OSError, so that a cache can do without the folder.
        raise OSError(
            say(
                f"{folder} cannot be the data folder ({why}). Set QUIZZER_HOME to a folder of your own.",
                f"{folder} 无法用作数据文件夹（{why}）。请把 QUIZZER_HOME 设为你自己的文件夹。",
            )
        ) from error
    _make_private(folder)
    return folder


def added_banks_folder() -> Path:
    """Each folder in here is a bank that the user added for good. It may hold an exam's questions."""
    folder = data_folder() / "banks"
    with suppress(OSError):
        folder.mkdir(mode=_PRIVATE)
    return folder
