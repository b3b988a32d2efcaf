"""`derived`, `derivation`, their cache on disk, and `quizzer derive`."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from quizzer.bank import derived as module
from quizzer.bank.catalogue import Bank, bundled_folder
from quizzer.bank.derived import derivation, derived, worked
from quizzer.bank.values import CodeError
from quizzer.cli import quizzer
from quizzer_engine.derive import CATALOGUE, derive
from tests.derive.numeric import value


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("QUIZZER_HOME", str(tmp_path))
    worked.cache_clear()
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(quizzer, arguments)


def test_without_values_a_result_is_the_courses():
    assert derived("sigmoid-slope") == "sigma(z)*(1 - sigma(z))"
    assert derived("sigmoid-slope", a=1) == derived("sigmoid-slope")


def test_values_go_in_and_other_parameters_keep_the_courses():
    assert value(derived("sigmoid-slope", a=-2), {"z": 0}) == -0.5
    assert value(derived("decay-update.factor", lam=3, eta=0.1, p=0), {}) == pytest.approx(0.7)
    assert value(derived("two-class-softmax", z_1="z_2", z_2="z_1"), {"z_1": 0, "z_2": 50}) == 1


def test_steps_are_worked_in_the_given_numbers():
    steps = derivation("standardization.mean", c=17, d=5)
    assert "17" in steps.en.splitlines()[-1]
    assert "Var" not in steps.en
    assert steps.en.count("$$") == steps.zh.count("$$") == 6


def test_expectations_keep_their_brackets_when_numbers_go_in():
    steps = derivation("bias-variance", a=2, c=-1, fbar="mu").en.replace(r"\left", "").replace(r"\right", "")
    assert "E[(y_{D} - 2 f + 1)^{2}]" in steps
    assert "- 4 E[e] E[u]" in steps


def test_every_formula_key_of_the_bundled_bank_is_derived():
    bank = Bank([bundled_folder()])
    parts = [part for name in bank.ids for part in bank.question(name).parts]
    keys = [part.answer for part in parts if part.kind in ("formula", "derivation")]
    assert keys
    assert [key.place for key in keys if "derived" not in key.calls or "formula" in key.calls] == []


@pytest.mark.parametrize(
    ("name", "values", "advice"),
    [
        ("sigmoid-slop", {}, "sigmoid-slope"),
        ("svm-dual.balanse", {}, "balance"),
        ("adagrad", {"eat": 1}, "eta"),
    ],
)
def test_a_misspelling_is_refused_with_the_nearest_name(name, values, advice):
    with pytest.raises(CodeError, match=f"Did you mean {advice}"):
        derived(name, **values)


def test_listing_and_a_second_look_do_not_import_sympy(home):
    worked("svm-dual")
    script = (
        "import sys; from quizzer.cli import quizzer\n"
        "for arguments in ['derive'], ['derive', 'svm-dual']: quizzer(arguments, standalone_mode=False)\n"
        "sys.exit('sympy' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, env=os.environ | {"PYTHONUTF8": "1"}
    )
    assert done.returncode == 0, done.stderr
    assert b"Lagrangian" in done.stdout


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:200], lambda data: data.replace(b"1 - sigma", b"1 + sigma")],
)
def test_a_damaged_cache_is_derived_again_and_mended(home, damage):
    worked("sigmoid-slope")
    (path,) = (home / "cache" / "derivations").iterdir()
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    worked.cache_clear()
    assert worked("sigmoid-slope") == derive("sigmoid-slope")
    assert path.read_bytes() == sound


def test_the_cache_is_used_until_the_code_changes(monkeypatch):
    first = worked("logit")
    monkeypatch.setattr(module, "derive", lambda name, general: derive("f1"))
    worked.cache_clear()
    assert worked("logit") == first
    monkeypatch.setattr(module, "_code_digest", lambda: b"another release")
    worked.cache_clear()
    assert worked("logit") == derive("f1")


def test_an_unwritable_cache_does_no_harm(home):
    (home / "cache").write_text("a file where the folder should be")
    assert derived("logit") == "z"


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", CATALOGUE)
def test_the_command_shows_no_raw_latex(name, language):
    result = run("--lang", language, "derive", name)
    assert result.exit_code == 0
    assert getattr(CATALOGUE[name], language) in result.stdout
    assert not set("\\$") & set(result.stdout)


def test_the_command_lists_all_or_a_topic():
    assert [entry["name"] for entry in json.loads(run("derive", "--json").stdout)] == list(CATALOGUE)
    listed = run("derive", "unsupervised").stdout
    assert "optimal-centre" in listed
    assert "svm-dual" not in listed


@pytest.mark.parametrize("typed", ["svm-dual", "SVM dual", "svm_dual", "ｓｖｍ－ｄｕａｌ"])
def test_the_command_gives_json(typed):
    shown = json.loads(run("derive", typed, "--json").stdout)
    assert shown["steps"][-1]["text"] == shown["results"]["result"] == derived("svm-dual")
    assert all(step["reason"] for step in shown["steps"])


def test_the_command_offers_the_nearest_name():
    result = run("derive", "svm-duel", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "Did you mean svm-dual?" in result.stderr
