import csv
import json
from datetime import timedelta
from pathlib import Path

import pytest
from rich.cells import cell_len

from quizzer.study.progress import progress_of
from tests.study.course import NOW, answer, bank_of, files, front


def grade(cli, *answers):
    entries = [
        {
            "question": "metrics/precision",
            "given": {"tp": 30, "fp": 10, "fn": 20, "tn": 100 + n},
            "answer": typed,
        }
        for n, typed in enumerate(answers)
    ]
    Path("answers.json").write_text(json.dumps({"answers": entries}), encoding="utf-8")
    cli("grade", "answers.json")


def test_nothing_is_claimed_before_the_first_answer(cli):
    report = cli.json("progress")
    assert (report["attempts"], report["forecast"]) == (0, None)
    assert {topic["status"] for topic in report["topics"]} == {"unseen"}
    assert "No forecast yet" in cli("progress").stdout


def test_the_report_shows_weakness_and_recurring_mistakes(each_database, cli):
    grade(cli, "3/4", "0.6", "0.6", "0.6", "(")
    report = cli.json("progress")
    assert report["attempts"] == 5
    assert report["trend"] == pytest.approx([1, 1 / 2, 1 / 3, 1 / 4])
    assert [(one["topic"], one["status"]) for one in report["topics"] if one["tried"]] == [
        ("metrics", "weak")
    ]
    assert report["mistakes"] == [{"name": "recall", "times": 3, "questions": ["metrics/precision"]}]
    assert report["forecast"]["low"] < report["forecast"]["score"] < report["forecast"]["high"]
    assert cli.json("progress", "--student", "other")["attempts"] == 0


@pytest.mark.parametrize(("language", "heading"), [("en", "Trend"), ("zh", "趋势")])
def test_the_report_fits_sixty_columns(cli, monkeypatch, language, heading):
    monkeypatch.setenv("COLUMNS", "60")
    grade(cli, "3/4", "0.6", "0.6")
    text = cli("--lang", language, "progress").stdout
    assert heading in text
    assert "✓ ✗ ✗" in text
    grade(cli, *["3/4"] * 9)
    text = cli("--lang", language, "progress").stdout + text
    assert "┌" in text
    assert "--mistakes" in text
    assert max(map(cell_len, text.splitlines())) <= 60


def test_mastery_is_earned_and_fades(db, write_bank):
    bank = bank_of(write_bank, files("a") | {"a/secret.md": front("tags: exam-only")})
    for day in range(3):
        for number in range(4):
            answer(db, bank.question(f"a/q{number}"), when=NOW + timedelta(day))
    soon, later = (progress_of(db, bank, "", NOW + timedelta(days)) for days in (2, 400))
    assert (soon.topics["a"].status, soon.topics["a"].questions) == ("ready", 4)
    assert later.forecast.score < soon.forecast.score - 0.1


def test_history_is_exported_as_text_that_a_spreadsheet_will_not_run(cli):
    grade(cli, "3/4", "0.6", '=HYPERLINK("x"),四')
    cli("progress", "--csv", "out.csv")
    saved = Path("out.csv").read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(saved.splitlines()))
    assert [(row["answers"], row["score"], row["mistakes"]) for row in rows] == [
        ("p: 3/4", "1", ""),
        ("p: 0.6", "0", "recall"),
        ('p: =HYPERLINK("x"),四', "0", ""),
    ]
    assert cli("progress", "--csv").stdout == saved
    assert "exists" in cli("progress", "--csv", "out.csv", code=2).stderr
