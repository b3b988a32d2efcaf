import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from quizzer.exams import sitting
from quizzer.web.site import RUSH
from quizzer.web.warm_up import prepare_exams
from tests.web.school import ANN, BO, key_of


def scores(teacher):
    return {one["student"]: one["score"] for one in teacher.get("/api/results?exam=mid").json()}


def start(visitor, paper):
    return visitor.form(f"/exams/{paper.id}/start").status_code


def test_from_start_to_release(each_database, school, ann, teacher):
    paper = school.issue()[ANN]
    path = f"/exams/{paper.id}"
    assert "7919" not in ann.get(path).text
    assert ann.save(paper.id, 1, "1").status_code == ann.save(paper.id, 99, "1").status_code == 409
    assert ann.get(f"{path}/stems/1").status_code == 409
    start(ann, paper)
    assert ann.get("/").headers["location"] == path
    assert ann.save(paper.id, 99, "1").status_code == 404
    for item in (1, 3):
        assert ann.save(paper.id, item, key_of(paper, item)).status_code == 200
    ann.save(paper.id, 2, '"><script>\0')
    page = ann.get(path).text
    assert f'value="{key_of(paper, 1)}"' in page and page.count(" checked ") == 1 and '"><script>' not in page
    assert page.count("reading unreadable") == 1
    assert "In progress" in teacher.get("/teach/exam?exam=mid").text
    assert teacher.form("/teach/exam/release", exam="mid", is_released=1).status_code == 400

    ann.form(f"{path}/hand-in")
    assert ann.save(paper.id, 2, key_of(paper, 2), 9).status_code == start(ann, paper) == 409
    assert scores(teacher) == {ANN: 4, BO: None}
    teacher.form("/teach/exam/release", exam="mid", is_released=1)
    assert "WORKED-OUT" in ann.get(path).text and '"><script>' not in ann.get(path).text
    assert ann.get("/api/exams").json()[0]["result"]["score"] == 4
    teacher.form("/teach/exam/release", exam="mid", is_released=0)
    assert "WORKED-OUT" not in ann.get(path).text


def test_a_rush_leaves_later_questions_to_be_fetched(school, ann):
    paper = school.issue(questions=["t/product"] * 3)[ANN]
    start(ann, paper)

    def left_out():
        return re.findall(r'data-stem="(\d)"', ann.get(f"/exams/{paper.id}").text)

    pages = [left_out() for _ in range(RUSH)]
    assert (pages[0], pages[-1]) == ([], ["3"])
    school.wait(seconds=1)
    assert left_out() == []
    ann.save(paper.id, 3, "123")
    assert 'value="123"' in ann.get(f"/exams/{paper.id}/stems/3").text
    assert not any(left_out() for _ in range(RUSH))


def test_an_exam_is_prepared_once_it_has_papers(each_database, school):
    prepared = set()
    prepare_exams(school.db, prepared)
    assert not prepared
    school.issue()
    prepare_exams(school.db, prepared)
    assert prepared == {"mid"}


def test_a_regrade_names_answers_that_an_override_holds_down(school, ann, teacher):
    paper = school.issue()[ANN]
    start(ann, paper)
    ann.save(paper.id, 1, str(int(key_of(paper, 1)) + 1))
    ann.form(f"/exams/{paper.id}/hand-in")
    teacher.form(
        "/teach/exam/paper", exam="mid", student=ANN, item=1, part="multiplied", score=1, reason="Near"
    )
    change = {"exam": "mid", "question": "t/product", "way": "tolerance", "tolerance": "within 1%"}
    assert f'#item-1">{ANN} (1.multiplied)</a>' in teacher.form("/teach/exam/regrade", **change).text


def test_practice_drawn_before_an_exam_cannot_mark_its_paper(school, ann):
    path = ann.practise("t/grid")
    school.issue(questions=["t/grid"])
    assert ann.form(path, part="m", answer="[[1, 2], [3, 4]]").status_code == 403


def test_a_save_that_arrives_late_does_not_replace_a_newer_one(each_database, school, ann, teacher):
    paper = school.issue()[ANN]
    start(ann, paper)
    key = key_of(paper, 1)
    ann.save(paper.id, 1, key, stamp=20)
    assert ann.save(paper.id, 1, key[:-1], stamp=10).json()["typed"] == key
    ann.form(f"/exams/{paper.id}/hand-in")
    assert scores(teacher)[ANN] == 2


@pytest.mark.parametrize(("late", "extra", "minutes"), [(0, 0, 60), (0, 15, 75), (150, 0, 30), (150, 15, 45)])
def test_the_deadline_is_the_limit_or_the_close_plus_extra_time(school, ann, teacher, late, extra, minutes):
    paper = school.issue()[ANN]
    school.wait(minutes=late)
    start(ann, paper)
    teacher.form("/teach/exam/extra", exam="mid", student=ANN, minutes=extra)
    school.wait(minutes=minutes, seconds=-1)
    start(ann, paper)  # Starting again does not restart the clock.
    assert ann.save(paper.id, 1, key_of(paper, 1)).status_code == 200
    school.wait(seconds=1)
    assert ann.save(paper.id, 2, key_of(paper, 2)).status_code == 409
    assert scores(teacher)[ANN] == 2


