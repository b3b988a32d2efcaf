"""Marks set by a person. An override belongs to one typed answer, and outlasts every regrade."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from sqlalchemy import Connection

from quizzer.bank import Target
from quizzer.bank.given import resolve_name
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.exams.exam import Exam, find_sitting, locked_exam
from quizzer.exams.results import ItemResult, Result, sitting_result
from quizzer.grading.marks import SCORING, Marks, PartMark, score_text
from quizzer.grading.record import Recorded, mark_row, overrides_in
from quizzer_db import exams as tables
from quizzer_db.attempts import add_marks, marks
from quizzer_db.papers import rows_where

MAX_REASON = 1000

_SHARES = {"full": Fraction(1), "满分": Fraction(1), "half": Fraction(1, 2), "一半": Fraction(1, 2)}
_SCORE = re.compile(r"([0-9]{1,6}(?:\.[0-9]{0,9})?|\.[0-9]{1,9}|[0-9]{1,6}/[1-9][0-9]{0,5}) ?(%?)")


class Decision(NamedTuple):
    share: Fraction  # Of the part's points, so that it keeps its meaning if they change.
    reason: str


@dataclass(frozen=True)
class Answer:
    """One part of one student's counted submission."""

    student: str
    item: int
    attempt_id: int
    mark: PartMark
    points: Fraction  # What the part is worth in the exam.
    target: Target

    @property
    def key(self) -> str:
        """Worked out only when shown, since a formula's has to be parsed."""
        return self.target.shown

    @property
    def score(self) -> Fraction:
        return self.points and self.points * self.mark.score / self.mark.max_score


def answer_of(result: Result, item: ItemResult, mark: PartMark) -> Answer:
    target = item.variant.targets[mark.name]
    return Answer(result.student.id, item.number, item.attempt_id, mark, item.part_points(mark), target)


def checked_reason(reason: str) -> str:
    reason = " ".join(printable(reason).split())
    if not 0 < len(reason) <= MAX_REASON:
        raise UserError(
            say(
                f"Give a reason, in at most {MAX_REASON} characters.",
                f"请写明理由，最多 {MAX_REASON} 个字符。",
            )
        )
    return reason


def decisions_in(parts: Sequence[Mapping[str, Any]]) -> dict[str, Decision]:
    return {
        part["name"]: Decision(Fraction(part["share"]), part["override"])
        for part in parts
        if "override" in part
    }


def _marker_score(mark: PartMark) -> Fraction:
    return mark.max_score if mark.verdict in SCORING else Fraction()


def superseding(
    row: Any, marked: Marks, decisions: Mapping[str, Decision], cause: str, reason: str, now: datetime
) -> dict[str, Any]:
    """The row that follows this one in `marks`: the marker's verdicts, with these decisions on top."""
    scored = Marks(
        tuple(
            replace(
                part,
                score=one.share * part.max_score
                if (one := decisions.get(part.name))
                else _marker_score(part),
            )
            for part in marked.parts
        )
    )
    new = mark_row(row.attempt, row.student, row.variant, scored, now)
    for part in new["parts"]:
        if decision := decisions.get(part["name"]):
            part.update(share=str(decision.share), override=decision.reason)
    return new | {"supersedes": row.id, "cause": cause, "reason": reason}


def _current_rows(connection: Connection, attempt_ids: Sequence[int]) -> dict[int, Any]:
    rows = rows_where(connection, marks.c.attempt, attempt_ids)
    return {row.attempt: row for row in sorted(rows, key=lambda row: row.id)}


def _share(score: str, answer: Answer) -> Fraction:
    text = unicodedata.normalize("NFKC", score).strip().lower()
    number, points = _SCORE.fullmatch(text), answer.points
    if not points:
        raise UserError(say("That part is worth no points.", "该小题不计分。"))
    if text in _SHARES:
        return _SHARES[text]
    if number and not number[2] and Fraction(number[1]) == Fraction(score_text(points)):
        return Fraction(1)  # As it is shown: 1.67 for 5/3.
    if number and (share := Fraction(number[1]) / (100 if number[2] else points)) <= 1:
        return share
    raise UserError(
        say(
            f"The score must be from 0 to {score_text(points)} points, a share such as 50%, or `full`.",
            f"分数须为 0 到 {score_text(points)} 分、50% 这样的比例，或 `full`（满分）。",
        )
    )


