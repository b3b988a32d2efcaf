"""Whatever is wrong with the disk or the database, the user is told, and what was saved stays."""

import os
import sqlite3
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlalchemy.pool import Pool

from quizzer_db import database, engines
from tests.durability.stocked import answers, contents, refusal, stock

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or file size limit")


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@contextmanager
def files_up_to(size):
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def no_more_pages():
    """SQLite then answers exactly as on a full disk."""

    def limit(connection, _record):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(Pool, "connect", limit)
    try:
        yield
    finally:
        event.remove(Pool, "connect", limit)


@pytest.mark.parametrize("full", [no_more_pages, pytest.param(lambda: files_up_to(40_000), marks=posix_only)])
def test_a_full_disk(cli, home, full):
    stock(home)
    before, many = contents(), answers("many.json", range(100))
    cli("backup", "kept.zip")
    with full():
        assert "Free some" in refusal(cli, "grade", many)
        assert "new.zip could not be made" in refusal(cli, "backup", "new.zip")
        cli("restore", "kept.zip", "--replace", code=2)
    assert contents() == before
    assert sorted(path.name for path in Path().iterdir()) == ["home", "kept.zip", "many.json"]
    cli("grade", many, "--json")


@contextmanager
def ordinary_user():
    """Root ignores modes."""
    is_root = os.geteuid() == 0
    if is_root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if is_root:
            os.seteuid(0)


@posix_only
@pytest.mark.parametrize("what", ["folder", "file", "empty folder", "parent"])
def test_a_read_only_place(cli, monkeypatch, what):
    cli("roster", "list")  # Loads the code, which the other user may not be able to read.
    with ordinary_user(), tempfile.TemporaryDirectory() as name:
        parent, home = Path(name), Path(name, "home")
        monkeypatch.setenv("QUIZZER_HOME", str(home))
        if what in ("folder", "file"):
            cli("roster", "list")
        elif what == "empty folder":
            home.mkdir()
        {"file": home / "quizzer.db", "parent": parent}.get(what, home).chmod(0o500)
        said = refusal(cli, "serve", "--link")
    assert str(home) in said and "QUIZZER_HOME" in said


@pytest.mark.parametrize("mode", ["NORMAL", "EXCLUSIVE"])
def test_a_locked_database(cli, home, monkeypatch, mode):
    monkeypatch.setattr(engines, "BUSY_SECONDS", 0.15)
    monkeypatch.setattr(database, "QUIET_SECONDS", 0)
    with closing(sqlite3.connect(stock(home), isolation_level=None)) as other:
        other.execute(f"PRAGMA locking_mode = {mode}")
        other.execute("BEGIN IMMEDIATE")
        said = refusal(cli, "grade", answers("one.json", [1]))
        assert "is locked" in said
        if mode == "NORMAL":
            assert said.count("Waiting") == 1
            cli("exam", "gradebook", "mid")
            cli("backup", "meanwhile.zip")
    cli("grade", "one.json")


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def spoil_table(path, name):
    [(page,)] = run_sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    overwrite(path, (page - 1) * 4096, b"\xee" * 4096)


DAMAGE = {
    "header": lambda path: overwrite(path, 0, b"\xee" * 100),
    "format number": lambda path: overwrite(path, 47, b"\x63"),
    "middle pages": lambda path: spoil_table(path, "marks"),
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "JSON": lambda path: run_sql(path, "UPDATE marks SET parts = substr(parts, 1, 20)"),
    "score": lambda path: run_sql(path, "UPDATE marks SET score = '1/x'"),
    "time": lambda path: run_sql(path, "UPDATE marks SET created_at = 'noon'"),
    "text": lambda path: run_sql(path, "UPDATE students SET name = CAST(x'ff' AS TEXT)"),
    "table": lambda path: run_sql(path, "DROP TABLE corrections"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_named_and_a_restore_mends_it(cli, home, kind):
    path = stock(home)
    before = contents()
    cli("backup", "kept.zip")
    DAMAGE[kind](path)
    damaged = path.read_bytes()
    assert f"{path} is damaged" in refusal(cli, "exam", "gradebook", "mid")
    assert f"{path} is damaged" in cli("backup", "bad.zip", code=2).stderr
    cli("restore", "kept.zip", code=2)
    assert Path(cli.json("restore", "kept.zip", "--replace")["set_aside"]).read_bytes() == damaged
    assert contents() == before


def test_a_damaged_database_is_not_moved_from_under_a_server(cli, home):
    path = stock(home)
    cli("backup", "kept.zip")
    spoil_table(path, "ix_marks_attempt")
    with closing(sqlite3.connect(path)) as server:
        server.execute("SELECT * FROM students").fetchall()
        assert "still in use" in refusal(cli, "restore", "kept.zip", "--replace")
    cli("restore", "kept.zip", "--replace")
    assert run_sql(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_damaged_summary_is_rebuilt(cli, home):
    path = stock(home)
    attempts = cli.json("progress")["attempts"]
    run_sql(path, "INSERT INTO summaries VALUES ('', '{\"basis')")
    assert cli.json("progress")["attempts"] == attempts


@pytest.mark.parametrize("below", ["", "inner"])
def test_a_file_as_the_data_folder(cli, home, monkeypatch, below):
    home.write_text("mine")
    monkeypatch.setenv("QUIZZER_HOME", str(home / below))
    assert "QUIZZER_HOME" in refusal(cli, "progress")
    assert home.read_text() == "mine"


@posix_only
@pytest.mark.parametrize("name", ["file:我的 data?mode=ro#1 100%25 %s {x}", "~no such user"])
def test_any_name_will_do_for_the_data_folder(cli, monkeypatch, tmp_path, name):
    monkeypatch.setenv("QUIZZER_HOME", name)
    cli("grade", answers("one.json", [1]))
    cli("backup", name + ".zip")
    assert cli.json("restore", name + ".zip", "--replace")["attempts"] == 1
    assert {path.name for path in tmp_path.iterdir()} == {name, name + ".zip", "one.json"}


@posix_only
def test_all_that_is_written_is_private(cli, home, monkeypatch, tmp_path):
    home.mkdir()
    home.chmod(0o755)
    cli("roster", "list")
    assert home.stat().st_mode & 0o077 == 0
    home.chmod(0o755)  # Now that it holds something, its mode is the user's to choose.
    monkeypatch.setenv("QUIZZER_DATABASE_URL", f"sqlite:///{home}/class.db")
    cli("grade", answers("one.json", [1]))
    cli("backup", home / "kept.zip")
    cli("restore", home / "kept.zip", "--replace")
    with closing(database.open_database(os.environ["QUIZZER_DATABASE_URL"])):
        modes = {path.name: path.stat().st_mode & 0o077 for path in home.iterdir()}
    assert {"banks", "cache", "class.db-wal", "quizzer.db"} < modes.keys() and not any(modes.values())
    assert home.stat().st_mode & 0o777 == 0o755
