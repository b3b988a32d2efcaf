"""Questions as Moodle XML: a category for each place on the paper, and in it one for each question."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from itertools import groupby, islice
from math import gcd, lcm
from typing import NamedTuple
from xml.etree.ElementTree import Element

from quizzer.bank import Part, Question, Variant
from quizzer.common.language import current_language, say
from quizzer.exams.exam import Exam
from quizzer.exams.lms_items import (
    Entry,
    Job,
    Slot,
    accepted,
    decimal_text,
    entries_of,
    entry_name,
    entry_of,
    node,
    portable_html,
    why_wrong,
    xml_bytes,
)
from quizzer.marking import clean
from quizzer.render.html import to_inline_html
from quizzer.render.question import (
    keys_text,
    options,
    paragraphs,
    part_label,
    part_text,
    points_text,
    prompt,
    solution,
    stem,
    title,
    whole_text,
)
from quizzer.render.terminal import to_line

_FILES = "@@PLUGINFILE@@"


class _Answer(NamedTuple):
    value: str
    margin: str
    right: bool
    why: str = ""


def _plain(tag: str, text: str) -> Element:
    return node(tag, node("text", text))


def _html(tag: str, html: str, figures: dict[str, bytes], **attributes: object) -> Element:
    files = (
        node("file", b64encode(data).decode(), name=name, path="/", encoding="base64")
        for name, data in figures.items()
    )
    return node(tag, node("text", html), *files, format="html", attributes=attributes)


def _prose(tag: str, markdown: str, **attributes: object) -> Element:
    figures: dict[str, bytes] = {}
    return _html(tag, portable_html(markdown, _FILES, figures), figures, **attributes)


def _entries(variant: Variant, part: Part) -> list[Entry]:
    return entries_of(variant.targets[part.name], current_language()) if part.kind == "number" else []


def _number_answers(variant: Variant, part: Part, entry: Entry) -> Iterator[_Answer]:
    """The first match wins, so the key goes before the mistakes."""
    target = variant.targets[part.name]
    for value in accepted(target, entry):
        yield _Answer(decimal_text(value), decimal_text(entry.margin), True)
    for name, value in target.mistakes.items():
        if not entry.place and isinstance(value, int | float):
            wrong = entry_of(
                clean(value) if isinstance(value, float) else Fraction(value), target, current_language()
            )
            why = why_wrong(variant, part, name)
            yield _Answer(decimal_text(wrong.value), decimal_text(wrong.margin), False, why)


def _choice_answers(variant: Variant, part: Part) -> Iterator[_Answer]:
    target = variant.targets[part.name]
    for letter, name in zip(options(variant, part), target.options, strict=True):
        right = name in target.key
        yield _Answer(letter, "", right, "" if right else why_wrong(variant, part, name))


def _numerical(variant: Variant, part: Part, entry: Entry) -> Iterator[Element]:
    yield _prose("questiontext", paragraphs(stem(variant), prompt(variant, part), f"*{entry.instruction}*"))
    for answer in _number_answers(variant, part, entry):
        details = node("text", answer.value), _prose("feedback", answer.why), node("tolerance", answer.margin)
        yield node("answer", *details, fraction=100 * answer.right)


def _multichoice(variant: Variant, part: Part) -> Iterator[Element]:
    yield _prose("questiontext", paragraphs(stem(variant), prompt(variant, part)))
    # Each variant has its own order, by whose letters its solution goes.
    yield from (node("single", "true"), node("shuffleanswers", "false"), node("answernumbering", "ABCD"))
    for answer, text in zip(_choice_answers(variant, part), options(variant, part).values(), strict=True):
        element = _prose("answer", text, fraction=100 * answer.right)
        element.append(_prose("feedback", answer.why))
        yield element


def _in_gap(markdown: str) -> str:
    """Moodle decodes a gap's entities once, and an entity is the only way to write ~ there."""
    html = escape(to_inline_html(markdown), quote=False)
    return html.replace("\\", "&#92;").replace("~", "&#126;").replace("}", "\\}")


