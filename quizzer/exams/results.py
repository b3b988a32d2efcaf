"""What each student has earned: the submission that counts, with overrides and regrades applied."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from sqlalchemy import Connection

from quizzer.bank import Variant
from quizzer.common.language import say
from quizzer.exams.exam import Exam, Sitting, exam_sittings, in_batches
from quizzer.exams.roster import Student, load_roster
from quizzer.grading.marks import Marks, PartMark
from quizzer.grading.papers import Paper, load_papers, load_variants
from quizzer.grading.record import overrides_in
from quizzer_db import exams as tables
from quizzer_db.papers import rows_where


@dataclass(frozen=True)
class ItemResult:
    number: int
    variant: Variant  # With the keys that it is marked against now.
    marks: Marks  # In the question's own points. Scores include overrides; verdicts are the marker's.
    points: Fraction  # What it is worth now: 0 if dropped, and more if another was.
    overrides: Mapping[str, str]  # The reason for each part whose score a person set.
    dropped: str | None  # "drop" if it is left out, "credit" if everyone has full marks for it
    flag: str  # Why the last regrade failed here and kept the mark; else empty.
    attempt_id: int

    @property
    def question(self) -> str:
        return self.variant.question.id

    @property
    def score(self) -> Fraction:
        return self.marks.share * self.points

    def part_score(self, mark: PartMark) -> Fraction:
        return mark.score * self.points / self.marks.max_score

    def part_points(self, mark: PartMark) -> Fraction:
        return mark.max_score * self.points / self.marks.max_score


@dataclass(frozen=True)
class Result:
    student: Student
    paper: str | None  # None if the student joined after the last issue.
    max_score: Fraction
    items: tuple[ItemResult, ...] = ()  # Empty if absent.
    counted: int | None = None
    submissions: int = 0

    @property
    def absent(self) -> bool:
        return self.counted is None

    @property
    def score(self) -> Fraction | None:
        return None if self.absent else sum((item.score for item in self.items), Fraction())


def weights(exam: Exam, items: Sequence[tuple[str, Fraction]]) -> list[Fraction]:
    """What a paper's questions are worth, given their points as issued. The total never changes."""
    left_out = {question for question, regrade in exam.dropped.items() if regrade.action == "drop"}
    kept = [Fraction() if question in left_out else points for question, points in items]
    if not left_out:
        return kept
    rest = sum(kept)
    # A paper with nothing else on it has nothing to scale up, so it is credited instead.
    return [points * exam.points / rest for points in kept] if rest else [points for _, points in items]


def with_credit(
    exam: Exam, question: str, points: Fraction, marks: Marks, overrides: Mapping[str, str]
) -> tuple[Marks, Mapping[str, str]]:
    """Full marks, each with its reason, if the question is dropped and yet has `points`."""
    regrade = exam.dropped.get(question)
    if regrade is None or not points:
        return marks, overrides
    reason = regrade.reason or say("everyone has full marks for this question", "本题所有人均得满分")
    full = Marks(tuple(replace(part, score=part.max_score) for part in marks.parts))
    return full, {part.name: reason for part in marks.parts}


def submissions_of(connection: Connection, paper_ids: Sequence[str]) -> dict[str, list[Any]]:
    """Each paper's submissions, oldest first."""
    found: dict[str, list[Any]] = {paper: [] for paper in paper_ids}
    rows = rows_where(connection, tables.submissions.c.paper, paper_ids)
    for row in sorted(rows, key=lambda row: row.number):
        found[row.paper].append(row)
    return found


def items_of(connection: Connection, paper_ids: Sequence[str]) -> dict[str, list[Any]]:
    """Each paper's item numbers, questions and points, without loading a variant."""
    found: dict[str, list[Any]] = {paper: [] for paper in paper_ids}
    for row in tables.item_rows(connection, paper_ids):
        found[row.paper].append(row)
    return found


