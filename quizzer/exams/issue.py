"""Issuing an exam: storing its questions once, then drawing a paper for each student who has none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from fractions import Fraction
from functools import partial
from itertools import chain, repeat
from random import SystemRandom

from sqlalchemy import Connection

from quizzer.authoring.showing import markup_faults
from quizzer.bank import Bank, Question, QuestionError, Variant, draw
from quizzer.bank.catalogue import bundled_folder
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.common.markdown import escape
from quizzer.exams.exam import (
    Exam,
    Pool,
    exam_named,
    exam_questions,
    exam_sittings,
    find_exam,
    in_batches,
    locked_exam,
)
from quizzer.exams.exam_file import ExamFile, Wanted
from quizzer.exams.marking_pool import marked_in_parallel
from quizzer.exams.moments import moment_text
from quizzer.exams.roster import load_roster
from quizzer.grading.papers import Paper, new_paper, source_rows, store_papers
from quizzer.grading.record import digest_of
from quizzer.render.question import whole_text
from quizzer_db import exams as tables
from quizzer_db.database import Database

_Items = list[tuple[Variant, Fraction]]

_TRIES_FOR_A_NEW_PAPER = 30

# The system's own generator: no number of papers seen tells anything about another.
_RNG = SystemRandom()


def _pool(bank: Bank, wanted: Wanted, without: Sequence[str]) -> Pool:
    chosen = [bank.question(question) for question in bank.select(wanted.names, exam_only=True)]
    questions = [one for one in chosen if one.id in wanted.names or not one.tags.intersection(without)]
    if not questions:
        raise UserError(say("`without` leaves no question here.", "按 `without` 排除后，此处没有题目。"))
    own = {question.points for question in questions}
    if wanted.points is None and len(own) > 1:
        raise UserError(
            say(
                "give `points`: these questions differ in worth, and every paper has the same total.",
                "请写明 `points`：这些题的分值不同，而每份试卷的总分必须相同。",
            )
        )
    for question in questions:
        # A paper never changes, so one that cannot be asked or printed must fail before anything is stored.
        for _, fault in markup_faults(whole_text(draw(question, _RNG))):
            advice = say("`quizzer bank check` gives the line.", "`quizzer bank check` 会指出所在行。")
            raise UserError(f"{question.id}: {fault}\n{advice}")
    return Pool(wanted.names, wanted.count, wanted.points or own.pop(), tuple(one.id for one in questions))


def _pools(bank: Bank, file: ExamFile) -> list[Pool]:
    pools, faults = [], []
    for number, wanted in enumerate(file.items, 1):
        try:
            pools.append(_pool(bank, wanted, file.without))
        except UserError as error:
            faults.append(f"[[item]] {number}: {error}")
    if faults:
        if all(entry.root == bundled_folder() for entry in bank.entries.values()):
            faults.append(
                say(
                    "For questions of your own, run this in their bank's folder, or add --bank DIR.",
                    "如使用自编题，请在其题库文件夹中运行，或加上 --bank DIR。",
                )
            )
        raise UserError("\n".join(faults))
    return pools


def open_exam_file(db: Database, bank: Bank, file: ExamFile, now: datetime) -> Exam:
    """The exam of the file's name. If it is new, it is stored with its questions as they are now."""
    with db.read() as connection:
        if exam := exam_named(connection, file.name):
            return exam
        if not load_roster(connection):
            raise UserError(
                say(
                    "The roster is empty. Run `quizzer roster import FILE` first.",
                    "名单为空。请先运行 `quizzer roster import FILE`。",
                )
            )
    pools = _pools(bank, file)
    questions = [bank.question(question) for pool in pools for question in pool.questions]
    stored = {
        "name": file.name,
        "pools": [asdict(pool) | {"points": str(pool.points)} for pool in pools],
        "sources": {question.id: question.content_hash for question in questions},
        "created_at": now,
    }
    with db.write() as connection:
        tables.add_sources(connection, source_rows(questions))
        tables.add_exam(connection, stored | file.settings())
        return find_exam(connection, file.name)


def _shown(value: object) -> str:
    return moment_text(value) if isinstance(value, datetime) else "-" if value is None else str(value)


