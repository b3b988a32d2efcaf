"""The examples in the engine's pages and docstrings, and its promise to stand alone."""

import doctest
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["engine.md", "derivations.md"])
def test_the_examples_on_a_page_run(page):
    result = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("module", ["", ".feature_scaling", ".derive"])
def test_the_examples_in_docstrings_run(module):
    result = doctest.testmod(import_module(f"quizzer_engine{module}"))
    assert result.attempted
    assert not result.failed


def test_the_numerical_part_needs_only_numpy():
    script = (
        "import sys; before = set(sys.modules); import quizzer_engine as engine\n"
        "for topic in engine.TOPICS: getattr(engine, topic)\n"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before}\n"
        "print(*sorted(loaded - sys.stdlib_module_names))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["numpy", "quizzer_engine"]
