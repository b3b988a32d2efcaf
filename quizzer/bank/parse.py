"""A question's files to a `Question`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from quizzer.bank.code import Program, compile_expression, compile_program
from quizzer.bank.faults import MAX_FAULTS, Fault, Place, QuestionError, TooManyFaults, fault_at, noting
from quizzer.bank.functions import load_topic
from quizzer.bank.interpreter import Names
from quizzer.bank.layout import Block, Layout, Section, joined, list_of, read_layout, split_code, split_items
from quizzer.bank.parts import PartText, build_part, cut_part, prose_of, sound_directives
from quizzer.bank.question import TAGS, Part, PinnedCase, Prose, Question, Slot, topic_of
from quizzer.bank.template import compile_template
from quizzer.common.errors import suggestion
from quizzer.common.language import LANGUAGES, say

MAX_PARTS = 30
SUFFIXES = (".md", *(f".{language}.md" for language in LANGUAGES))

_SECTIONS = {
    **dict.fromkeys(("solution", "解答", "解析"), "solution"),
    **dict.fromkeys(("phrases", "短语"), "phrases"),
    **dict.fromkeys(("tests", "测试"), "tests"),
}
_FIELDS = ("tags", "formerly", "minutes", "language")
_MISPLACED_TAG = re.compile(r"exam[-_]only|^[ \t]{0,8}tags?[ \t]{0,8}[:：]", re.IGNORECASE | re.MULTILINE)
_PHRASE = re.compile(r"([^:：\n]{1,60})[:：]\s*(.*)", re.DOTALL)


@dataclass
class _Sorted:
    """One file's sections, by what they are."""

    blocks: dict[Slot, Block] = field(default_factory=dict)
    parts: list[PartText] = field(default_factory=list)
    tests: list[Block] = field(default_factory=list)


def _sort_section(section: Section, into: _Sorted, faults: list[Fault]) -> None:
    heading, place = section.heading.text, section.heading.place
    role = _SECTIONS.get(heading.lower().rstrip(":： "))
    if role == "solution":
        if ("solution",) in into.blocks:
            raise fault_at(place, say("there are two solutions; join them", "有两个解答，请合并"))
        into.blocks["solution",] = joined(section.lines, place)
    elif role == "tests":
        into.tests += split_items(section.lines)
    elif role == "phrases":
        for item in split_items(section.lines):
            if phrase := _PHRASE.fullmatch(item.text):
                block = Block(phrase[2], item.place)
                if into.blocks.setdefault(("phrase", phrase[1].strip()), block) is not block:
                    faults.append(Fault(item.place, say("two phrases have this name", "有两个短语同名")))
            else:
                faults.append(Fault(item.place, say("write `- name: text`", "请写成 `- 名称: 文本`")))
    elif part := cut_part(section):
        if any(other.name == part.name for other in into.parts):
            raise fault_at(place, say(f"two parts are named `{part.name}`", f"有两个小题都叫 `{part.name}`"))
        if len(into.parts) == MAX_PARTS:
            raise fault_at(place, say(f"at most {MAX_PARTS} parts are allowed", f"最多 {MAX_PARTS} 个小题"))
        into.parts.append(part)
    else:
        raise fault_at(
            place,
            say(
                "a heading is `## name: prompt`, `## Solution`, `## Phrases` or `## Tests`.",
                "标题应为 `## 名称: 提问`（名称用英文字母）、`## 解答`、`## 短语` 或 `## 测试`。",
            )
            + suggestion(heading, map(str.title, _SECTIONS)),
        )


def _sort(layout: Layout, file: str, faults: list[Fault]) -> _Sorted:
    into = _Sorted({("text",): layout.text})
    if layout.title:
        into.blocks["title",] = layout.title
    else:
        faults.append(Fault(Place(file, 1), say("begin with a title: `# ...`", "请以标题开头：`# ...`")))
    for section in layout.sections:
        with noting(faults):
            _sort_section(section, into, faults)
    into.blocks.update({("prompt", part.name): part.prompt for part in into.parts})
    return into


def visible_parts(slot: Slot, parts: tuple[Part, ...]) -> list[str]:
    """The parts whose keys this prose may insert: never one that the student has yet to answer."""
    names = [part.name for part in parts]
    if slot[0] == "text":
        return []
    if slot[0] in ("prompt", "hint", "option") and slot[1] in names:
        return names[: names.index(slot[1])]
    return names


def _compile_prose(
    blocks: Mapping[Slot, Block], names: Names, parts: tuple[Part, ...], faults: list[Fault]
) -> Prose:
    in_scope: dict[Slot, Names] = {("title",): frozenset()}
    prose = {}
    for slot, block in blocks.items():
        reach = slot[:1] if slot[0] == "phrase" else slot[:2]
        if reach not in in_scope:
            in_scope[reach] = names.union(visible_parts(slot, parts))
        if block.text:
            prose[slot] = compile_template(block.text, block.place, in_scope[reach], faults)
    return prose


def _pinned_case(item: Block) -> PinnedCase:
    given, rest = split_code(item)
    answer, rest = split_code(rest)
    if given is None or answer is None or not rest.text:
        raise fault_at(
            item.place, say("write - `{values}` `answer` verdict", "请写成 - `{取值}` `答案` 判定")
        )
    values, typed = (compile_expression(source, item.place, frozenset()) for source in (given, answer))
    return PinnedCase(item.place, values, typed, rest.text.strip())


