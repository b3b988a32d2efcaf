"""Finding the database, and saying what went wrong with it."""

import os
import sys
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
        "{where} is locked by another program, or by a long regrade or restore. End that, and try again.",
        "{where} 被其他程序锁定，或正在重新评分、恢复备份。请等其结束或将其关闭后重试。",
    ),
    "conflict": (
        "Someone else changed the same thing in {where} at that moment. Try again; what was saved is safe.",
        "有人同时修改了 {where} 中的同一项内容。请重试；已保存的内容不受影响。",
    ),
    "full": (
        "Cannot write to {where} ({detail}). Free some disk space and try again; what was saved is safe.",
        "无法写入 {where}（{detail}）。请腾出磁盘空间后重试；已保存的内容不受影响。",
    ),
    "disk": (
        "Cannot use {where} ({detail}). The disk may be full, over its quota or unplugged."
        " Free some space or reconnect it, and try again.",
        "无法读写 {where}（{detail}）。磁盘可能已满、超出配额或已断开。请腾出空间或重新连接后重试。",
    ),
    "read-only": (
        "Cannot open {where} for writing ({detail}). Its folder must exist, and you must be allowed to write"
        " to that and the files in it. Mend that, or set QUIZZER_HOME to another folder.",
        "无法以写入方式打开 {where}（{detail}）。其所在文件夹必须存在，且你对该文件夹及其中的文件有写入权限。"
        "请修改权限，或把 QUIZZER_HOME 设为其他文件夹。",
    ),
    "denied": (
        "{where} does not allow this ({detail}). Connect to the primary server, as the database's owner.",
        "{where} 不允许此操作（{detail}）。请以数据库所有者的身份连接主服务器。",
    ),
    "damaged": (
        "{where} is damaged ({detail}). `quizzer restore FILE --replace` brings back a backup."
        " If you have none, see docs/data.md.",
        "{where} 已损坏（{detail}）。可用 `quizzer restore 文件 --replace` 恢复备份。"
        "如无备份，请参阅 docs/data.md。",
    ),
    "value": (
        "{where} cannot store one of these values ({detail}). Change it, and try again.",
        "{where} 无法保存其中的某个值（{detail}）。请修改后重试。",
    ),
    "encoding": (
        "{where} stores text as {detail}. Use one made with: createdb --encoding UTF8 --template template0",
        "{where} 的文本编码是 {detail}。请用此命令另建数据库：createdb --encoding UTF8 --template template0",
    ),
    "old-sqlite": (
        "This Python has SQLite {detail}, and quizzer needs 3.35 or later. Install a newer Python.",
        "此 Python 所带的 SQLite 为 {detail}，而 quizzer 需要 3.35 或更高版本。请安装较新的 Python。",
    ),
    "driver": (
        'PostgreSQL needs the postgres extra. In quizzer\'s folder, run: pip install ".[postgres]"',
        '使用 PostgreSQL 需要 postgres 扩展。请在 quizzer 的目录中运行：pip install ".[postgres]"',
    ),
    "url": (
        "QUIZZER_DATABASE_URL must be like sqlite:///class.db or postgresql://user:password@host/name."
        " Write an @ in the password as %40.",
        "QUIZZER_DATABASE_URL 应形如 sqlite:///class.db 或 postgresql://user:password@host/name。"
        "密码中的 @ 请写作 %40。",
    ),
    "unreachable": (
        "Cannot reach {where} ({detail}). Check that the server is running, and check QUIZZER_DATABASE_URL.",
        "无法连接 {where}（{detail}）。请确认数据库服务器正在运行，并检查 QUIZZER_DATABASE_URL。",
    ),
}


def describe(error: StoreError) -> str:
    return say(*_WORDING[error.reason]).format(where=error.where, detail=error.detail)


def _say_waiting(where: str) -> None:
    waiting = say(f"Waiting for another program to finish with {where}…", f"正在等待其他程序释放 {where}……")
    print(waiting, file=sys.stderr)


def open_store() -> "Database":
    """The database that QUIZZER_DATABASE_URL names, or else the one in the data folder."""
    from sqlalchemy import URL

    from quizzer_db.database import open_database

    address = os.environ.get("QUIZZER_DATABASE_URL", "").strip()
    return open_database(
        address or URL.create("sqlite", database=str(data_folder() / "quizzer.db")), _say_waiting
    )
