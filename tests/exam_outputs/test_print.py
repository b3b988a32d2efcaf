import json
import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from quizzer.exams import handouts, workers
from tests.exams.course import EXAM, Course, write
from tests.programs import lacking

ODD_NAME = "<img src=x> **b** $x$ #pagebreak() </script>"
ODD_ROSTER = f"id,name\n../../up,{ODD_NAME}\nCON,Con\ncon,Con too\n"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MANY = """
# Primes
```python
n = integers(1, 999)
```
@(figure(line([0, 1], [0, n])))
## which: Which are prime?
- choose: all
- right right-1: Two
- right right-2: Three
- wrong slip-1: Four
  - why: Twice two.
- hint: Try dividing.
## Solution
Only four has a factor.
"""


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


@pytest.fixture
def course(cli, write_bank):
    return Course(cli, write_bank, roster="id,name\n0731,Ann\n0042,Bo\ns3,Cy\n")


def test_each_paper_starts_a_sheet_and_every_page_says_whose_it_is(cli, write_bank):
    course = Course(cli, write_bank, "id,name\n01,Ann\n02,Bo\n", EXAM.replace("points = 6", "count = 9"))
    printed = course.json("exam", "print", "mid")
    expected = []
    for one in printed["files"]:
        own = pages(one["file"])
        assert len(own) == 3
        for number, text in enumerate(own, 1):
            assert f"ID {one['student']} · Paper {one['paper']}" in text
            assert f"{number} / 3" in text
        expected += [*own, ""]
    assert [pages(stack) for stack in printed["for_printer"]] == [expected]


