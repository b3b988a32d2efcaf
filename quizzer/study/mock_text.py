"""A mock exam and its review, as Markdown and as JSON."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

from quizzer.bank import Bank
from quizzer.common.language import say
from quizzer.common.markdown import table
from quizzer.grading.grade import Graded, GradedItem
from quizzer.grading.marks import json_score, score_text
from quizzer.render.question import asked_text, mark_text, paragraphs, solution, stem, title, whole_text
from quizzer.render.report import graded_json
from quizzer.render.terminal import to_terminal
from quizzer.study.mock import Mock
from quizzer.study.wording import command, percent, topic_title


def review_text(bank: Bank, graded: Graded) -> str:
    """Each question that lost marks in full, with its solution; then the scores by topic."""
    by_topic = defaultdict[str, list[GradedItem]](list)
    for item in graded.items:
        by_topic[item.attempt.variant.question.topic].append(item)
    lost = {topic: sum(item.points - item.score for item in items) for topic, items in by_topic.items()}
    worst = sorted((topic for topic in lost if lost[topic]), key=lambda topic: -lost[topic])[:3]
    rows = [[topic_title(bank, topic), _out_of(items)] for topic, items in by_topic.items()]
    total, share = _out_of(graded.items), percent(float(graded.score / graded.max_score))
    again = command("practice", *worst)
    return paragraphs(
        say("# Review", "# 试卷讲评"),
        *map(_item_review, graded.items),
        say("## Result", "## 成绩"),
        table([say("Topic", "主题"), say("Score", "得分")], rows),
        say(f"**Score: {total} ({share})**", f"**总分：{total}（{share}）**"),
        say(f"Where most marks went: {again}", f"补强丢分最多的主题：{again}") if worst else "",
    )


def _out_of(items: Sequence[GradedItem]) -> str:
    score = sum((item.score for item in items), Fraction())
    return f"{score_text(score)}/{score_text(sum((item.points for item in items), Fraction()))}"


def _item_review(item: GradedItem) -> str:
    variant = item.attempt.variant
    heading = f"## {item.attempt.item}\\. {title(variant)} · {_out_of([item])}"
    marks = [mark_text(variant, mark, with_key=False, numbered=True) for mark in item.marks.parts]
    if item.score == item.points:
        return paragraphs(heading, *marks)
    parts = map(
        paragraphs, (asked_text(variant, part, numbered=True) for part in variant.question.parts), marks
    )
    worked = solution(variant, numbered=True)
    return paragraphs(heading, stem(variant), *parts, say("### Solution", "### 解答"), worked)


def open_json(mock: Mock, now: datetime) -> dict[str, Any]:
    items = [
        {
            "item": item.number,
            "question": item.variant.question.id,
            "max_score": json_score(item.points),
            "text": to_terminal(whole_text(item.variant)),
            "answer": {part.name: mock.typed(item, part.name) for part in item.variant.question.parts},
        }
        for item in mock.paper.items
    ]
    timing = {"deadline": mock.deadline.isoformat(), "minutes_left": mock.minutes_left(now)}
    return {"finished": False, "paper": mock.paper.id, **timing, "items": items}


def review_json(graded: Graded) -> dict[str, Any]:
    return {"finished": True, **graded_json(graded)}
