import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from tests.questions import FRUIT, TWO_STEPS

FIXED = TWO_STEPS.replace("integers(1, 4), integers(1, 5)", "2, 1").replace("-4, -3, -2, 2, 3, 4", "3")
FIXED = FIXED.replace("0.3, 0.5, 0.8, 1.2", "0.8")


@pytest.fixture
def practise(cli, write_bank):
    bank = write_bank({"t/q.md": FIXED})
    return lambda *lines: cli("--bank", bank, "practice", "t", "--count", 1, typed="\n".join(lines)).stdout


def test_a_whole_question(cli, practise):
    shown = practise("?", "3.2 +", "", "-5.6", "-26.4", "-4.87")
    for expected in (
        "Hint: Divide by the root.",
        "cost nothing",
        "Mistake: plain-descent",
        "Follows through",
    ):
        assert expected in shown
    assert "Nearly" in shown
    assert "w₁ = 3.2" in shown
    assert "0 of 1 right, 1/4 points" in shown
    assert "\x1b" not in shown
    assert cli.json("progress")["attempts"] == 1


@pytest.mark.parametrize(("lines", "attempts"), [(["skip"], 0), (["q"], 0), (["what"], 0), (["3.2"], 1)])
def test_leaving_keeps_what_was_answered_and_nothing_else(cli, practise, lines, attempts):
    assert "Summary" in practise(*lines)
    assert cli.json("progress")["attempts"] == attempts


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_previewed_keys_score_in_sixty_columns(cli, monkeypatch, language):
    monkeypatch.setenv("COLUMNS", "60")
    asked = ("metrics/labels-to-metrics", "--seed", 7)
    keys = [part["key"] for part in cli.json("preview", *asked)["parts"]]
    shown = cli("--lang", language, "practice", *asked, "--count", 1, typed="\n".join(keys)).stdout
    assert shown.count("✓") == len(keys)
    assert max(map(cell_len, shown.splitlines())) <= 60
    assert "\\" not in shown


def test_broken_and_exam_only_questions_are_passed_over(cli, write_bank):
    undrawable = "# U\n## x: x?\n- answer: `1 / 0`"
    secret = "---\ntags: exam-only\n---\n# Secret\n## x: x?\n- answer: `2`"
    bank = write_bank({"t/a.md": "# Broken", "t/b.md": undrawable, "t/c.md": secret, "t/d.md": FRUIT})
    result = cli("--bank", bank, "practice", "t", "--count", 3, typed="A\nA\nA\n", code=1)
    assert result.stdout.count("Which is a fruit?") == 3
    assert [result.stderr.count(f"{name}.md") > 0 for name in "abc"] == [True, True, False]
    assert "b.md" in cli("--bank", bank, "practice", "t/b", code=2).stderr
    assert [one["id"] for one in cli.json("--bank", bank, "list", "t", code=1)] == ["t/b", "t/d"]


def test_an_unknown_topic_gets_the_nearest(cli):
    assert "Did you mean metrics?" in cli("practice", "metrix", code=2).stderr


def test_a_kill_loses_nothing_that_was_acknowledged(cli, write_bank):
    command = [sys.executable, "-m", "quizzer", "--bank", write_bank({"t/q.md": FIXED}), "practice", "t"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
    ) as process:
        process.stdin.write("3.2\n")
        process.stdin.flush()
        assert any("Correct" in line for line in process.stdout)
        process.kill()
    assert cli.json("progress")["attempts"] == 1


def test_keys_and_history_at_a_terminal(cli, write_bank):
    pexpect = pytest.importorskip("pexpect")
    arguments = ["-m", "quizzer", "--bank", str(write_bank({"t/q.md": FIXED})), "practice", "t"]
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    child = pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", timeout=60)
    for keys, reply in [
        ("?", "Divide"),
        ("32\x1b[D.\r", "Correct"),
        ("\x1b[A\r", "Incorrect"),
        ("\t", "Solution"),
        ("\r", "2 · "),
    ]:
        child.expect(r"\x1b\[\?2004h")  # The editor has the terminal.
        child.send(keys)
        child.expect(reply)
    child.expect(r"\x1b\[\?2004h")
    child.sendintr()
    child.expect("1/4 points")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


DERIVATION = """
# Slope
## d: Differentiate.
- formula: `"2*x + 1"`
- variables: `{"x": (-3, 3)}`
- start: `"d/dx(x*(x + 1))"`
"""


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("d/dx(x*(x + 1))\nd/dx(x^2 + x)\n2x +\n2x + 1", "1 of 1 right"),
        ("d/dx(x^2 + x)\n2x + 2", "Line 2 does not follow"),
        ("d/dx(x*(x + 1))\n\n", "0 of 1 right"),
    ],
)
def test_a_derivation_is_taken_a_line_at_a_time(cli, write_bank, lines, said):
    bank = write_bank({"t/q.md": DERIVATION})
    assert said in cli("--bank", bank, "practice", "t", "--count", 1, typed=lines).stdout


def test_a_derivation_shows_its_start_as_maths_and_acknowledges_each_line(cli, write_bank):
    bank = write_bank({"t/q.md": DERIVATION})
    shown = cli("--bank", bank, "practice", "t", "--count", 1, typed="d/dx(x^2 + x)\n2x + 1").stdout
    assert "(x(x + 1))" in shown
    assert "Follows · read as d/dx(x^2 + x)" in shown
    assert "Correct · read as 2*x + 1\n" in shown
    assert shown.count("one step a line") == 1


def test_a_skip_shows_the_parts_that_the_solution_answers(practise):
    asked, _, after = practise("skip").partition("Skipped")
    before_solution = after.partition("Solution")[0]
    assert ["(1)" in asked, "(2)" in before_solution, "(3)" in before_solution] == [True] * 3


def test_the_place_of_a_fault_in_a_long_answer_is_shown_within_the_screen(practise):
    lines = practise("1 + " * 40 + "甲 + " + "2 + " * 40 + "3").splitlines()
    pointer = next(number for number, line in enumerate(lines) if line.strip() == "^^")
    assert cell_len(lines[pointer - 1].partition("甲")[0]) == lines[pointer].index("^")
    assert cell_len(lines[pointer - 1]) <= 80


def test_an_exported_answer_starts_no_formula_after_a_semicolon(cli, tmp_path):
    given = {"tp": 30, "fp": 10, "fn": 20, "tn": 140}
    entry = {"question": "metrics/precision", "given": given, "answer": "1;=2+2"}
    (tmp_path / "a.json").write_text(json.dumps({"answers": [entry]}), encoding="utf-8")
    cli("grade", "a.json")
    assert "1;'=2+2" in cli("progress", "--csv").stdout
