"""Finding the database, and saying what went wrong with it."""

import os
from typing import TYPE_CHECKING

from quizzer.common.home import data_folder
from quizzer.common.language import say
from quizzer_db.errors import StoreError

if TYPE_CHECKING:
    from quizzer_db.database import Database

# The student id of whoever runs the command line without `--student`.
LOCAL_STUDENT = ""

_WORDING = {
    "newer": (
        "{where} was written by a newer release of quizzer, and was left untouched. Upgrade quizzer.",
        "{where} 由更新版本的 quizzer 写入，未作任何改动。请升级 quizzer。",
    ),
    "foreign": (
        "{where} already has a table `{detail}` that is not quizzer's. Use an empty database.",
        "{where} 中已有不属于 quizzer 的表 `{detail}`。请使用空数据库。",
    ),
    "locked": (
        "{where} is locked by another program. Close it and try again.",
        "{where} 被其他程序锁定。请关闭该程序后重试。",
    ),
    "full": (
        "Cannot write to {where} ({detail}). Free some disk space and try again; what was saved is safe.",
        "无法写入 {where}（{detail}）。请腾出磁盘空间后重试；已保存的内容不受影响。",
    ),
    "read-only": (
        "Cannot open {where} for writing ({detail}). Mend its permissions, or set QUIZZER_HOME elsewhere.",
        "无法以写入方式打开 {where}（{detail}）。请修改权限，或把 QUIZZER_HOME 设到别处。",
    ),
    "damaged": (
        "{where} is damaged ({detail}). `quizzer restore FILE --replace` brings back a backup.",
        "{where} 已损坏（{detail}）。可用 `quizzer restore 文件 --replace` 恢复备份。",
    ),
    "driver": (
        'PostgreSQL needs the postgres extra. In quizzer\'s folder, run: pip install ".[postgres]"',
        '使用 PostgreSQL 需要 postgres 扩展。请在 quizzer 的目录中运行：pip install ".[postgres]"',
    ),
    "url": (
        "QUIZZER_DATABASE_URL must be like sqlite:///class.db or postgresql://user@host/name.",
        "QUIZZER_DATABASE_URL 应形如 sqlite:///class.db 或 postgresql://user@host/name。",
    ),
    "unreachable": ("Cannot use {where}: {detail}", "无法使用 {where}：{detail}"),
}


def describe(error: StoreError) -> str:
    return say(*_WORDING[error.reason]).format(where=error.where, detail=error.detail)


def open_store() -> "Database":
    """The database that QUIZZER_DATABASE_URL names, or else the one in the data folder."""
    from sqlalchemy import URL

    from quizzer_db.database import open_database

    if address := os.environ.get("QUIZZER_DATABASE_URL"):
        return open_database(address)
    path = data_folder() / "quizzer.db"
    if not path.exists():
        path.touch(mode=0o600)  # Private even in a folder that is not; SQLite's side files copy the mode.
    return open_database(URL.create("sqlite", database=str(path)))
