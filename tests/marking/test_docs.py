"""The examples in the manual, run."""

import doctest
import re
from pathlib import Path
from string import Formatter

import pytest

from quizzer.marking import Key, wording

DOCS = Path(__file__).parents[2] / "docs"
PAGES = ["typing-answers.md", "typing-answers.zh.md"]
VARIABLES = dict.fromkeys(
    ("w_1", "x_1", "b", "theta", "eta", "lambda", "z", "y_hat", "v_j", "x_ij"), (0.1, 2)
)
VARIABLES |= {"h_i": (0.1, 0.9), "y_i": (-1, 1)}


def rows(page):
    for line in (DOCS / page).read_text("utf-8").splitlines():
        if line.startswith("| `"):
            cells = re.split(r"(?<!\\)\|", line)[1:-1]
            yield [[text.replace("\\|", "|") for text in re.findall("`([^`]+)`", cell)] for cell in cells]


def key_for(text):
    numeric = not re.search("[a-z]", re.sub("ln|sqrt", "", text))
    return Key(text, variables=None if numeric else VARIABLES)


@pytest.mark.parametrize("page", PAGES)
def test_what_students_are_told_they_can_type(page):
    examples = [(row[0][0], typed) for row in rows(page) if len(row) == 2 for typed in row[1]]
    assert len(examples) > 60
    assert [typed for key, typed in examples if key_for(key).mark(typed).verdict != "correct"] == []


@pytest.mark.parametrize("page", PAGES)
def test_what_students_are_told_is_refused(page):
    examples = [(row[0][0], row[1][0]) for row in rows(page) if len(row) == 3]
    assert len(examples) > 5
    for refused, mended in examples:
        assert key_for(mended).mark(refused).verdict == "invalid", refused


@pytest.mark.parametrize("page", PAGES)
def test_the_derivation_shown_to_students(page):
    lines = re.search(r"```text\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]
    key = Key("sigma(z)*(1 - sigma(z))", variables={"z": (-4, 4)}, start="d/dz sigma(z)")
    assert key.mark(lines).verdict == "correct"


def test_the_reference():
    result = doctest.testfile(str(DOCS / "marking.md"), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted > 10
    assert not result.failed


def test_both_languages_use_the_same_arguments():
    for code, texts in wording.MESSAGES.items():
        english, chinese = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in texts)
        assert english == chinese, code
        assert re.search("[一-鿿]", texts[1]), code
