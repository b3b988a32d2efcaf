"""Reading one part of a question from its heading and directives."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from quizzer.bank.code import Expression, compile_expression
from quizzer.bank.faults import Fault, Place, fault_at, noting
from quizzer.bank.interpreter import Names
from quizzer.bank.layout import Block, Directive, Section, joined, split_code, split_directives
from quizzer.bank.question import Choosing, Mistake, Option, Part, Slot
from quizzer.common.errors import suggestion
from quizzer.common.language import say

MAX_DIRECTIVES = 200

_HEADING = re.compile(r"([A-Za-z_][A-Za-z0-9_]{0,39})\s*[:：]\s*(.*)")
_POINTS = re.compile(r"[(（]\s?(\d{1,4}(?:\.\d{1,4})?)\s?(?:points?|pts?|marks?|分)\s?[)）]$", re.IGNORECASE)
_CHOOSE = re.compile(r"(one|all)(?: of (\d\d?))?(,? in order)?")
_FLAGS = {"up to sign": "up_to_sign", "in any order": "any_order", "as a decimal": "decimal"}

_SETTINGS = ("variables", "spellings", "using", "without", "start", "settings")
_OPTIONS = ("right", "wrong", "option")
_NAMED = ("mistake", "convention", *_OPTIONS)
_ONCE = ("answer", "formula", "hint", "choose", *_SETTINGS)
_WORDS = (*_ONCE, *_NAMED, "why", "follow", "only")


@dataclass(frozen=True)
class PartText:
    """A part's section, cut up. Translations have this much and no more."""

    name: str
    points: Fraction
    prompt: Block
    directives: list[Directive]


def cut_part(section: Section) -> PartText | None:
    heading = _HEADING.fullmatch(section.heading.text)
    if not heading:
        return None
    points = _POINTS.search(heading[2])
    first = heading[2][: points.start()].rstrip() if points else heading[2]
    lines, directives = split_directives(section.lines, _WORDS)
    if len(directives) > MAX_DIRECTIVES:
        message = say(
            f"a part may have at most {MAX_DIRECTIVES} directives", f"每个小题最多 {MAX_DIRECTIVES} 条指令"
        )
        raise fault_at(section.heading.place, message)
    more = joined(lines, section.heading.place)
    # Padded with newlines, so that an insert's line number stays true.
    gap = "\n" * (more.place.line - section.heading.place.line)
    prompt = Block(first + gap + more.text, section.heading.place)
    return PartText(heading[1], Fraction(points[1]) if points else Fraction(1), prompt, directives)


def _check_directive(directive: Directive, seen: set[tuple[str, str]]) -> None:
    word, name, place = directive.word, directive.name, directive.body.place
    if word not in _WORDS:
        advice = suggestion(word, _WORDS) or say(" Begin a plain list with *.", "普通列表请以 * 开头。")
        raise fault_at(place, say(f"`{word}` is not a directive.", f"`{word}` 不是指令。") + advice)
    if word in _NAMED and not name:
        raise fault_at(
            place, say(f"give it a name: `- {word} name: ...`", f"请给它命名：`- {word} 名称: ...`")
        )
    wanted = "if" if word in ("follow", "only") else ""
    if word not in _NAMED and name.lower() != wanted:
        spelling = f"{word} {wanted}".strip()
        raise fault_at(place, say(f"write `- {spelling}: ...`", f"请写成 `- {spelling}: ...`"))
    identity = ("named", name) if word in _NAMED else (word, "")
    if identity in seen and word in (*_ONCE, *_NAMED):
        raise fault_at(
            place, say(f"this part has `{name or word}` twice", f"本小题的 `{name or word}` 重复了")
        )
    seen.add(identity)


def sound_directives(text: PartText, faults: list[Fault]) -> list[Directive]:
    sound = []
    seen: set[tuple[str, str]] = set()
    for directive in text.directives:
        with noting(faults):
            _check_directive(directive, seen)
            sound.append(directive)
    return sound


def prose_of(part: str, directives: list[Directive], with_code: bool) -> dict[Slot, Block]:
    """The prose that the directives hold. In the original, some begin with code."""
    prose: dict[Slot, Block] = {}
    option = ""
    for directive in directives:
        word, body = directive.word, directive.body
        if with_code and word in ("mistake", "convention", "option"):
            body = split_code(body)[1]
        if word == "hint":
            prose["hint", part] = body
        elif word in ("mistake", "convention"):
            prose["mistake", part, directive.name] = body
        elif word in _OPTIONS:
            option = directive.name
            prose["option", part, option] = body
        elif word == "why":
            prose["why", part, option] = body
    return prose


