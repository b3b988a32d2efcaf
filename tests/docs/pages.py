"""The manual's pages, cut into commands, links and headings."""

import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))]


class Step(NamedTuple):
    words: list[str]
    typed: str = ""
    shown: str = ""


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def fenced(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def spans(page):
    return [child for token in tokens(page) if token.type == "inline" for child in token.children]


def _transcript(block):
    for exchange in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = exchange.partition("\n")
        typed = "".join(re.findall(r"(?m)^\d*> (.*\n)", shown))
        yield Step(shlex.split(command, comments=True), typed, shown)


def _script(block):
    lines = (shlex.split(line, comments=True) for line in block.replace("\\\n", " ").splitlines())
    return [Step(words) for words in lines if words]


def shell_blocks(page):
    """The steps of each block, in order."""
    readers = {"sh": _script, "console": _transcript}
    return [list(readers[one.info](one.content)) for one in tokens(page) if one.info in readers]


def links(page):
    html = [token.content for token in (*tokens(page), *spans(page)) if token.type.startswith("html_")]
    found = [span.attrs.get("href") or span.attrs.get("src") for span in spans(page)]
    return [*filter(None, found), *re.findall(r'(?:src|href)="([^"]+)"', "".join(html))]


def anchors(page):
    """As GitHub names the headings."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    titles = (inline.content for opening, inline in pairs if opening.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
