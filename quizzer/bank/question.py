"""A question as read from its files, before anything is drawn."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from typing import Any

from quizzer.bank.code import Expression, Program
from quizzer.bank.faults import Place
from quizzer.bank.template import Template

TAGS = ("supplementary", "optional", "exam-only")

# What each kind of part takes a student, in minutes.
_MINUTES = {"choice": 0.75, "number": 1.25, "formula": 2.5, "derivation": 4.0}
_READING_MINUTES = 0.5

# A slot names one piece of prose: ("title",), ("text",), ("solution",), ("phrase", name),
# ("prompt", part), ("hint", part), or ("mistake" | "option" | "why", part, name).
Slot = tuple[str, ...]
Prose = Mapping[Slot, Template]


@dataclass(frozen=True)
class Mistake:
    name: str
    value: Expression
    is_convention: bool


@dataclass(frozen=True)
class Option:
    name: str
    right: bool | Expression
    only_if: Expression | None


@dataclass(frozen=True)
class Choosing:
    many: bool = False
    count: int | None = None
    in_order: bool = False


@dataclass(frozen=True)
class Part:
    name: str
    kind: str  # number (vectors and matrices too), formula, derivation or choice
    place: Place
    points: Fraction
    answer: Expression | None = None
    # Arguments of `Key`: fixed ones, and those that each variant works out.
    settings: tuple[tuple[str, Any], ...] = ()
    computed_settings: tuple[tuple[str, Expression], ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    follows: tuple[str, ...] = ()
    follow_if: tuple[Expression, ...] = ()
    options: tuple[Option, ...] = ()
    choosing: Choosing = Choosing()


@dataclass(frozen=True)
class PinnedCase:
    place: Place
    given: Expression
    answer: Expression
    expected: str


@dataclass(frozen=True, eq=False)
class Question:
    id: str
    files: Mapping[str, str]  # The source by suffix, as in {".md": ..., ".zh.md": ...}.
    place: Place
    language: str
    tags: frozenset[str]
    formerly: tuple[str, ...]
    stated_minutes: float | None
    program: Program
    parts: tuple[Part, ...]
    prose: Mapping[str, Prose]
    cases: tuple[PinnedCase, ...]

    @property
    def topic(self) -> str:
        return topic_of(self.id)

    @property
    def exam_only(self) -> bool:
        return "exam-only" in self.tags

    @property
    def languages(self) -> list[str]:
        return sorted(self.prose)

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(part.kind for part in self.parts))

    @cached_property
    def points(self) -> Fraction:
        return sum((part.points for part in self.parts), Fraction())

    @property
    def minutes(self) -> float:
        return self.stated_minutes or _READING_MINUTES + sum(_MINUTES[part.kind] for part in self.parts)

    @cached_property
    def content_hash(self) -> str:
        return sha256(json.dumps([self.id, sorted(self.files.items())]).encode()).hexdigest()

    def template(self, slot: Slot, language: str) -> Template | None:
        """In that language if it is translated, else as first written."""
        return self.prose.get(language, {}).get(slot) or self.prose[self.language].get(slot)

    def title(self, language: str) -> str:
        """As Markdown."""
        template = self.template(("title",), language)
        return template.source.replace("@@", "@") if template else self.id

    def part(self, name: str) -> Part:
        return next(part for part in self.parts if part.name == name)


def topic_of(question_id: str) -> str:
    return question_id.partition("/")[0]
