"""What a student is told about a marked paper, as Markdown in the current language."""

from fractions import Fraction

from quizzer.bank import fill
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape, table
from quizzer.exams.exam import Exam
from quizzer.exams.explain import item_text
from quizzer.exams.paper_text import identity
from quizzer.exams.results import ItemResult, Result
from quizzer.render.question import paragraphs, title, whole_text
from quizzer.render.report import out_of


def _score(item: ItemResult) -> str:
    return out_of(item.score, item.points) if item.points else say("dropped", "已作废")


def _item(item: ItemResult) -> str:
    variant = item.variant
    lost_points = item.score < item.points
    worked = fill(variant, ("solution",), current_language()) if lost_points else ""
    return paragraphs(
        f"## {item.number}\\. {title(variant)} · {_score(item)}",
        whole_text(variant),
        say("### Your answers", "### 你的作答"),
        item_text(item),
        worked and say("### Solution", "### 解答"),
        worked,
    )


def feedback_text(exam: Exam, result: Result) -> str:
    """For a student who was not absent."""
    total = out_of(result.score or Fraction(), result.max_score)
    rows = [[str(item.number), title(item.variant), _score(item)] for item in result.items]
    return paragraphs(
        say(f"# {escape(exam.title)}: feedback", f"# {escape(exam.title)}：反馈单"),
        escape(identity(result.student, result.paper or "")),
        say(f"**Score: {total}**", f"**总分：{total}**"),
        table(say("#|Question|Score", "#|题目|得分").split("|"), rows),
        *map(_item, result.items),
    )