def _check_front(front: Mapping[str, Block], faults: list[Fault]) -> None:
    allowed = {"tags": TAGS, "language": LANGUAGES}
    for name, block in front.items():
        unknown: list[tuple[str, tuple[str, ...]]] = [] if name in _FIELDS else [(name, _FIELDS)]
        if name in allowed:
            unknown += [(word, allowed[name]) for word in list_of(block) if word.lower() not in allowed[name]]
        for word, known in unknown[: max(0, MAX_FAULTS - len(faults))]:
            listing = ", ".join(known)
            message = say(f"`{word}` is not one of: {listing}.", f"`{word}` 不是 {listing} 之一。")
            faults.append(Fault(block.place, message + suggestion(word, known)))


def _minutes(block: Block | None, faults: list[Fault]) -> float | None:
    if block is None:
        return None
    if re.fullmatch(r"\d{1,3}(\.\d+)?", block.text):
        return float(block.text)
    faults.append(Fault(block.place, say("`minutes` is a number, such as 3", "`minutes` 应为数字，例如 3")))
    return None


def language_of(layout: Layout, suffix: str) -> str:
    if suffix != ".md":
        return suffix.split(".")[1]
    stated = list_of(layout.front.get("language"))
    if stated and stated[0].lower() in LANGUAGES:
        return stated[0].lower()
    return "zh" if layout.title and re.search("[\u4e00-\u9fff]", layout.title.text) else "en"


def _translation(layout: Layout, file: str, faults: list[Fault]) -> dict[Slot, Block]:
    found = _sort(layout, file, faults)
    prose_only = say("a translation holds prose only; remove this", "译文只含文字；请删除这一处")
    strays = [*layout.front.values(), *found.tests, *([layout.code] if layout.code.text else [])]
    for part in found.parts:
        directives = sound_directives(part, faults)
        prose = prose_of(part.name, directives, with_code=False)
        found.blocks.update(prose)
        bodies = set(prose.values())
        for directive in directives:
            is_feedback = directive.word in ("mistake", "convention")
            if directive.body not in bodies or (is_feedback and directive.body.text.startswith("`")):
                strays.append(directive.body)
    faults += [Fault(stray.place, prose_only) for stray in strays]
    return found.blocks


def _build_parts(found: _Sorted, program: Program, faults: list[Fault]) -> tuple[Part, ...]:
    parts: list[Part] = []
    for text in found.parts:
        directives = sound_directives(text, faults)
        earlier = frozenset(part.name for part in parts)
        parts.append(build_part(text, directives, program.names, earlier, faults))
        found.blocks.update(prose_of(text.name, directives, with_code=True))
    return tuple(parts)


def _misplaced_tags(blocks: Mapping[Slot, Block]) -> list[Fault]:
    """Taken for text, a tag would leave an exam-only question open to students."""
    message = say(
        "tags belong between two --- lines at the very top of the file", "标签须写在文件最开头的两行 --- 之间"
    )
    return [
        Fault(block.place.down(block.text.count("\n", 0, tag.start())), message)
        for block in blocks.values()
        if (tag := _MISPLACED_TAG.search(block.text))
    ]


def _read(question_id: str, files: Mapping[str, str], stem: str, faults: list[Fault]) -> Question:
    load_topic(topic_of(question_id))
    layouts = {
        suffix: read_layout(files[suffix], stem + suffix, faults) for suffix in SUFFIXES if suffix in files
    }
    suffix = next((s for s, layout in layouts.items() if s == ".md" or layout.code.text), next(iter(layouts)))
    layout, top = layouts.pop(suffix), Place(stem + suffix, 1)
    _check_front(layout.front, faults)
    found = _sort(layout, top.file, faults)
    program = compile_program(layout.code.text, layout.code.place, faults)
    parts = _build_parts(found, program, faults)
    if not any(part.points for part in parts):
        faults.append(
            Fault(top, say("add a part worth points: `## name: prompt`", "请添加计分的小题：`## 名称: 提问`"))
        )
    if "tags" not in layout.front or "exam-only" not in layout.front["tags"].text.lower():
        faults += _misplaced_tags(found.blocks)
    language = language_of(layout, suffix)
    prose = {language: _compile_prose(found.blocks, program.names, parts, faults)}
    for other_suffix, other in layouts.items():
        blocks = _translation(other, stem + other_suffix, faults)
        if (other_language := language_of(other, other_suffix)) == language:
            message = say("the original is already in this language", "原文已经是这种语言")
            faults.append(Fault(Place(stem + other_suffix, 1), message))
        else:
            prose[other_language] = _compile_prose(blocks, program.names, parts, faults)
    cases = []
    for item in found.tests:
        with noting(faults):
            cases.append(_pinned_case(item))
    return Question(
        id=question_id,
        files=dict(files),
        place=top,
        language=language,
        tags=frozenset(tag.lower() for tag in list_of(layout.front.get("tags"))),
        formerly=tuple(list_of(layout.front.get("formerly"))),
        stated_minutes=_minutes(layout.front.get("minutes"), faults),
        program=program,
        parts=parts,
        prose=prose,
        cases=tuple(cases),
    )


def parse_leniently(
    question_id: str, files: Mapping[str, str], stem: str
) -> tuple[Question | None, list[Fault]]:
    """As much of the question as can be read, which is nothing if it is past a limit, and every fault."""
    faults: list[Fault] = []
    question = None
    with suppress(TooManyFaults), noting(faults):
        question = _read(question_id, files, stem, faults)
    return question, sorted(faults)[:MAX_FAULTS]


def parse_question(question_id: str, files: Mapping[str, str], stem: str | None = None) -> Question:
    """`files` maps a suffix to its text. Faults name the file as `stem` plus that suffix."""
    question, faults = parse_leniently(question_id, files, stem or question_id)
    if faults or question is None:
        raise QuestionError(faults)
    return question
