import sys
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from quizzer.exams import regrade
from quizzer.exams.submit import record_submissions
from quizzer.grading.grade import mark_paper
from quizzer.grading.papers import load_papers
from tests.exams.course import CHAIN, DOUBLE, Course, write
from tests.questions import FRUIT

TRIPLE = DOUBLE.replace("2 * a", "3 * a")


def triple(key):
    return key * 3 / 2


@pytest.fixture
def course(cli, write_bank):
    return Course(cli, write_bank)


def moves(outcome):
    return {move["student"]: (move["before"], move["after"]) for move in outcome["changes"]}


def test_a_corrected_key_is_previewed_applied_and_governs_later_work(each_database, course):
    late = course.answers("s3", x=triple)
    course.hand_in("0731", x=triple)
    course.hand_in("0042")
    course.write_bank({"t/double.md": TRIPLE})
    preview = course.json("exam", "regrade", "mid")
    assert moves(preview) == {"0731": (8, 10), "0042": (10, 8)}
    assert course.scores() == {"0731": 8, "0042": 10, "s3": None}
    assert course.json("exam", "regrade", "mid", "--apply", "--reason", "typo") == preview | {"applied": True}
    assert not course.json("exam", "regrade", "mid", "--apply")["applied"]
    assert course.answers("s3") == late
    course.run("grade", write("late.json", late))
    assert course.scores() == {"0731": 10, "0042": 8, "s3": 10}
    history = course.json("exam", "explain", "mid", "0042", 1)["items"][0]["history"]
    assert [(row["cause"], row["score"], row["reason"]) for row in history] == [
        ("answer", 2, ""),
        ("regrade", 0, "typo"),
    ]
    course.run("roster", "import", write("r.csv", "id\nnew"))
    course.run("exam", "issue", "mid.toml")
    course.hand_in("new")
    item = course.json("exam", "explain", "mid", "new", 1)["items"][0]
    assert int(item["parts"][0]["key"]) == 3 * item["given"]["a"]


def test_a_regrade_between_marking_and_recording_is_not_missed(course, db):
    key = course.answers("s3", x=triple)
    with db.read() as connection:
        paper = load_papers(connection, [key["paper"]])[key["paper"]]
    stale = mark_paper(paper, "s3", {1: {"x": key["answers"][0]["answer"]}})
    course.run("exam", "regrade", "mid", "1", "--source", write("fix.md", TRIPLE), "--apply")
    with db.write() as connection:
        record_submissions(connection, [stale], ["test"], datetime.now(UTC))
    assert course.scores()["s3"] == 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (DOUBLE.replace("a = ", "b = choice(1, 2)\na = "), "draws b"),
        (DOUBLE.replace("## x", "## y"), "keep the parts"),
    ],
)
def test_a_correction_that_does_not_fit_the_papers_is_refused(course, source, words):
    course.write_bank({"t/double.md": source})
    assert words in course.run("exam", "regrade", "mid", "--apply", code=2).stderr
    assert course.json("exam", "list", "mid")["regrades"] == []


def test_an_error_keeps_the_mark_and_flags_it(cli, write_bank):
    course = Course(cli, write_bank, "id\ns3")
    a = int(course.answers("s3")["answers"][0]["answer"]) // 2
    course.hand_in("s3")
    write_bank({"t/double.md": DOUBLE.replace("2 * a", f"1 / (a - {a})")})
    assert course.json("exam", "regrade", "mid", "--apply", code=1)["flags"][0]["student"] == "s3"
    assert course.scores() == {"s3": 10}
    assert "division by zero" in course.json("exam", "review", "mid")["flags"][0]["message"]
    write_bank({"t/double.md": DOUBLE})
    course.run("exam", "regrade", "mid", "--apply")
    assert course.json("exam", "review", "mid")["flags"] == []


def test_a_regrade_that_dies_changes_nothing(course, monkeypatch):
    course.hand_in("s3")
    course.write_bank({"t/double.md": TRIPLE})
    with monkeypatch.context() as patch:
        patch.setattr(regrade, "_total", lambda *_: sys.exit(9))
        course.run("exam", "regrade", "mid", "--apply", code=9)
    assert course.scores()["s3"] == 10
    assert moves(course.json("exam", "regrade", "mid", "--apply")) == {"s3": (10, 8)}


def test_a_new_tolerance_is_not_undone_by_the_unedited_bank(course):
    course.hand_in("s3", x=lambda key: key + 1)
    course.run("exam", "regrade", "mid", "t/double", "--tolerance", "roughly", code=2)
    course.run("exam", "regrade", "mid", "t/chain", "--tolerance", "within 1", code=2)
    course.run("exam", "regrade", "mid", "t/double", "--tolerance", "within 1%", "--apply")
    assert "`2 * a` within 1%\n" in course.run("exam", "source", "mid", "1").stdout
    assert course.json("exam", "regrade", "mid", "--apply")["questions"] == []
    assert course.scores()["s3"] == 10


def test_a_second_right_option_scores_and_the_key_still_does(course):
    letters = {course.hand_in("s3", pick=letter)["score"] for letter in "ABC"}
    assert letters == {8, 10}
    course.write_bank({"t/fruit.md": FRUIT.replace("wrong", "right")})
    course.run("exam", "regrade", "mid", "--apply")
    assert {course.hand_in("s3", pick=letter)["score"] for letter in "ABC"} == {10}
    assert course.hand_in("0731")["score"] == 10


