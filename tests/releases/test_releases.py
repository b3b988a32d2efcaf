"""What any release stored opens in this one. If a test here fails, mend the code and never the record."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from fractions import Fraction

import pytest
from sqlalchemy import select

from quizzer.bank import bind
from quizzer.grading.judge import mark_answers
from quizzer.grading.papers import load_variants
from quizzer.render.question import whole_text
from quizzer.study.planning import current_plan
from quizzer_db.papers import variants
from tests.releases.kept import RELEASES, load

ANSWER_FILES = ("own.json", "worksheet.json", "class.json", "sheet.csv")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request, home):
    load(request.param, home)
    return request.param


@pytest.fixture
def recorded(release):
    """Runs SQL on the database as the release left it."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript((release / "quizzer.sql").read_text(encoding="utf-8"))
        yield lambda query: connection.execute(query).fetchall()


def earned(parts):
    return [(part["verdict"], Fraction(part["score"]), part.get("mistake")) for part in parts]


def test_every_row_survives(recorded, db):
    with db.read() as connection:
        for (table,) in recorded("SELECT name FROM sqlite_master WHERE type = 'table'"):
            if table not in ("alembic_version", "summaries"):
                count = f"SELECT count(*) FROM {table}"
                assert connection.exec_driver_sql(count).all() == recorded(count), table


def test_stored_answers_earn_their_marks_from_stored_keys_and_from_stored_sources(recorded, db):
    with db.read() as connection:
        stored = load_variants(connection, connection.scalars(select(variants.c.id)).all())
    assert all(whole_text(variant) for variant in stored.values())
    marks = recorded("SELECT variant, parts FROM marks WHERE cause != 'override'")
    assert marks
    for variant_id, text in marks:
        variant, parts = stored[variant_id], json.loads(text)
        typed = {part["name"]: part["typed"] for part in parts}
        assert earned(mark_answers(variant, typed).as_data()) == earned(parts)
        rebound = bind(variant.question, variant.given)
        for name, target in variant.targets.items():
            if not target.options:
                assert rebound.targets[name].marker.mark(target.shown).verdict == "correct"


def test_the_answer_files_are_known_and_the_gradebook_is_unchanged(release, recorded, cli, db):
    report = cli.json("--bank", release / "bank", "grade", *(release / name for name in ANSWER_FILES))
    assert len(report["submissions"]) == 5
    with db.read() as connection:
        for table in ("attempts", "marks", "submissions"):
            count = f"SELECT count(*) FROM {table}"
            assert connection.exec_driver_sql(count).all() == recorded(count)
    now = csv.DictReader(cli("exam", "gradebook", "mid").stdout.splitlines())
    then = csv.DictReader((release / "gradebook.csv").read_text(encoding="utf-8").splitlines())
    assert all(old.items() <= new.items() for old, new in zip(then, now, strict=True))
    assert "方法正确" in cli("exam", "explain", "mid", "0042", "1").stdout


def test_the_students_progress_plan_and_mock_open(release, recorded, cli, db):
    [(attempts,)] = recorded("SELECT count(*) FROM attempts WHERE student = ''")
    assert cli.json("--bank", release / "bank", "progress")["attempts"] == attempts
    plan = current_plan(db, "", datetime(2020, 1, 1, tzinfo=UTC))
    assert [(plan.exam.isoformat(), plan.minutes)] == recorded("SELECT exam, minutes FROM plans")
    [(score,)] = recorded("SELECT score FROM marks JOIN attempts a ON attempt = a.id WHERE origin = 'mock'")
    assert cli.json("--bank", release / "bank", "mock", "--review")["items"][0]["parts"][0]["score"] == int(
        score
    )


def test_the_exam_file_roster_and_bank_still_issue(release, cli, tmp_path):
    cli("bank", "check", shutil.copytree(release / "bank", tmp_path / "bank"), "--draws", 5)
    cli("roster", "import", release / "roster.csv")
    assert cli.json("--bank", "bank", "exam", "issue", release / "mid.toml")["issued"] == []
    text = (release / "mid.toml").read_text(encoding="utf-8")
    (tmp_path / "resit.toml").write_text(text.replace('"mid"', '"resit"'), encoding="utf-8")
    assert len(cli.json("--bank", "bank", "exam", "issue", "resit.toml")["issued"]) == 4


def test_the_pack_grades_to_the_recorded_marks_on_a_new_machine(release, recorded, cli, home):
    (home / "quizzer.db").unlink()
    cli("bank", "add", release / "kept.quizzer")
    [submission] = cli.json("grade", release / "own.json")["submissions"]
    marks = recorded("SELECT parts FROM marks JOIN attempts a ON attempt = a.id WHERE origin = 'file'")
    assert [earned(item["parts"]) for item in submission["items"]] == [
        earned(json.loads(parts)) for (parts,) in marks
    ]
