"""The review and a regrade's effect, as Markdown and as JSON."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.exams.exam import Exam, Regrade
from quizzer.exams.override import Answer
from quizzer.exams.regrade import Regraded
from quizzer.exams.review import Group, Review
from quizzer.grading.feedback import note_text
from quizzer.grading.marks import json_score, score_text
from quizzer.render.listing import some_of
from quizzer.render.question import paragraphs, shortened

_KINDS = {
    "unreadable": ("Unreadable", "无法识别"),
    "nearly": ("Nearly right", "差一点"),
    "mistake": ("Named mistakes", "典型错误"),
    "wrong": ("Equal wrong answers", "相同的错误答案"),
}
_ACTIONS = {
    "correct": ("marked against the corrected question", "按更正后的题目评分"),
    "drop": (
        "dropped; the rest of each paper is scaled to the same total",
        "作废，其余各题按比例折算到原总分",
    ),
    "credit": ("full marks to everyone who had it", "抽到该题的学生均得满分"),
    "restore": ("counted again", "恢复计分"),
}


def _listed(names: Sequence[str], most: int = 20) -> str:
    return escape(some_of(names, most, say(", ", "、")))


def answer_json(answer: Answer) -> dict[str, Any]:
    mark = answer.mark
    return {
        "student": answer.student,
        "item": answer.item,
        "part": mark.name,
        "typed": mark.typed,
        "read_as": mark.read_as,
        "key": answer.key,
        "note": note_text(mark),
        "score": json_score(answer.score),
        "max_score": json_score(answer.points),
    }


def review_json(review: Review) -> dict[str, Any]:
    return {
        "groups": [vars(one) | {"answers": list(map(answer_json, one.answers))} for one in review.groups],
        "flags": [vars(flag) for flag in review.flags],
        "resubmitted": [
            {"student": student, "counted": counted, "submissions": count}
            for student, (counted, count) in review.resubmitted.items()
        ],
        "absent": review.absent,
    }


def _group_line(group: Group) -> str:
    first, count = group.answers[0], len(group.answers)
    who = _listed([answer.student for answer in group.answers], 5)
    label = f" · **{shortened(group.label, 80)}**" if group.label else ""
    typed, key = shortened(first.mark.typed, 60), shortened(first.key, 60)
    example = say(
        f"{escape(first.student)} typed {typed} for {key}.",
        f"{escape(first.student)} 填写 {typed}，答案为 {key}。",
    )
    return (
        f"- `{group.id}` {escape(group.question)} \\[{escape(group.part)}\\]{label} · "
        + say(f"{count} student{'s' * (count > 1)}: {who}", f"{count} 人：{who}")
        + f"  \n  {example} {escape(note_text(first.mark))}"
    )


def group_text(group: Group) -> str:
    """Every answer of one group."""
    header = say("Student Item Typed Key Points", "学生 题号 作答 答案 分值").split()
    rows = (
        [
            escape(one.student),
            str(one.item),
            shortened(one.mark.typed),
            shortened(one.key),
            score_text(one.points),
        ]
        for one in group.answers
    )
    return paragraphs(_group_line(group), table(header, rows))


def review_text(exam: Exam, review: Review, everything: bool) -> str:
    groups = review.groups if everything else review.pressing
    blocks = [
        f"## {say(*_KINDS[kind])}\n\n" + "\n".join(map(_group_line, alike))
        for kind, alike in groupby(groups, lambda group: group.kind)
    ]
    if review.flags:
        blocks.append(
            say("## Not regraded\n\n", "## 未能重新评分\n\n")
            + "\n".join(f"- {escape(str(flag))}" for flag in review.flags)
        )
    if not blocks:
        blocks.append(say("Nothing needs a decision.", "没有需要判定的作答。"))
    if hidden := len(review.groups) - len(groups):
        blocks.append(
            say(
                f"Smaller groups of wrong answers: {hidden}; --all lists them.",
                f"另有 {hidden} 组人数较少的错误答案，可用 --all 查看。",
            )
        )
    if several := _listed(list(review.resubmitted)):
        blocks.append(say(f"More than one submission: {several}.", f"多次提交：{several}。"))
    if absent := _listed(review.absent):
        blocks.append(
            say(f"Absent ({len(review.absent)}): {absent}.", f"缺考（{len(review.absent)} 人）：{absent}。")
        )
    if groups:
        command = f'`quizzer exam override {exam.name} --group ID --score full --reason "..."`'
        blocks.append(say(f"To decide a whole group: {command}", f"整组改分：{command}"))
    return paragraphs(*blocks)


def regrade_line(regrade: Regrade) -> str:
    reason = regrade.reason and say(f" ({escape(regrade.reason)})", f"（{escape(regrade.reason)}）")
    return escape(regrade.question) + say(": ", "：") + say(*_ACTIONS[regrade.action]) + reason


def regraded_json(outcome: Regraded) -> dict[str, Any]:
    return {
        "applied": outcome.applied,
        "questions": [{"question": one.question, "action": one.action} for one in outcome.regrades],
        "changes": [
            {
                "student": one.student.id,
                "before": json_score(one.before),
                "after": json_score(one.after),
                "items": one.items,
            }
            for one in outcome.moves
        ],
        "flags": [vars(flag) for flag in outcome.flags],
        "reworded": sorted(outcome.reworded),
        "held_down": [{"student": student, "part": part} for student, part in outcome.held_down],
    }


def regraded_text(outcome: Regraded) -> str:
    if not outcome.regrades:
        return say(
            "Nothing to regrade: the exam is marked that way already.", "无需重新评分：本场考试已按此评分。"
        )
    moves, header = outcome.moves, say("Student Name Items Before After", "学生 姓名 题号 原分 新分").split()
    rows = [
        [
            escape(one.student.id),
            escape(one.student.name),
            ", ".join(map(str, one.items)),
            score_text(one.before),
            score_text(one.after),
        ]
        for one in moves
    ]
    up, down = sum(one.after > one.before for one in moves), sum(one.after < one.before for one in moves)
    reworded = _listed(sorted(outcome.reworded))
    held_down = escape(", ".join(f"{student} {part}" for student, part in outcome.held_down))
    return paragraphs(
        "\n".join(f"- {regrade_line(one)}" for one in outcome.regrades),
        table(header, rows) if rows else "",
        say(f"Totals: {up} up, {down} down.", f"总分：{up} 人提高，{down} 人降低。"),
        held_down
        and say(
            f"**Right by the new key, but held below full marks by an override:** {held_down}."
            " To give the marks, run `quizzer exam override` with `--clear` after applying.",
            f"**按新答案是正确的，但因人工改分而未得满分：** {held_down}。"
            "如需给分，请在生效后运行 `quizzer exam override` 并加上 `--clear`。",
        ),
        reworded
        and say(
            f"The text of {reworded} has changed too."
            " Check that the new key answers what students were asked.",
            f"{reworded} 的题面也有改动。请确认新答案对应的是学生实际看到的题目。",
        ),
        say("**Applied.**", "**已生效。**")
        if outcome.applied
        else say(
            "**Nothing was changed.** Run it again with --apply.",
            "**尚未作任何改动。** 确认后请加上 --apply 再运行一次。",
        ),
    )
