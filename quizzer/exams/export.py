"""An exam's questions, in fresh variants, for Moodle or Canvas to set and mark."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from sqlalchemy import Connection

from quizzer.common.language import say, speaking
from quizzer.common.markdown import escape
from quizzer.exams.canvas import canvas_zip
from quizzer.exams.exam import Exam, exam_questions, exam_sittings, issued_papers
from quizzer.exams.lms_items import Job, Slot, fingerprint
from quizzer.exams.moodle import moodle_xml

MAX_VARIANTS = 200
SUFFIXES = {"moodle": "xml", "canvas": "zip"}

_LOSSES = {
    "dropped": ("Left out, since it was dropped", "已作废，未导出"),
    "essay": (
        "Must be marked by hand, as an essay: a formula, a derivation or a key that the format cannot check",
        "以论述题导出，须人工批改：含公式、推导或该格式无法判定的答案",
    ),
    "last-part": (
        "Only the last part is marked, since a group that holds several questions cannot keep parts together",
        "只有最后一小题计分：含多道题的题组无法把各小题放在一起",
    ),
    "split": ("Each part is a question of its own, with its own numbers", "每小题单独成题，数值各自抽取"),
    "one-entry": ("One entry of a vector or matrix is asked for", "向量或矩阵只考其中一个元素"),
    "by-entry": (
        "A vector or matrix earns credit entry by entry, and its mistakes are not named",
        "向量或矩阵按元素分别给分，且不提示典型错误",
    ),
    "follow-through": (
        "No follow-through from an earlier slip or rounded value",
        "沿用前面算错或舍入后的结果时，后续小题不再给分",
    ),
    "partial-choice": (
        "Picking some of the right options earns part of the credit",
        "多选题漏选可得部分分数",
    ),
    "mistakes": ("No feedback on the named mistakes of a number", "数值题的典型错误没有反馈"),
    "small": (
        "Variants were passed over whose key is zero, under 0.0001 or needs more than four decimals",
        "已跳过答案为零、小于 0.0001 或需要四位以上小数的变式",
    ),
    "few": ("Fewer variants than asked for could be found", "找到的变式少于所要求的数量"),
    "issued": (
        "There are so few variants that some are also on a student's paper",
        "变式太少，其中一些也出现在学生的试卷上",
    ),
    "decimals": (
        "Students must type decimals, not fractions or arithmetic, and there are no hints",
        "学生只能输入小数，不能写分数或算式，也没有提示",
    ),
}


@dataclass(frozen=True)
class Loss:
    """Something that the format cannot carry."""

    code: str
    message: str
    questions: list[str]  # Empty if it holds for all.


@dataclass(frozen=True)
class Export:
    data: bytes
    losses: list[Loss]


def _slots(connection: Connection, exam: Exam, job: Job, advance: Callable[[int], object]) -> Iterator[Slot]:
    """A pool's questions are dealt out over its places, so that nobody can get one of them twice."""
    questions, dropped = exam_questions(connection, exam), exam.dropped
    places = ((pool, turn) for pool in exam.pools for turn in range(pool.count))
    for number, (pool, turn) in enumerate(places, 1):
        dealt = pool.questions[turn % len(pool.questions) :: pool.count]
        for question in dropped.keys() & dealt:
            job.lose("dropped", questions[question])
        if kept := tuple(questions[question] for question in dealt if question not in dropped):
            yield Slot(number, pool.points, kept)
        advance(1)


def export_exam(
    connection: Connection, exam: Exam, system: str, count: int, rng: Random, advance: Callable[[int], object]
) -> Export:
    """`count` variants a question, in the exam's language. `advance` is told of each place on the paper."""
    papers = issued_papers(connection, exam_sittings(connection, exam))
    job = Job(count, rng, {fingerprint(item.variant) for _, paper in papers for item in paper.items})
    write = moodle_xml if system == "moodle" else canvas_zip
    with speaking(exam.language):
        data = write(job, exam, _slots(connection, exam, job, advance))
    found = {"decimals": set(), **job.losses}
    return Export(
        data,
        [Loss(code, say(*words), sorted(found[code])) for code, words in _LOSSES.items() if code in found],
    )


def losses_text(losses: Sequence[Loss]) -> str:
    """As Markdown."""
    lines = [
        f"- {loss.message}{say('.', '。')}"
        + (f"\n  - {escape(', '.join(loss.questions))}" if loss.questions else "")
        for loss in losses
    ]
    return "\n".join([say("What this format cannot carry:", "该格式无法保留的内容："), "", *lines])
