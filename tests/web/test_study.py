import re

import pytest

from quizzer.study.mock import load_mock
from tests.web.school import ANN, LINES, School, drawn_variant, key_of


def variant_at(school, path):
    return drawn_variant(school.db, path.rpartition("/")[2])


def test_a_round_goes_part_by_part_and_is_the_command_lines_history(each_database, school, teacher, cli):
    path = teacher.practise("t/steps")
    keys, page = variant_at(school, path).full_marks, teacher.get(path).text
    assert "<math" in page and "gradient at" not in page and "Divide by" not in page
    assert "Divide by the root" in teacher.form(path, part="w1", action="hint", answer="1/").text
    assert "cost nothing" in teacher.form(path, part="w1", answer="1 +* \0").text
    assert cli.json("progress")["attempts"] == 0
    for part, key in keys.items():
        assert "<h2>Solution" not in teacher.get(path).text
        teacher.form(path, part=part, answer=key)
        teacher.form(path, part=part, answer="99999")  # Sent again, from the page before.
    page = teacher.get(path).text
    assert page.count("verdict correct") == 3 and "<h2>Solution" in page
    assert cli.json("progress")["attempts"] == 1
    assert ",practice,4,4,1," in teacher.get("/progress/history.csv").text


def test_nothing_is_marked_once_the_solution_is_shown(school, ann):
    path = ann.practise("t/product")
    ann.form(path, part="multiplied", action="give-up")
    assert "WORKED-OUT" in ann.get(path).text
    ann.form(path, part="multiplied", answer=variant_at(school, path).full_marks["multiplied"])
    assert ann.get("/api/progress").json()["attempts"] == 0


def test_the_preview_is_alike_for_right_and_wrong(school, ann):
    path = ann.practise("t/product")
    variant = variant_at(school, path)
    key, slip = variant.full_marks["multiplied"], str(variant.given["a"] + 7919)
    readings = {
        re.sub(r"\d+", "N", ann.post(f"{path}/reading", {"typed": one}).text) for one in (key, slip, "5")
    }
    assert len(readings) == 1 and "<math" in readings.pop()
    unreadable = ann.post(f"{path}/reading", {"typed": "<img src=x>"}).json()
    assert not unreadable["is_readable"] and "<img" not in unreadable["html"]
    assert ann.get("/api/progress").json()["attempts"] == 0


@pytest.mark.parametrize("typed", ["[[, 2], [3, 4]]", "[[1, ], [3, 4]]", "[[1, 2], [, 4]]"])
def test_a_grid_with_a_gap_is_not_marked(ann, typed):
    assert "Fill in every entry" in ann.form(ann.practise("t/grid"), part="m", answer=typed).text


def test_a_derivation_stays_open_while_its_lines_follow(db, write_bank):
    school = School(db, write_bank({"t/lines.md": LINES}))
    with school.client:
        ann = school.visitor(ANN)
        path = ann.practise("t/lines")
        assert "follows so far" in ann.form(path, part="d", answer="d/dx(x^2 + x)").text
        ann.form(path, part="d", answer="d/dx(x^2 + x)\r\n2x + 1")
        assert "verdict correct" in ann.get(path).text


def test_the_class_mistakes_count_students_and_not_the_instructor(each_database, school, ann, bo, teacher):
    for visitor, slips in ((ann, True), (ann, True), (bo, False), (teacher, True)):
        path = visitor.practise("t/product")
        visitor.form(path, part="multiplied", answer=variant_at(school, path).given["a"] + 7919 * slips)
    assert "<td>added</td><td>1 / 2</td><td>2</td>" in teacher.get("/teach/mistakes").text
    assert "Recurring mistakes" in ann.get("/progress").text
    assert "added" in ann.get(ann.form("/practice", mistakes=1).headers["location"]).text


def test_sheets_derivations_and_the_plan(each_database, school, ann):
    assert "REVISION-SHEET" in ann.get("/topics/t").text
    assert "<math" in ann.get("/derivations/f1").text
    assert ann.form("/plan", exam="2031-03-01", minutes=30).status_code == 400
    ann.form("/plan", exam="2031-03-10", minutes=30, names="t")
    assert "in 7 days" in ann.get("/plan").text
    ann.form("/plan/clear")
    assert "in 7 days" not in ann.get("/plan").text


@pytest.mark.parametrize("runs_out", [False, True])
def test_a_mock_keeps_the_newest_text_and_ends_in_a_review(each_database, school, ann, runs_out):
    path = ann.form("/mock", minutes=2, names="t/product").headers["location"]
    paper = load_mock(school.db, ANN).paper
    assert ann.form("/mock", minutes=9).headers["location"] == path
    key = key_of(paper, 1)
    ann.save(paper.id, 1, key, 2000, "mock")
    assert ann.save(paper.id, 1, "older", 1000, "mock").json()["typed"] == key
    assert f'value="{key}"' in ann.get(path).text and "WORKED-OUT" not in ann.get(path).text
    if runs_out:
        school.wait(minutes=2)
    else:
        ann.form(f"{path}/hand-in")
    assert ann.save(paper.id, 1, "late", 3000, "mock").status_code == 409
    assert "verdict correct" in ann.get(path).text
