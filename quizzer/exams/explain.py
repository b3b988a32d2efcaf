"""Why a mark is what it is: what was typed, how it was read, the key, the rule and the history."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Part, Variant
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.exams.exam import Exam, Sitting
from quizzer.exams.moments import moment_text
from quizzer.exams.override import find_item
from quizzer.exams.results import ItemResult, Result, sitting_result, submissions_of
from quizzer.exams.review_text import regrade_line
from quizzer.grading.marks import PartMark, json_score
from quizzer.render.question import key_text, mark_text, paragraphs, title, whole_text
from quizzer.render.report import out_of, override_text, part_json
from quizzer_db import exams as tables

_CAUSES = {
    "answer": ("marked", "批改"),
    "regrade": ("regraded", "重新评分"),
    "override": ("overridden", "人工改分"),
}
_LEEWAY = {
    "up_to_sign": (" Either sign will do.", "可以整体相差一个正负号。"),
    "any_order": (" Any order will do.", "顺序不限。"),
    "decimal": (" It must be written as a decimal.", "须写成小数。"),
}


@dataclass(frozen=True)
class Explanation:
    exam: Exam
    sitting: Sitting
    result: Result
    items: Sequence[ItemResult]  # Those asked about.
    submissions: Sequence[Any]  # Rows, oldest first.
    marks: Sequence[Any]  # Every row of every attempt on the paper, oldest first.

    def history(self, item: ItemResult) -> list[Any]:
        return [row for row in self.marks if row.attempt == item.attempt_id]


def explain(connection: Connection, exam: Exam, sitting: Sitting, number: int | None = None) -> Explanation:
    result = sitting_result(connection, exam, sitting)
    items = result.items if number is None else [find_item(result, number)]
    handed_in = submissions_of(connection, [sitting.paper])[sitting.paper]
    return Explanation(exam, sitting, result, items, handed_in, tables.mark_rows(connection, [sitting.paper]))


def _tolerance_text(stated: str | None) -> str:
    if not stated:
        return say("to half a unit in its third significant figure", "误差不超过第三位有效数字的半个单位")
    amount = re.sub(r"^[a-z ]+|[a-z. ]+$", "", stated)
    if not amount:
        return say(stated, "完全相等")
    if stated.startswith("within"):
        return say(stated, f"误差不超过 {amount}")
    return say(stated, f"精确到 {amount} 位{'小数' if 'd' in stated else '有效数字'}")


def _figures(number: Fraction, most: int) -> str:
    text = f"{float(number):.{most}g}"
    return f"{Decimal(text):f}" if 1e-9 <= abs(number) < 1e15 else text


def _number_rule(variant: Variant, part: Part) -> str:
    target = variant.targets[part.name]
    key, stated = target.marker, target.settings.get("tolerance")
    if not isinstance(key.value, Fraction):
        within = _tolerance_text(stated)
        return say(f"Each entry must match the key's, {within}.", f"每个元素须与答案一致（{within}）。")
    value, margin = _figures(key.value, 10), _figures(key.margin, 4)
    if not key.margin:
        return say(f"The answer must be exactly {key.shown}.", f"答案须恰好为 {key.shown}。")
    return say(f"The answer must be within {margin} of {value}.", f"答案与 {value} 之差不得超过 {margin}。")


def rule_text(variant: Variant, part: Part) -> str:
    """What earns the part's points, as plain text."""
    if part.kind == "number":
        rule = _number_rule(variant, part)
    elif part.kind == "formula":
        rule = say(
            "It must equal the key over the variables' ranges, in any form asked for.",
            "须在变量的取值范围内与答案相等，并符合题目要求的形式。",
        )
    elif part.kind == "derivation":
        rule = say(
            "Each line must follow from the one before, and the last be the result.",
            "每一行须由上一行推出，且最后一行为所求结果。",
        )
    elif part.choosing.many:
        rule = say("Every right option must be picked, and no other.", "须选出全部正确选项，且不得多选。")
    else:
        rule = say("One right option must be picked.", "须选出一个正确选项。")
    rule += "".join(
        say(*words) for setting, words in _LEEWAY.items() if variant.targets[part.name].settings.get(setting)
    )
    earlier = ", ".join(f"[{name}]" for name in part.follows)
    return rule + (
        earlier
        and say(
            f" A key worked from the student's own {earlier} may score too.",
            f"按学生自己的 {earlier} 算出的结果也可能得分。",
        )
    )


