"""A graded submission as Markdown and as JSON."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from quizzer.bank import Variant
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.grading.feedback import feedback
from quizzer.grading.grade import Graded, GradedItem
from quizzer.grading.marks import PartMark, json_score, score_text
from quizzer.grading.submissions import Problem
from quizzer.render.question import mark_text, paragraphs, solution, title
from quizzer.render.terminal import to_line

# A class makes the same few mistakes over and over.
_plain = lru_cache(maxsize=4096)(to_line)


def part_json(variant: Variant, mark: PartMark, item: GradedItem | None = None) -> dict[str, Any]:
    """In the item's points if it is given, else in the question's own."""
    scale = item.points / item.marks.max_score if item else 1
    said = feedback(variant, mark)
    return {
        "name": mark.name,
        "verdict": mark.verdict,
        "score": json_score(mark.score * scale),
        "max_score": json_score(mark.max_score * scale),
        "read_as": mark.read_as,
        "mistake": mark.mistake,
        "feedback": said and _plain(said),
    }


def _item_json(item: GradedItem) -> dict[str, Any]:
    variant = item.attempt.variant
    return {
        "item": item.attempt.item,
        "question": variant.question.id,
        "score": json_score(item.score),
        "max_score": json_score(item.points),
        "parts": [part_json(variant, mark, item) for mark in item.marks.parts],
    }


def graded_json(graded: Graded) -> dict[str, Any]:
    return {
        "student": graded.student or None,
        "paper": graded.paper and graded.paper.id,
        "score": json_score(graded.score),
        "max_score": json_score(graded.max_score),
        "items": [_item_json(item) for item in graded.items],
    }


def report_json(gradeds: Sequence[Graded], problems: Sequence[Problem]) -> dict[str, Any]:
    return {
        "submissions": [graded_json(graded) for graded in gradeds],
        "problems": [problem.as_json() for problem in problems],
    }


def _item_text(number: int, item: GradedItem, solutions: bool) -> str:
    variant = item.attempt.variant
    score = f"{score_text(item.score)}/{score_text(item.points)}"
    return paragraphs(
        f"### {number}\\. {title(variant)} · {score}",
        *(mark_text(variant, mark, with_key=not solutions) for mark in item.marks.parts),
        solution(variant) if solutions else "",
    )


def graded_text(graded: Graded, solutions: bool = False) -> str:
    names = [
        say(f"Student {escape(graded.student)}", f"学生 {escape(graded.student)}") if graded.student else "",
        say(f"Paper {graded.paper.id}", f"试卷 {graded.paper.id}") if graded.paper else "",
    ]
    heading = " · ".join(filter(None, names))
    score = f"{score_text(graded.score)}/{score_text(graded.max_score)}"
    return paragraphs(
        heading and f"## {heading}",
        *(_item_text(number, item, solutions) for number, item in enumerate(graded.items, 1)),
        say(f"**Score: {score}**", f"**总分：{score}**"),
    )
