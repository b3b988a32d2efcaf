import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest


def test_sqlite_is_durable_and_private(db, home):
    with db.read() as connection:
        settings = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")
        ]
    assert settings == ["wal", 2]
    if sys.platform != "win32":
        assert [path.stat().st_mode & 0o077 for path in (home, home / "quizzer.db")] == [0, 0]


def test_a_newer_database_is_refused_untouched(cli, home):
    cli("progress")
    path = home / "quizzer.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
        connection.execute("PRAGMA journal_mode = DELETE")
    before = path.read_bytes()
    assert "newer release" in cli("practice", code=2).stderr
    assert path.read_bytes() == before


@pytest.mark.parametrize("revision", ["0001", "3f2a9c1d77b0", "9999"])
def test_another_programs_database_is_refused_untouched(cli, home, revision):
    home.mkdir()
    path = home / "quizzer.db"
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(f"CREATE TABLE alembic_version AS SELECT '{revision}' AS version_num")
    before = path.read_bytes()
    assert "not quizzer's" in cli("progress", code=2).stderr
    assert path.read_bytes() == before


def test_processes_that_start_together_all_record(each_database, cli, tmp_path):
    given = {"tp": 30, "fp": 10, "fn": 20, "tn": 140}
    processes = []
    for number in range(3):
        entries = [{"question": "metrics/precision", "given": given, "answer": n} for n in (number, 99)]
        (path := tmp_path / f"{number}.json").write_text(json.dumps({"answers": entries}))
        processes.append(
            subprocess.Popen([sys.executable, "-m", "quizzer", "grade", path], stdout=subprocess.DEVNULL)
        )
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert cli.json("progress")["attempts"] == 4