def test_an_abandoned_paper_is_handed_in_when_marks_are_read(each_database, school, ann, teacher):
    paper = school.issue()[ANN]
    start(ann, paper)
    ann.save(paper.id, 1, key_of(paper, 1))
    school.wait(days=2)
    assert scores(teacher) == {ANN: 2, BO: None}
    assert "2031-03-03 10:00 UTC" in teacher.get(f"/teach/exam/paper?exam=mid&student={ANN}").text


def test_the_command_line_collects_abandoned_papers_too(school, ann, cli):
    school.wait(days=-3650)
    paper = school.issue("closes = 2021-03-06T00:00:00Z")[ANN]
    assert start(ann, paper) == 303
    ann.save(paper.id, 1, key_of(paper, 1))
    assert "marked" in cli("exam", "gradebook", "mid").stdout


def test_it_cannot_be_started_early_late_or_after_release(school, ann, bo, teacher):
    papers = school.issue()
    school.wait(seconds=-1)
    assert start(ann, papers[ANN]) == 409
    school.wait(hours=3, seconds=1)
    teacher.form("/teach/exam/extra", exam="mid", student=BO, minutes=10)
    assert start(ann, papers[ANN]) == 409
    teacher.form("/teach/exam/release", exam="mid", is_released=1)
    assert start(bo, papers[BO]) == 409
    assert "WORKED-OUT" not in bo.get(f"/exams/{papers[BO].id}").text


def test_an_exam_with_no_times_is_opened_and_collected_by_hand(each_database, school, ann, bo, teacher):
    papers = school.issue("")
    assert start(ann, papers[ANN]) == 409
    teacher.form("/teach/exam/door", exam="mid", is_open=1)
    assert start(ann, papers[ANN]) == 303
    teacher.form("/teach/exam/door", exam="mid", is_open=0)
    assert start(bo, papers[BO]) == 409
    assert ann.save(papers[ANN].id, 1, key_of(papers[ANN], 1)).json()["deadline"] is None
    teacher.form("/teach/exam/collect", exam="mid", student=ANN)
    assert scores(teacher) == {ANN: 2, BO: None}


def test_every_save_that_races_a_hand_in_is_marked_or_refused(each_database, school, ann, teacher):
    paper = school.issue(questions=["t/product"] * 8)[ANN]
    start(ann, paper)

    def act(item):
        if item % 5 == 0:
            return sitting.hand_in(school.db, paper.id, school.now)
        number = item - item // 5
        return ann.save(paper.id, number, key_of(paper, number)).status_code

    with ThreadPoolExecutor(5) as pool:
        statuses = list(pool.map(act, range(1, 11)))
    assert set(statuses) <= {200, 409, None}
    assert scores(teacher)[ANN] == 2 * statuses.count(200)


def test_review_override_regrade_statistics_and_gradebook(each_database, school, ann, bo, teacher):
    papers = school.issue()
    for visitor, paper in ((ann, papers[ANN]), (bo, papers[BO])):
        start(visitor, paper)
        visitor.save(paper.id, 1, str(int(key_of(paper, 1)) + 1))
        visitor.save(paper.id, 2, "see my <b>sheet")
        visitor.form(f"/exams/{paper.id}/hand-in")
    queue = teacher.get("/teach/exam/review?exam=mid").text
    assert "see my &lt;b&gt;sheet" in queue
    group = queue.partition('name="group" value="')[2].partition('"')[0]
    teacher.form("/teach/exam/review", exam="mid", group=group, score="half", reason="On the sheet")
    teacher.form("/teach/exam/paper", exam="mid", student=ANN, item=3, part="pick", score=2, reason="Told me")
    assert scores(teacher) == {ANN: 3, BO: 1}

    change = {"exam": "mid", "question": "t/product", "way": "tolerance", "tolerance": "within 1%"}
    assert "<td>3</td><td>5</td>" in teacher.form("/teach/exam/regrade", **change).text
    assert scores(teacher) == {ANN: 3, BO: 1}
    teacher.form("/teach/exam/regrade", apply=1, **change)
    assert scores(teacher) == {ANN: 5, BO: 3}

    assert "2 handed in" in teacher.get("/teach/exam/statistics?exam=mid").text
    assert f"{BO},李波" in teacher.get("/teach/exam/gradebook?exam=mid").text
    assert teacher.get("/teach/exam/gradebook?exam=mid&form=xlsx").content.startswith(b"PK")
    assert "WORKED-OUT" in teacher.get("/teach/preview?question=t/secret").text
    teacher.form("/teach/exam/release", exam="mid", is_released=1)
    assert "Told me" in ann.get(f"/exams/{papers[ANN].id}").text


def test_a_regrade_reads_a_file_edited_while_the_service_runs(school, ann, teacher, bank_folder):
    paper = school.issue()[ANN]
    start(ann, paper)
    ann.save(paper.id, 1, str(int(key_of(paper, 1)) + 5))
    ann.form(f"/exams/{paper.id}/hand-in")
    file = bank_folder / "t/product.md"
    file.write_text(file.read_text().replace("a * 7919", "a * 7919 + 5"))
    teacher.form("/teach/exam/regrade", exam="mid", question="t/product", way="bank", apply=1)
    assert scores(teacher)[ANN] == 2
