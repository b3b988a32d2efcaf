"""Finding one's way: lists, help, and Tab in a shell."""

import os
import subprocess
import sys

import pytest
from click.shell_completion import ShellComplete
from rich.cells import cell_len

from quizzer.bank import open_bank
from quizzer.cli import quizzer
from quizzer.study.course import COURSE
from tests.questions import FRUIT

SECRET = "---\ntags: exam-only\n---\n# Secret\n## x: x?\n- answer: `2`"


def test_topics_come_in_course_order_and_other_banks_follow(cli, write_bank):
    assert sorted(COURSE) == open_bank().topics
    assert [one["topic"] for one in cli.json("learn")] == list(COURSE)
    bank = write_bank({"apples/q.md": FRUIT})
    assert [one["topic"] for one in cli.json("progress", "--bank", bank)["topics"]] == [*COURSE, "apples"]
    listed = cli.json("list", "apples", "high-dimensions/curse", "metrics/f1", "--bank", bank)
    assert [one["topic"] for one in listed] == ["metrics", "high-dimensions", "apples"]


def test_the_list_parses_only_what_has_changed(cli, write_bank, home, monkeypatch):
    def titles(code=0):
        return [one["title"] for one in cli.json("--bank", bank, "list", "t", code=code)]

    question = "# {}\n## x: x?\n- answer: `2`"
    bank = write_bank({"t/q.md": question.format("One")})
    assert titles() == ["One"]
    with monkeypatch.context() as patch:
        patch.delattr("quizzer.bank.catalogue.parse_question")
        assert titles() == ["One"]
    write_bank({"t/q.md": question.format("Two")})
    assert titles() == ["Two"]
    (home / "cache" / "contents.json").write_bytes(b'{"t/q": {"digest": "\xff')
    assert titles() == ["Two"]
    write_bank({"t/q.md": "# Broken"})
    assert titles(code=1) == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_list_breaks_no_id_on_a_narrow_screen(cli, monkeypatch, language):
    monkeypatch.setenv("COLUMNS", "60")
    shown = cli("--lang", language, "list", "high-dimensions").stdout
    assert {one["id"] for one in cli.json("list", "high-dimensions")} <= set(shown.split())
    assert max(map(cell_len, shown.splitlines())) <= 60


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--lang", "zh", "practice", "--cont"], "是不是想写"),
        (["practice", "--lang=zh", "--count", "x"], "取值无效"),
        (["grade", "--lang", "ZH"], "缺少参数"),
        (["--lang", "zh", "--bank", "nowhere", "list"], "不存在"),
    ],
)
def test_a_mistyped_command_is_answered_in_the_chosen_language(cli, arguments, said):
    shown = cli(*arguments, code=2).stderr
    assert said in shown
    assert not {"Usage:", "Error:", "Try"} & set(shown.split())
    assert "Error: Missing argument" in cli("grade", code=2).stderr


def test_chinese_help_fits_sixty_columns_and_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "quizzer", "plan", "--help"]
    environment = {**os.environ, "LC_ALL": "zh_CN.UTF-8", "COLUMNS": "60"}
    result = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=True)
    assert ["用法" in result.stdout, "Options" in result.stdout] == [True, False]
    assert max(map(cell_len, result.stdout.splitlines())) <= 60
    assert not {"numpy", "sqlalchemy"} & set(result.stderr.split())


def test_a_chinese_argument_is_read_in_an_ascii_locale():
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "quizzer", "练习"]
    assert "练习" in subprocess.run(command, env=environment, capture_output=True, encoding="utf-8").stderr


def test_tab_completes_commands_topics_and_questions_but_no_exam_question(write_bank):
    def offered(*words):
        completer = ShellComplete(quizzer, {}, "quizzer", "_QUIZZER_COMPLETE")
        return [item.value for item in completer.get_completions(list(words[:-1]), words[-1])]

    assert offered("pr") == ["practice", "progress", "preview"]
    assert offered("practice", "l") == ["learning-basics", "logistic-regression", "losses-activations"]
    assert offered("practice", "svm", "metrics/pre") == ["metrics/precision"]
    assert offered("learn", "me") == ["metrics"]
    assert offered("derive", "svm-d") == ["svm-dual"]
    bank = str(write_bank({"t/open.md": FRUIT, "t/secret.md": SECRET}))
    assert offered("--bank", bank, "worksheet", "t") == ["t", "t/open"]
