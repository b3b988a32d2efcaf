import time

import pytest

from quizzer.authoring.check import check_question
from quizzer.authoring.starting import KINDS
from quizzer.bank import Bank
from tests.questions import TWO_STEPS


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_starts_as_a_sound_question(cli, tmp_path, kind, language):
    cli("--lang", language, "bank", "new", "t/q", "--kind", kind)
    bank = Bank([tmp_path])
    assert bank.question("t/q").languages == [language]
    assert check_question("t/q", bank.entries["t/q"], 12) == []


def test_a_copy_keeps_the_translation_and_drops_former_ids(cli, write_bank):
    files = {"t/q.md": "---\ntags: [optional]\nformerly: t/old\n---" + TWO_STEPS, "t/q.zh.md": "# 两步"}
    folder = write_bank(files)
    cli("--bank", folder, "bank", "new", "t/copy", "--from", "t/q", "--exam-only")
    copy = Bank([folder]).question("t/copy")
    assert (copy.tags, copy.formerly, copy.title("zh")) == ({"optional", "exam-only"}, (), "两步")


@pytest.mark.parametrize(
    "name", ["example/error-rate", "metrics/precision", "../q", "t/_q", "t/q.zh", "t/a:b"]
)
def test_nothing_is_overwritten_or_misplaced(cli, tmp_path, name):
    cli("bank", "init", "mine")
    cli("bank", "init", "mine", code=2)
    cli("--bank", "mine", "bank", "new", name, code=2)
    assert sorted(path.name for path in tmp_path.rglob("*.md")) == ["README.md", "error-rate.md"]


def test_preview_shows_mistakes_and_marks_an_answer(cli):
    arguments = "preview", "metrics/precision", "--given", "tp=30, FP=10, fn=20", "-a", "0.6"
    shown = cli.json(*arguments)
    assert (shown["parts"][0]["key"], shown["parts"][0]["mistakes"]["recall"]) == ("0.75", "0.6")
    assert shown["marks"] == [{"name": "p", "verdict": "incorrect", "score": 0, "mistake": "recall"}]
    assert "recall = 0.6" in cli(*arguments).stdout


def test_preview_names_the_seed_that_repeats_it(cli):
    first = cli.json("preview", "metrics/precision")
    assert cli.json("preview", "metrics/precision", "--seed", first["seed"]) == first


def test_watch_follows_edits_and_outlives_a_fault(cli, write_bank, monkeypatch):
    path = write_bank({"t/q.md": TWO_STEPS}) / "t" / "q.md"
    edits = [TWO_STEPS.replace("@eta", "@etta"), TWO_STEPS.replace("Two steps", "Mended again")]

    def edit(_seconds):
        if not edits:
            raise KeyboardInterrupt
        path.write_text(edits.pop(0), encoding="utf-8")

    monkeypatch.setattr(time, "sleep", edit)
    shown = cli("preview", path, "--watch").output
    assert shown.index("Two steps") < shown.index("Did you mean eta?") < shown.index("Mended again")
