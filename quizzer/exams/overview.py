"""An exam and its papers at a glance, as Markdown and as JSON."""

from collections.abc import Sequence
from typing import Any

from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.exams.exam import Exam, Sitting
from quizzer.exams.moments import moment_text
from quizzer.exams.review_text import regrade_line
from quizzer.grading.marks import json_score, score_text
from quizzer.render.question import paragraphs


def exam_json(exam: Exam, sittings: Sequence[Sitting]) -> dict[str, Any]:
    return {
        "name": exam.name,
        "title": exam.title,
        "language": exam.language,
        "opens": exam.opens and exam.opens.isoformat(),
        "closes": exam.closes and exam.closes.isoformat(),
        "minutes": exam.minutes,
        "questions": exam.item_count,
        "max_score": json_score(exam.points),
        "released": exam.released,
        "regrades": [
            {
                "at": one.created_at.isoformat(),
                "question": one.question,
                "action": one.action,
                "reason": one.reason,
            }
            for one in exam.regrades
        ],
        "papers": [
            {
                "student": one.student.id,
                "paper": one.paper,
                "extra_minutes": one.extra_minutes,
                "submission": one.counted,
            }
            for one in sittings
        ],
    }


def exam_line(exam: Exam, sittings: Sequence[Sitting]) -> str:
    count, points = exam.item_count, score_text(exam.points)
    handed_in = sum(sitting.counted is not None for sitting in sittings)
    facts = [
        f"**{escape(exam.name)}**",
        say(f"{count} question{'s' * (count > 1)}, out of {points}", f"{count} 道题，满分 {points}"),
        say(f"{handed_in} of {len(sittings)} handed in", f"已交 {handed_in}/{len(sittings)} 份"),
        say("opens ", "开始于 ") + moment_text(exam.opens) if exam.opens else "",
        say("closes ", "截止于 ") + moment_text(exam.closes) if exam.closes else "",
        say(f"{exam.minutes} minutes", f"限时 {exam.minutes} 分钟") if exam.minutes else "",
        say("released", "成绩已公布") if exam.released else "",
    ]
    return " · ".join(filter(None, facts))


def exam_text(exam: Exam, sittings: Sequence[Sitting]) -> str:
    header = say("Student,Name,Paper,Extra minutes,Handed in", "学生,姓名,试卷,加时（分钟）,已交卷").split(
        ","
    )
    rows = (
        [
            escape(one.student.id),
            escape(one.student.name),
            one.paper,
            str(one.extra_minutes or ""),
            "✓" * bool(one.counted),
        ]
        for one in sittings
    )
    regrades = "\n".join(f"- {moment_text(one.created_at)} {regrade_line(one)}" for one in exam.regrades)
    return paragraphs(exam_line(exam, sittings), table(header, rows), regrades)
