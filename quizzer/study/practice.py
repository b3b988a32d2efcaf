"""One practice question, from the draw to its last part. Each answered part is stored at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from fractions import Fraction

from quizzer.bank import Part, Variant
from quizzer.common.language import say
from quizzer.common.markdown import escape, table
from quizzer.grading.judge import mark_answers
from quizzer.grading.marks import Marks, PartMark, score_text
from quizzer.grading.papers import new_variant_id
from quizzer.grading.record import Attempt, digest_of, record_progress
from quizzer.render.question import paragraphs, title
from quizzer_db.database import Database


@dataclass(frozen=True)
class Round:
    student: str
    variant: Variant
    token: str = field(default_factory=new_variant_id)  # Tells this round from another on equal numbers.
    stored_variant: str | None = None
    typed: dict[str, str] = field(default_factory=dict)
    hinted: frozenset[str] = frozenset()

    @property
    def next_part(self) -> Part | None:
        return next((part for part in self.variant.question.parts if part.name not in self.typed), None)

    @property
    def marks(self) -> Marks:
        return mark_answers(self.variant, self.typed)


def with_hint(current: Round, part: Part) -> Round:
    return replace(current, hinted=current.hinted | {part.name})


def try_answer(current: Round, part: Part, typed: str) -> PartMark:
    """The mark that this would get. Nothing is stored."""
    return mark_answers(current.variant, {**current.typed, part.name: typed}).part(part.name)


def submit(
    db: Database, current: Round, part: Part, typed: str, now: datetime, seconds: float | None
) -> tuple[Round, PartMark]:
    """Mark and store an answer. One that is blank or unreadable costs nothing, and the part stays open."""
    answered = replace(current, typed={**current.typed, part.name: typed})
    marks = answered.marks
    mark = marks.part(part.name)
    if mark.verdict in ("blank", "invalid"):
        return current, mark
    attempt = Attempt(
        digest_of(current.student, current.token),
        current.student,
        "practice",
        current.variant,
        marks,
        current.stored_variant,
        hints=len(current.hinted),
        seconds=seconds,
    )
    with db.write() as connection:
        record_progress(connection, attempt, now)
    return answered, mark


def summary_text(rounds: Sequence[Round]) -> str:
    heading = say("## Summary", "## 小结")
    marked = [(one.variant, one.marks) for one in rounds if one.typed]
    if not marked:
        return paragraphs(heading, say("Nothing was answered.", "本次没有作答。"))
    score = score_text(sum((marks.score for _, marks in marked), Fraction()))
    out_of = score_text(sum((marks.max_score for _, marks in marked), Fraction()))
    right, count = sum(marks.share == 1 for _, marks in marked), len(marked)
    rows = [[title(v), f"{score_text(marks.score)}/{score_text(marks.max_score)}"] for v, marks in marked]
    slips = Counter(
        mark.mistake
        for variant, marks in marked
        for mark in marks.parts
        if mark.mistake and not variant.targets[mark.name].options
    )
    named = ", ".join(f"{escape(name)} ×{times}" for name, times in slips.most_common(5))
    return paragraphs(
        heading,
        table([say("Question", "题目"), say("Score", "得分")], rows),
        say(
            f"**{right} of {count} right, {score}/{out_of} points.**",
            f"**{count} 题中答对 {right} 题，得分 {score}/{out_of}**。",
        ),
        named and say(f"Mistakes to watch: {named}", f"需要注意的错误：{named}"),
        named
        and say(
            "To drill them: `quizzer practice --mistakes`", "专练这些错误：`quizzer practice --mistakes`"
        ),
        say(
            "All saved. To see where you stand: `quizzer progress`",
            "均已保存。查看进度：`quizzer progress`",
        ),
    )
