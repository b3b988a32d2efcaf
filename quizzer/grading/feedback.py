"""Wording a stored mark, in the current language."""

from quizzer.bank import Part, Variant, fill
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape
from quizzer.grading.marks import PartMark
from quizzer.marking import Note

_VERDICTS = {
    "correct": ("Correct", "正确"),
    "follow-through": ("Follows through", "后续正确"),
    "incorrect": ("Incorrect", "错误"),
    "invalid": ("Unreadable", "无法识别"),
    "blank": ("Blank", "未作答"),
}
_CHOICE_NOTES = {
    "pick-one": ("Type one letter from A to {}.", "请输入 A 到 {} 中的一个字母。"),
    "pick-letters": (
        "Type letters from A to {}, with or without commas.",
        "请输入 A 到 {} 中的字母，可用逗号分隔。",
    ),
    "pick-more": ("What you picked is right, but something is missing.", "所选的都对，但有漏选。"),
}


def verdict_name(verdict: str) -> str:
    return say(*_VERDICTS[verdict])


def headline(mark: PartMark) -> str:
    return say("Nearly", "差一点") if mark.is_nearly else verdict_name(mark.verdict)


def note_text(mark: PartMark) -> str:
    """The marker's own remark, as plain text."""
    if not mark.note:
        return ""
    code, *args = mark.note
    if code in _CHOICE_NOTES:
        return say(*_CHOICE_NOTES[code]).format(*args)
    return Note(code, tuple(args)).worded(current_language())


def _mistake_text(variant: Variant, part: Part, name: str) -> str:
    text = fill(variant, ("why" if part.options else "mistake", part.name, name), current_language())
    if part.choosing.many and text:
        return variant.targets[part.name].letters([name]) + say(": ", "：") + text
    if any(mistake.name == name and mistake.is_convention for mistake in part.mistakes):
        return say("Convention mismatch. ", "约定不同。") + text
    return text


def feedback(variant: Variant, mark: PartMark) -> str:
    """What to tell the student about this part, as Markdown. It may be empty."""
    if mark.verdict == "follow-through":
        return say(
            "Right for your own earlier answers, so it earns full marks.",
            "按你前面的答案计算是对的，本小题得满分。",
        )
    named = mark.mistake and _mistake_text(variant, variant.question.part(mark.name), mark.mistake)
    return named or escape(note_text(mark))


def instruction(variant: Variant, part: Part) -> str:
    """How to give the answer, as plain text."""
    if part.kind != "choice":
        return variant.targets[part.name].marker.instruction(current_language())
    if part.choosing.many:
        return say("Give the letters of all that apply.", "请选出所有符合的选项，写出字母。")
    return say("Give one letter.", "请写出一个字母。")
