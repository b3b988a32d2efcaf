from dataclasses import replace
from datetime import timedelta
from fractions import Fraction
from random import Random

import pytest

from quizzer.bank import draw
from quizzer.grading.grade import mark_paper, record_graded
from quizzer.grading.papers import new_paper, store_papers
from quizzer.study import history as module
from quizzer.study.history import load_history
from quizzer.study.practice import submit
from quizzer.study.progress import progress_of
from quizzer_db.study import summaries
from tests.study.course import NOW, TWO_PARTS, answer, bank_of, files, front


@pytest.fixture(autouse=True)
def early_summaries(monkeypatch):
    monkeypatch.setattr(module, "OPEN_ATTEMPTS", 3)


def state(history):
    return vars(history) | {"learner": history.learner.snapshot()}


def replayed(db, bank):
    with db.write() as connection:
        connection.execute(summaries.delete())
    return load_history(db, bank, "")


def test_the_summary_always_equals_a_replay(each_database, db, write_bank):
    bank, rng, unfinished = bank_of(write_bank, files("a") | {"b/long.md": TWO_PARTS}), Random(0), []
    for step in range(40):
        when = NOW + timedelta(hours=step)
        if unfinished and step % 13 == 0:
            old = unfinished.pop(0)
            submit(db, old, old.next_part, str(5 * old.variant.given["a"]), when, 9)
        else:
            current = answer(
                db,
                bank.question(rng.choice(bank.ids)),
                rng.choice([2, 3, 7]),
                when,
                rng.choice(["", "", "x"]),
            )
            unfinished += [current] * bool(current.next_part and not current.student)
        kept = load_history(db, bank, "")
        if step % 13 == 0 or step == 39:
            assert state(kept) == state(replayed(db, bank))
    assert kept.marks > kept.attempts


def test_summarised_attempts_are_not_read_again(db, write_bank, monkeypatch):
    bank = bank_of(write_bank, files("a"))
    for _ in range(20):
        answer(db, bank.question("a/q0"))
    load_history(db, bank, "")
    folded, fold = [], module._fold
    monkeypatch.setattr(module, "_fold", lambda *arguments: folded.append(fold(*arguments)))
    assert load_history(db, bank, "").attempts == 20
    assert len(folded) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_progress_follows_a_question_that_moved(db, write_bank, encoding):
    old = bank_of(write_bank, files("a"))
    for _ in range(8):
        answer(db, old.question("a/q0"), 3)
    load_history(db, old, "")
    new = bank_of(write_bank, {"b/moved.md": ""}, "new")
    (new.folders[0] / "b/moved.md").write_text(front("formerly: a/q0"), encoding=encoding)
    report = progress_of(db, new, "", NOW)
    assert report.topics["b"].status == "weak"
    assert [(one.times, one.questions) for one in report.mistakes] == [(8, ["b/moved"])]


def test_an_instructors_exam_gives_nothing_away(db, write_bank, cli):
    bank = bank_of(write_bank, files("a"))
    variant = draw(bank.question("a/q0"), Random(0))
    paper = new_paper("exam", "", "en", [(variant, Fraction(1))], NOW)
    before = progress_of(db, bank, "", NOW)
    with db.write() as connection:
        store_papers(connection, [paper])
        record_graded(connection, [mark_paper(paper, "", {1: variant.full_marks})], NOW)
    assert progress_of(db, bank, "", NOW) == replace(before, attempts=1)
    assert "a/q0" not in cli("progress", "--csv").stdout


def test_an_unfinished_question_counts_for_less_than_a_finished_one(db, write_bank):
    bank = bank_of(write_bank, {"b/long.md": TWO_PARTS})
    current = answer(db, bank.question("b/long"))
    assert load_history(db, bank, "").scores == [0.75]
    submit(db, current, current.next_part, str(5 * current.variant.given["a"]), NOW, 9)
    assert load_history(db, bank, "").scores == [1]
