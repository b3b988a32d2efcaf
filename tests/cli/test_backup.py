from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.questions import FRUIT

EXAMPLE = Path(__file__).parents[2] / "examples" / "answers.json"


def attempts(cli):
    return cli.json("progress")["attempts"]


def answer_one(cli):
    cli("practice", "metrics/precision", "--count", 1, typed="2\n")


def test_from_sqlite_to_postgresql_and_back(cli, home, monkeypatch, tmp_path, postgres_url):
    (home / "banks" / "extra" / "t").mkdir(parents=True)
    (home / "banks" / "extra" / "t" / "q.md").write_text(FRUIT, encoding="utf-8")
    report = cli.json("grade", EXAMPLE)
    cli("backup", "one.zip")
    monkeypatch.setenv("QUIZZER_HOME", str(tmp_path / "second"))
    monkeypatch.setenv("QUIZZER_DATABASE_URL", postgres_url)
    cli("restore", "one.zip")
    answer_one(cli)
    cli("backup", "two.zip")
    monkeypatch.setenv("QUIZZER_HOME", str(tmp_path / "third"))
    monkeypatch.delenv("QUIZZER_DATABASE_URL")
    cli("restore", "two.zip")
    assert cli.json("grade", EXAMPLE) == report
    assert attempts(cli) == 4
    assert [one["id"] for one in cli.json("list", "t")] == ["t/q"]


def test_nothing_is_overwritten_unasked(each_database, cli, db):
    cli("grade", EXAMPLE)
    cli("backup", "one.zip")
    answer_one(cli)
    assert "exists already" in cli("backup", "one.zip", code=2).stderr
    assert "--replace" in cli("restore", "one.zip", code=2).stderr
    assert attempts(cli) == 4
    aside = cli.json("restore", "one.zip", "--replace")["set_aside"]
    assert attempts(cli) == 3
    cli("restore", aside, "--replace")
    assert attempts(cli) == 4


def test_restoring_over_a_damaged_database_keeps_it(cli, home):
    cli("grade", EXAMPLE)
    cli("backup", "one.zip")
    (home / "quizzer.db").write_bytes(b"damaged" * 1000)
    aside = cli.json("restore", "one.zip", "--replace")["set_aside"]
    assert attempts(cli) == 3
    assert Path(aside).read_bytes().startswith(b"damaged")


@pytest.mark.parametrize("fault", ["cut", "other zip", "no database"])
def test_a_bad_backup_changes_nothing(cli, fault):
    cli("grade", EXAMPLE)
    cli("backup", "one.zip")
    if fault == "cut":
        Path("one.zip").write_bytes(Path("one.zip").read_bytes()[:-200])
    else:
        with ZipFile("one.zip", "w") as archive:
            archive.writestr("notes.txt" if fault == "other zip" else "quizzer.db", "hello" * 200)
    assert "not a whole backup" in cli("restore", "one.zip", "--replace", code=2).stderr
    assert attempts(cli) == 3
