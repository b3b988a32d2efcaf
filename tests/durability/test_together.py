"""Many at once, on both databases."""

import re
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from random import Random
from threading import Barrier, Event

import httpx2
import pytest

from quizzer.bank import open_bank
from quizzer.common import backup
from quizzer.common.storage import open_store
from quizzer.exams.intake import grade_text
from quizzer.web.accounts import grant
from quizzer_db import transfer
from quizzer_db.attempts import count_attempts
from tests.durability.stocked import answers, contents, stock
from tests.releases.kept import RELEASES
from tests.web.running import Server

WRITERS = 8


def test_eight_writers_create_the_database_and_record_each_answer_once(each_database, cli):
    """Each has connections of its own, and the same answers in another order."""
    bank, together = open_bank([]), Barrier(WRITERS, timeout=60)

    def write(number):
        typed = [*Random(number).sample(range(40), 40), 100 + number]
        text = Path(answers(f"{number}.json", typed)).read_text(encoding="utf-8")
        together.wait()
        with closing(open_store()) as db:
            together.wait()
            [graded], problems = grade_text(db, bank, text, "answers.json", "", datetime.now(UTC))
        assert not problems
        return sum(item.is_new for item in graded.items)

    with ThreadPoolExecutor(WRITERS) as pool:
        assert sum(pool.map(write, range(WRITERS))) == 40 + WRITERS
    assert cli.json("progress")["attempts"] == 40 + WRITERS


def test_a_read_sees_one_moment(each_database, cli, db):
    with db.read() as connection:
        assert count_attempts(connection, "") == 0
        cli("grade", answers("one.json", [1]))
        assert count_attempts(connection, "") == 0


def test_every_table_goes_to_postgresql_and_back(cli, home, monkeypatch, tmp_path, postgres_url):
    stock(home)
    before = contents()
    assert [table for table, rows in before.items() if not rows] == []
    cli("backup", "one.zip")
    monkeypatch.setenv("QUIZZER_DATABASE_URL", postgres_url)
    cli("restore", "one.zip")
    assert contents() == before
    cli("backup", "two.zip")
    cli("grade", answers("new.json", [1]))
    cli("restore", "one.zip", "--replace")
    assert contents() == before
    monkeypatch.delenv("QUIZZER_DATABASE_URL")
    monkeypatch.setenv("QUIZZER_HOME", str(tmp_path / "elsewhere"))
    cli("restore", "two.zip")
    assert contents() == before


def test_an_interrupted_restore_changes_nothing(each_database, cli, monkeypatch):
    cli("backup", "empty.zip")
    cli("grade", answers("old.json", [1, 2]))
    before, replace_rows, calls = contents(), transfer.replace_rows, count(1)

    def interrupted(*arguments):
        replace_rows(*arguments)
        if next(calls) == 2:  # The first saves what was there.
            raise KeyboardInterrupt

    monkeypatch.setattr(transfer, "replace_rows", interrupted)
    with pytest.raises(KeyboardInterrupt):
        backup.restore(Path("empty.zip"), True, datetime.now(UTC), lambda _total: nullcontext(int))
    assert contents() == before
    cli("grade", answers("new.json", [3]))
    assert cli.json("progress")["attempts"] == 3


def test_a_linked_bank_is_backed_up(cli, home, monkeypatch, tmp_path):
    (home / "banks").mkdir(parents=True)
    (home / "banks" / "kept").symlink_to(RELEASES[-1] / "bank", target_is_directory=True)
    cli("backup", "one.zip")
    monkeypatch.setenv("QUIZZER_HOME", str(tmp_path / "elsewhere"))
    cli("restore", "one.zip")
    assert len(cli.json("list", "kept")) == 3


def test_backup_and_restore_while_the_service_takes_answers(each_database, cli, db):
    token = grant(db, "token", "", datetime.now(UTC))
    acknowledged, stop = [], Event()

    def answer(client):
        for number in range(2000):
            body = Path(answers("sent.json", [number])).read_bytes()
            reply = client.post("/api/submissions", content=body)
            assert reply.status_code in (200, 401, 503), reply.text  # The last two only during a restore.
            acknowledged.extend([number] * reply.is_success)
            if stop.is_set():
                return
        pytest.fail("The service stopped taking answers.")

    def await_answers():
        goal = len(acknowledged) + 2
        while len(acknowledged) < goal:
            if wait([student], 0.02).done:
                student.result()
        return goal

    def stored():
        return {int(typed) for typed in re.findall(r"'typed': '(\d+)'", str(contents()["marks"]))}

    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with (
        Server() as server,
        httpx2.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        student = pool.submit(answer, client)
        try:
            early = await_answers()
            cli("backup", "one.zip")
            await_answers()
            aside = cli.json("restore", "one.zip", "--replace")["set_aside"]
            await_answers()
        finally:
            stop.set()
        student.result()
    kept = stored()
    assert {*acknowledged[:early], acknowledged[-1]} <= kept and not kept.issuperset(acknowledged)
    cli("restore", aside, "--replace")
    assert kept | stored() >= set(acknowledged)
