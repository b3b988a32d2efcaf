from datetime import timedelta
from itertools import pairwise

import pytest

from quizzer.common.errors import UserError
from quizzer.study.learner import Learner
from quizzer.study.planning import revise_plan, schedule_of
from tests.study.course import NOW, QUESTION, answer, bank_of, files, front, offered, session, topics


def test_topics_are_mixed_and_nothing_comes_back_at_once(each_database, db, write_bank):
    asked = session(db, bank_of(write_bank, files("a", "b", "c")), [2] * 12)
    assert len(set(asked)) >= 11
    assert sum(one == other for one, other in pairwise(topics(asked))) <= 1


def test_a_miss_comes_back_soon_and_says_why(db, write_bank):
    bank = bank_of(write_bank, files("a", "b", "c"))
    missed, *between = session(db, bank, [7, 2, 2])
    again = offered(db, bank, when=NOW + timedelta(minutes=6))
    assert missed not in between
    assert (again.question.id, again.reason) == (missed, "This gave you trouble last time.")


def test_a_student_who_misses_everything_still_moves_on(db, write_bank):
    asked = session(db, bank_of(write_bank, files("a", "b", "c")), [7] * 18)
    assert len(set(asked)) >= 9


def test_skipping_goes_round_every_question(db, write_bank):
    asked = session(db, bank_of(write_bank, files("a", each=5)), [None] * 10)
    assert len(set(asked[:5])) == 5
    assert asked[5:] == asked[:5]


def test_there_is_always_something_to_practise(db, write_bank):
    assert session(db, bank_of(write_bank, files("a", each=1)), [2, 2, None, 2]) == ["a/q0"] * 4


def test_prerequisites_come_first(db, write_bank):
    sheets = {"a/_learn.md": front("after: b", "# A"), "b/_learn.md": front("after: c, gone", "# B")}
    asked = topics(session(db, bank_of(write_bank, files("a", "b", "c") | sheets), [2] * 8))
    assert asked[:2] == ["c", "c"]
    assert asked.index("b") < asked.index("a")


def test_prerequisites_in_a_circle_lock_nobody_out(db, write_bank):
    sheets = {"a/_learn.md": front("after: b", "# A"), "b/_learn.md": front("after: a", "# B")}
    bank = bank_of(write_bank, files("a", "b") | sheets)
    assert set(topics(session(db, bank, [2] * 4))) == {"a", "b"}
    plan = revise_plan(db, bank, "", NOW, exam="in 5 days")
    assert schedule_of(plan, bank, Learner(), NOW).fits


def test_of_equal_gains_the_quicker_question_wins(db, write_bank):
    bank = bank_of(write_bank, {f"a/q{n}.md": front(f"minutes: {n}") for n in (5, 1, 9)})
    assert session(db, bank, [2] * 3) == ["a/q1", "a/q5", "a/q9"]


def test_broken_hidden_and_unwanted_questions_are_passed_over(db, write_bank):
    odd = {
        "a/broken.md": "# No parts",
        "a/secret.md": front("tags: exam-only"),
        "a/extra.md": front("tags: optional"),
    }
    bank = bank_of(write_bank, odd | {"a/fine.md": QUESTION})
    assert set(session(db, bank, [None] * 5, without=frozenset({"optional"}))) == {"a/fine"}
    with pytest.raises(UserError, match="exam-only"):
        offered(db, bank, ["a/secret"])
    with pytest.raises(UserError, match=r"broken\.md"):
        offered(db, bank, ["a/broken"])


def test_choosing_opens_only_a_few_questions(db, write_bank, monkeypatch):
    bank, opened = bank_of(write_bank, files("a", "b", each=100)), set()
    load = bank.question
    monkeypatch.setattr(bank, "question", lambda name: opened.add(name) or load(name))
    offered(db, bank)
    assert len(opened) <= 4


def test_mistakes_are_drilled_until_they_stop(db, write_bank):
    bank = bank_of(write_bank, files("a", "b"))
    for factor, question in [(3, "b/q2"), (3, "b/q2"), (7, "a/q0")]:
        answer(db, bank.question(question), factor)
    assert "“tripled” here twice" in offered(db, bank, mistakes=True).reason
    assert session(db, bank, [2, 2], mistakes=True) == ["b/q2"] * 2
    assert offered(db, bank, mistakes=True).reason.startswith("No mistake to drill.")


def test_practice_follows_the_plan_until_the_exam_is_over(db, write_bank):
    bank = bank_of(write_bank, files(*"abcdefgh"))
    plan = revise_plan(db, bank, "", NOW, exam="in 9 days", minutes=10, names=list("bcdefgh"))
    today = schedule_of(plan, bank, Learner(), NOW).days[0]
    assert len(today.new) == 2
    assert set(topics(session(db, bank, [2] * 5))) == set(today.new)
    assert "a" not in topics(session(db, bank, [2] * 10, NOW + timedelta(hours=1)))
    assert offered(db, bank, ["a/q1"]).question.id == "a/q1"
    assert "a" in topics(session(db, bank, [2] * 8, NOW + timedelta(10)))
