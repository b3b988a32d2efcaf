"""Cutting a question's Markdown into front matter, title, code, sections and directives."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from quizzer.bank.faults import Fault, Place
from quizzer.common.language import say

# Possessive throughout, so that a long line is read once.
_FENCE = re.compile(r"\s*+(`{3,}+|~{3,}+)\s*+([^`\s]*+)[^`]*+")
_HEADING = re.compile(r"\s*+(#{1,2})(?!#)\s*+(\S.*)")
_FIELD = re.compile(r"\s*+([\w-]++)\s*+[:：](.*)")
_BULLET = re.compile(r"\s*+[-*+]\s++(.*)")
_DIRECTIVE = re.compile(r"\s*+([-*+])\s*+(\w[\w-]*+)(?:\s++(\w[\w.-]*+))?\s*+[:：]\s*+(.*)")
_CODE_FENCES = ("python", "py", "python3")


class Block(NamedTuple):
    text: str
    place: Place


class Line(NamedTuple):
    text: str
    place: Place
    fenced: bool


@dataclass(frozen=True)
class Section:
    heading: Block
    lines: list[Line] = field(default_factory=list)


class Directive(NamedTuple):
    word: str
    name: str
    body: Block


@dataclass(frozen=True)
class Layout:
    front: dict[str, Block]
    title: Block | None
    code: Block
    text: Block
    sections: list[Section]


def joined(lines: list[Line], empty_at: Place) -> Block:
    filled = [index for index, line in enumerate(lines) if line.text]
    if not filled:
        return Block("", empty_at)
    kept = lines[filled[0] : filled[-1] + 1]
    return Block("\n".join([line.text for line in kept]).lstrip(), kept[0].place)


def _front_matter(lines: list[str], file: str, faults: list[Fault]) -> tuple[dict[str, Block], int]:
    """The fields, and the index of the first line after them."""
    start = next((index for index, line in enumerate(lines) if line), 0)
    if lines[start].strip() != "---":
        return {}, 0
    front: dict[str, Block] = {}
    last = ""
    for index in range(start + 1, len(lines)):
        line, place = lines[index].strip(), Place(file, index + 1)
        if line == "---":
            return front, index + 1
        if entry := _FIELD.fullmatch(line):
            last = entry[1].lower()
            earlier = front[last].text + "," if last in front else ""
            front[last] = Block(earlier + entry[2].strip(), place)
        elif last and (item := _BULLET.fullmatch(line)):
            front[last] = Block(f"{front[last].text},{item[1]}", front[last].place)
        elif line and not line.startswith("#"):
            faults.append(Fault(place, say("write front matter as `name: value`", "文件头请写成 `名称: 值`")))
    faults.append(
        Fault(Place(file, start + 1), say("close the front matter with ---", "文件头须以 --- 结束"))
    )
    return front, len(lines)


def list_of(block: Block | None) -> list[str]:
    """A front-matter value as a list, whether written with commas or as YAML."""
    return re.findall(r"[^\s,，、;；\[\]\"']+", block.text) if block else []


def _scan(lines: list[str], start: int, file: str, faults: list[Fault]) -> Iterator[Line]:
    opening: Block | None = None
    for index in range(start, len(lines)):
        text, place = lines[index], Place(file, index + 1)
        fence = _FENCE.fullmatch(text)
        yield Line(text, place, bool(opening or fence))
        if fence and opening is None:
            opening = Block(fence[1], place)
        elif fence and opening and fence[1].startswith(opening.text) and not fence[2]:
            opening = None
    if opening:
        faults.append(Fault(opening.place, say("this ``` block is never closed", "这个 ``` 代码块没有结束")))


def _take_code(lines: list[Line], empty_at: Place) -> tuple[Block, list[Line]]:
    """The first Python block, and the other lines with blanks in its place."""
    for start, line in enumerate(lines):
        fence = _FENCE.fullmatch(line.text)
        if fence and fence[2].lower() in _CODE_FENCES:
            ends = (end for end in range(start + 1, len(lines)) if _FENCE.fullmatch(lines[end].text))
            end = next(ends, len(lines))
            code = Block("\n".join(line.text for line in lines[start + 1 : end]), line.place.down(1))
            blanks = [Line("", line.place, False) for line in lines[start : end + 1]]
            return code, lines[:start] + blanks + lines[end + 1 :]
    return Block("", empty_at), lines


def read_layout(source: str, file: str, faults: list[Fault]) -> Layout:
    lines = [line.rstrip() for line in source.replace("\xa0", " ").replace("\u200b", "").split("\n")]
    front, start = _front_matter(lines, file, faults)
    top = Place(file, 1)
    title: Block | None = None
    sections = [Section(Block("", top))]
    for line in _scan(lines, start, file, faults):
        heading = None if line.fenced else _HEADING.fullmatch(line.text)
        if heading and heading[1] == "##":
            sections.append(Section(Block(heading[2], line.place)))
        elif heading and title is None and len(sections) == 1:
            title = Block(heading[2], line.place)
            sections[0].lines.append(Line("", line.place, False))
        else:
            sections[-1].lines.append(line)
    code, text = _take_code(sections[0].lines, top)
    return Layout(front, title, code, joined(text, top), sections[1:])


def _continued(first: str, place: Place, rest: list[Line]) -> Block:
    if not rest:
        return Block(first, place)
    lines = [Line(line.text.strip(), line.place, line.fenced) for line in rest]
    return joined([Line(first, place, False), *lines], place)


def split_directives(lines: list[Line], words: Container[str]) -> tuple[list[Line], list[Directive]]:
    """The lines before the first directive, and the directives.

    A dash and any lower-case word count as one, so a misspelt directive is a fault, never shown as text.
    """
    starts = [
        (index, match)
        for index, line in enumerate(lines)
        if not line.fenced
        and (match := _DIRECTIVE.fullmatch(line.text))
        and (match[2].lower() in words or (match[1] == "-" and re.fullmatch("[a-z][a-z-]+", match[2])))
    ]
    ends = [index for index, _ in starts] + [len(lines)]
    directives = [
        Directive(
            match[2].lower(), match[3] or "", _continued(match[4], lines[at].place, lines[at + 1 : end])
        )
        for (at, match), end in zip(starts, ends[1:], strict=True)
    ]
    return lines[: ends[0]], directives


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def split_items(lines: list[Line]) -> list[Block]:
    """The items of a plain list."""
    starts = [(index, match) for index, line in enumerate(lines) if (match := _BULLET.fullmatch(line.text))]
    margin = min((_indent(lines[index].text) for index, _ in starts), default=0)
    starts = [(index, match) for index, match in starts if _indent(lines[index].text) < margin + 2]
    ends = [index for index, _ in starts[1:]] + [len(lines)]
    return [
        _continued(match[1], lines[at].place, lines[at + 1 : end])
        for (at, match), end in zip(starts, ends, strict=False)
    ]


def split_code(body: Block) -> tuple[str | None, Block]:
    """The `code` that a directive begins with, if any, and the text after it."""
    match = re.match(r"`([^`]*)`\s*", body.text)
    if not match:
        return None, body
    return match[1], Block(body.text[match.end() :], body.place.down(match[0].count("\n")))