def changed_settings(exam: Exam, file: ExamFile) -> dict[str, str]:
    """How the file now differs from the exam, as `old → new` by key."""
    return {
        key: f"{_shown(getattr(exam, key))} → {_shown(value)}"
        for key, value in file.settings(exam.language).items()
        if value != getattr(exam, key)
    }


def changed_items(exam: Exam, file: ExamFile) -> list[int]:
    """The numbers of the file's items that are not as issued, or have been added or removed."""
    issued = [(set(pool.names), pool.count, pool.points) for pool in exam.pools]
    return [
        place + 1
        for place in range(max(len(issued), len(file.items)))
        if place >= min(len(issued), len(file.items))
        or issued[place]
        != (set((item := file.items[place]).names), item.count, item.points or issued[place][2])
    ]


def update_settings(connection: Connection, exam: Exam, file: ExamFile) -> Exam:
    """Apply the file's title and times. The language is that of the papers, so it stays."""
    tables.update_exam(connection, exam.name, file.settings() | {"language": exam.language})
    return find_exam(connection, exam.name)


def file_differences(exam: Exam, file: ExamFile) -> list[str]:
    """What the file says that was not applied."""
    settings = changed_settings(exam, file)
    fixed = [f"[[item]] {number}" for number in changed_items(exam, file)]
    fixed += ["`language`"] if settings.pop("language", None) else []
    return [
        say(
            f"{what} has changed since {exam.name} was issued, and was not applied: everyone sits the same"
            " exam. For a different one, give it a new name.",
            f"{what} 在 {exam.name} 发卷后有改动，未予采用：所有人须参加同一场考试。"
            "如需另一场考试，请换一个名称。",
        )
        for what in fixed
    ] + [
        say(
            f"`{key}` has changed ({change}), and was not applied. Add --update to apply it.",
            f"`{key}` 有改动（{change}），未予采用。如需采用，请加上 --update。",
        )
        for key, change in settings.items()
    ]


def _variant(question: Question) -> Variant:
    try:
        return draw(question, _RNG)
    except QuestionError as error:
        advice = say(
            "Correct the question with `quizzer exam regrade`, then issue again.",
            "请用 `quizzer exam regrade` 更正该题，再重新发卷。",
        )
        raise UserError(f"{error}\n{advice}") from error


def _draw_items(exam: Exam, questions: Mapping[str, Question]) -> _Items:
    """No question comes twice while its pool has another. The narrowest pools choose first."""
    used: Counter[str] = Counter()
    chosen: list[list[str]] = [[] for _ in exam.pools]
    for pool, picks in sorted(zip(exam.pools, chosen, strict=True), key=lambda pair: len(pair[0].questions)):
        for _ in range(pool.count):
            least = min(used[question] for question in pool.questions)
            picks.append(_RNG.choice([question for question in pool.questions if used[question] == least]))
            used[picks[-1]] += 1
    return [
        (_variant(questions[question]), pool.points)
        for pool, picks in zip(exam.pools, chosen, strict=True)
        for question in picks
    ]


def _digest(paper: Paper) -> str:
    return digest_of([(item.variant.question.id, item.variant.given) for item in paper.items])


def _draw_ahead(exam: Exam, questions: Mapping[str, Question], count: int) -> list[_Items]:
    return [_draw_items(exam, questions) for _ in range(count)]


def _draw_papers(
    exam: Exam,
    questions: Mapping[str, Question],
    students: Sequence[str],
    seen: set[str],
    now: datetime,
    drawn_ahead: Iterable[_Items] = (),
) -> list[Paper]:
    """Each unlike those `seen`, for as long as the questions have variants to give."""
    draws = chain(drawn_ahead, map(_draw_items, repeat(exam), repeat(questions)))
    papers, tries = [], _TRIES_FOR_A_NEW_PAPER
    for student in students:
        for _ in range(tries):
            paper = new_paper("exam", student, exam.language, next(draws), now)
            if (digest := _digest(paper)) not in seen:
                break
        else:
            tries = 1
        seen.add(digest)
        papers.append(paper)
    return papers