def test_a_large_class_is_typeset_in_parallel_and_stacked_in_parts(course, monkeypatch):
    monkeypatch.setattr(handouts, "PAPERS_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(workers, "MOST_PROCESSES", 2)
    monkeypatch.setattr(handouts, "MOST_IN_A_STACK", 2)
    printed = course.json("exam", "print", "mid")
    assert all(one["paper"] in pages(one["file"])[0] for one in printed["files"])
    assert [len(pages(stack)) for stack in printed["for_printer"]] == [4, 2]


def test_keys_are_marked_as_keys_and_kept_apart(course):
    key = course.keys()["0731"]["answers"][0]["answer"]
    paper = course.json("exam", "print", "mid", "--student", "0731")
    keys = course.json("exam", "print", "mid", "--keys", "--student", "0731")
    [paper_file], [key_file] = ([one["file"] for one in done["files"]] for done in (paper, keys))
    assert Path(key_file).name.startswith("KEY-") and keys["folder"] != paper["folder"]
    assert "ANSWER KEY" in pages(key_file)[0] and f"exactly {key}" in pages(key_file)[0]
    assert not re.search(rf"\b{key}\b", "".join(pages(paper_file)))
    mixed = course.run("exam", "print", "mid", "--keys", "--out", paper["folder"], "--replace", code=2)
    assert "apart" in mixed.stderr
    course.run("exam", "print", "mid", "--out", keys["folder"], code=2)


def test_nothing_is_overwritten_unasked(course):
    arguments = ("exam", "print", "mid", "--format", "html")
    last = Path(course.json(*arguments, "--student", "s3")["files"][0]["file"])
    last.write_text("mine")
    assert "--replace" in course.run(*arguments, code=2).stderr
    assert list(last.parent.iterdir()) == [last] and last.read_text() == "mine"
    course.run(*arguments, "--replace")
    assert len(list(last.parent.iterdir())) == 3 and last.read_text("utf-8") != "mine"


def test_ids_and_names_stay_text(cli, write_bank):
    course = Course(cli, write_bank, ODD_ROSTER)
    for kind in ("pdf", "html"):
        files = [Path(one["file"]) for one in course.json("exam", "print", "mid", "--format", kind)["files"]]
        assert {path.parent for path in files} == {Path("mid-papers")}
        assert len({path.name.casefold() for path in files}) == 3
    assert ODD_NAME in pages(files[0].with_suffix(".pdf"))[0]
    assert "<img" not in files[0].read_text("utf-8")


def test_papers_are_in_the_exams_language(cli, write_bank):
    course = Course(cli, write_bank, exam='language = "zh"\nminutes = 60\n' + EXAM)
    done = course.run("exam", "print", "mid", "--format", "html", "--student", "0042")
    page = next(Path("mid-papers").iterdir()).read_text("utf-8")
    assert "李明 · 学号 0042" in page and "60 分钟" in page and "Wrote" in done.stdout


def test_a_feedback_sheet_explains_the_recorded_marks(course):
    assert "quizzer grade" in course.run("exam", "feedback", "mid", code=2).stderr
    course.hand_in("0731", x=lambda key: key * key / 4, pick="<b>=1")
    [sheet] = course.json("exam", "feedback", "mid")["files"]
    page = Path(sheet["file"]).read_text("utf-8")
    assert sheet["student"] == "0731" and course.scores()["0731"] == 6
    for expected in ("Score: 6/10", "That is the square.", "&lt;b&gt;=1", "What is twice"):
        assert expected in page
    assert "handed nothing in" in course.run("exam", "feedback", "mid", "--student", "s3", code=2).stderr
    [pdf] = course.json("exam", "feedback", "mid", "--format", "pdf")["files"]
    assert "6/10" in pages(pdf["file"])[0]


@pytest.fixture
def offline(cli, write_bank):
    write_bank({"t/primes.md": MANY})
    course = Course(cli, write_bank, exam=EXAM + '[[item]]\nfrom = ["t/primes"]\npoints = 1\n')
    printed = course.json("exam", "print", "mid", "--format", "html")
    return course, {one["student"]: Path(one["file"]).resolve() for one in printed["files"]}


def test_the_offline_paper_gives_nothing_away(offline):
    course, files = offline
    body = files["0731"].read_text("utf-8").partition("<body>")[2]
    for secret in (
        "right-1",
        "slip-1",
        "Twice two",
        "dividing",
        "has a factor",
        "the square",
        "apple",
        "t/double",
    ):
        assert secret not in body
    key = course.keys()["0731"]["answers"][0]["answer"]
    assert not re.search(rf"\b{key}\b", re.sub("<svg.*</svg>|\\d+ plus|twice \\d+", "", body))
    assert "<svg" in body


def test_the_offline_paper_goes_from_a_file_to_a_mark(offline):
    from playwright.sync_api import sync_playwright

    course, files = offline
    double, chain, fruit, primes = (one["answer"] for one in course.keys()["0731"]["answers"])
    chromium = shutil.which("chromium") or lacking("Chromium")
    with sync_playwright() as driver, driver.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        page, faults = browser.new_context(offline=True).new_page(), []
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(files["0731"].as_uri())
        page.get_by_role("textbox", name="What is twice").fill(double)
        page.fill('[name="2-u"]', chain["u"])
        page.fill('[name="2-v"]', '"λ\\')
        for name, letters in (("3-pick", fruit), ("4-which", primes)):
            for letter in letters.split(", "):
                page.check(f'[name="{name}"][value="{letter}"]')
        page.goto(files["0042"].as_uri())
        assert page.inner_text("#count") == "0 of 5 answered"
        page.goto(files["0731"].as_uri())
        assert page.inner_text("#count") == "5 of 5 answered"
        with page.expect_download() as download:
            page.get_by_role("button", name="Save answers.json").click()
        assert download.value.suggested_filename == "answers.json"
        saved = json.loads(Path(download.value.path()).read_text("utf-8"))
        page.on("dialog", lambda dialog: dialog.accept())
        page.click("#clear")
        page.reload()
        assert page.inner_text("#count") == "0 of 5 answered"
    assert faults == [] and saved["answers"][1]["answer"]["v"] == '"λ\\'
    course.run("grade", write("answers.json", saved))
    assert course.scores() == {"0731": 7, "0042": None, "s3": None}
