from collections import Counter
from datetime import timedelta
from random import Random

import pytest

from quizzer.study.history import load_history
from quizzer.study.planning import revise_plan, schedule_of
from quizzer.study.schedule import Need, schedule
from tests.study.course import NOW, bank_of, files, session

TODAY = NOW.date()


@pytest.mark.parametrize("seed", range(40))
def test_every_minute_is_planned_or_said_not_to_fit(seed):
    rng = Random(seed)
    needs = [
        Need(str(n), rng.randrange(40), rng.randrange(60), rng.randint(1, 40), rng.random(), (str(n - 1),))
        for n in range(rng.randint(1, 8))
    ]
    exam, minutes = TODAY + timedelta(rng.choice([0, 1, 3, 21])), rng.choice([5, 30, 200])
    made = schedule(needs, TODAY, exam, minutes, 600)
    assert all(day.date < exam or exam == TODAY for day in made.days)
    assert all(sum(day.new.values()) + sum(day.review.values()) + day.spare == minutes for day in made.days)
    new = sum((Counter(day.new) for day in made.days), Counter(made.unmet))
    review = sum((Counter(day.review) for day in made.days), Counter(made.unreviewed))
    assert [(new[need.topic], review[need.topic]) for need in needs] == [(n.new, n.review) for n in needs]
    assert made.fits == (minutes >= made.minutes_needed)
    order = list(dict.fromkeys(topic for day in made.days for topic in day.new))
    assert order[:1] <= sorted(order)[:1]


def test_a_missed_day_moves_its_work_to_the_days_left(db, write_bank):
    bank = bank_of(write_bank, files("a", "b", "c", "d"))
    plan = revise_plan(db, bank, "", NOW, exam="in 4 days", minutes=30)

    def on_day(number):
        return schedule_of(plan, bank, load_history(db, bank, "").learner, NOW + timedelta(number))

    before, after = on_day(0), on_day(3)
    assert (before.fits, len(before.days)) == (True, 4)
    assert (after.fits, len(after.days)) == (False, 1)
    session(db, bank, [2] * 16)
    assert on_day(3).minutes_needed < after.minutes_needed
    assert not on_day(0).days[0].new


def test_no_more_is_planned_for_today_than_is_left_of_it():
    needs, exam = [Need("a", 100, 100, 100, 1)], TODAY + timedelta(2)
    made = schedule(needs, TODAY, exam, 120, until_midnight=15)
    assert (made.days[0].new, made.fits, made.minutes_needed) == ({"a": 15}, False, 185)


def test_the_command_makes_shows_changes_and_clears_a_plan(each_database, cli, monkeypatch):
    monkeypatch.setattr("quizzer.cli.shell.now", lambda: NOW)
    assert "--exam" in cli("plan", code=2).stderr
    made = cli.json("plan", "--exam", "in 3 days", "--minutes", 10, "metrics")
    assert (made["topics"], len(made["days"]), made["fits"]) == (["metrics"], 3, False)
    assert cli.json("plan") == made
    assert "What will not fit" in cli("plan").stdout
    assert "排不下" in cli("--lang", "zh", "plan").stdout
    longer = cli.json("plan", "--minutes", made["minutes_needed"])
    assert (longer["exam"], longer["topics"], longer["fits"]) == (made["exam"], ["metrics"], True)
    for refused in (["--minutes", 0], ["--exam", "3/4"], ["--exam", "friday", "metrix"]):
        cli("plan", *refused, code=2)
    assert cli.json("plan") == longer
    cli("plan", "--student", "other", code=2)
    cli("plan", "--clear")
    cli("plan", code=2)


def test_the_grid_shows_each_days_minutes_in_sixty_columns(cli, monkeypatch):
    monkeypatch.setattr("quizzer.cli.shell.now", lambda: NOW)
    monkeypatch.setenv("COLUMNS", "60")
    days = cli.json("plan", "--exam", "in 9 days", "--minutes", 5, "metrics")["days"]
    lines = cli("plan").stdout.splitlines()
    cells = [cell for line in lines if line.startswith("Performance measures") for cell in line.split()[2:]]
    minutes = [sum(day["new"].values()) + sum(day["review"].values()) for day in days]
    assert [int(cell.strip("↻·") or 0) for cell in cells] == minutes
    assert max(map(len, lines)) <= 60
