"""Before release, no route gives a student a key, verdict or solution for their paper."""

import pytest

from quizzer.study.mock import load_mock
from tests.web.school import ANN, BO, PRODUCT, School, drawn_variant, key_of


def own_numbers(visitor, question, given):
    entry = {"question": question, "given": given, "answer": "1"}
    return visitor.post("/api/submissions", {"answers": [entry]}).json()


def is_refused(report):
    return report["submissions"] == [] and len(report["problems"]) == 1


def as_file(paper):
    return {"paper": paper.id, "answers": [{"item": 1, "answer": key_of(paper, 1)}]}


def test_the_paper_names_nothing_and_saves_tell_nothing(school, ann):
    paper = school.issue()[ANN]
    ann.form(f"/exams/{paper.id}/start")
    page = ann.get(f"/exams/{paper.id}").text
    names = ["t/product", "Product", "Hidden title", "multiplied", "added", "leek", "vegetable", "WORKED-OUT"]
    assert [name for name in [*names, key_of(paper, 1), key_of(paper, 2)] if name in page] == []
    key, other = key_of(paper, 1), key_of(paper, 2)
    assert ann.save(paper.id, 1, key).text.replace(key, other) == ann.save(paper.id, 1, other).text


def test_all_study_is_closed_during_a_sitting(school, ann, bo):
    round_path, mock_path = ann.practise("t/product"), ann.form("/mock", minutes=90).headers["location"]
    draw = "/api/draws/" + round_path.rpartition("/")[2]
    paper = school.issue()[ANN]
    ann.form(f"/exams/{paper.id}/start")
    pages = ["/topics/t", "/derivations/f1", "/progress", "/progress/history.csv", "/plan", "/mock"]
    for path in [*pages, round_path, mock_path, draw, "/api/questions", "/api/progress"]:
        assert ann.get(path).status_code == 403, path
    for path in ["/practice", "/mock", round_path, f"{round_path}/reading", "/api/draws", f"{draw}/answers"]:
        assert ann.post(path, {}).status_code == 403, path
    assert is_refused(own_numbers(ann, "t/coin", {"side": 1}))
    assert all(bo.get(path).status_code == 200 for path in pages)


@pytest.mark.parametrize("ending", ["hand-in", "time"])
def test_the_papers_questions_are_kept_back_until_release(school, ann, teacher, ending):
    earlier = ann.practise("t/product")
    mock = ann.form("/mock", minutes=2, names="t/product").headers["location"]
    paper = school.issue()[ANN]
    ann.form(f"/exams/{paper.id}/start")
    ann.save(paper.id, 1, str(paper.items[0].variant.given["a"] + 7919))
    if ending == "time":
        school.wait(days=1)
    else:
        ann.form(f"/exams/{paper.id}/hand-in")
        school.wait(minutes=2)

    given = paper.items[0].variant.given
    assert is_refused(own_numbers(ann, "t/product", given)) and is_refused(
        own_numbers(ann, "T/Product", {"a": 1})
    )
    assert not is_refused(own_numbers(ann, "t/coin", {"side": 1}))
    for reply in (ann.get(earlier), ann.get(mock), ann.post("/api/draws", {"names": ["t/product"]})):
        assert reply.status_code == 403
    drawn = {ann.post("/api/draws", {}).json()["question"] for _ in range(8)}
    ann.form("/mock", minutes=60)
    drawn |= {item.variant.question.id for item in load_mock(school.db, ANN).paper.items}
    assert drawn == {"t/steps", "t/grid", "t/coin"}
    for path in (f"/exams/{paper.id}", "/exams", "/api/exams", "/progress", "/progress/history.csv"):
        page = ann.get(path).text
        assert not any(
            word in page for word in ("added", "WORKED-OUT", "verdict ", "t/product", key_of(paper, 1))
        )
    assert ann.get("/api/progress").json()["topics"][0]["tried"] == 1  # the coin

    teacher.form("/teach/exam/release", exam="mid", is_released=1)
    assert not is_refused(own_numbers(ann, "t/product", given)) and ann.get(earlier).status_code == 200