def _store(connection: Connection, exam: Exam, papers: Sequence[Paper], now: datetime) -> list[Paper]:
    """Those whose students were not given one by another process meanwhile."""
    current = locked_exam(connection, exam.name)
    students = [paper.student for paper in papers]
    if current.regrades != exam.regrades:  # A key was corrected while these were drawn.
        papers = _draw_papers(current, exam_questions(connection, current), students, set(), now)
    columns = tables.sittings.c
    taken = tables.sitting_rows(connection, columns.exam == exam.name, columns.student.in_(students))
    seated = {row.student for row in taken}
    papers = [paper for paper in papers if paper.student not in seated]
    store_papers(connection, papers)
    blank = {"exam": exam.name, "extra_minutes": 0, "reason": ""}
    rows = [blank | {"paper": one.id, "student": one.student, "digest": _digest(one)} for one in papers]
    tables.add_rows(connection, tables.sittings, rows)
    return papers


def waiting_students(connection: Connection, exam: Exam) -> list[str]:
    """Those on the roster who have no paper."""
    seated = {sitting.student.id for sitting in exam_sittings(connection, exam)}
    return [student.id for student in load_roster(connection) if student.id not in seated]


def _digests(connection: Connection, exam: Exam) -> list[str]:
    return [row.digest for row in tables.sitting_rows(connection, tables.sittings.c.exam == exam.name)]


def issue_papers(db: Database, exam: Exam, now: datetime, every_core: bool = False) -> Iterator[Paper]:
    """A paper for each waiting student, yielded once it is stored. After a kill, the next run goes on.

    `every_core` may fork, so it is only for a process with no other threads.
    """
    with db.read() as connection:
        students, seen = waiting_students(connection, exam), set(_digests(connection, exam))
        questions = exam_questions(connection, exam)
    batches, items = list(in_batches(students)), len(students) * exam.item_count
    tasks = (partial(_draw_ahead, exam, questions, len(batch)) for batch in batches)
    for batch, drawn in zip(batches, marked_in_parallel(tasks, items if every_core else 0), strict=True):
        papers = _draw_papers(exam, questions, batch, seen, now, drawn)
        with db.write() as connection:
            papers = _store(connection, exam, papers, now)
        yield from papers


def self_gradable(bank: Bank, questions: Mapping[str, Question]) -> list[str]:
    """Those whose keys a student could get by grading the paper's numbers as their own."""
    bundled = {question for question, entry in bank.entries.items() if entry.root == bundled_folder()}
    return sorted(one.id for one in questions.values() if one.id in bundled or not one.exam_only)


def self_gradable_text(questions: list[str]) -> str:
    listing = escape(", ".join(questions))
    return listing and say(
        f"Students could grade these for themselves, by giving quizzer their paper's numbers: {listing}."
        " Supervise the exam, or use questions of your own tagged `exam-only`.",
        f"学生把试卷上的数值输入 quizzer，即可自行批改以下题目：{listing}。"
        "请安排监考，或改用标有 `exam-only` 的自编题。",
    )


def _differs_in_bank(bank: Bank, exam: Exam, question: str) -> bool:
    try:
        return bank.question(question).content_hash != exam.in_bank[question]
    except UserError:
        return False


def cautions(connection: Connection, bank: Bank, exam: Exam) -> list[str]:
    """What an instructor should know before handing the papers out."""
    questions, said = exam_questions(connection, exam), []
    digests = Counter(_digests(connection, exam))
    if alike := sum(count for count in digests.values() if count > 1):
        said.append(
            say(
                f"{alike} papers are the same as another: the questions have too few variants.",
                f"有 {alike} 份试卷与其他试卷相同：这些题的变式太少。",
            )
        )
    if exam.item_count > len(questions) or any(pool.count > len(pool.questions) for pool in exam.pools):
        said.append(
            say(
                "More questions are asked than there are to choose from, so some come twice, drawn afresh.",
                "题数多于可选的题目，因此有的题会重复出现（重新抽取数值）。",
            )
        )
    if other := ", ".join(one.id for one in questions.values() if exam.language not in one.languages):
        said.append(
            say(f"Not in the exam's language: {other}.", f"以下题目没有本场考试所用语言的版本：{other}。")
        )
    if edited := ", ".join(question for question in questions if _differs_in_bank(bank, exam, question)):
        said.append(
            say(
                f"Edited in the bank since: {edited}. Papers use the stored version until `exam regrade`.",
                f"题库中已修改：{edited}。在运行 `exam regrade` 之前，试卷仍使用已保存的版本。",
            )
        )
    return said
