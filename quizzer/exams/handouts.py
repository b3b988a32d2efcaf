"""A folder of papers, keys or feedback sheets: a file a student and, for PDF, one for the printer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say, speaking
from quizzer.exams.exam import Exam, Sitting, exam_sittings, find_sitting, issued_papers
from quizzer.exams.feedback_sheet import feedback_text
from quizzer.exams.offline import offline_page, offline_pieces
from quizzer.exams.paper_text import identity, key_warning, paper_keys, paper_text
from quizzer.exams.results import keyed_papers, sitting_result
from quizzer.exams.saving import file_stem, refuse_overwriting, save
from quizzer.exams.workers import in_parallel, processes_for
from quizzer.render.html import to_html
from quizzer.render.page import to_page
from quizzer.render.pdf import stacked, to_pdf

# Each begins its files' names, so that a key shouts and no id can begin a name.
Kind = Literal["paper", "KEY", "feedback"]

PAPERS_WORTH_A_PROCESS = 25
MOST_IN_A_STACK = 500  # Bounds memory, and the size of a print job.

_PLURAL = {"paper": "papers", "KEY": "KEYS", "feedback": "feedback"}


@dataclass(frozen=True)
class Handouts:
    exam: Exam
    kind: Kind
    format: str  # pdf or html
    folder: Path
    sittings: Sequence[Sitting]
    for_printer: bool

    @property
    def files(self) -> list[Path]:
        # The paper's id tells apart students whose ids differ only in case or punctuation.
        names = (f"{self.kind}-{file_stem(one.student.id)}-{one.paper}" for one in self.sittings)
        return [self.folder / f"{name}.{self.format}" for name in names]

    @property
    def stacks(self) -> list[Path]:
        count = -(-len(self.sittings) // MOST_IN_A_STACK) if self.for_printer and self.format == "pdf" else 0
        tails = [f"-{number}" for number in range(1, count + 1)] if count != 1 else [""]
        return [self.folder / f"all-{_PLURAL[self.kind]}{tail}.pdf" for tail in tails]

    @property
    def steps(self) -> int:
        """A file is written, and then perhaps added to a stack."""
        return len(self.sittings) * (2 if self.stacks else 1)


def _chosen(connection: Connection, exam: Exam, kind: Kind, students: Sequence[str]) -> list[Sitting]:
    named = list(dict.fromkeys(find_sitting(connection, exam, student) for student in students))
    for sitting in named:
        if kind == "feedback" and not sitting.counted:
            who = sitting.student.id
            raise UserError(say(f"Student {who} has handed nothing in.", f"学生 {who} 没有交卷。"))
    sittings = [one for one in named or exam_sittings(connection, exam) if kind != "feedback" or one.counted]
    if not sittings:
        step = "quizzer grade" if kind == "feedback" else "quizzer exam issue"
        raise UserError(
            say(f"There is nothing to write. Run `{step}` first.", f"没有可生成的内容。请先运行 `{step}`。")
        )
    return sittings


def plan_handouts(
    connection: Connection, exam: Exam, kind: Kind, format: str, folder: Path | None, students: Sequence[str]
) -> Handouts:
    """For these students, or else for the class. The absent get no feedback sheet."""
    folder = folder or Path(f"{file_stem(exam.name)}-{_PLURAL[kind]}")
    return Handouts(exam, kind, format, folder, _chosen(connection, exam, kind, students), not students)


def _refuse_mixing(folder: Path, kind: Kind) -> None:
    """A folder of papers gets shared whole, so nothing that holds a key may be in it."""
    for other in ("KEY", "feedback") if kind == "paper" else ("paper",):
        for path in folder.glob(f"{other}-*-????????.*"):
            raise UserError(
                say(
                    f"{folder} holds {path.name}. Keep papers apart from keys: choose another --out.",
                    f"{folder} 中已有 {path.name}。试卷不能与答案放在同一文件夹，请用 --out 另选位置。",
                )
            )


def _texts(connection: Connection, job: Handouts) -> Iterator[str]:
    exam = job.exam
    if job.kind == "KEY":
        return (paper_keys(exam, *pair) for pair in keyed_papers(connection, job.sittings))
    if job.kind == "feedback":
        return (feedback_text(exam, sitting_result(connection, exam, one)) for one in job.sittings)
    return (paper_text(exam, *pair) for pair in issued_papers(connection, job.sittings))


def _page(text: str, header: str) -> bytes:
    return to_page(header, to_html(text), current_language()).encode()


def _tasks(connection: Connection, job: Handouts) -> Iterator[Callable[[], bytes]]:
    exam = job.exam
    if (job.kind, job.format) == ("paper", "html"):
        for sitting, paper in issued_papers(connection, job.sittings):
            yield partial(offline_page, f"{exam.title} · {paper.id}", offline_pieces(exam, sitting, paper))
        return
    for sitting, text in zip(job.sittings, _texts(connection, job), strict=True):
        warning = f"{key_warning()} · " if job.kind == "KEY" else ""
        header = warning + identity(sitting.student, sitting.paper)
        if job.format == "pdf":
            yield partial(to_pdf, text, header=header, footer=exam.title)
        else:
            yield partial(_page, text, header)


def write_handouts(
    connection: Connection, job: Handouts, replace: bool, advance: Callable[[int], object]
) -> None:
    """In the exam's language. `advance` is told of each of the job's steps."""
    files, stacks = job.files, job.stacks
    _refuse_mixing(job.folder, job.kind)
    if not replace:
        refuse_overwriting([*files, *stacks])
    with speaking(job.exam.language):
        processes = processes_for(len(files), PAPERS_WORTH_A_PROCESS)
        documents = in_parallel(_tasks(connection, job), processes, job.exam.language)
        for path, document in zip(files, documents, strict=True):
            save(path, document)
            advance(1)
    for place, stack in enumerate(stacks):
        save(stack, stacked(files[place * MOST_IN_A_STACK :][:MOST_IN_A_STACK], advance))
