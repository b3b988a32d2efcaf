"""What the Moodle and Canvas writers share: fresh variants, numbers as intervals, HTML and XML."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from random import Random
from typing import Any
from xml.etree.ElementTree import Element, indent, tostring

from quizzer.bank import Part, Question, Target, Variant, draw
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.grading.feedback import feedback
from quizzer.grading.marks import PartMark
from quizzer.grading.record import digest_of
from quizzer.marking import Key
from quizzer.marking.tolerance import tolerance_from
from quizzer.marking.values import entries, shape_of, value_from
from quizzer.render.html import to_html

DRAWS_FOR_EACH = 10
LONGEST_EXACT = 10  # digits

_FIGURE = re.compile(r'<svg [^>]*?aria-label="([^"]*)".*?</svg>', re.DOTALL)
_CELL = re.compile(r'<(t[hd](?: scope="col")?) class="(\w+)"')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Slot:
    """One place on the paper, which any of these questions may fill."""

    number: int
    points: Fraction
    questions: tuple[Question, ...]


@dataclass(frozen=True)
class Entry:
    """One number to type, with an inclusive absolute margin."""

    place: tuple[int, ...]  # From 1; empty for a lone number.
    value: Fraction
    margin: Fraction
    instruction: str


@dataclass
class Job:
    """One export, and what it has had to give up so far."""

    count: int
    rng: Random
    issued: set[str]
    losses: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def lose(self, code: str, question: Question) -> None:
        self.losses[code].add(question.id)

    def variants(self, question: Question) -> Iterator[Variant]:
        """Each unlike the others. Those that a student was given come only when no more can be found."""
        seen, repeats = set(), []
        for _ in range(DRAWS_FOR_EACH * self.count):
            variant = draw(question, self.rng)
            if (mark := fingerprint(variant)) not in seen:
                seen.add(mark)
                if mark in self.issued:
                    repeats.append(variant)
                else:
                    yield variant
        for variant in repeats:
            self.lose("issued", question)
            yield variant

    def note_count(self, question: Question, written: int) -> None:
        if written < self.count:
            self.lose("few", question)

    def note_losses_of_marking(self, question: Question) -> None:
        if any(part.follows for part in question.parts):
            self.lose("follow-through", question)
        if any(part.choosing.many for part in question.parts):
            self.lose("partial-choice", question)


def fingerprint(variant: Variant) -> str:
    return digest_of(variant.question.id, variant.given)


def decimal_text(value: Fraction) -> str:
    """Never with an exponent."""
    return f"{Decimal(value.numerator) / value.denominator:f}"


def entry_of(value: Fraction, target: Target, language: str, place: tuple[int, ...] = ()) -> Entry:
    tolerance = target.settings.get("tolerance")
    # Neither system reads 1/3, so such a key cannot be asked for exactly.
    is_long = value.denominator > 1 and len(decimal_text(value).strip("-0.")) > LONGEST_EXACT
    unreachable = is_long and not tolerance_from(tolerance).margin(value)
    key = Key(value, tolerance=None if unreachable else tolerance, decimal=True)
    return Entry(place, value, key.margin, escape(key.instruction(language)))


def entries_of(target: Target, language: str) -> list[Entry]:
    """A number part's entries in reading order. Empty if they cannot be marked one at a time."""
    value = value_from(target.marker.value)
    shape = shape_of(value)
    if shape and (target.settings.get("up_to_sign") or target.settings.get("any_order")):
        return []
    width = shape[-1] if shape else 1
    places = ((at // width + 1, at % width + 1)[2 - len(shape) :] for at in range(len(entries(value))))
    return [entry_of(one, target, language, place) for one, place in zip(entries(value), places, strict=True)]


def accepted(target: Target, entry: Entry) -> list[Fraction]:
    return [entry.value, -entry.value] if target.settings.get("up_to_sign") and entry.value else [entry.value]


def entry_name(entry: Entry) -> str:
    if len(entry.place) == 2:
        return say("row {}, column {}", "第 {} 行第 {} 列").format(*entry.place)
    return say("entry {}", "第 {} 个分量").format(*entry.place)


def why_wrong(variant: Variant, part: Part, mistake: str) -> str:
    """The feedback on a named mistake or wrong option, as Markdown."""
    return feedback(variant, PartMark(part.name, "", "incorrect", Fraction(), part.points, mistake=mistake))


def portable_html(markdown: str, folder: str, figures: dict[str, bytes]) -> str:
    """HTML that needs no stylesheet of ours. Its figures are added to `figures`, as files in `folder`."""

    def image(match: re.Match[str]) -> str:
        data = match[0].encode()
        name = f"{sha256(data).hexdigest()[:16]}.svg"
        figures[name] = data
        return f'<img src="{folder}/{name}" alt="{match[1]}">'

    html = _FIGURE.sub(image, to_html(markdown)).replace('class="formula"', 'style="text-align: center"')
    return _CELL.sub(r'<\1 style="text-align: \2; padding: 4px 10px; border: 1px solid #999"', html)


def node(tag: str, *content: Element | str, attributes: Mapping[str, Any] = {}, **more: Any) -> Element:
    element = Element(tag, {name: str(value) for name, value in {**attributes, **more}.items()})
    element.text = "".join(one for one in content if isinstance(one, str))
    element.extend(one for one in content if not isinstance(one, str))
    return element


def xml_bytes(root: Element) -> bytes:
    indent(root)
    text = _NOT_XML.sub("\ufffd", tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