def test_before_the_exam_practice_draws_other_numbers_without_a_word(school, ann):
    issued = school.issue(questions=["t/coin"])[ANN].items[0].variant
    school.wait(days=-1)
    for _ in range(8):
        token = ann.post("/api/draws", {"names": ["t/coin"]}).json()["id"]
        assert drawn_variant(school.db, token).given != issued.given
        path = ann.form("/mock", minutes=2, names="t/coin").headers["location"]
        assert load_mock(school.db, ANN).paper.items[0].variant.given != issued.given
        ann.form(f"{path}/hand-in")
        school.wait(seconds=1)
    assert is_refused(own_numbers(ann, "t/coin", issued.given))
    assert not is_refused(own_numbers(ann, "t/coin", {"side": 5}))


@pytest.mark.parametrize("times", ["", "opens = 2031-03-03T09:00:00Z"])
def test_own_numbers_are_refused_while_the_exam_could_be_on_paper(school, ann, times):
    school.issue(times)
    assert is_refused(own_numbers(ann, "t/coin", {"side": 5}))


def test_exam_only_questions_are_never_offered(school, ann, teacher):
    assert is_refused(own_numbers(ann, "t/secret", {"a": 1}))
    assert not is_refused(own_numbers(teacher, "t/secret", {"a": 1}))
    for reply in (ann.form("/practice", names="t/secret"), ann.form("/mock", minutes=5, names="t/secret")):
        assert reply.status_code == 400 and "7919" not in reply.text
    for reply in (
        ann.get("/topics/t"),
        ann.get("/api/questions"),
        ann.post("/api/draws", {"names": ["t/secre"]}),
    ):
        assert "t/secret" not in reply.text and "Hidden title" not in reply.text


def test_an_exam_file_is_handed_in_once_in_time_and_unmarked(each_database, school, ann, bo, teacher):
    papers = school.issue()
    file = as_file(papers[ANN])
    assert is_refused(bo.post("/api/submissions", file).json())
    assert is_refused(bo.post("/api/submissions", file | {"student": ANN}).json())
    faulty = file | {"answers": [*file["answers"], {"item": 2}]}
    assert ann.post("/api/submissions", faulty).json()["handed_in"] == []
    report = ann.post("/api/submissions", file).json()
    assert report == {"submissions": [], "handed_in": [papers[ANN].id], "problems": []}
    assert is_refused(ann.post("/api/submissions", file).json())
    school.wait(hours=3)
    assert is_refused(bo.post("/api/submissions", as_file(papers[BO])).json())
    assert [one["score"] for one in teacher.get("/api/results?exam=mid").json()] == [2, None]


def test_an_earlier_exams_solutions_do_not_serve_for_a_later_one(school, ann, teacher):
    first = school.issue()[ANN]
    ann.post("/api/submissions", as_file(first))
    teacher.form("/teach/exam/release", exam="mid", is_released=1)
    assert "WORKED-OUT" in ann.get(f"/exams/{first.id}").text
    second = school.issue(name="resit")[ANN]
    for step in ("start", "hand-in"):
        ann.form(f"/exams/{second.id}/{step}")
        assert ann.get(f"/exams/{first.id}").status_code == 403
        assert [exam["result"] for exam in ann.get("/api/exams").json()] == [None, None]


def test_a_derivation_that_the_paper_uses_is_kept_back(db, write_bank):
    school = School(db, write_bank({"t/f1.md": PRODUCT.replace("WORKED-OUT", '@(derivation("f1"))')}))
    with school.client:
        ann = school.visitor(ANN)
        paper = school.issue(questions=["t/f1"])[ANN]
        assert ann.get("/derivations/f1").status_code == 200
        ann.post("/api/submissions", as_file(paper))
        assert ann.get("/derivations/f1").status_code == 403
