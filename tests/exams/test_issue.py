import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest

from quizzer.common.errors import UserError
from quizzer.exams import exam as exams
from quizzer.exams import marking_pool
from quizzer.exams.exam_file import read_exam_file
from quizzer.exams.issue import issue_papers
from quizzer.exams.moments import read_moment
from tests.exams.course import DOUBLE, EXAM, Course, write

EXAMPLES = Path(__file__).parents[2] / "examples"
NOW = datetime(2027, 3, 4, tzinfo=UTC)
CLASS = "id\n" + "\n".join(f"s{number}" for number in range(12))
ITEM = '\n[[item]]\nfrom = "t"'


def test_the_examples_issue_and_their_key_earns_full_marks(cli):
    cli("roster", "import", EXAMPLES / "roster.csv")
    assert "metrics/precision" in cli.json("exam", "issue", EXAMPLES / "midterm.toml")["self_gradable"]
    report = cli.json("grade", write("key.json", cli("exam", "key", "midterm").stdout))
    assert [(one["score"], one["max_score"]) for one in report["submissions"]] == [(20, 20)] * 4


def test_papers_differ_and_have_one_total(cli, write_bank):
    course = Course(cli, write_bank, CLASS, f'name = "mid"{ITEM}\ncount = 2\npoints = 2.5')
    papers = course.json("grade", write("key.json", list(course.keys().values())))["submissions"]
    assert {(paper["score"], paper["max_score"]) for paper in papers} == {(5, 5)}
    questions = {tuple(item["question"] for item in paper["items"]) for paper in papers}
    assert len(questions) > 1
    assert all(first != second for first, second in questions)


def test_papers_are_alike_only_when_the_variants_run_out(cli, write_bank):
    write_bank({"u/few.md": DOUBLE.replace("100, 999", "3, 8")})
    course = Course(cli, write_bank, "id\na\nb\nc", 'name = "mid"\n[[item]]\nfrom = "u"')
    assert len({key["answers"][0]["answer"] for key in course.keys().values()}) == 3
    cli("roster", "import", write("more.csv", CLASS))
    assert "too few variants" in course.run("exam", "issue", "mid.toml").stdout


def test_a_late_student_sits_the_stored_exam(each_database, cli, write_bank):
    course = Course(cli, write_bank)
    before = course.keys()
    write_bank({"t/double.md": DOUBLE.replace("2 * a", "-a")})
    (course.bank / "t" / "chain.md").unlink()
    cli("roster", "import", write("late.csv", "id\nlate"))
    again = course.json("exam", "issue", "mid.toml")
    assert again["issued"] == ["late"]
    assert "t/double" in again["notes"][0]
    after = course.keys()
    assert int(after.pop("late")["answers"][0]["answer"]) > 0
    assert after == before
    shutil.rmtree(course.bank / "t")
    assert course.hand_in("late")["score"] == 10


def test_a_changed_file_is_named_and_not_applied(cli, write_bank):
    course = Course(cli, write_bank)
    write("mid.toml", "minutes = 45" + EXAM.replace("points = 6", "points = 7"))
    again = course.json("exam", "issue", "mid.toml", code=1)
    assert (again["max_score"], again["minutes"]) == (10, None)
    assert [problem.split(" has")[0] for problem in again["problems"]] == ["[[item]] 2", "`minutes`"]
    again = course.json("exam", "issue", "mid.toml", "--update", code=1)
    assert (again["max_score"], again["minutes"]) == (10, 45)


def test_exam_only_questions_are_not_exposed(cli, write_bank):
    write_bank({"u/secret.md": "---\ntags: exam-only\n---" + DOUBLE})
    course = Course(cli, write_bank, exam='name = "mid"\n[[item]]\nfrom = ["u", "t/double"]\ncount = 2')
    assert course.issued["self_gradable"] == ["t/double"]


def test_nothing_is_stored_if_a_question_is_at_fault(cli, write_bank):
    course = Course(cli, write_bank)
    write_bank({"u/bad.md": DOUBLE.replace("2 * a", "a / 0")})
    write("new.toml", 'name = "new"\n[[item]]\nfrom = "u"\n[[item]]\nfrom = "t/duble"')
    said = course.run("exam", "issue", "new.toml", code=2).stderr
    assert "bad.md" in said
    assert "Did you mean t/double?" in said
    assert [exam["name"] for exam in cli.json("exam", "list")] == ["mid"]


