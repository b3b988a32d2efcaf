"""The answers that may need a person: unreadable ones, near misses, and wrong ones that students share."""

from dataclasses import dataclass, field

from sqlalchemy import Connection

from quizzer.bank import Variant
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.exams.exam import Exam
from quizzer.exams.override import Answer, answer_of
from quizzer.exams.regrade import Flag
from quizzer.exams.results import iter_results
from quizzer.grading.choices import read_choice
from quizzer.grading.marks import PartMark
from quizzer.grading.record import digest_of

KINDS = ("unreadable", "nearly", "mistake", "wrong")  # In order of urgency.
LARGEST = 20


@dataclass(frozen=True)
class Group:
    """Answers to one part that are wrong in the same way, and so deserve the same decision."""

    id: str  # The same from one run to the next.
    kind: str
    question: str
    part: str
    label: str  # The answer, the options or the mistake that they share. Plain text.
    answers: list[Answer] = field(default_factory=list)


@dataclass(frozen=True)
class Review:
    groups: list[Group]
    flags: list[Flag]
    resubmitted: dict[str, tuple[int, int]]  # By student: the submission that counts, and how many there are.
    absent: list[str]

    @property
    def pressing(self) -> list[Group]:
        """Every unreadable answer and near miss, and the largest groups of the other kinds."""
        shared = [group for group in self.groups if len(group.answers) > 1]
        largest = [[one for one in shared if one.kind == kind][:LARGEST] for kind in KINDS[2:]]
        return [group for group in self.groups if group.kind in KINDS[:2]] + largest[0] + largest[1]


def _likeness(variant: Variant, mark: PartMark) -> tuple[str, str]:
    """Each student has their own numbers and letters, so a mistake or an option goes by its name."""
    if mark.verdict == "invalid":
        return "unreadable", " ".join(mark.typed.split())
    if variant.targets[mark.name].options:
        picked = read_choice(variant, variant.question.part(mark.name), mark.typed)
        return "wrong", ", ".join(sorted(picked or ()))
    if mark.mistake:
        return "mistake", mark.mistake
    return ("nearly", "") if mark.is_nearly else ("wrong", mark.read_as or mark.typed)


def review_exam(connection: Connection, exam: Exam) -> Review:
    """An answer that has been overridden is decided, and left out."""
    review = Review([], [], {}, [])
    groups: dict[tuple[str, ...], Group] = {}
    for result in iter_results(connection, exam):
        student = result.student.id
        if result.counted is None:
            review.absent.append(student)
        elif result.submissions > 1:
            review.resubmitted[student] = result.counted, result.submissions
        for item in result.items:
            if item.flag and not item.dropped:
                review.flags.append(Flag(student, item.number, item.flag))
            for mark in () if item.dropped else item.marks.parts:
                if (
                    mark.verdict in ("invalid", "incorrect")
                    and mark.max_score
                    and mark.name not in item.overrides
                ):
                    kind, label = _likeness(item.variant, mark)
                    key = kind, item.question, mark.name, label
                    if key not in groups:
                        groups[key] = Group("g" + digest_of(key)[:8], *key)
                    groups[key].answers.append(answer_of(result, item, mark))
    review.groups.extend(
        sorted(
            groups.values(), key=lambda one: (KINDS.index(one.kind), -len(one.answers), one.question, one.id)
        )
    )
    return review


def find_group(review: Review, group_id: str) -> Group:
    for group in review.groups:
        if group.id == group_id.strip().lower():
            return group
    raise UserError(
        say(
            f"There is no group {group_id[:40]}, or it has been decided."
            " `quizzer exam review` lists the rest.",
            f"没有分组 {group_id[:40]}，或该组已处理。可用 `quizzer exam review` 查看其余分组。",
        )
    )
