import json
import math
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import stats as scipy

from quizzer.exams.doubts import Response, Rival, doubt_about
from tests.exams.course import CHAIN, DOUBLE, EXAM, Course, write

POOLED = """
name = "mid"
[[item]]
from = ["t/chain"]
points = 6
[[item]]
from = ["t/double", "t/twin"]
points = 2
[[item]]
from = ["t/fruit"]
points = 1
"""
TRAP = Rival("mistake", "trap")


def roster(size):
    return "id,name\n" + "".join(f"s{number:02d},N\n" for number in range(size))


def square(key):
    return str(int(key) ** 2 // 4)


@pytest.fixture
def pooled(cli, write_bank):
    """Thirty students of rising ability and two absent, with each one's questions and scores as graded."""
    write_bank({"t/twin.md": DOUBLE})
    course, rng = Course(cli, write_bank, roster(32), POOLED), Random(1)
    submissions = list(course.keys().values())[:30]
    for place, submission in enumerate(submissions):
        chain, double, fruit = submission["answers"]
        if rng.random() > place / 30:
            chain["answer"][rng.choice("uv")] = ""
        if rng.random() > place / 30:
            double["answer"] = square(double["answer"])
        if rng.random() > place / 30:
            fruit["answer"] = "?"
    graded = course.json("grade", write("class.json", submissions))["submissions"]
    return course, [one["items"] for one in graded]


def alpha(table):
    covariance, size = np.cov(table, rowvar=False), table.shape[1]
    return size / (size - 1) * (1 - np.trace(covariance) / covariance.sum())


def by_question(found):
    return {one["question"]: one for one in found["questions"]}


def test_the_figures_agree_with_scipy(pooled):
    course, papers = pooled
    found = course.json("exam", "stats", "mid")
    table = np.array([[item["score"] for item in paper] for paper in papers])
    totals, scores = table.sum(axis=1), found["scores"]
    assert (found["students"], found["absent"]) == (30, 2)
    assert (scores["mean"], scores["deviation"]) == pytest.approx((scipy.tmean(totals), scipy.tstd(totals)))
    assert scores["upper_quartile"] - scores["lower_quartile"] == pytest.approx(scipy.iqr(totals))
    assert scores["bins"] == np.histogram(totals, 10, (0, 9))[0].tolist()
    assert found["reliability"]["alpha"] == pytest.approx(alpha(table))
    assert found["reliability"]["standard_error"] == pytest.approx(
        scipy.tstd(totals) * (1 - alpha(table)) ** 0.5
    )
    assert len(found["questions"]) == 4
    for question, one in by_question(found).items():
        had = [(item, total) for paper, total in zip(papers, totals, strict=True) for item in paper]
        had = [(item, total) for item, total in had if item["question"] == question]
        own, rest = np.array([(item["score"], total - item["score"]) for item, total in had]).T
        assert one["students"] == len(had)
        assert one["difficulty"] == pytest.approx(own.mean() / had[0][0]["max_score"])
        if np.ptp(own) and np.ptp(rest):
            assert one["discrimination"] == pytest.approx(scipy.pearsonr(own, rest).statistic)
        squares = sum(item["parts"][0]["mistake"] == "square" for item, _ in had)
        expected = [{"name": "square", "count": squares, "share": squares / len(had)}] if squares else []
        assert one["parts"][0]["mistakes"] == expected


def test_a_dropped_question_is_reported_and_counts_for_nothing(pooled):
    course, papers = pooled
    before = by_question(course.json("exam", "stats", "mid"))
    course.run("exam", "regrade", "mid", "--drop", "t/twin", "--apply")
    found = course.json("exam", "stats", "mid")
    twin = by_question(found)["t/twin"]
    assert (twin["dropped"], twin["difficulty"]) == ("drop", before["t/twin"]["difficulty"])
    kept = np.array([[chain["score"], fruit["score"]] for chain, _, fruit in papers])
    assert found["reliability"]["items"] == 2 and found["reliability"]["alpha"] == pytest.approx(alpha(kept))
    marked = [float(score) for score in course.scores().values() if score is not None]
    assert found["scores"]["mean"] == pytest.approx(np.mean(marked))


def test_the_report_is_one_page_with_plots(pooled):
    course, _ = pooled
    shown = course.run("--lang", "zh", "exam", "stats", "mid", "--out", "report.html").stdout
    page = Path("report.html").read_text("utf-8")
    assert "区分度" in shown and "区分度" in page and page.count("<svg") == 2 and "src=" not in page
    course.run("exam", "stats", "mid", "--out", "report.html", code=2)


def test_what_is_undefined_is_said_so(cli, write_bank):
    course = Course(cli, write_bank)
    for student, reason in ((None, "no marks yet"), ("0731", "two students"), ("0042", "same total")):
        if student:
            course.hand_in(student)
        shown = " ".join(course.run("exam", "stats", "mid").stdout.split())
        assert reason in shown and "nan" not in shown.lower().split()
        found = json.loads(course.run("exam", "stats", "mid", "--json").stdout, parse_constant=pytest.fail)
        assert found["reliability"]["alpha"] is None
        assert all(one["discrimination"] is None for one in found["questions"])


@pytest.mark.parametrize(
    ("slip", "expected"),
    [(square, ("mistake", "square")), (lambda key: f"-{key}", ("multiple", "-1"))],
)
def test_a_key_that_the_class_contradicts_is_flagged(cli, write_bank, slip, expected):
    course = Course(cli, write_bank, roster(12), EXAM)
    submissions = list(course.keys().values())
    for submission in submissions[1:]:
        submission["answers"][0]["answer"] = slip(submission["answers"][0]["answer"])
    course.run("grade", write("class.json", submissions))
    found = by_question(course.json("exam", "stats", "mid"))
    flag = found["t/double"]["parts"][0]["flag"]
    assert (flag["kind"], flag["name"]) == expected and "11 of 12" in flag["message"]
    assert [question for question, one in found.items() if one["flagged"]] == ["t/double"]


@pytest.mark.parametrize(("choose", "kind"), [("one", "option"), ("all", "omitted")])
def test_an_option_is_known_whatever_its_letter(cli, write_bank, choose, kind):
    also = "- right whale: Whale\n" if choose == "all" else ""
    write_bank(
        {"t/fish.md": f"# Fish\n## f: Which?\n- choose: {choose}\n- right cod: Cod\n{also}- wrong eel: Eel\n"}
    )
    course = Course(cli, write_bank, roster(8), 'name = "mid"\n[[item]]\nfrom = ["t/fish"]\n')
    submissions = list(course.keys().values())
    for submission in submissions:
        submission["answers"][0]["answer"] = "Cod" if also else "Eel"
    course.run("grade", write("class.json", submissions))
    flag = course.json("exam", "stats", "mid")["questions"][0]["parts"][0]["flag"]
    assert (flag["kind"], flag["name"]) == (kind, "whale" if also else "eel")


def flagged_share(size, hardness, trapped, key_is_wrong):
    """Over simulated classes. Those who fail fall into the trap, or else scatter."""
    rng, flagged = Random(7), 0
    for _ in range(60):
        responses = []
        for _ in range(size):
            ability = rng.gauss(0, 1)
            solves = rng.random() < 1 / (1 + math.exp(1.7 * (hardness - ability)))
            falls = not solves and rng.random() < trapped
            right, rival = (falls, solves) if key_is_wrong else (solves, falls)
            responses.append(Response(ability + rng.gauss(0, 0.5), right, (TRAP,) if rival else (), ()))
        flagged += doubt_about(responses) is not None
    return flagged / 60


@pytest.mark.parametrize(("hardness", "trapped"), [(-1, 0.3), (0, 0.3), (0.8, 0.5), (1, 0)])
def test_wrong_keys_are_caught_on_easy_and_hard_questions(hardness, trapped):
    assert flagged_share(100, hardness, trapped, key_is_wrong=True) >= 0.9


@pytest.mark.parametrize(("hardness", "trapped"), [(0, 0.5), (1.5, 0), (1.5, 0.3), (1.2, 0.9)])
def test_hard_questions_and_tempting_traps_are_not_flagged(hardness, trapped):
    assert flagged_share(100, hardness, trapped, key_is_wrong=False) <= 0.05


def test_a_wrong_formula_is_flagged_though_it_sometimes_agrees_with_the_right_one():
    responses = [Response(place / 18, place in (4, 9), (), ()) for place in range(18)]
    assert doubt_about(responses).reason == "few"


def test_a_part_worth_no_points_is_counted_by_its_verdict(cli, write_bank):
    course = Course(cli, write_bank)
    write_bank({"t/chain.md": CHAIN.replace("plus 5?", "plus 5? (0 points)")})
    for student, typed in {"0731": str, "0042": "", "s3": "1"}.items():
        course.hand_in(student, u=typed)
    course.run("exam", "regrade", "mid", "--apply")
    part = course.json("exam", "stats", "mid")["questions"][1]["parts"][0]
    assert (part["asked"], part["right"], part["blank"]) == (3, 1, 1)
