import re
import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest

from quizzer.bank import open_bank
from tests.docs.pages import PAGES, ROOT, anchors, links, spans


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    broken = []
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = ((ROOT / page).parent / unquote(link.path)).resolve() if link.path else ROOT / page
            if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors(target)):
                broken.append(link.geturl())
    assert not broken


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


def test_the_size_of_the_bank_is_as_stated():
    bank, readme = open_bank(), (ROOT / "README.md").read_text("utf-8")
    assert f"{len(bank.ids)} questions on {len(bank.topics)} topics" in readme


@pytest.mark.parametrize("page", ["docs/architecture.md", "docs/contributing.md"])
def test_the_files_that_contributors_are_sent_to_exist(page):
    named = [span.content for span in spans(page) if span.type == "code_inline"]
    paths = [name for name in named if re.fullmatch(r"(quizzer|engine|db|tests|\.ci)/[a-z_/.]*", name)]
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_command_reference_is_current(tmp_path):
    # In a process of its own, since a command's help is worded in the language of its first import.
    subprocess.run([sys.executable, "-m", "quizzer.cli.reference", tmp_path / "commands.md"], check=True)
    fresh, kept = ((folder / "commands.md").read_text("utf-8") for folder in (tmp_path, ROOT / "docs"))
    is_current = fresh == kept
    assert is_current, "run: python -m quizzer.cli.reference docs/commands.md"
