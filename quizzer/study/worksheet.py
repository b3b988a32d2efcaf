"""A worksheet: questions to work on away from the terminal, and the file to answer them in."""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice, zip_longest
from random import Random

from quizzer.bank import Bank, Question, Variant, draw, topic_of
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.grading.papers import Paper
from quizzer.render.question import paragraphs, points_text, title, whole_text

Drawing = Callable[[Question, Random], Variant]


def _across_topics(ids: Sequence[str], rng: Random) -> list[str]:
    by_topic: dict[str, list[str]] = {}
    for question_id in rng.sample(ids, len(ids)):
        by_topic.setdefault(topic_of(question_id), []).append(question_id)
    return [question_id for turn in zip_longest(*by_topic.values()) for question_id in turn if question_id]


def _variants(
    bank: Bank, ids: list[str], rng: Random, without: frozenset[str], problems: list[str], drawing: Drawing
) -> Iterator[Variant]:
    unusable: set[str] = set()
    for question_id in cycle(ids):
        if len(unusable) == len(ids):
            return
        if question_id in unusable:
            continue
        try:
            question = bank.question(question_id)
            if question.exam_only or question.tags & without:
                unusable.add(question_id)
                continue
            variant = drawing(question, rng)
            whole_text(variant)  # Text that cannot be shown must fail before the paper is stored.
        except UserError as error:
            unusable.add(question_id)
            problems.append(str(error))
        else:
            yield variant


def draw_worksheet(
    bank: Bank,
    ids: Sequence[str],
    count: int,
    rng: Random,
    without: frozenset[str],
    problems: list[str],
    drawing: Drawing = draw,
) -> list[Variant]:
    """Spread over the topics, with no question twice before all have come once."""
    variants = list(islice(_variants(bank, _across_topics(ids, rng), rng, without, problems, drawing), count))
    if not variants:
        raise UserError("\n".join([*problems, say("No question is left to ask.", "没有可出的题目。")]))
    return variants


def worksheet_text(paper: Paper, answers_name: str) -> str:
    return paragraphs(
        say(f"# Worksheet {paper.id}", f"# 练习卷 {paper.id}"),
        say(
            f"Answer between the quotes in `{answers_name}`. Then run: `quizzer grade {answers_name}`",
            f"请把答案填在 `{answers_name}` 的引号之间，然后运行：`quizzer grade {answers_name}`",
        ),
        *(
            f"## {item.number}\\. {title(item.variant)} · {points_text(item.points)}\n\n"
            + whole_text(item.variant)
            for item in paper.items
        ),
    )


def blank_answers(paper: Paper) -> str:
    """An answers file for the paper, a line an item."""
    entries = []
    for item in paper.items:
        parts = item.variant.question.parts
        answer = "" if len(parts) == 1 else {part.name: "" for part in parts}
        entries.append("    " + json.dumps({"item": item.number, "answer": answer}))
    student = json.dumps(paper.student or None, ensure_ascii=False)
    body = ",\n".join(entries)
    return f'{{\n  "student": {student},\n  "paper": "{paper.id}",\n  "answers": [\n{body}\n  ]\n}}\n'