def override_answers(
    connection: Connection,
    exam: Exam,
    answers: Sequence[Answer],
    score: str | None,
    reason: str,
    now: datetime,
) -> list[Answer]:
    """Give each this score, in the exam's points or as a share; None hands them back to the marker."""
    reason = checked_reason(reason)
    locked_exam(connection, exam.name)
    current = _current_rows(connection, [answer.attempt_id for answer in answers])
    decisions = {attempt: decisions_in(row.parts) for attempt, row in current.items()}
    for answer in answers:
        if score is None:
            decisions[answer.attempt_id].pop(answer.mark.name, None)
        else:
            decisions[answer.attempt_id][answer.mark.name] = Decision(_share(score, answer), reason)
    rows = {
        attempt: superseding(row, Marks.from_data(row.parts), decisions[attempt], "override", reason, now)
        for attempt, row in current.items()
    }
    add_marks(
        connection, [row for key, row in rows.items() if decisions[key] != decisions_in(current[key].parts)]
    )
    return [
        replace(answer, mark=Marks.from_data(rows[answer.attempt_id]["parts"]).part(answer.mark.name))
        for answer in answers
    ]


def find_item(result: Result, number: int) -> ItemResult:
    student, count = result.student.id, len(result.items)
    if result.absent:
        raise UserError(
            say(
                f"Student {student} is absent. Grade a submission first, even a blank one.",
                f"学生 {student} 缺考。请先批改一份答卷（空白答卷也可以）。",
            )
        )
    if not 1 <= number <= count:
        raise UserError(say(f"The items are numbered 1 to {count}.", f"题号应为 1 到 {count}。"))
    return result.items[number - 1]


def item_and_part(typed: str | None) -> tuple[int, str | None]:
    match = re.fullmatch(r"([0-9]{1,6})(?:[.:/](\w+))?", unicodedata.normalize("NFKC", typed or "").strip())
    if not match:
        raise UserError(
            say(
                "Give a student and an item, as in `0731 3` or `0731 3.w1`; or a --group.",
                "请给出学号和题号，如 `0731 3` 或 `0731 3.w1`；或使用 --group。",
            )
        )
    return int(match[1]), match[2]


def find_answer(connection: Connection, exam: Exam, student: str, number: int, part: str | None) -> Answer:
    """`part` may be left out if the question has only one."""
    result = sitting_result(connection, exam, find_sitting(connection, exam, student))
    item = find_item(result, number)
    if item.dropped:
        raise UserError(
            say(
                f"{item.question} is dropped or credited to all, so an override would not count.",
                f"{item.question} 已作废或已全员给分，改分不会生效。",
            )
        )
    names = [mark.name for mark in item.marks.parts]
    name = names[0] if part is None and len(names) == 1 else resolve_name(part or "", names)
    if name is None:
        listing = ", ".join(f"{number}.{one}" for one in names)
        raise UserError(
            say(f"Name one part of item {number}: {listing}.", f"请指明第 {number} 题的一个小题：{listing}。")
            + suggestion(part or "", names)
        )
    return answer_of(result, item, item.marks.part(name))


def carry_overrides(
    connection: Connection, paper: str, before: Sequence[int], records: Sequence[Recorded], now: datetime
) -> list[Recorded]:
    """A later submission keeps the decisions on each part whose text is unchanged."""
    current = {row.attempt: row for row in tables.mark_rows(connection, [paper])}
    carried = []
    for old, record in zip(before, records, strict=True):
        typed = Marks.from_data(current[old].parts).typed
        decisions = {
            name: decision
            for name, decision in decisions_in(current[old].parts).items()
            if record.marks.part(name).typed == typed.get(name, "") and name not in record.overrides
        }
        if decisions:
            row = current[record.attempt_id]
            reason = "; ".join(dict.fromkeys(decision.reason for decision in decisions.values()))
            new = superseding(row, record.marks, decisions_in(row.parts) | decisions, "override", reason, now)
            add_marks(connection, [new])
            record = replace(
                record, marks=Marks.from_data(new["parts"]), overrides=overrides_in(new["parts"])
            )
        carried.append(record)
    return carried
