import csv
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from functools import partial

import pytest
from openpyxl import load_workbook

from quizzer.common.errors import UserError
from quizzer.exams import intake, marking_pool, sitting, submit, workers
from quizzer.exams.submit import submit_paper
from tests.exams.course import EXAM, Course, saved_at, write

NOW = datetime(2027, 3, 4, tzinfo=UTC)


@pytest.fixture
def course(cli, write_bank):
    return Course(cli, write_bank)


def cells(course, student):
    double, chain, fruit = (entry["answer"] for entry in course.answers(student)["answers"])
    return [double, chain["u"], chain["v"], fruit]


def test_a_folder_with_bad_files_blank_papers_and_absentees(each_database, course):
    write("in/ann/answers.json", course.answers("0731", u=lambda u: u + 1, v=lambda v: v + 3))
    write("in/blank.json", course.answers("0042") | {"answers": []})
    write("in/broken.json", "{")
    write("in/stolen.json", course.answers("0731") | {"student": "s3"})
    write("in/useless.json", course.answers("s3") | {"answers": [{"item": 9, "answer": "1"}]})
    write("in/.hidden.json", "{")
    problems = course.json("grade", "in", code=1)["problems"]
    assert {problem["file"][3:] for problem in problems} == {"broken.json", "stolen.json", "useless.json"}
    assert course.scores() == {"0731": 8, "0042": 0, "s3": None}


def test_the_last_new_submission_counts_and_old_ones_change_nothing(each_database, course):
    saved_at(write("in/z.json", course.answers("s3")), 1000)
    saved_at(write("in/a.json", course.answers("s3", x="1")), 2000)
    assert "s3 (number 2)" in course.run("grade", "in").stdout
    assert "0 new, 2 already" in course.run("grade", "in").stdout
    old = course.json("grade", "in/z.json")["submissions"][0]
    assert (old["submission"], old["counts"], course.scores()["s3"]) == (1, False, 8)
    course.run("exam", "choose", "mid", "s3", 1, "--reason", "late")
    course.run("grade", "in")
    assert course.scores()["s3"] == 10
    course.run("exam", "choose", "mid", "s3", 3, "--reason", "none such", code=2)
    course.run("exam", "choose", "mid", "s3", 0, "--reason", "a trial")
    course.run("grade", "in")
    assert course.scores()["s3"] is None


def test_a_blank_or_post_release_submission_displaces_nothing(course):
    course.hand_in("s3", x="1")
    assert not course.hand_in("s3", x="", u="", v="", pick="")["counts"]
    course.run("exam", "release", "mid")
    assert not course.hand_in("s3")["counts"]
    assert course.hand_in("0731")["counts"]
    assert course.scores() == {"0731": 10, "0042": None, "s3": 8}


@pytest.mark.parametrize("start", [marking_pool.START, "spawn"])
def test_marking_in_other_processes_gives_the_same_report(course, monkeypatch, start):
    own = {
        "answers": [
            {"question": "t/double", "given": {"a": 5}, "answer": "25"},
            {"question": "t/no", "answer": ""},
        ]
    }
    write(
        "all.json", [course.answers("0731", u=lambda u: u + 1, v=lambda v: v + 3), own, course.answers("s3")]
    )
    with monkeypatch.context() as patch:
        patch.setattr(intake, "AT_ONCE", 1)
        patch.setattr(marking_pool, "START", start)
        patch.setattr(marking_pool, "processes_for", lambda *_: 2)
        report = course.json("grade", "all.json", code=1)
    assert [one["score"] for one in report["submissions"]] == [8, 0, 10]
    assert report == course.json("grade", "all.json", code=1)


def test_grading_that_dies_midway_is_finished_by_running_it_again(course, monkeypatch):
    write("all.json", list(course.keys().values()))
    monkeypatch.setattr(intake, "AT_ONCE", 2)
    update = submit.tables.update_sittings

    def dying(connection, changes):
        if len(changes) == 1:
            raise KeyboardInterrupt
        update(connection, changes)

    with monkeypatch.context() as patch:
        patch.setattr(submit.tables, "update_sittings", dying)
        course.run("grade", "all.json", code=1)
    assert list(course.scores().values()) == [10, 10, None]
    assert "1 new, 2 already" in course.run("grade", "all.json").stdout
    assert list(course.scores().values()) == [10, 10, 10]


def test_submissions_at_the_same_moment_are_all_kept_once(each_database, course, db):
    paper = course.keys()["s3"]["paper"]

    def hand_in(number):
        with db.write() as connection:
            return submit_paper(connection, paper, {1: {"x": str(number % 3)}}, NOW).standing

    with ThreadPoolExecutor(6) as pool:
        standings = list(pool.map(hand_in, range(6)))
    assert sorted(standing.number for standing in standings if standing.is_new) == [1, 2, 3]


