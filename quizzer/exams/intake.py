"""Grading whatever is handed in: files, folders and spreadsheets, of exam papers or practice.

A student's own `quizzer grade` comes through here, so the exam and spreadsheet code loads only when needed.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from quizzer.bank import Bank
from quizzer.common.errors import UserError
from quizzer.common.files import decode, read_bytes
from quizzer.common.language import say
from quizzer.grading.grade import Graded, grade_submission, record_graded
from quizzer.grading.papers import Paper, load_papers
from quizzer.grading.submissions import (
    MAX_FILE_BYTES,
    Problem,
    Submission,
    Where,
    read_submissions,
    with_lines,
)
from quizzer.study.history import load_history
from quizzer_db.database import Database

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
MAX_FILES = 20_000
AT_ONCE = 25  # Submissions that are marked, and then recorded, together.

_Marked = tuple[list[tuple[Graded, Where]], list[Problem]]


@dataclass
class Intake:
    """What was read, and what was wrong with it. Grading adds to the problems."""

    submissions: list[Submission] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # The JSON files, to find lines in.

    def add_json(self, text: str, name: str) -> None:
        self.texts[name] = text
        self.submissions += read_submissions(text, name, self.problems)

    def add_file(self, data: bytes, name: str) -> None:
        """JSON, or a spreadsheet if the name says so."""
        try:
            if name.lower().endswith(SHEET_SUFFIXES):
                from quizzer.exams.answer_sheet import read_answer_sheets

                self.submissions += read_answer_sheets(data, name, self.problems, self.notes)
            elif name.lower().endswith((".zip", ".rar", ".7z")):
                raise UserError(
                    say("Unpack this first, then grade the folder.", "请先解压，再批改解压出的文件夹。")
                )
            else:
                self.add_json(decode(data, name), name)
        except UserError as error:
            self.problems.append(Problem(Where(name), str(error)))

    def placed_problems(self) -> list[Problem]:
        """File by file, in order of line."""
        by_file: dict[str, list[Problem]] = {}
        for problem in dict.fromkeys(self.problems):
            by_file.setdefault(problem.where.file, []).append(problem)
        return [one for file, found in by_file.items() for one in with_lines(found, self.texts.get(file, ""))]


def _saved_at(path: Path) -> float:
    with suppress(OSError):  # It is reported when it is read.
        return path.stat().st_mtime
    return 0


def _files_in(folder: Path, intake: Intake) -> list[Path]:
    """Oldest first, since a student's last submission counts."""
    found: list[Path] = []
    for count, path in enumerate(folder.rglob("*")):
        if count == MAX_FILES:
            raise UserError(
                say(f"A folder may hold at most {MAX_FILES:,} files.", f"文件夹中最多 {MAX_FILES:,} 个文件。")
            )
        names = path.relative_to(folder).parts
        if any(name.startswith((".", "~$", "__MACOSX")) for name in names) or path.is_dir():
            continue
        if path.name.lower().endswith((".json", ".json.txt", *SHEET_SUFFIXES)):
            found.append(path)
        elif path.name.lower() not in ("thumbs.db", "desktop.ini"):
            intake.notes.append(
                say(
                    f"{path} was passed over: not JSON or a spreadsheet.",
                    f"已跳过 {path}：不是 JSON 或表格。",
                )
            )
    if not found:
        raise UserError(say("This folder holds no answers file.", "该文件夹中没有答案文件。"))
    return sorted(found, key=lambda path: (_saved_at(path), path.parent, len(path.name), path.name))


def read_paths(paths: Iterable[Path]) -> Intake:
    """A file that cannot be read is a problem, and stops no other."""
    intake = Intake()
    waiting = list(paths)[::-1]
    while waiting:
        path = waiting.pop()
        try:
            if path.is_dir():
                waiting += _files_in(path, intake)[::-1]
            else:
                intake.add_file(read_bytes(path, MAX_FILE_BYTES), str(path))
        except UserError as error:
            intake.problems.append(Problem(Where(str(path)), str(error)))
    return intake


def _papers(db: Database, submissions: Sequence[Submission]) -> dict[str, Paper]:
    with db.read() as connection:
        papers = load_papers(connection, {one.paper for one in submissions if one.paper})
        if exam_papers := [paper for paper in papers.values() if paper.kind == "exam"]:
            from quizzer.exams.results import corrected_papers

            papers.update({paper.id: paper for paper in corrected_papers(connection, exam_papers)})
    return papers


def _record(db: Database, marked: Sequence[tuple[Graded, Where]], now: datetime) -> list[Graded]:
    practice = [graded for graded, _ in marked if not graded.is_exam]
    sat = [graded for graded, _ in marked if graded.is_exam]
    if sat:
        from quizzer.exams.sitting import collect_overdue

        collect_overdue(db, now)  # Collected later, an abandoned online sitting would displace these.
    with db.write() as connection:
        if sat:
            from quizzer.exams.submit import record_submissions

            sources = [str(where) for graded, where in marked if graded.is_exam]
            sat = record_submissions(connection, sat, sources, now)
        recorded = {True: iter(sat), False: iter(record_graded(connection, practice, now))}
    return [next(recorded[graded.is_exam]) for graded, _ in marked]


def _with_papers(db: Database, intake: Intake, student: str, exam: str | None) -> list[Submission]:
    named = [replace(one, student=one.student or student) for one in intake.submissions]
    if not exam and not any(one.lacks_paper and one.from_sheet for one in named):
        return named
    from quizzer.exams.matching import match_papers

    with db.read() as connection:
        return match_papers(connection, named, exam, intake.problems)


def _mark(bank: Bank, papers: dict[str, Paper], batch: Sequence[Submission], student: str) -> _Marked:
    problems: list[Problem] = []
    marked = [(grade_submission(bank, papers, one, student, problems), one.where) for one in batch]
    return [(graded, where) for graded, where in marked if graded], problems


def _marked_batches(
    db: Database, bank: Bank, submissions: list[Submission], student: str, every_core: bool
) -> Iterator[_Marked]:
    batches = (submissions[start : start + AT_ONCE] for start in range(0, len(submissions), AT_ONCE))
    tasks = (partial(_mark, bank, _papers(db, batch), batch, student) for batch in batches)
    if not every_core or len(submissions) <= AT_ONCE:
        return (task() for task in tasks)
    from quizzer.exams.marking_pool import marked_in_parallel

    return marked_in_parallel(tasks, sum(len(one.entries) for one in submissions))


def grade_intake(
    db: Database,
    bank: Bank,
    intake: Intake,
    student: str,
    now: datetime,
    exam: str | None = None,
    every_core: bool = False,
) -> Iterator[Graded]:
    """Each submission that could be marked, once it is recorded.

    `student` is whose it is if it does not say, and `exam` finds the paper of one that names none.
    `every_core` may fork, so it is only for a process with no other threads.
    """
    submissions, practised = _with_papers(db, intake, student, exam), set()
    for marked, problems in _marked_batches(db, bank, submissions, student, every_core):
        intake.problems += problems
        for graded in _record(db, marked, now):
            if not graded.is_exam and graded.is_new:
                practised.add(graded.student)
            yield graded
    for one in sorted(practised):
        load_history(db, bank, one)  # Brings the stored summary up to date, so the next command is fast.


def grade_text(
    db: Database, bank: Bank, text: str, name: str, student: str, now: datetime
) -> tuple[list[Graded], list[Problem]]:
    """Grade and record one answers.json."""
    intake = Intake()
    intake.add_json(text, name)
    return list(grade_intake(db, bank, intake, student, now)), intake.placed_problems()
