"""The checks that need only a question's text, and no draw."""

import re
from collections.abc import Collection, Iterator

from quizzer.authoring.findings import Findings
from quizzer.bank import Place, Question
from quizzer.bank.question import Prose, Slot
from quizzer.bank.template import Template
from quizzer.common.errors import suggestion
from quizzer.common.language import say
from quizzer.render.maths import latex_faults

_QUOTED = re.compile(r"""(?=["']([^"'\n]{1,60}+)["'])""")


def slot_name(slot: Slot) -> str:
    names = {
        "title": say("the title", "标题"),
        "text": say("the text", "题干"),
        "solution": say("the solution", "解答"),
        "phrase": say("the phrase `{}`", "短语 `{}`"),
        "prompt": say("the part `{}`", "小题 `{}`"),
        "hint": say("the hint of `{}`", "`{}` 的提示"),
        "mistake": say("the mistake `{1}` of `{0}`", "`{0}` 的错误 `{1}`"),
        "option": say("the option `{1}` of `{0}`", "`{0}` 的选项 `{1}`"),
        "why": say("the `why` of the option `{1}` of `{0}`", "`{0}` 的选项 `{1}` 的 `why`"),
    }
    return names[slot[0]].format(*slot[1:])


def _inserted(template: Template) -> dict[str, str]:
    return {"".join(one.source.replace("'", '"').split()): one.source for one in template.inserts}


def _compare_inserts(original: Template, translated: Template, found: Findings) -> None:
    wanted, present = _inserted(original), _inserted(translated)
    for sources, others, wording in (
        (wanted, present, say("the original also inserts {}; add it here", "原文还插入了 {}，请在此补上")),
        (
            present,
            wanted,
            say("the original does not insert {}; make them agree", "原文没有插入 {}，请使两者一致"),
        ),
    ):
        if odd := [f"`{source[:60]}`" for key, source in sources.items() if key not in others]:
            found.add(translated.place, wording.format(", ".join(odd[:10])))


def _compare(original: Prose, translation: Prose, faulty: Collection[Place], found: Findings) -> None:
    top = Place(next(iter(translation.values())).place.file, 1)
    for slot in original.keys() - translation.keys():
        # A missing part is one fault, however much is in it.
        part_missing = (
            len(slot) > 1 and ("prompt", slot[1]) in original and ("prompt", slot[1]) not in translation
        )
        name = slot_name(("prompt", slot[1]) if part_missing and slot[0] != "phrase" else slot)
        found.add(top, say(f"the translation lacks {name}; add it", f"译文缺少{name}，请补上"))
    for slot, template in translation.items():
        if slot not in original:
            near = suggestion(slot[-1], [other[-1] for other in original if other[:-1] == slot[:-1]][:200])
            name = slot_name(slot)
            found.add(
                template.place,
                say(f"the original lacks {name}; rename or remove it.", f"原文没有{name}，请改名或删除。")
                + (near if len(slot) > 1 else ""),
            )
        elif not (_holds_any(template, faulty) or _holds_any(original[slot], faulty)):
            _compare_inserts(original[slot], template, found)


def _holds_any(template: Template, places: Collection[Place]) -> bool:
    last = template.place.down(template.source.count("\n"))
    return any(template.place <= place <= last for place in places)


def check_translations(question: Question, faulty: Collection[Place], found: Findings) -> None:
    """`faulty` has the places of known faults, where an insert may have been dropped."""
    for language, prose in question.prose.items():
        if language != question.language and prose:
            _compare(question.prose[question.language], prose, faulty, found)


def _with_stand_ins(template: Template) -> str:
    return "".join(
        piece if isinstance(piece, str) else "1" + "\n" * piece.source.count("\n")
        for piece in template.pieces
    )


def check_latex(question: Question, found: Findings) -> set[Place]:
    """Gives the places of the prose that is faulty."""
    faulty = set()
    for template in (template for prose in question.prose.values() for template in prose.values()):
        for line, message in latex_faults(_with_stand_ins(template)) if "$" in template.source else ():
            found.add(template.place.down(line), message)
            faulty.add(template.place)
    return faulty


def _can_build(name: str, strings: Collection[str]) -> bool:
    """Whether the name is a row of these strings and of digits, which `str` may supply."""
    reached = {0}
    for start in range(len(name)):
        if start in reached:
            ends = range(start + 1, len(name) + 1)
            reached.update(end for end in ends if name[start:end] in strings or name[start:end].isdigit())
    return len(name) in reached


def _unused_phrases(question: Question) -> Iterator[tuple[str, Place]]:
    strings = {string for source in question.files.values() for string in _QUOTED.findall(source)}
    strings.update(option.name for part in question.parts for option in part.options)
    for slot, template in question.prose[question.language].items():
        if slot[0] == "phrase" and not _can_build(slot[1], strings):
            yield slot[1], template.place


def check_phrases(question: Question, found: Findings) -> None:
    for name, place in _unused_phrases(question):
        message = say(
            f"nothing inserts the phrase `{name}`; check its name, or remove it",
            f"短语 `{name}` 从未被插入；请检查名称，或将其删除",
        )
        found.add(place, message, warning=True)


def check_options(question: Question, faulty: Collection[Place], found: Findings) -> None:
    for part in question.parts:
        for option in part.options:
            if not question.template(("option", part.name, option.name), question.language) and not faulty:
                message = say(f"the option `{option.name}` needs a text", f"选项 `{option.name}` 缺少文字")
                found.add(part.place, message)
