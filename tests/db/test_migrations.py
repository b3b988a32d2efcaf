import os
import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect

from benchmarks.kills import later_release
from quizzer.common.storage import open_store
from quizzer_db import schema
from quizzer_db.errors import StoreError
from tests.durability.stocked import contents, stock


def described(connection):
    """All that the database says of its tables. Alembic's own comparison passes over primary keys."""
    found = inspect(connection)
    kinds = ("columns", "pk_constraint", "foreign_keys", "unique_constraints", "check_constraints", "indexes")
    return {
        (table, kind): sorted(map(str, entries)) if isinstance(entries, list) else entries
        for table in found.get_table_names()
        for kind in kinds
        for entries in [getattr(found, f"get_{kind}")(table)]
    } | {"revision": schema.stored_revision(connection)}


def test_the_migrations_build_exactly_the_declared_tables(each_database, tmp_path):
    engine = create_engine(os.environ.get("QUIZZER_DATABASE_URL", "sqlite://"))
    built = []
    for build in (schema.migrate, schema.create):
        with engine.connect() as connection:
            build(connection)
            built.append(described(connection))
        engine.dispose()  # Nothing was committed, and a database in memory ends here.
    assert built[0] == built[1]


def test_the_files_are_named_in_the_order_that_alembic_runs_them():
    newest_first = [script.revision for script in ScriptDirectory(str(schema.MIGRATIONS)).walk_revisions()]
    assert schema.revisions() == newest_first[::-1]


@pytest.fixture
def later(tmp_path):
    return later_release(tmp_path / "100% later")


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_later_release_upgrades_wholly_or_not_at_all(request, cli, home, monkeypatch, later, kind):
    stock(home)
    cli("backup", "old.zip")
    if kind == "postgresql":
        monkeypatch.setenv("QUIZZER_DATABASE_URL", request.getfixturevalue("postgres_url"))
        cli("restore", "old.zip")
    before, script = contents(), later / "versions" / "9000_later.py"
    whole = script.read_text(encoding="utf-8")
    script.write_text(whole + "    raise KeyboardInterrupt\n", encoding="utf-8")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(schema, "MIGRATIONS", later)
        open_store()
    assert contents() == before

    script.write_text(whole, encoding="utf-8")
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    with closing(open_store()) as db, db.read() as connection:
        assert schema.stored_revision(connection) == "9000"
        assert "KEPT/STEPS" in connection.exec_driver_sql("SELECT shout FROM attempts").scalars().all()
        assert not db.is_sqlite or connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
    assert contents() == before
    cli("restore", "old.zip", "--replace")
    assert contents() == before


def test_an_upgrade_that_would_orphan_rows_is_undone(home, monkeypatch, later):
    path, script = stock(home), later / "versions" / "9000_later.py"
    script.write_text(script.read_text("utf-8") + '    op.execute("DELETE FROM variants")\n', "utf-8")
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    with pytest.raises(StoreError, match="variants"):
        open_store()
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("SELECT * FROM variants").fetchall()
