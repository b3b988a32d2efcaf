"""Storing and loading issued variants and papers. A stored one needs no bank, and never changes."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Question, Target, Variant, parse_question
from quizzer_db import papers as tables
from quizzer_db.papers import rows_where

# Nothing that is taken for another character when copied from paper.
_ID_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_ID_LENGTH = 8
_MAX_PARSED = 1000

_parsed: dict[str, Question] = {}


@dataclass(frozen=True)
class Item:
    number: int
    variant_id: str
    variant: Variant
    points: Fraction


@dataclass(frozen=True)
class Paper:
    id: str
    kind: str  # worksheet, mock or exam
    student: str
    language: str
    created_at: datetime
    items: tuple[Item, ...]

    @property
    def points(self) -> Fraction:
        return sum((item.points for item in self.items), Fraction())


def new_variant_id() -> str:
    return secrets.token_hex(12)


def new_paper(
    kind: str, student: str, language: str, items: Iterable[tuple[Variant, Fraction]], now: datetime
) -> Paper:
    """A paper of these variants with their points, under random ids, not yet stored."""
    # A letter first, or a spreadsheet could read an id such as 2345E678 as a number.
    rest = "".join(secrets.choice(_ID_ALPHABET) for _ in range(_ID_LENGTH - 1))
    paper_id = secrets.choice(_ID_ALPHABET[8:]) + rest
    numbered = (Item(number, new_variant_id(), *item) for number, item in enumerate(items, 1))
    return Paper(paper_id, kind, student, language, now, tuple(numbered))


def source_rows(questions: Iterable[Question]) -> list[dict[str, Any]]:
    """In one order for everyone, so that two processes storing them never wait for each other."""
    by_hash = {question.content_hash: question for question in questions}
    return [{"hash": key, "question": one.id, "files": one.files} for key, one in sorted(by_hash.items())]


def store_variants(connection: Connection, variants: Sequence[tuple[str, Variant]]) -> None:
    """Each with its id, from `new_variant_id`."""
    tables.add_variants(
        connection,
        source_rows(variant.question for _, variant in variants),
        [
            {
                "id": variant_id,
                "source": variant.question.content_hash,
                "given": variant.given,
                "targets": {name: target.as_data() for name, target in variant.targets.items()},
            }
            for variant_id, variant in variants
        ],
    )


def store_papers(connection: Connection, papers: Sequence[Paper]) -> None:
    items = [(paper, item) for paper in papers for item in paper.items]
    store_variants(connection, [(item.variant_id, item.variant) for _, item in items])
    tables.add_papers(
        connection,
        [{name: value for name, value in vars(paper).items() if name != "items"} for paper in papers],
        [
            {"paper": paper.id, "item": item.number, "variant": item.variant_id, "points": item.points}
            for paper, item in items
        ],
    )


def stored_question(content_hash: str, question_id: str, files: Mapping[str, str]) -> Question:
    """Parsed once, however many papers hold it."""
    question = _parsed.get(content_hash) or parse_question(question_id, files)
    if len(_parsed) > _MAX_PARSED:
        _parsed.clear()
    return _parsed.setdefault(content_hash, question)


def load_questions(connection: Connection, hashes: set[str]) -> dict[str, Question]:
    questions = {key: question for key in hashes if (question := _parsed.get(key))}
    for row in rows_where(connection, tables.sources.c.hash, hashes - questions.keys()):
        questions[row.hash] = stored_question(row.hash, row.question, row.files)
    return questions


def load_variants(connection: Connection, ids: Iterable[str]) -> dict[str, Variant]:
    """Those that exist, by id."""
    rows = rows_where(connection, tables.variants.c.id, ids)
    questions = load_questions(connection, {row.source for row in rows})
    return {
        variant_id: Variant(
            questions[source], given, {name: Target(**data) for name, data in targets.items()}
        )
        for variant_id, source, given, targets in rows
    }


def load_papers(connection: Connection, ids: Iterable[str]) -> dict[str, Paper]:
    """Those that exist, by id."""
    rows = rows_where(connection, tables.papers.c.id, ids)
    item_rows = rows_where(connection, tables.paper_items.c.paper, [row.id for row in rows])
    variants = load_variants(connection, [row.variant for row in item_rows])
    items: dict[str, list[Item]] = {row.id: [] for row in rows}
    for paper_id, number, variant_id, points in sorted(item_rows, key=lambda row: row.item):
        items[paper_id].append(Item(number, variant_id, variants[variant_id], points))
    return {row.id: Paper(**row._asdict(), items=tuple(items[row.id])) for row in rows}
