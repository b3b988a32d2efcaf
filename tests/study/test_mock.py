import re
from datetime import timedelta
from random import Random

import pytest

from quizzer.study.history import load_history
from quizzer.study.mock import Setting, hand_in, load_mock, reading, save_answer, start_mock
from quizzer.study.planning import revise_plan
from tests.study.course import NOW, bank_of, files, front, topics


@pytest.fixture
def bank(write_bank):
    return bank_of(write_bank, files("a", "b", "c") | {"a/secret.md": front("tags: exam-only")})


def started(db, bank, **setting):
    return start_mock(db, bank, "", Setting(**setting), Random(0), NOW, [])


def test_the_paper_fills_its_time_from_the_plans_topics(db, bank):
    revise_plan(db, bank, "", NOW, exam="friday", names=["a", "b"])
    mock = started(db, bank, minutes=11)
    assert sorted(topics(item.variant.question.id for item in mock.paper.items)) == list("aaabbb")
    assert mock.deadline == NOW + timedelta(minutes=11)
    whole = [item.variant.question.id for item in started(db, bank).paper.items]
    assert len(whole) == len(set(whole) - {"a/secret"}) == 8


def test_only_what_was_saved_in_time_is_marked_and_only_once(each_database, db, bank):
    paper = started(db, bank, minutes=10, count=3).paper

    def save(number, minute, typed=None):
        item = paper.items[number]
        return save_answer(
            db, paper, item, "x", typed or item.variant.full_marks["x"], NOW + timedelta(minutes=minute)
        )

    assert [save(0, 1, "5"), save(0, 2), save(1, 9), save(2, 10)] == [True, True, True, False]
    assert [item.number for item in load_mock(db, "").unanswered] == [3]
    assert load_mock(db, "other", paper.id) is None
    assert load_history(db, bank, "").attempts == 0
    assert [hand_in(db, paper, NOW + timedelta(days)).score for days in (1, 2)] == [20, 20]
    assert not save(2, 5)
    assert load_history(db, bank, "").attempts == 2


def test_a_reading_is_the_same_for_right_and_wrong_answers(db, bank):
    item = started(db, bank).paper.items[0]
    marks = [reading(item, "x", str(factor * item.variant.given["a"])) for factor in (2, 3, 7)]
    assert {(mark.verdict, mark.score, mark.mistake, mark.note) for mark in marks} == {("blank", 0, None, ())}
    assert reading(item, "x", "2*(").verdict == "invalid"


def test_an_interrupted_mock_goes_on_and_ends_with_a_review(cli, bank):
    mock = ["--bank", bank.folders[0], "mock"]
    paper = cli.json(*mock, "a", "--count", 3)
    one, two, _ = (int(re.search(r"twice (\d+)", item["text"])[1]) for item in paper["items"])
    first = cli(*mock, typed=f"2*(\n?\n{2 * one}\n").stdout
    assert "no hints" in first
    assert not re.search("Correct|Solution|Add it|✓", first)
    assert "quizzer mock" in cli("progress").stdout
    second = cli(*mock, typed=f"{3 * two}\nskip\n").stdout
    assert "Question 1 of 3" not in second
    assert "Score: 10/30" in second
    assert "That is three times." in second
    assert cli.json(*mock, "--review")["score"] == 10
    assert cli.json("progress")["attempts"] == 2
    assert cli.json(*mock, "a")["paper"] != paper["paper"]


def test_a_mock_whose_time_ran_out_is_marked_on_return(cli, db, bank):
    start_mock(db, bank, "", Setting(count=1), Random(0), NOW - timedelta(9999), [])
    assert re.search("时间到.*总分：0/10", cli("--lang", "zh", "mock").stdout, re.DOTALL)


@pytest.mark.parametrize("options", [["--minutes", 0], ["--count", 101], ["nowhere"], ["--finish"]])
def test_a_mock_that_cannot_be_set_is_refused(cli, db, options):
    cli("mock", *options, code=2)
    assert load_mock(db, "") is None
