import json
import subprocess
import sys
from datetime import datetime, timedelta
from random import Random
from statistics import fmean

import pytest

from quizzer import Learner
from quizzer.study.readiness import forecast, mastery
from tests.study.course import NOW

MORNING = NOW + timedelta(hours=12)


def taught(scores, question="a/x", learner=None, **options):
    learner = learner or Learner()
    for number, score in enumerate(scores):
        learner.observe(question, score, NOW - timedelta(minutes=len(scores) - number), **options)
    return learner


def random_history(seed, length=60):
    rng, when = Random(seed), NOW
    for _ in range(length):
        when += timedelta(seconds=rng.choice([0, 5, 100, 90_000]))
        yield rng.choice(["a/x", "a/y", "b/x", "17"]), rng.choice([0, 0.5, 1, 1]), when


def test_the_first_answer_moves_the_forecast_by_its_score():
    wrong, half, right = (taught([score]).predict("a/x", MORNING) for score in (0, 0.5, 1))
    assert 0 < wrong < half < right < 1
    assert wrong < Learner().predict("a/x", MORNING) < right


def test_hints_and_lucky_guesses_earn_less():
    unaided = taught([1, 1]).knows("a/x", MORNING)
    assert taught([1, 1], hinted=True).knows("a/x", MORNING) < unaided
    assert (
        taught([1, 1], guess=0.5).knows("a/x", MORNING)
        < taught([1, 1], guess=0.2).knows("a/x", MORNING)
        < unaided
    )


def test_a_choice_is_never_forecast_below_a_guess():
    assert 0.25 < taught([0] * 20, guess=0.25).predict("a/x", MORNING) < 0.35


@pytest.mark.parametrize("score", [0, 1])
def test_related_questions_move_more_than_others(score):
    learner = taught([score] * 4, learner=taught([1, 0] * 3, "c/x"))
    assert (learner.predict("a/y", MORNING) > learner.predict("b/y", MORNING)) == bool(score)


@pytest.mark.parametrize("seed", range(5))
def test_waiting_never_raises_a_forecast(seed):
    learner = Learner()
    for question, score, when in random_history(seed):
        learner.observe(question, score, when)
        chances = [learner.predict(question, when + timedelta(days)) for days in (-1, 0, 0.001, 0.5, 9, 900)]
        assert chances == sorted(chances, reverse=True)


def test_spaced_successes_last_longer_than_crammed_ones():
    spaced, month = Learner(), NOW + timedelta(30)
    for days in (9, 6, 3, 0):
        spaced.observe("a/x", 1, NOW - timedelta(days, minutes=1))
    assert spaced.predict("a/x", month) > taught([1] * 4).predict("a/x", month) + 0.03


@pytest.mark.parametrize("earlier", [0, 10, 500])
def test_five_failures_last_night_are_not_ready_this_morning(earlier):
    learner = taught([1] * earlier + [0] * 5)
    assert learner.predict("a/x", MORNING) <= 0.4
    others = [f"a/{number}" for number in range(12)]
    for question in others:
        taught([1] * 20, question, learner)
    assert mastery(learner, others, MORNING).status == "ready"
    assert mastery(learner, ["a/x", *others], MORNING).status != "ready"


@pytest.mark.parametrize("rate", [0.15, 0.4, 0.9])
@pytest.mark.parametrize("seconds", [0, 60])
def test_it_adapts_to_any_success_rate_with_or_without_times(rate, seconds):
    learner, rng, errors = Learner(), Random(1), []
    for number in range(1500):
        question, when, right = (
            str(rng.randrange(20)),
            NOW + timedelta(seconds=seconds * number),
            rng.random() < rate,
        )
        errors.append(learner.predict(question, when) - right)
        learner.observe(question, right, when)
    assert abs(fmean(errors)) < 0.04


def test_a_snapshot_goes_on_exactly_as_the_original():
    original = restored = Learner()
    for question, score, when in random_history(0):
        restored = Learner.restore(json.loads(json.dumps(restored.snapshot())))
        for learner in (original, restored):
            learner.observe(question, score, when, guess=0.25 * (question == "b/x"))
        assert restored.predict("b/x", MORNING) == original.predict("b/x", MORNING)
    assert restored.snapshot() == original.snapshot()


@pytest.mark.parametrize(("score", "when"), [(1.5, NOW), (float("nan"), NOW), (1, datetime(2027, 1, 1))])
def test_a_bad_observation_is_refused_and_changes_nothing(score, when):
    learner = Learner()
    with pytest.raises(ValueError, match=r"must be|time zone"):
        learner.observe("a/x", score, when)
    assert learner.snapshot() == Learner().snapshot()


def test_the_interval_is_wide_while_topics_are_unseen():
    learner, ids = taught([1] * 30), ["a/x", "b/x", "c/x", "d/x"]
    partly, wholly = forecast(learner, ids, MORNING), forecast(learner, ids[:1], MORNING)
    assert partly.low < 0.25 < partly.score < partly.high
    assert wholly.low > 0.7
    assert forecast(learner, ids[1:], MORNING) is None


def test_the_learner_needs_no_numpy():
    code = "import sys; from quizzer import Learner; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