def test_a_class_gets_a_line_each(cli, write_bank):
    course = Course(cli, write_bank, "id\na\nb\nc\nd")
    report = course.run("grade", write("all.json", list(course.keys().values()))).stdout
    assert report.count("10/10") == 4
    assert "Correct" not in report


def test_the_template_filled_in_and_what_excel_makes_of_typing(course):
    course.run("exam", "template", "mid", "--out", "t.xlsx")
    course.run("exam", "template", "mid", "--out", "t.xlsx", code=2)
    book = load_workbook("t.xlsx")
    header, first, second, _ = book.active.iter_rows()
    assert [cell.value for cell in header] == ["student", "name", "paper", "1", "2.u", "2.v", "3"]
    assert first[3].number_format == "@"
    x, u, v, pick = cells(course, "0042")
    for row, values in (first, [int(x), f"={u}+0", int(v), pick]), (second, [0.75, date(2027, 3, 4)]):
        for cell, value in zip(row[3:], values, strict=False):
            cell.value = value
    first[0].value, first[0].number_format, second[3].number_format = 42, "0000", "0%"
    second[4].number_format = "d-mmm"
    book.save("t.xlsx")
    (problem,) = course.json("grade", "t.xlsx", code=1)["problems"]
    assert (problem["line"], "2027-03-04" in problem["message"]) == (3, True)
    assert course.scores() == {"0042": 10, "0731": 0, "s3": None}
    double, chain, _ = course.json("exam", "explain", "mid", "0731")["items"]
    assert (double["parts"][0]["typed"], chain["parts"][0]["verdict"]) == ("75%", "invalid")


@pytest.mark.parametrize(
    "header",
    [
        "Timestamp,Student ID,Q1: Twice?,Q2a,Q2b,3. Which is a fruit?",
        "时间,学号,第1题,第2题（1）,第2题（2）,第3题",
        "notes,student,1,2 [U],2#2,item 3",
    ],
)
def test_a_forms_export_finds_each_students_paper(course, header):
    with open("f.csv", "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
        rows = [["", "0731", *cells(course, "0731")], ["", "s3", "-"], ["", "42", *cells(course, "0042")]]
        csv.writer(file).writerows([header.split(","), *rows])
    assert "Did you mean 0042?" in course.run("grade", "f.csv", code=1).stderr
    assert course.scores() == {"0731": 10, "0042": None, "s3": 0}


def test_columns_that_are_missing_or_not_understood_are_named(course):
    said = course.run("grade", write("f.csv", "id,1,second\ns3,04-Mar,5\n0731,1,5"), code=1).stderr
    assert said.count("no column for item 2, 3") == 1
    assert "`second`" in said
    assert "date 04-Mar" in said


def test_with_two_exams_a_sheet_must_say_which(course):
    course.run("exam", "issue", write("b.toml", 'name = "final"\n[[item]]\nfrom = "t/fruit"'))
    write("f.csv", "id,1,2.u,2.v,3\ns3," + ",".join(cells(course, "s3")))
    assert "--exam" in course.run("grade", "f.csv", code=2).stderr
    course.run("grade", "f.csv", "--exam", "mid")
    assert course.scores()["s3"] == 10
    course.run("grade", write("a.json", course.answers("0731")), "--exam", "final", code=2)


def test_a_file_graded_after_an_abandoned_online_sitting_is_the_one_that_counts(cli, write_bank, db):
    course = Course(cli, write_bank, exam='opens = "2020-01-01"\nminutes = 60\n' + EXAM)
    answers, then = course.answers("s3"), datetime(2020, 1, 2, tzinfo=UTC)
    sitting.start(db, answers["paper"], then)
    sitting.save(db, answers["paper"], sitting.Draft(1, "x", "1", 1), then)
    course.run("grade", write("in.json", answers))
    assert course.json("exam", "explain", "mid", "s3")["score"] == 10


def test_a_part_answered_twice_costs_no_other_part(course):
    answers = course.answers("s3")
    answers["answers"].insert(0, {"item": 2, "answer": {"u": answers["answers"][1]["answer"]["u"] + ".0"}})
    report = course.json("grade", write("in.json", answers), code=1)
    assert "twice" in report["problems"][0]["message"]
    assert report["submissions"][0]["score"] == 10


def test_a_part_with_no_column_is_named(course):
    x, u, _, pick = cells(course, "s3")
    report = course.json("grade", write("in.csv", f"id,1,2.u,3\ns3,{x},{u},{pick}"), code=1)
    assert "no column for item 2.v" in report["problems"][0]["message"]


def test_a_worker_that_dies_ends_the_command():
    with pytest.raises(UserError, match="Run the command again"):
        list(workers.in_parallel([int, partial(os._exit, 1)], 2, "en"))