def _gap(weight: int, kind: str, answers: Iterator[_Answer]) -> str:
    wrong = "%-100%" if kind.startswith("MULTIRESPONSE") else ""  # Or ticking everything would score.
    alternatives = (
        ("=" if one.right else wrong)
        + ":".join(filter(None, (one.value, one.margin)))
        + (one.why and f"#{_in_gap(one.why)}")
        for one in answers
    )
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _gap_weights(variant: Variant) -> dict[str, int]:
    """Whole numbers, as Moodle needs, that keep the parts' shares of the points."""
    shares = {
        part.name: part.points / max(1, len(_entries(variant, part))) for part in variant.question.parts
    }
    unit = Fraction(
        gcd(*(share.numerator for share in shares.values())),
        lcm(*(share.denominator for share in shares.values())),
    )
    return {name: int(share / unit) for name, share in shares.items()}


def _number_gaps(variant: Variant, part: Part, weight: int) -> str:
    def gap(entry: Entry) -> str:
        label = f"{entry_name(entry)} " if entry.place else ""
        return label + _gap(weight, "NUMERICAL", _number_answers(variant, part, entry))

    rows = groupby(_entries(variant, part), key=lambda entry: entry.place[:-1])
    return "".join(f"<p>{' '.join(map(gap, row))}</p>" for _, row in rows)


def _cloze(variant: Variant) -> Element:
    figures: dict[str, bytes] = {}

    def text(*blocks: str) -> str:
        return portable_html(paragraphs(*blocks), _FILES, figures).replace("{", "&#123;")

    pieces, weights = [text(stem(variant))], _gap_weights(variant)
    for part in variant.question.parts:
        if part.kind == "choice":
            kind = "MULTIRESPONSE_H" if part.choosing.many else "MULTICHOICE_H"
            gap = _gap(weights[part.name], kind, _choice_answers(variant, part))
            pieces += [text(part_text(variant, part)), f"<div>{gap}</div>"]
        else:
            how = " ".join(dict.fromkeys(entry.instruction for entry in _entries(variant, part)))
            pieces.append(text(part_label(variant, part.name) + prompt(variant, part), f"*{how}*"))
            pieces.append(_number_gaps(variant, part, weights[part.name]))
    return _html("questiontext", "\n".join(pieces), figures)


def _essay(variant: Variant) -> Iterator[Element]:
    yield _prose("questiontext", whole_text(variant))
    yield from (node("responseformat", "editor"), node("responsefieldlines", "10"), node("attachments", "0"))
    yield _prose("graderinfo", keys_text(variant))


def _body(job: Job, variant: Variant) -> tuple[str, Sequence[Element]]:
    question = variant.question
    numbers = {part.name: _entries(variant, part) for part in question.parts if part.kind != "choice"}
    if not all(numbers.values()):
        job.lose("essay", question)  # A cloze question has no gap that a person marks.
        return "essay", list(_essay(variant))
    job.note_losses_of_marking(question)
    if any(found[0].place for found in numbers.values()):
        job.lose("by-entry", question)
    part, *others = question.parts
    if not others and part.kind == "choice" and not part.choosing.many:
        return "multichoice", list(_multichoice(variant, part))
    if not others and part.kind == "number" and not numbers[part.name][0].place:
        return "numerical", list(_numerical(variant, part, numbers[part.name][0]))
    return "cloze", [_cloze(variant)]


def _category(*names: str) -> Element:
    path = "/".join(re.sub("[/<>]", "-", name) for name in names)
    return node("question", _plain("category", f"$course$/{path}"), type="category")


def _questions(job: Job, question: Question, points: Fraction) -> Iterator[Element]:
    variants = list(islice(job.variants(question), job.count))
    job.note_count(question, len(variants))
    for number, variant in enumerate(variants, 1):
        kind, body = _body(job, variant)
        yield node(
            "question",
            _plain("name", f"{to_line(title(variant))} ({number})"),
            *body,
            _prose("generalfeedback", solution(variant)),
            node("defaultgrade", f"{float(points):.7f}"),
            type=kind,
        )


def moodle_xml(job: Job, exam: Exam, slots: Iterator[Slot]) -> bytes:
    quiz = node("quiz")
    for slot in slots:
        place = (
            say(f"Question {slot.number:02d}", f"第 {slot.number:02d} 题") + f" ({points_text(slot.points)})"
        )
        for question in slot.questions:
            quiz.append(_category(exam.name, place, question.id))
            quiz.extend(list(_questions(job, question, slot.points)))
    return xml_bytes(quiz)
