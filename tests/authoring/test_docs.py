import re
import shlex
from pathlib import Path

from quizzer.authoring.check import check_question
from quizzer.authoring.reference import functions_page
from quizzer.bank.catalogue import scan

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    return [found[1:] for found in re.findall(r"(?ms)^(`{3,})(\w+)\n(.*?)^\1$", text)]


def test_the_tutorial_works_as_written(cli, monkeypatch):
    commands = 0
    for language, block in blocks("authoring.md"):
        if language == "markdown":
            Path("screening/specificity.md").write_text(block, encoding="utf-8")
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, *expected = step.splitlines()
            program, *arguments = shlex.split(command)
            if program == "cd":
                monkeypatch.chdir(arguments[0])
                continue
            shown = " ".join(cli(*arguments).stdout.replace("\\", "/").split())
            assert all(line in shown for line in expected), shown
            commands += 1
    assert commands == 8


def test_the_references_examples_are_sound(write_bank):
    first, front, *others, translation, cases = (block for _, block in blocks("question-format.md"))
    files = {f"t/{number}.md": source for number, source in enumerate([front + first + cases, *others])}
    entries = scan(write_bank(files | {"t/0.zh.md": translation}))
    assert len(entries) == 4
    found = [finding for name, entry in entries.items() for finding in check_question(name, entry, 8)]
    assert not "\n".join(map(str, found))


def test_the_list_of_functions_is_current():
    stale = (DOCS / "functions.md").read_text(encoding="utf-8") != functions_page()
    assert not stale, "run: python -m quizzer.authoring.reference docs/functions.md"