def _batch_results(connection: Connection, exam: Exam, sittings: Sequence[Sitting]) -> Iterator[Result]:
    paper_ids = [sitting.paper for sitting in sittings if sitting.counted]
    handed_in, issued = submissions_of(connection, paper_ids), items_of(connection, paper_ids)
    current = {row.attempt: row for row in tables.mark_rows(connection, paper_ids)}
    variants = load_variants(connection, {row.variant for row in current.values()})
    flags = {place: row.flag for place, row in tables.latest_corrections(connection, paper_ids).items()}
    dropped = {question: regrade.action for question, regrade in exam.dropped.items()}

    def item(row: Any, question: str, points: Fraction) -> ItemResult:
        marks, overrides = with_credit(
            exam, question, points, Marks.from_data(row.parts), overrides_in(row.parts)
        )
        flag = flags.get((row.paper, row.item), "")
        variant = variants[row.variant]
        return ItemResult(
            row.item, variant, marks, points, overrides, dropped.get(question), flag, row.attempt
        )

    for sitting in sittings:
        result = Result(sitting.student, sitting.paper, exam.points)
        if sitting.counted:
            rows, every = issued[sitting.paper], handed_in[sitting.paper]
            counted = every[sitting.counted - 1]
            worth = weights(exam, [(row.question, row.points) for row in rows])
            items = tuple(
                item(current[attempt], row.question, points)
                for attempt, row, points in zip(counted.attempts, rows, worth, strict=True)
            )
            result = replace(result, items=items, counted=sitting.counted, submissions=len(every))
        yield result


def sitting_result(connection: Connection, exam: Exam, sitting: Sitting) -> Result:
    return next(_batch_results(connection, exam, [sitting]))


def iter_results(connection: Connection, exam: Exam) -> Iterator[Result]:
    """One for each student on the roster, in order of id. A whole class's are too large to keep."""
    sittings = {sitting.student.id: sitting for sitting in exam_sittings(connection, exam)}
    for students in in_batches(load_roster(connection)):
        seated = [sittings[student.id] for student in students if student.id in sittings]
        results = {result.student.id: result for result in _batch_results(connection, exam, seated)}
        yield from (results.get(student.id) or Result(student, None, exam.points) for student in students)


def corrected_papers(connection: Connection, papers: Sequence[Paper]) -> list[Paper]:
    """The papers with the keys that they are marked against now."""
    corrections = tables.latest_corrections(connection, [paper.id for paper in papers])
    variants = load_variants(connection, {row.variant for row in corrections.values()})

    def corrected(paper: Paper) -> Paper:
        items = (
            replace(item, variant_id=row.variant, variant=variants[row.variant])
            if (row := corrections.get((paper.id, item.number)))
            else item
            for item in paper.items
        )
        return replace(paper, items=tuple(items))

    return list(map(corrected, papers)) if corrections else list(papers)


def keyed_papers(connection: Connection, sittings: Sequence[Sitting]) -> Iterator[tuple[Sitting, Paper]]:
    """Each paper with its current keys."""
    for batch in in_batches(sittings):
        papers = load_papers(connection, [sitting.paper for sitting in batch])
        corrected = corrected_papers(connection, [papers[sitting.paper] for sitting in batch])
        yield from zip(batch, corrected, strict=True)


def _full_marks(variant: Variant) -> dict[str, str]:
    # After a regrade, a part that takes one letter may have two right options.
    one_letter = {part.name for part in variant.question.parts if part.options and not part.choosing.many}
    return {name: key[0] if name in one_letter else key for name, key in variant.full_marks.items()}


def key_submission(paper: Paper) -> dict[str, Any]:
    """A submission that earns full marks."""
    keys = [(item.number, _full_marks(item.variant)) for item in paper.items]
    answers = [
        {"item": number, "answer": key if len(key) > 1 else next(iter(key.values()))} for number, key in keys
    ]
    return {"student": paper.student, "paper": paper.id, "answers": answers}