@dataclass
class _Found:
    kind: str = ""
    answer: Expression | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    computed: dict[str, Expression] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    follow_if: list[Expression] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    choosing: Choosing = Choosing()  # noqa: RUF009 (it is frozen)


def _code(directive: Directive, names: Names, alone: bool = True) -> Expression:
    source, rest = split_code(directive.body)
    if source is None:
        raise fault_at(rest.place, say("put the expression in `backticks`", "请把表达式放在 `反引号` 中"))
    if alone and rest.text:
        raise fault_at(
            rest.place, say("nothing may follow the expression here", "此处表达式之后不能有其他内容")
        )
    return compile_expression(source, directive.body.place, names)


def _answer_settings(words: str) -> dict[str, Any]:
    words = " ".join(words.lower().split())
    settings: dict[str, Any] = {setting: True for flag, setting in _FLAGS.items() if flag in words}
    if tolerance := re.sub("|".join(_FLAGS), "", words).strip(" ,，.。"):
        settings["tolerance"] = tolerance
    return settings


def _choosing(body: Block) -> Choosing:
    match = _CHOOSE.fullmatch(" ".join(body.text.lower().split()))
    if not match or not 2 <= int(match[2] or 2) <= 26:
        forms = "`one`, `one of 4`, `all`, `all of 5`"
        raise fault_at(body.place, say(f"write one of {forms}", f"请写成 {forms} 之一"))
    return Choosing(match[1] == "all", int(match[2]) if match[2] else None, bool(match[3]))


def _set_kind(found: _Found, kind: str, place: Place) -> None:
    if found.kind not in ("", kind):
        message = say(
            "a part has an answer, a formula or options", "小题只能有 answer、formula 或选项中的一种"
        )
        raise fault_at(place, message)
    found.kind = kind


def _take(directive: Directive, found: _Found, names: Names, own_name: str) -> None:
    word, place = directive.word, directive.body.place
    if word in ("answer", "formula"):
        _set_kind(found, "number" if word == "answer" else "formula", place)
        found.answer = _code(directive, names, alone=False)
        found.settings = _answer_settings(split_code(directive.body)[1].text)
    elif word in _SETTINGS:
        found.computed[word] = _code(directive, names)
    elif word in ("mistake", "convention"):
        value = _code(directive, names | {own_name}, alone=False)
        found.mistakes.append(Mistake(directive.name, value, word == "convention"))
    elif word == "follow":
        found.follow_if.append(_code(directive, names))
    elif word == "choose":
        found.choosing = _choosing(directive.body)
    elif word in _OPTIONS:
        _set_kind(found, "choice", place)
        right = _code(directive, names, alone=False) if word == "option" else word == "right"
        found.options.append(Option(directive.name, right, None))
    elif word in ("why", "only") and not found.options:
        raise fault_at(place, say("this must follow an option", "这一行必须写在某个选项之后"))
    elif word == "only":
        last = found.options.pop()
        found.options.append(Option(last.name, last.right, _code(directive, names)))


def _check_whole(found: _Found, place: Place) -> None:
    if not found.kind:
        raise fault_at(
            place,
            say(
                "this part has no answer; add `- answer:`, `- formula:`, or `- right` and `- wrong` options",
                "本小题没有答案；请添加 `- answer:`、`- formula:`，或 `- right` 与 `- wrong` 选项",
            ),
        )
    if found.kind != "choice" and found.choosing != Choosing():
        raise fault_at(place, say("`choose` is only for a part with options", "`choose` 只能用于选择题"))
    if found.kind == "choice" and (found.mistakes or found.computed or found.follow_if):
        raise fault_at(
            place,
            say(
                "a choice part takes only options, `choose`, `why`, `only if` and `hint`",
                "选择题只能使用选项、`choose`、`why`、`only if` 和 `hint`",
            ),
        )


def build_part(
    text: PartText, directives: list[Directive], names: Names, earlier: Names, faults: list[Fault]
) -> Part:
    """`names` are those of the code; `earlier` are the parts before this one."""
    found = _Found()
    names |= earlier
    for directive in directives:
        with noting(faults):
            _take(directive, found, names, text.name)
    with noting(faults):
        _check_whole(found, text.prompt.place)
    return Part(
        name=text.name,
        kind="derivation" if "start" in found.computed else found.kind,
        place=text.prompt.place,
        points=text.points,
        answer=found.answer,
        settings=tuple(found.settings.items()),
        computed_settings=tuple(found.computed.items()),
        mistakes=tuple(found.mistakes),
        follows=tuple(sorted(found.answer.reads & earlier)) if found.answer else (),
        follow_if=tuple(found.follow_if),
        options=tuple(found.options),
        choosing=found.choosing,
    )
