"""A student's paper and its key as Markdown, in the current language."""

from quizzer.bank import Part, fill
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape
from quizzer.exams.exam import Exam, Sitting
from quizzer.exams.explain import rule_text
from quizzer.exams.roster import Student
from quizzer.grading.feedback import instruction
from quizzer.grading.papers import Item, Paper
from quizzer.render.question import (
    key_text,
    options,
    paragraphs,
    part_label,
    points_text,
    prompt,
    stem,
    title,
)

_BOX_LINES = {"choice": 1, "number": 1, "formula": 2, "derivation": 8}
_MATRIX_LINES = 3


def identity(student: Student, paper_id: str) -> str:
    """Whose paper this is, as plain text."""
    pieces = (
        student.name,
        say(f"ID {student.id}", f"学号 {student.id}"),
        say(f"Paper {paper_id}", f"试卷 {paper_id}"),
    )
    return " · ".join(filter(None, pieces))


def paper_heading(exam: Exam, sitting: Sitting) -> str:
    minutes = exam.minutes and exam.minutes + sitting.extra_minutes
    count = exam.item_count
    facts = (
        say(f"{count} question{'' if count == 1 else 's'}", f"共 {count} 题"),
        points_text(exam.points),
        say(f"{minutes} minutes", f"{minutes} 分钟") if minutes else "",
    )
    return paragraphs(
        f"# {escape(exam.title)}",
        escape(identity(sitting.student, sitting.paper)),
        " · ".join(filter(None, facts)),
    )


def item_heading(item: Item) -> str:
    return f"## {item.number}\\. {title(item.variant)} · {points_text(item.points)}"


def _answer_box(item: Item, part: Part) -> str:
    is_matrix = part.kind == "number" and item.variant.targets[part.name].marker.kind == "matrix"
    return f"```answer-box\n{_MATRIX_LINES if is_matrix else _BOX_LINES[part.kind]}\n```"


def _label(item: Item, part: Part) -> str:
    """The part's name and points, where there are several."""
    label = part_label(item.variant, part.name)
    worth = points_text(item.points * part.points / item.variant.question.points)
    return label and label + say(f"({worth}) ", f"（{worth}）")


def part_prompt(item: Item, part: Part, how: str) -> str:
    """The plain text `how` joins its paragraph if it can, so that no page break parts them."""
    asked = _label(item, part) + prompt(item.variant, part)
    return asked + (how and ("\n\n" if "\n" in asked else "  \n") + f"*{escape(how)}*")


def _part_text(item: Item, part: Part) -> str:
    asked = part_prompt(item, part, instruction(item.variant, part))
    lettered = (
        f"- **{letter}.** {text}".replace("\n", "\n  ")
        for letter, text in options(item.variant, part).items()
    )
    return paragraphs(asked, "\n".join(lettered), _answer_box(item, part))


def _item_text(item: Item) -> str:
    asked = (_part_text(item, part) for part in item.variant.question.parts)
    return paragraphs(item_heading(item), stem(item.variant), *asked)


def paper_text(exam: Exam, sitting: Sitting, paper: Paper) -> str:
    how = say(
        "This paper is yours alone: check the name and ID. Write each final answer in its box.",
        "每人的试卷各不相同，请核对姓名和学号。请把最终答案写在方框内。",
    )
    end = say("*End of paper*", "*试卷结束*")
    return paragraphs(paper_heading(exam, sitting), how, *map(_item_text, paper.items), end)


def key_warning() -> str:
    return say("ANSWER KEY: do not hand out", "标准答案：请勿发给学生")


def _key_line(item: Item, part: Part) -> str:
    rule = "" if part.kind == "choice" else f"  \n  *{escape(rule_text(item.variant, part))}*"
    return f"- {_label(item, part)}{key_text(item.variant, part)}{rule}"


def _item_keys(exam: Exam, item: Item) -> str:
    # A derivation's key is only its last line.
    is_derived = "derivation" in item.variant.question.kinds
    steps = fill(item.variant, ("solution",), current_language()) if is_derived else ""
    dropped = say("**This question was dropped.**", "**本题已作废。**")
    return paragraphs(
        "#" + item_heading(item),
        dropped if item.variant.question.id in exam.dropped else "",
        "\n".join(_key_line(item, part) for part in item.variant.question.parts),
        steps,
    )


def paper_keys(exam: Exam, sitting: Sitting, paper: Paper) -> str:
    heading = paragraphs(
        f"# {key_warning()}", escape(f"{exam.title} · {identity(sitting.student, sitting.paper)}")
    )
    return paragraphs(heading, *(_item_keys(exam, item) for item in paper.items))
