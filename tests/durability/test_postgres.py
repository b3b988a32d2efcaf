"""Where PostgreSQL differs from SQLite."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from threading import Barrier

import pytest
from sqlalchemy import create_engine, make_url

from quizzer.common.storage import open_store
from quizzer_db import engines
from quizzer_db.attempts import add_attempts
from tests.durability.stocked import answers, refusal
from tests.programs import free_port


def administer(url, *statements):
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    engine.dispose()


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:swordfish@127.0.0.1:{port}/class",
        "postgres://ann@127.0.0.1:{port}/class?password=swordfish",
        "postgresql://ann:swordfish@127.0.0.1:{port}/class?no_such_option=1",
        "postgresql://ann:swordfish@127.0.0.1:port/class",
        "postgresql://ann:x@127.0.0.1:{port}/swordfish@127.0.0.1/class",
        "mysql://ann:swordfish@127.0.0.1:{port}/class",
    ],
)
def test_an_address_that_does_not_work_never_shows_its_password(cli, monkeypatch, address):
    monkeypatch.setenv("QUIZZER_DATABASE_URL", address.format(port=free_port()))
    said = refusal(cli, "roster", "list")
    assert "QUIZZER_DATABASE_URL" in said and "swordfish" not in said


def test_the_encoding_must_hold_chinese(cli, monkeypatch, postgres_server, tmp_path):
    def use(encoding):
        administer(postgres_server, f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
        monkeypatch.setenv("QUIZZER_DATABASE_URL", str(make_url(postgres_server).set(database=encoding)))

    use("latin1")
    assert "UTF8" in cli("roster", "list", code=2).stderr
    use("sql_ascii")
    (tmp_path / "roster.csv").write_text("id,name\n1,李明\n", encoding="utf-8")
    cli("roster", "import", "roster.csv")
    assert "李明" in cli("roster", "list").stdout


def test_a_server_that_refuses_or_keeps_us_waiting(cli, monkeypatch, postgres_server, postgres_url):
    name, one = make_url(postgres_url).database, answers("one.json", [1])
    monkeypatch.setattr(engines, "BUSY_SECONDS", 0.05)
    administer(postgres_server, f"ALTER DATABASE {name} SET synchronous_commit = off")
    monkeypatch.setenv("QUIZZER_DATABASE_URL", postgres_url)
    with closing(open_store()) as db, db.write() as connection:
        assert connection.exec_driver_sql("SHOW synchronous_commit").scalar() == "on"
        connection.exec_driver_sql("LOCK TABLE attempts")
        assert "is locked" in refusal(cli, "grade", one)
    administer(postgres_server, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    assert "does not allow" in refusal(cli, "grade", one)


def test_long_batches_in_opposite_orders_do_not_deadlock(monkeypatch, postgres_url):
    monkeypatch.setenv("QUIZZER_DATABASE_URL", postgres_url)
    row = {"student": "", "question": "t/q", "origin": "file", "created_at": datetime.now(UTC)}
    rows, together = [row | {"digest": str(number)} for number in range(400)], Barrier(2, timeout=60)

    def write(batch):
        with db.write() as connection:
            connection.execution_options(insertmanyvalues_page_size=10)  # As a long batch is split.
            together.wait()
            return len(add_attempts(connection, batch))

    with closing(open_store()) as db, ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(write, [rows, rows[::-1]])) == len(rows)
