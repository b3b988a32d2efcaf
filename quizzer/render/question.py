"""A variant and its marks as Markdown, in the current language."""

import re
from contextlib import suppress
from fractions import Fraction
from string import ascii_uppercase

from quizzer.bank import Part, Variant, fill
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape
from quizzer.grading.feedback import feedback, headline, instruction
from quizzer.grading.marks import SCORING, PartMark, score_text
from quizzer.marking import BadKey, to_latex

SYMBOLS = {"correct": "✓", "follow-through": "✓", "incorrect": "✗", "invalid": "?", "blank": "–"}


def paragraphs(*blocks: str) -> str:
    return "\n\n".join(block for block in blocks if block)


def _as_item(text: str) -> str:
    return text.replace("\n", "\n  ")


def title(variant: Variant) -> str:
    return variant.question.title(current_language())


def stem(variant: Variant) -> str:
    return fill(variant, ("text",), current_language())


def prompt(variant: Variant, part: Part) -> str:
    return fill(variant, ("prompt", part.name), current_language())


def hint(variant: Variant, part: Part) -> str:
    return fill(variant, ("hint", part.name), current_language())


def options(variant: Variant, part: Part) -> dict[str, str]:
    """Each option's text by its letter; empty for other kinds of part."""
    return {
        letter: fill(variant, ("option", part.name, name), current_language())
        for letter, name in zip(ascii_uppercase, variant.targets[part.name].options, strict=False)
    }


def part_label(variant: Variant, part_name: str, numbered: bool = False) -> str:
    """Where there is more than one part: the name by which an answers file knows it, or else its number."""
    names = [part.name for part in variant.question.parts]
    if len(names) == 1:
        return ""
    return f"**({names.index(part_name) + 1})** " if numbered else f"**\\[{escape(part_name)}\\]** "


def points_text(points: Fraction) -> str:
    return say(f"{score_text(points)} point{'' if points == 1 else 's'}", f"{score_text(points)} 分")


def asked_text(variant: Variant, part: Part, numbered: bool = False) -> str:
    """The prompt and any options."""
    lettered = "\n".join(
        f"- **{letter}.** {_as_item(text)}" for letter, text in options(variant, part).items()
    )
    return paragraphs(part_label(variant, part.name, numbered) + prompt(variant, part), lettered)


def instruction_text(variant: Variant, part: Part) -> str:
    """How to give the answer, with a derivation's start set as maths."""
    how, target = instruction(variant, part), variant.targets[part.name]
    if part.kind != "derivation":
        return escape(how)
    start = target.settings["start"]
    before, typed, after = how.partition(target.marker.read(start).read_as or start)
    text = escape(how)
    if typed:
        with suppress(BadKey):  # A start in the question's own spellings stays as it is typed.
            text = f"{escape(before)} ${to_latex(start)}$ {escape(after)}"
    if operator := re.search(r"\bd/d\w+", typed):
        example = escape(f"{operator[0]}(...)")
        text += say(f" A derivative is typed as {example}.", f"导数可写作 {example}。")
    return text


def part_text(variant: Variant, part: Part, numbered: bool = False) -> str:
    """The prompt, any options, and how to answer."""
    how = instruction_text(variant, part)
    return paragraphs(asked_text(variant, part, numbered), how and f"*{how}*")


def whole_text(variant: Variant) -> str:
    """All that the student is asked, without the title."""
    return paragraphs(stem(variant), *(part_text(variant, part) for part in variant.question.parts))


def key_text(variant: Variant, part: Part) -> str:
    target = variant.targets[part.name]
    if part.kind != "choice":
        return f"${target.marker.latex}$"
    right = {letter: text for letter, text in options(variant, part).items() if letter in target.shown}
    return " ".join(f"**{letter}.** {_as_item(text)}" for letter, text in right.items())


def keys_text(variant: Variant, numbered: bool = False) -> str:
    parts = variant.question.parts
    lines = [part_label(variant, part.name, numbered) + key_text(variant, part) for part in parts]
    if len(lines) == 1:
        return say("**Answer:** ", "**答案**：") + lines[0]
    return say("**Answers**", "**答案**") + "\n\n" + "\n".join(f"- {line}" for line in lines)


def _reasons(variant: Variant, part: Part, numbered: bool) -> list[str]:
    target = variant.targets[part.name]
    # The reason under a conditional option says why it is wrong, so it is left out where the option is right.
    always_right = {option.name for option in part.options if option.right is True}
    alike: dict[str, list[str]] = {}
    for name in target.options:
        explained = name not in target.key or name in always_right
        if why := explained and fill(variant, ("why", part.name, name), current_language()):
            alike.setdefault(f"{'✓' if name in target.key else '✗'} {_as_item(why)}", []).append(name)
    label = part_label(variant, part.name, numbered)
    return [f"- {label}**{target.letters(names)}** {why}" for why, names in alike.items()]


def solution(variant: Variant, numbered: bool = False) -> str:
    """The worked solution, the reason for each option that has one, and the keys."""
    reasons = "\n".join(line for part in variant.question.parts for line in _reasons(variant, part, numbered))
    return paragraphs(fill(variant, ("solution",), current_language()), reasons, keys_text(variant, numbered))


def shortened(typed: str, length: int = 200) -> str:
    return escape(typed if len(typed) <= length else typed[:length] + "…")


def mistake_label(variant: Variant, mark: PartMark) -> str:
    if not mark.mistake or variant.targets[mark.name].options:
        return ""
    return say(f"Mistake: {escape(mark.mistake)}.", f"错误类型：{escape(mark.mistake)}。")


def remark(variant: Variant, mark: PartMark) -> str:
    """The mistake's name, if it has one, and the feedback."""
    return say(" ", "").join(filter(None, [mistake_label(variant, mark), feedback(variant, mark)]))


def mark_text(variant: Variant, mark: PartMark, with_key: bool = True, numbered: bool = False) -> str:
    """One paragraph: the verdict, what was typed and how it was read, the feedback and the key."""
    pieces = [f"{SYMBOLS[mark.verdict]} {part_label(variant, mark.name, numbered)}**{headline(mark)}**"]
    if mark.typed:
        pieces[0] += say(": ", "：") + shortened(mark.typed)
    if mark.read_as and "".join(mark.read_as.split()) != "".join(mark.typed.split()):
        pieces[0] += say(f" (read as {shortened(mark.read_as)})", f"（识别为 {shortened(mark.read_as)}）")
    if said := remark(variant, mark):
        pieces.append(said)
    # Blank or unreadable, it may yet be answered.
    if with_key and mark.verdict not in (*SCORING, "blank", "invalid"):
        pieces.append(say("Answer: ", "答案：") + key_text(variant, variant.question.part(mark.name)))
    return "  \n".join(pieces)
