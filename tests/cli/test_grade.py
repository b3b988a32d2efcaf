import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.questions import TWO_STEPS, TWO_STEPS_GIVEN

EXAMPLE = Path(__file__).parents[2] / "examples" / "answers.json"
PRECISION = {"question": "metrics/precision", "given": {"tp": 30, "fp": 10, "fn": 20, "tn": 140}}


def save(document, name="answers.json"):
    text = document if isinstance(document, str) else json.dumps(document, indent=1)
    Path(name).write_text(text, encoding="utf-8")
    return name


def verdicts(report):
    return [p["verdict"] for one in report["submissions"] for item in one["items"] for p in item["parts"]]


def test_the_example_grades_and_is_recorded_once(each_database, cli):
    first = cli.json("grade", EXAMPLE)
    assert first == cli.json("grade", EXAMPLE)
    assert cli.json("progress")["attempts"] == 3
    submission = first["submissions"][0]
    assert (submission["student"], submission["score"], submission["max_score"]) == (None, 4, 6)
    assert submission["items"][1]["parts"][0]["mistake"] == "recall"


def test_the_report_speaks_both_languages(cli):
    assert "Mistake: recall" in cli("grade", EXAMPLE).stdout
    assert "召回率" in cli("--lang", "zh", "grade", EXAMPLE).stdout


def test_bad_entries_are_placed_and_the_rest_graded(cli):
    entries = [
        PRECISION | {"question": "metrics/precison", "answer": "3/4"},
        PRECISION | {"answer": 0.75},
        PRECISION | {"given": {"tp": 0, "fp": 0, "fn": 1, "tn": 1}, "answer": "0"},
        PRECISION | {"anwser": "1"},
        "3/4",
    ]
    text = '{"answers": [\n' + ",\n".join(map(json.dumps, entries)) + "]}"
    report = cli.json("grade", save(text), code=1)
    assert verdicts(report) == ["correct"]
    assert [(one["place"], one["line"]) for one in report["problems"]] == [
        (f"answers[{index}]", index + 2) for index in (0, 2, 3, 4)
    ]
    assert "Did you mean metrics/precision?" in report["problems"][0]["message"]
    assert "Did you mean answer?" in report["problems"][2]["message"]


def test_broken_json_names_its_line(cli):
    assert "line 3" in cli("grade", save('{"answers": [\n{"item": 1,\n"answer": 3/4}]}'), code=2).stderr


@pytest.mark.parametrize(
    "text", ["", "[]", "7", "[" * 100_000, '{"answers": 1e999999999999999999999}'], ids=len
)
def test_a_useless_file_gets_a_message(cli, text):
    assert cli.json("grade", save(text), code=2)["problems"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_encodings_and_letter_case(cli, encoding):
    document = {"Student": "张三", "ANSWERS": [PRECISION | {"Answer": "３／４"}]}
    Path("a.json").write_bytes(json.dumps(document, ensure_ascii=False).encode(encoding))
    report = cli.json("grade", "a.json")
    assert (report["submissions"][0]["student"], verdicts(report)) == ("张三", ["correct"])
    assert cli.json("--student", "张三", "progress")["attempts"] == 1
    assert cli.json("progress")["attempts"] == 0


@pytest.mark.parametrize("latex", [r"\frac{3}{4}", r"\\frac{3}{4}", r"\left(3 \times 0.25\right)"])
def test_latex_with_or_without_doubled_backslashes(cli, latex):
    text = json.dumps({"answers": [PRECISION | {"answer": "X"}]}).replace("X", latex)
    assert verdicts(cli.json("grade", save(text))) == ["correct"]


def test_a_code_fence_is_ignored(cli):
    text = json.dumps({"answers": [PRECISION | {"answer": "3/4"}]})
    assert verdicts(cli.json("grade", save(f"```json\n{text}\n```\n"))) == ["correct"]


def test_the_report_says_what_is_new(cli):
    assert "3 new, 0 already" in cli("grade", EXAMPLE).stdout
    assert "0 new, 3 already" in cli("grade", EXAMPLE).stdout


def test_practice_loads_no_exam_or_spreadsheet_code():
    script = (
        "import sys; from quizzer.cli import quizzer; quizzer(['grade', sys.argv[1]], standalone_mode=False);"
        "print([name for name in sys.modules if name.startswith(('quizzer.exams.', 'openpyxl'))])"
    )
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script, EXAMPLE], capture_output=True, check=True
    )
    assert run.stdout.splitlines()[-1] == b"['quizzer.exams.intake']"


def test_an_answer_given_twice_is_not_guessed(cli):
    text = json.dumps({"answers": [PRECISION | {"answer": "1", "X": "3/4"}]}).replace("X", "answer")
    assert "twice" in cli("grade", save(text), code=2).stderr


def test_a_misspelt_part_costs_only_that_part(cli, write_bank):
    bank = write_bank({"t/q.md": TWO_STEPS})
    entry = {"question": "t/q", "given": TWO_STEPS_GIVEN, "answer": {"W1": 3.2, "g11": "8.8"}}
    report = cli.json("--bank", bank, "grade", save({"answers": [entry]}), code=1)
    assert verdicts(report) == ["correct", "blank", "blank"]
    assert "Did you mean g1?" in report["problems"][0]["message"]


@pytest.fixture
def worksheet(cli, write_bank):
    """The answers file of two items whose key is 42, from a bank that is then changed."""
    source = "# T\n```python\na = choice(21)\n```\n## x: Twice @a?\n- answer: `2 * a`"
    cli("--bank", write_bank({"t/q.md": source}), "worksheet", "t", "--count", 2)
    write_bank({"t/q.md": source.replace("2 *", "3 *")})
    return json.loads(Path("answers.json").read_text(encoding="utf-8"))


def test_an_edited_worksheet_adds_only_what_changed(cli, worksheet):
    assert "Twice 21?" in Path("worksheet.txt").read_text(encoding="utf-8")
    for typed, score, attempts in [(("", ""), 0, 0), (("42", "63"), 1, 2), (("42", "42"), 2, 3)]:
        for entry, answer in zip(worksheet["answers"], typed, strict=True):
            entry["answer"] = answer
        assert cli.json("--bank", "bank", "grade", save(worksheet))["submissions"][0]["score"] == score
        assert cli.json("progress")["attempts"] == attempts


def test_a_paper_is_never_graded_from_the_files_numbers(cli, worksheet):
    own = {"question": "t/q", "given": {"a": 1}, "answer": "2"}
    worksheet["answers"] = [own | {"item": 1}, own]
    report = cli.json("--bank", "bank", "grade", save(worksheet), code=1)
    assert verdicts(report) == ["incorrect", "blank"]
    assert len(report["problems"]) == 2


def test_a_second_worksheet_overwrites_nothing(cli, worksheet):
    assert cli.json("worksheet", "metrics", "--count", 1)["answers"] == "answers-2.json"
    assert json.loads(Path("answers.json").read_text(encoding="utf-8")) == worksheet


def test_another_students_paper_is_refused(cli):
    paper = cli.json("worksheet", "metrics", "--student", "0731")["paper"]
    said = cli("grade", save({"student": 731, "paper": paper.lower(), "answers": []}), code=2).stderr
    assert "another student" in said
    assert "Did you mean 0731?" in said
