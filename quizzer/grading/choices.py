"""Reading and marking the answer to a choice part."""

import re
import unicodedata
from fractions import Fraction
from string import ascii_uppercase

from quizzer.bank import Part, QuestionError, Variant, fill
from quizzer.grading.marks import PartMark

_LONGEST = 500
_LEAD = re.compile(r"^(?:answers?|options?|choices?|答案是?|我?选择?项?)\s*[:=]?")
_FILLER = re.compile(r"\b(?:and)\b|[\s,;、。.&+和与及()\[\]{}【】'\"“”‘’]")
_LABELLED = re.compile(r"\(?([a-z])[.)、:]\s*(.+)")


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("$", "").split()).rstrip(".。")


def _by_wording(variant: Variant, part: Part, typed: str) -> str | None:
    """The one option whose text this is, perhaps after its letter."""
    labelled = _LABELLED.fullmatch(typed)
    found = set()
    for letter, name in zip(ascii_uppercase, variant.targets[part.name].options, strict=False):
        wanted = {typed, labelled[2]} if labelled and labelled[1].upper() == letter else {typed}
        for language in variant.question.languages:
            try:
                if _folded(fill(variant, ("option", part.name, name), language)) in wanted:
                    found.add(name)
            except QuestionError:
                continue
    return found.pop() if len(found) == 1 else None


def read_choice(variant: Variant, part: Part, typed: str) -> list[str] | None:
    """The names of the options picked, in the order shown; None if the text names none."""
    if len(typed) > _LONGEST:
        return None
    options, text = variant.targets[part.name].options, _folded(typed)
    letters = _FILLER.sub("", _LEAD.sub("", text)).upper()
    offered = ascii_uppercase[: len(options)]
    are_letters = bool(letters) and set(letters) <= set(offered) and len(set(letters)) == len(letters)
    if not (are_letters and len(letters) == 1) and (name := _by_wording(variant, part, text)):
        return [name]
    return [options[offered.index(letter)] for letter in sorted(letters)] if are_letters else None


def mark_choice(variant: Variant, part: Part, typed: str) -> PartMark:
    target = variant.targets[part.name]
    picked = read_choice(variant, part, typed)
    if picked is None or (len(picked) > 1 and not part.choosing.many):
        code = "pick-letters" if part.choosing.many else "pick-one"
        note = (code, ascii_uppercase[len(target.options) - 1])
        return PartMark(part.name, typed, "invalid", Fraction(), part.points, note=note)
    read_as = target.letters(picked)
    # A regrade can leave two right options where only one may be picked.
    if set(picked) == set(target.key) if part.choosing.many else picked[0] in target.key:
        return PartMark(part.name, typed, "correct", part.points, part.points, read_as)
    wrong = next((name for name in picked if name not in target.key), None)
    remark = () if wrong else ("pick-more",)
    return PartMark(part.name, typed, "incorrect", Fraction(), part.points, read_as, wrong, remark)
