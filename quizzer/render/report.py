"""A graded submission as Markdown and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from quizzer.bank import Variant
from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.grading.feedback import feedback
from quizzer.grading.grade import Graded, GradedItem, Standing
from quizzer.grading.marks import PartMark, json_score, score_text
from quizzer.grading.submissions import Problem
from quizzer.render.question import mark_text, paragraphs, solution, title
from quizzer.render.terminal import to_line

# A class makes the same few mistakes over and over.
_plain = lru_cache(maxsize=4096)(to_line)


@dataclass(frozen=True)
class Line:
    """All that the report on a class keeps of one submission."""

    student: str
    paper: str
    score: str
    unreadable: int
    answered: int
    new: int
    standing: Standing | None
    is_new: bool


def out_of(score: Fraction, points: Fraction) -> str:
    return f"{score_text(score)}/{score_text(points)}"


def part_json(variant: Variant, mark: PartMark, item: GradedItem | None = None) -> dict[str, Any]:
    """In the item's points if it is given, else in the question's own."""
    scale = item.scale if item else 1
    said = feedback(variant, mark)
    return {
        "name": mark.name,
        "verdict": mark.verdict,
        "score": json_score(mark.score * scale),
        "max_score": json_score(mark.max_score * scale),
        "read_as": mark.read_as,
        "mistake": mark.mistake,
        "feedback": said and _plain(said),
    } | ({"override": item.overrides[mark.name]} if item and mark.name in item.overrides else {})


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
    standing = graded.standing
    return {
        "student": graded.student or None,
        "paper": graded.paper and graded.paper.id,
        **(
            {"exam": standing.exam, "submission": standing.number, "counts": standing.counts}
            if standing
            else {}
        ),
        "score": json_score(graded.score),
        "max_score": json_score(graded.max_score),
        "items": [_item_json(item) for item in graded.items],
    }


def report_json(gradeds: Sequence[Graded], problems: Sequence[Problem]) -> dict[str, Any]:
    return {
        "submissions": [graded_json(graded) for graded in gradeds],
        "problems": [problem.as_json() for problem in problems],
    }


def override_text(score: Fraction, points: Fraction, reason: str) -> str:
    given = out_of(score, points)
    return say(f"**Set to {given} by the instructor:** ", f"**教师定为 {given} 分：** ") + escape(reason)


def _part_text(item: GradedItem, mark: PartMark, with_key: bool) -> str:
    text = mark_text(item.attempt.variant, mark, with_key)
    if reason := item.overrides.get(mark.name):
        return f"{text}  \n{override_text(mark.score * item.scale, mark.max_score * item.scale, reason)}"
    return text


def _item_text(number: int, item: GradedItem, solutions: bool) -> str:
    variant = item.attempt.variant
    score = out_of(item.score, item.points) if item.points else say("dropped", "已作废")
    return paragraphs(
        f"### {number}\\. {title(variant)} · {score}",
        *(_part_text(item, mark, with_key=not solutions) for mark in item.marks.parts),
        solution(variant) if solutions else "",
    )


def graded_text(graded: Graded, solutions: bool = False) -> str:
    names = [
        say(f"Student {escape(graded.student)}", f"学生 {escape(graded.student)}") if graded.student else "",
        say(f"Paper {graded.paper.id}", f"试卷 {graded.paper.id}") if graded.paper else "",
    ]
    heading = " · ".join(filter(None, names))
    score = out_of(graded.score, graded.max_score)
    return paragraphs(
        heading and f"## {heading}",
        *(_item_text(number, item, solutions) for number, item in enumerate(graded.items, 1)),
        say(f"**Score: {score}**", f"**总分：{score}**"),
    )


def line_of(graded: Graded) -> Line:
    answered = [item for item in graded.items if not item.marks.is_blank]
    return Line(
        graded.student,
        graded.paper.id if graded.paper else "",
        out_of(graded.score, graded.max_score),
        sum(
            mark.verdict == "invalid" and mark.name not in one.overrides
            for one in answered
            for mark in one.marks.parts
        ),
        len(answered),
        sum(item.is_new for item in answered),
        graded.standing,
        graded.is_new,
    )


def lines_text(lines: Sequence[Line]) -> str:
    """A table with a line a submission."""
    header = say("Student Paper Score Unreadable Recorded", "学生 试卷 得分 无法识别 记录").split()
    when = {True: say("now", "本次"), False: say("before", "此前")}
    return table(
        header,
        (
            [escape(line.student), line.paper, line.score, str(line.unreadable or ""), when[line.is_new]]
            for line in lines
        ),
    )


def _several_text(lines: Sequence[Line]) -> str:
    """Which submission counts, for each student who now has more than one."""
    last = {line.paper: (line.student, line.standing) for line in lines if line.standing}
    several = [
        say(f"{escape(student)} (number {one.counted})", f"{escape(student)}（第 {one.counted} 次）")
        for student, one in last.values()
        if one.counted and max(one.number, one.counted) > 1
    ]
    listing = say(", ", "、").join(several)
    return listing and say(
        f"More than one submission, with the one that counts: {listing}. All are kept. The last new one"
        " counts, unless it is blank or came after the marks were released; `exam choose` picks another.",
        f"以下学生多次提交，括号内为计分的一次：{listing}。各次提交均已保留。以最后一次新提交为准，"
        "但空白答卷和成绩公布后的提交除外；可用 `exam choose` 另行指定。",
    )


def recorded_text(lines: Sequence[Line]) -> str:
    """What this run added to the record, and what it found there already."""
    sat = [line.standing for line in lines if line.standing]
    practice = [line for line in lines if not line.standing]
    new, new_answers = sum(one.is_new for one in sat), sum(line.new for line in practice)
    old, old_answers = len(sat) - new, sum(line.answered for line in practice) - new_answers
    unreadable = sum(line.unreadable for line in lines if line.standing)
    return paragraphs(
        say(
            f"Answers recorded: {new_answers} new, {old_answers} already there.",
            f"已记录作答：新增 {new_answers} 题，此前已有 {old_answers} 题。",
        )
        if practice
        else "",
        say(
            f"Exam papers recorded: {new} new, {old} already there.",
            f"已记录答卷：新增 {new} 份，此前已有 {old} 份。",
        )
        if sat
        else "",
        _several_text(lines),
        say(
            f"Unreadable answers: {unreadable}. Decide on them with `quizzer exam review`.",
            f"有 {unreadable} 个作答无法识别，请用 `quizzer exam review` 复核。",
        )
        if unreadable
        else "",
    )