def test_dropping_scales_the_rest_and_crediting_gives_full_marks(each_database, course):
    course.hand_in("0731", x="1")
    course.hand_in("0042", pick="")
    dropped = course.json("exam", "regrade", "mid", "t/double", "--drop", "--apply")
    assert moves(dropped) == {"0731": (8, 10), "0042": (8, 7.5)}
    assert course.hand_in("s3", x="1")["score"] == 10
    assert course.scores() == {"0731": 10, "0042": Fraction(15, 2), "s3": 10}
    course.run("exam", "regrade", "mid", "t/double", "--credit", "--apply")
    assert course.scores() == {"0731": 10, "0042": 8, "s3": 10}
    course.run("exam", "regrade", "mid", "t/double", "--restore", "--apply")
    assert course.scores() == {"0731": 8, "0042": 8, "s3": 8}


def test_an_override_survives_regrades_regrading_the_file_and_resubmitting(each_database, course):
    course.hand_in("s3", u="", v="see the back")
    course.run("exam", "override", "mid", "s3", "2.v", "--score", "3", "--reason", "on the back")
    course.run("exam", "override", "mid", "s3", "2.u", "--score", "half", "--reason", "implied")
    assert course.scores()["s3"] == 8
    course.write_bank({"t/chain.md": CHAIN.replace("3 * u", "3.0 * u")})
    assert course.json("exam", "regrade", "mid", "--apply")["changes"] == []
    again = course.hand_in("s3", u="", v="see the back")
    assert (again["score"], again["items"][1]["parts"][1]["override"]) == (8, "on the back")
    assert course.hand_in("s3", v="see the back")["score"] == course.scores()["s3"] == 9
    explained = course.run("exam", "explain", "mid", "s3").stdout
    for words in (
        "see the back",
        "Set to 3/4 by the instructor: on the back",
        "must be exactly",
        "Submission 2",
    ):
        assert words in explained
    course.run("exam", "override", "mid", "s3", "2.v", "--clear", "--reason", "misread")
    assert course.scores()["s3"] == 6


@pytest.mark.parametrize(
    "arguments",
    [
        ("s3", "1", "--score", "3"),
        ("s3", "2", "--score", "1"),
        ("s3", "9", "--score", "1"),
        ("0731", "1", "--score", "1"),
    ],
    ids=["too much", "no part", "no item", "absent"],
)
def test_an_override_that_makes_no_sense_is_refused(course, arguments):
    course.hand_in("s3", x="1")
    course.run("exam", "override", "mid", *arguments, "--reason", "why", code=2)
    assert course.scores() == {"0731": None, "0042": None, "s3": 8}


def test_review_groups_equal_answers_and_a_group_is_decided_at_once(course):
    course.hand_in("0731", x=lambda key: key * key / 4, u="1", v="no  idea")
    course.hand_in("0042", x=lambda key: key * key / 4, u="1", v="no idea")
    groups = course.json("exam", "review", "mid")["groups"]
    assert [(one["kind"], one["label"], len(one["answers"])) for one in groups] == [
        ("unreadable", "no idea", 2),
        ("mistake", "square", 2),
        ("wrong", "1", 2),
    ]
    assert "无法识别" in course.run("--lang", "zh", "exam", "review", "mid").stdout
    course.run("exam", "override", "mid", "--group", groups[0]["id"], "--score", "25%", "--reason", "honest")
    assert course.scores() == {"0731": 3, "0042": 3, "s3": None}
    assert course.json("exam", "review", "mid")["groups"] == groups[1:]


def test_an_override_that_would_hold_a_right_answer_down_is_named(cli, write_bank):
    course = Course(cli, write_bank)
    course.hand_in("0731", x=lambda key: key + 1)
    course.run("exam", "override", "mid", "0731", "1", "--score", "50%", "--reason", "Close")
    found = course.json("exam", "regrade", "mid", "t/double", "--tolerance", "within 1")
    assert found["held_down"] == [{"student": "0731", "part": "1.x"}]


def test_the_bank_in_the_current_folder_needs_no_option(cli, write_bank, monkeypatch):
    course = Course(cli, write_bank)
    monkeypatch.chdir(write_bank({"t/double.md": DOUBLE.replace("2 * a", "3 * a")}))
    assert cli.json("exam", "regrade", "mid")["questions"] == [{"question": "t/double", "action": "correct"}]
    assert "2 * a" in course.json("exam", "source", "mid", "1")["source"]


def test_a_correction_that_cannot_be_drawn_never_brings_back_the_old_key(course):
    """The key becomes what was a named mistake, and the mistake is left in."""
    squared = DOUBLE.replace("2 * a", "a * a")
    course.hand_in("s3", x=lambda key: (key / 2) ** 2)
    course.run("exam", "regrade", "mid", 1, "--source", write("fix.md", squared), "--apply")
    assert course.scores()["s3"] == 10
    course.run("exam", "regrade", "mid", 1, "--tolerance", "within 1%", "--apply")
    assert course.scores()["s3"] == 10
    course.run("roster", "import", write("r.csv", "id\nnew"))
    assert "exam regrade" in course.run("exam", "issue", "mid.toml", code=2).stderr
    mended = squared.replace("square: `a * a`", "double: `2 * a`")
    course.run("exam", "regrade", "mid", 1, "--source", write("fix.md", mended), "--apply")
    course.run("exam", "issue", "mid.toml")
    assert course.hand_in("new")["score"] == 10
