import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from quizzer_db import schema


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_migrations_build_the_declared_schema(request, kind):
    engine = create_engine("sqlite://" if kind == "sqlite" else request.getfixturevalue("postgres_url"))
    with engine.begin() as connection:
        schema.migrate(connection)
        assert compare_metadata(MigrationContext.configure(connection), schema.all_tables()) == []
        assert schema.stored_revision(connection) == schema.revisions()[-1]
    engine.dispose()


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


def test_a_damaged_database_gets_a_message(cli, home):
    home.mkdir()
    (home / "quizzer.db").write_bytes(b"not a database" * 100)
    assert "damaged" in cli("progress", code=2).stderr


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
