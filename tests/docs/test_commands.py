"""Every command in the manual is run, but for those in `NOT_RUN`, which are checked as far as they can be."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import click
import pytest

from quizzer.cli import quizzer
from tests.docs.pages import PAGES, ROOT, fenced, shell_blocks, spans

RUN_ELSEWHERE = {"docs/authoring.md"}  # by tests/authoring/test_docs.py
# Pages that share a folder, where each goes on from the one before. What an earlier one ran is not repeated.
SEQUELS = [
    ["docs/exams.md", "docs/exam-results.md", "docs/lms.md"],
    ["docs/students.md", "docs/students.zh.md"],
]
ALONE = [page for page in PAGES if shell_blocks(page) and page not in RUN_ELSEWHERE.union(*SEQUELS)]

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section
Ada,1,0429,ada,A
李明,2,0731,li,A
José,3,1105,jose,B
王芳,4,1812,wang,B
"""


def reached(words):
    """The context of the command that these words name, and the words that are left for it."""
    context, words = click.Context(quizzer, info_name="quizzer"), list(words)
    while words[:1] in (["--lang"], ["--bank"], ["--student"]):
        del words[:2]
    while isinstance(context.command, click.Group) and words and re.fullmatch("[a-z]+", words[0]):
        command = context.command.get_command(context, words[0])
        assert command, f"{context.command_path} has no command {words[0]}"
        context = click.Context(command, context, words.pop(0))
    return context, words


def parses(words):
    context, rest = reached(words[1:])
    context.command.make_context(context.info_name, rest, context.parent)


def has_targets(words):
    assert set(words[1:]) <= set(re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text("utf-8")))


def installs_this_project(words):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    found = re.fullmatch(r"\.(?:\[(.*)\])?|quizzer(?:\[(.*)\])? @ git\+\S+", words[-1])
    assert found, "Install from a path or a git URL: the bare name is someone else's."
    assert set(re.findall(r"\w+", found[1] or found[2] or "")) <= set(project["optional-dependencies"])


def has_module(words):
    assert find_spec(words[2])


def has_route(words):
    from quizzer.web.routes.api import router

    method = "POST" if {"--json", "-d"} & set(words) else "GET"
    assert any(one.path == urlsplit(words[-1]).path and method in one.methods for one in router.routes)


NOT_RUN = {
    "make": has_targets,
    "pipx install": installs_this_project,
    "uv tool install": installs_this_project,
    "python -m": has_module,  # benchmarks, and generators that have tests of their own
    "quizzer serve": parses,
    "curl": has_route,
}
REMOTE = "export QUIZZER_DATABASE_URL="  # The rest of its block is only parsed.


class Reader:
    """Follows the pages in a scratch folder, and does by hand what they take for granted."""

    def __init__(self, cli, monkeypatch):
        self.cli, self.monkeypatch = cli, monkeypatch
        shutil.copytree(ROOT / "examples", "examples")

    def follow(self, page, done):
        for block in shell_blocks(page):
            is_remote = False
            for step in block:
                line = " ".join(step.words)
                checks = [check for start, check in NOT_RUN.items() if f"{line} ".startswith(f"{start} ")]
                if line.startswith(REMOTE):
                    is_remote = True
                elif checks or is_remote:
                    [*checks, parses][0](step.words)
                elif step not in done:
                    self.run(step, page)

    def run(self, step, page):
        program, *arguments = step.words
        if program == "export":
            self.monkeypatch.setenv(*arguments[0].split("=", 1))
            return
        assert program == "quizzer", f"{page} shows {program}: run it here, or add it to NOT_RUN"
        if "--variants" in arguments:  # Hundreds of variants would take as long as all the rest.
            arguments[arguments.index("--variants") + 1] = "1"
        output = self.cli(*(self.supplied(word, page) for word in arguments), typed=step.typed).stdout
        assert "".join(step.shown.split()) in "".join(output.split()), output

    def supplied(self, word, page):
        """Makes a file that the reader would have. An id that stands for one of theirs becomes a real one."""
        if word == "mine.json":
            Path(word).write_text(fenced(page, "json")[1], encoding="utf-8")
        elif word == "exported.csv":
            Path(word).write_text(CANVAS, encoding="utf-8")
        elif word == "handed-in/":
            Path(word).mkdir()
            for submission in self.cli.json("exam", "key", "midterm"):
                submission["answers"][0]["answer"] = "about half"
                Path(word, f"{submission['student']}.json").write_text(json.dumps(submission), "utf-8")
        elif word == "print":  # The ways to print are alternatives, and none overwrites another.
            shutil.rmtree("midterm-papers", ignore_errors=True)
        elif word == "g1a2b3c4d":
            return self.cli.json("exam", "review", "midterm")["groups"][0]["id"]
        elif word == "3.w1":
            return "1.p"
        return word


@pytest.mark.parametrize("pages", [*SEQUELS, *([page] for page in ALONE)], ids=lambda pages: pages[0])
def test_the_commands_run_as_written(cli, monkeypatch, pages):
    reader, done = Reader(cli, monkeypatch), []
    for page in pages:
        reader.follow(page, done)
        done += [step for block in shell_blocks(page) for step in block]


@pytest.mark.parametrize("page", PAGES)
def test_commands_in_prose_and_help_name_real_commands_and_options(page):
    mentions = [span.content for span in spans(page) if span.type == "code_inline"]
    mentions += [line for block in fenced(page, "text") for line in block.splitlines()]
    for mention in mentions:
        if mention.startswith("quizzer "):
            context, rest = reached(shlex.split(mention)[1:])
            known = {name for option in context.command.get_params(context) for name in option.opts}
            assert set(re.findall(r"--[a-z-]+", " ".join(rest))) <= {*known, "--lang", "--bank"}, mention


# What each shell does on Tab, once the manual's line has run.
PRESS_TAB = {
    "bash": "COMP_WORDS=(quizzer practice metrics/pre); COMP_CWORD=2;"
    " _quizzer_completion quizzer; echo $COMPREPLY",
    "zsh": "compadd() { echo $completions };"
    " words=(quizzer practice metrics/pre); CURRENT=3; $_comps[quizzer]",
    "fish": "complete -C 'quizzer practice metrics/pre'",
}
FIRST = {"zsh": "autoload -U compinit; compinit -D -u"}


@pytest.mark.parametrize("shell", list(filter(shutil.which, PRESS_TAB)))
def test_tab_completion_works_as_set_up(shell, tmp_path):
    (line,) = {*fenced("docs/students.md", shell), *fenced("docs/students.zh.md", shell)}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = "\n".join([FIRST.get(shell, ""), line, PRESS_TAB[shell]])
    environment = {**os.environ, "PATH": path, "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", script], env=environment, capture_output=True, encoding="utf-8")
    assert done.stdout.split() == ["metrics/precision"], done.stderr