def _part_text(item: ItemResult, mark: PartMark) -> str:
    variant, part = item.variant, item.variant.question.part(mark.name)
    score, points = item.part_score(mark), item.part_points(mark)
    reason = item.overrides.get(mark.name)
    lines = [
        mark_text(variant, mark, with_key=False),
        say("Key: ", "答案：") + key_text(variant, part),
        say("Rule: ", "规则：") + escape(rule_text(variant, part)),
        override_text(score, points, reason) if reason else say("Score: ", "得分：") + out_of(score, points),
    ]
    return "  \n".join(lines)


def item_text(item: ItemResult) -> str:
    """Each part's answer, reading, key, rule and score, as Markdown that the student may see."""
    dropped = say(
        "This question was dropped, and the others are scaled to the same total.",
        "本题已作废，其余各题按比例折算到原总分。",
    )
    return paragraphs("" if item.points else dropped, *(_part_text(item, mark) for mark in item.marks.parts))


def _history_text(explanation: Explanation, item: ItemResult) -> str:
    lines = [
        f"{moment_text(row.created_at)} {say(*_CAUSES[row.cause])} "
        + out_of(row.score / row.max_score * item.points, item.points)
        + (row.reason and f" · {escape(row.reason)}")
        for row in explanation.history(item)
    ]
    drops = [
        one for one in explanation.exam.regrades if one.question == item.question and one.action != "correct"
    ]
    lines += [f"{moment_text(one.created_at)} {regrade_line(one)}" for one in drops]
    if item.flag:
        lines.append(
            say(
                "The last regrade failed here, so the mark was kept: ", "最近一次重新评分在此出错，保留原分："
            )
            + escape(item.flag)
        )
    return "\n".join(f"- {line}" for line in lines) if len(lines) > 1 else ""


def _submissions_text(explanation: Explanation) -> str:
    sitting = explanation.sitting
    counts = say(" · **counts**", " · **计分**") + (sitting.reason and f" · {escape(sitting.reason)}")
    return "\n".join(
        say(f"- Submission {row.number}", f"- 第 {row.number} 次提交")
        + f" · {moment_text(row.created_at)} · {escape(row.source)}{counts * (row.number == sitting.counted)}"
        for row in explanation.submissions
    )


def explanation_text(explanation: Explanation) -> str:
    result, score = explanation.result, explanation.result.score
    total = say("absent", "缺考") if score is None else out_of(score, result.max_score)
    items = (
        paragraphs(
            f"## {item.number}\\."
            f" {title(item.variant)} · {escape(item.question)} · {out_of(item.score, item.points)}",
            whole_text(item.variant),
            item_text(item),
            _history_text(explanation, item),
        )
        for item in explanation.items
    )
    who = escape(f"{result.student.id} {result.student.name}")
    return paragraphs(f"# {who} · {result.paper} · {total}", _submissions_text(explanation), *items)


def _item_json(explanation: Explanation, item: ItemResult) -> dict[str, Any]:
    variant = item.variant
    parts = [
        part_json(variant, mark)
        | {
            "score": json_score(item.part_score(mark)),
            "max_score": json_score(item.part_points(mark)),
            "typed": mark.typed,
            "key": variant.targets[mark.name].shown,
            "rule": rule_text(variant, variant.question.part(mark.name)),
            "override": item.overrides.get(mark.name),
        }
        for mark in item.marks.parts
    ]
    history = [
        {
            "at": row.created_at.isoformat(),
            "cause": row.cause,
            "reason": row.reason,
            "score": json_score(row.score / row.max_score * item.points),
        }
        for row in explanation.history(item)
    ]
    return {
        "item": item.number,
        "question": item.question,
        "given": variant.given,
        "score": json_score(item.score),
        "max_score": json_score(item.points),
        "dropped": item.dropped,
        "flag": item.flag or None,
        "parts": parts,
        "history": history,
    }


def explanation_json(explanation: Explanation) -> dict[str, Any]:
    result = explanation.result
    return {
        "student": result.student.id,
        "paper": result.paper,
        "score": None if result.score is None else json_score(result.score),
        "max_score": json_score(result.max_score),
        "submissions": [
            {
                "number": row.number,
                "at": row.created_at.isoformat(),
                "source": row.source,
                "counts": row.number == result.counted,
            }
            for row in explanation.submissions
        ],
        "items": [_item_json(explanation, item) for item in explanation.items],
    }
