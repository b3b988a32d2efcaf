import time
from pathlib import Path

import pytest

from quizzer.authoring.check import check_question, check_sheet, plan_check
from quizzer.authoring.workers import in_parallel
from quizzer.bank.catalogue import bundled_folder, is_sheet, scan
from quizzer.common.language import speaking
from tests.questions import FRUIT, TWO_STEPS

EXAMPLES = Path(__file__).parents[2] / "examples" / "bank"
DRAWN = "# T\n```python\na, b = integers(2, 60), integers(2, 60)\n{}\n```\nTake @a and @b.{}\n## x: x?\n{}\n"


def written(answer="- answer: `a * b`", code="", text=""):
    """The code is on line 4, the text on line 6, and the answer on line 8."""
    return DRAWN.format(code, text, answer)


@pytest.fixture
def check(write_bank):
    def run(source, zh=None, draws=24):
        folder = write_bank({"t/q.md": source} | ({"t/q.zh.md": zh} if zh else {}))
        return check_question("t/q", scan(folder)["t/q"], draws)

    return run


@pytest.mark.parametrize(
    ("source", "line", "said"),
    [
        (written(code="c = sqr(a)"), 4, "Did you mean sqrt?"),
        (written(text=r" $\frca{1}{2}$"), 6, r"Did you mean \frac?"),
        (written(text=r" Use \alpha."), 6, "would be shown as it is"),
        (written(text=" @c"), 6, "`@c` is not defined"),
        (written("- hint: None."), 7, "has no answer"),
        (written(code="c = 1 / (a % 2)"), 4, "% of draws fail: division by zero"),
        (written(code="c = ln(-a)"), 4, "no variant can be drawn"),
        (written(code="require(a < 0)"), 4, "no variant can be drawn"),
        (written("- answer: `a * b`\n- mistake same: `b * a` No."), 9, "cannot be told from the key"),
        (written("- answer: `a * b` to some places"), 8, "mend the key"),
        (written('- formula: `"ln(-1 - z^2)"`\n- variables: `{"z": (-1, 1)}`'), 8, "mend the key"),
        (
            written('- formula: `"z"`\n- variables: `{"z": (1, 2)}`\n- mistake m: `"z +"` No.'),
            10,
            "cannot be read",
        ),
        (written("- right one: @a\n- wrong two: @(a + 0)"), 9, "read the same"),
        (written("- answer: `a * b`\n- hint: @(a / 0)"), 9, "cannot be shown"),
        (written("- answer: `c * b`", "c = a / 7", " @(round(c, 1))"), 6, "shown rounded"),
        (written(code="c = choice(1, 'one')"), 1, "do not bring this variant back"),
        (written(code="c = figure(line([1], [1e200]))", text="\n\n@c"), 6, "figure cannot be drawn"),
        (written() + '## Tests\n- `{"a": 2, "b": 3}` `"5"` correct', 10, "but is marked incorrect"),
        (written() + '## Tests\n- `{"a": 2}` `"5"` correct', 10, "also needs: b"),
        (written() + '## Tests\n- `{"a": 2, "b": 3}` `"6"` corect', 10, "Did you mean correct?"),
        (written(text="\ntags: exam-only"), 7, "tags belong"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_errors(check, source, line, said):
    [error] = [finding for finding in check(source) if not finding.is_warning]
    assert (error.place.line, said in error.message) == (line, True), error


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("# T\n```python\na = choice(2, 3)\n```\n@a\n## x: x?\n- answer: `a * 2`", "only 2 distinct"),
        (written("- answer: `5000 + a / b / 100`"), "passes 100% of variants"),
        (written("- answer: `a * b`\n- mistake m: `-a` No.\n- mistake n: `0 - a` No."), "never be told"),
        (written(text=" @(a / 7)"), "but is rounded"),
        (written() + "## Phrases\n- spare: Spare", "nothing inserts the phrase `spare`"),
        (written(text=' @("up" if a > 30 else "down")') + "## Phrases\n- up: Up", "no phrase `down`"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_warnings(check, source, said):
    [warning] = check(source)
    assert warning.is_warning and said in warning.message


def test_faults_of_every_kind_come_at_once(check):
    answer = "- answer: `a * b`\n- mistake same: `b * a` No.\n- hnt: H\n## y: y?\n- answer: `ln(-a)`"
    found = check(written(answer, "c = (a +\nd = sqr(c)", r" @c @e $\alpah$"))
    assert [finding.place.line for finding in found] == [4, 5, 7, 7, 10, 11, 13]


def test_a_failing_draw_comes_with_values_that_reproduce_it(check, cli, tmp_path):
    [finding] = check(written(code="c = 1 / (a % 3)"))
    assert finding.given["a"] % 3 == 0
    values = str(finding).partition("with ")[2]
    assert "division by zero" in cli("preview", finding.place.file, "--given", values, code=2).stderr


def test_a_translation_must_match_its_original(check):
    source = written("- answer: `a * b`\n- mistake sum: `a + b` No.\n## y: y?\n- answer: `a`\n- hint: H")
    found = check(source, "# 题\n取 @a 和 @a。\n## x: x？\n- mistake summ: 不对。\n")
    assert all(finding.place.file.endswith("q.zh.md") for finding in found)
    assert sorted(finding.message for finding in found) == [
        "the original also inserts `b`; add it here",
        "the original lacks the mistake `summ` of `x`; rename or remove it. Did you mean sum?",
        "the translation lacks the mistake `sum` of `x`; add it",
        "the translation lacks the part `y`; add it",
    ]


def test_findings_are_in_the_users_language(check):
    with speaking("zh"):
        assert "除数为零" in check(written(code="c = a / 0"))[0].message


def test_the_command_checks_files_sheets_and_ids(cli, write_bank, monkeypatch):
    files = {
        "t/q.md": TWO_STEPS,
        "t/q_zh.md": "# 两步\n## w1: 多少？",
        "t/r.md.txt": FRUIT,
        "t/notes.docx": "x",
        "t/_learn.md": "---\nafter: metrix\n---\n# T\n$\\sqr{2}$",
        "Metrics/precision.md": FRUIT,
    }
    monkeypatch.chdir(write_bank(files))
    report = cli.json("bank", "check", "--draws", 5, code=1)
    assert [(Path(one["file"]).name, one["line"], one["level"]) for one in report["findings"]] == [
        ("precision.md", 1, "error"),
        ("_learn.md", 2, "error"),
        ("_learn.md", 5, "error"),
        ("notes.docx", 1, "warning"),
        ("q_zh.md", 1, "error"),
        ("r.md.txt", 1, "error"),
    ]
    assert report["findings"][4]["message"] == "rename this to t/q.zh.md"


def test_a_job_that_hangs_or_dies_loses_only_itself():
    assert list(in_parallel(time.sleep, [60], 0.1)) == [None]
    assert list(in_parallel(eval, ["1", "__import__('os')._exit(1)", "3"], 60)) == [1, None, 3]


@pytest.mark.parametrize(
    ("folder", "draws"), [(bundled_folder(), 1), (EXAMPLES, 15)], ids=["bundled", "example"]
)
def test_our_own_banks_have_no_error_or_warning(folder, draws):
    plan = plan_check([folder])
    found = list(plan.findings)
    for name, entry in plan.jobs:
        found += check_sheet(entry, plan.topics) if is_sheet(name) else check_question(name, entry, draws)
    assert not "\n".join(map(str, found))


def test_a_folder_of_printed_papers_is_not_a_topic(cli):
    cli("bank", "init", "mine")
    for folder in ("example", "mid-papers"):
        Path("mine", folder).mkdir(exist_ok=True)
        Path("mine", folder, "paper.pdf").write_bytes(b"%PDF")
    (finding,) = cli.json("bank", "check", "mine", "--draws", "50")["findings"]
    assert Path(finding["file"]).parent.name == "example"