@pytest.mark.parametrize("start", [marking_pool.START, "spawn"])
def test_papers_drawn_in_other_processes_differ_and_can_be_marked(cli, write_bank, monkeypatch, start):
    with monkeypatch.context() as patch:
        patch.setattr(exams, "PAPERS_AT_ONCE", 2)
        patch.setattr(marking_pool, "START", start)
        patch.setattr(marking_pool, "processes_for", lambda *_: 2)
        course = Course(cli, write_bank, CLASS, 'name = "mid"\n[[item]]\nfrom = "t/double"\npoints = 5')
    keys = list(course.keys().values())
    assert len({str(one["answers"]) for one in keys}) == 12
    assert [one["score"] for one in course.json("grade", write("key.json", keys))["submissions"]] == [5] * 12


def test_issuing_stopped_midway_or_run_twice_at_once_gives_one_paper_each(
    each_database, cli, write_bank, db, monkeypatch
):
    course = Course(cli, write_bank)
    cli("roster", "import", write("more.csv", CLASS))
    monkeypatch.setattr(exams, "PAPERS_AT_ONCE", 2)
    with db.read() as connection:
        exam = exams.find_exam(connection, "MID")
    next(issue_papers(db, exam, NOW))
    assert len(course.keys()) == 5
    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(lambda _: len(list(issue_papers(db, exam, NOW))), range(3))) == 9
    assert len(course.keys()) == 14


@pytest.mark.parametrize(
    "written",
    [
        "2027-03-04T14:30:00+08:00",
        '"2027-03-04 06:30Z"',
        '"2027/3/4 14:30 UTC+8"',
        '"4 March 2027, 2:30 pm +0800"',
        '"2027年3月4日（周四）下午2点半 北京时间"',
    ],
)
def test_times_as_they_are_written(written):
    assert read_exam_file(f'name = "a"\nOpens = {written}{ITEM}', "f").opens == NOW.replace(hour=6, minute=30)


def test_a_bare_date_closes_at_the_end_of_the_day():
    file = read_exam_file(f'name = "a"\nopens = 2027-01-04\ncloses = "4 Jan 2027"{ITEM}', "f")
    assert (file.closes - file.opens).total_seconds() == 24 * 3600


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f'name = "a"\nopens = "03/04/2027 9:00"{ITEM}', "2027-03-04 or 2027-04-03"),
        (f'name = "a"\nopens = "9:00"{ITEM}', "`opens`"),
        (f'name = "a"\nopens = 2027-03-04\ncloses = 2027-03-01{ITEM}', "after `opens`"),
        (f'name = "a"\nminuts = 5{ITEM}', "Did you mean minutes?"),
        (f'name = "a"{ITEM}\npoint = 5', "Did you mean points?"),
        (f'name = "a"{ITEM}\nminutes = 5', "above the first"),
        (f'name = "a"{ITEM}\ncount = 1.5', "whole number"),
        (f'name = "a"{ITEM}\npoints = -1', "above 0"),
        (f'name = "../a"{ITEM}', "file names"),
        (f"name = “a”{ITEM}", "plain quotes"),
        ('name = "a"\n[[items]]\nfrom = "t"', "Did you mean item?"),
    ],
)
def test_a_faulty_exam_file_says_why(text, words):
    with pytest.raises(UserError) as refusal:
        read_exam_file(text, "f")
    assert words in str(refusal.value)


def test_a_misspelt_latex_command_never_reaches_a_paper(cli, write_bank):
    bank = write_bank({"t/half.md": "# Half\n## x: What is $\\frca{1}{2}$?\n- answer: `0.5`\n"})
    cli("roster", "import", write("roster.csv", "id\n0731\n"))
    exam = write("mid.toml", 'name = "mid"\n[[item]]\nfrom = "t/half"\n')
    assert "\\frac" in cli("--bank", bank, "exam", "issue", exam, code=2).stderr
    assert cli.json("exam", "list") == []
    assert "\\frac" in cli("--bank", bank, "preview", "t/half").stderr


@pytest.mark.parametrize("typed", ["2027年3月4日 晚上12点", "2027-3-4 晚上 12:00", "2027-3-4 上午12点"])
def test_a_twelve_that_could_be_noon_or_midnight_is_refused(typed):
    with pytest.raises(UserError, match=r"12:00.*24:00"):
        read_moment(typed, end_of_day=True)
