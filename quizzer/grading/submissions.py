"""An answers file as submissions and entries. Nothing is looked up or marked here."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.common.markdown import printable
from quizzer.grading.answer_json import MAX_NESTING, BrokenJson, JsonPath, lines_of, parse_json

MAX_FILE_BYTES = 20_000_000
MAX_ID_LENGTH = 100
MAX_FAULTS = 1_000
_FAULTS_SHOWN = 5  # Of a file that has too many.

_SUBMISSION_FIELDS = ("student", "paper", "answers")
_ENTRY_FIELDS = ("item", "question", "given", "answer")


@dataclass(frozen=True)
class Where:
    file: str
    path: JsonPath = ()
    line: int | None = None

    @property
    def place(self) -> str:
        """As in `[2].answers[0]`."""
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path).lstrip(".")

    def __str__(self) -> str:
        return self.file + (f":{self.line}" if self.line else "") + (f" ({self.place})" if self.path else "")


@dataclass(frozen=True)
class Problem:
    where: Where
    message: str

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"

    def as_json(self) -> dict[str, Any]:
        where = self.where
        return {"file": where.file, "line": where.line, "place": where.place, "message": self.message}


@dataclass(frozen=True)
class Entry:
    where: Where
    answer: Any  # Text, a list, None, or a dict of them by part name.
    item: int | None = None
    question: str | None = None
    given: Mapping[str, Any] | None = None
    by_column: bool = False  # Whether the answer's parts are labelled by a spreadsheet's headings.


@dataclass(frozen=True)
class Submission:
    where: Where
    student: str | None
    paper: str | None
    entries: list[Entry] = field(default_factory=list)
    refused: int = 0  # How many entries could not be read.
    from_sheet: bool = False

    @property
    def lacks_paper(self) -> bool:
        return self.paper is None and not any(entry.question for entry in self.entries)


def _plain(value: Any, number: Any, depth: int = 0) -> Any:
    """The value with `number` applied to each of its numbers."""
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, Decimal):
        return number(value)
    if depth > MAX_NESTING:
        raise UserError(say(f"This nests over {MAX_NESTING} deep.", f"嵌套超过了 {MAX_NESTING} 层。"))
    if isinstance(value, list):
        return [_plain(item, number, depth + 1) for item in value]
    if isinstance(value, dict):
        _refuse_repeats(getattr(value, "repeated", ()))
        return {name: _plain(item, number, depth + 1) for name, item in value.items()}
    return value


def _refuse_repeats(names: Any) -> None:
    for name in names:
        raise UserError(
            say(f"`{name[:60]}` is given twice; keep one.", f"`{name[:60]}` 出现了两次，请只保留一个。")
        )


def _named(value: Any, known: tuple[str, ...], example: str) -> dict[str, Any]:
    """An object's fields, whatever their letter case. Others are allowed, unless they look like slips."""
    if not isinstance(value, dict):
        raise UserError(say(f"This must be an object like {example}.", f"此处应是形如 {example} 的对象。"))
    fields: dict[str, Any] = {}
    _refuse_repeats(getattr(value, "repeated", ()))
    for typed, item in value.items():
        name = typed.strip().lower()
        _refuse_repeats([name] if fields.setdefault(name, item) is not item else [])
    for name in fields:
        if name not in known and (near := suggestion(name, (one for one in known if one not in fields))):
            raise UserError(say(f"`{name[:60]}` is not a field.", f"没有 `{name[:60]}` 这个字段。") + near)
    return fields


def identifier(value: Any, name: str) -> str | None:
    """An id as text, or None if it is empty. Full-width digits are the ordinary ones."""
    if value is None:
        return None
    text = (
        unicodedata.normalize("NFKC", str(value)).strip() if isinstance(value, str | int | Decimal) else None
    )
    if text is None or len(text) > MAX_ID_LENGTH or printable(text) != text or "\n" in text:
        raise UserError(
            say(
                f"`{name}` must be one line of at most {MAX_ID_LENGTH} characters.",
                f"`{name}` 须为不超过 {MAX_ID_LENGTH} 个字符的单行文本。",
            )
        )
    return text or None


def id_core(student: str) -> str:
    """What is left of an id after the worst that a spreadsheet does to it. For suggestions only."""
    return student.removesuffix(".0").lstrip("0").casefold()


def _given_number(value: Decimal) -> float:
    number = float(value)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _entry(value: Any, where: Where) -> Entry:
    fields = _named(value, _ENTRY_FIELDS, '{"item": 1, "answer": "3/4"}')
    if "answer" not in fields:
        raise UserError(say("This entry has no `answer`.", "这一项缺少 `answer`。"))
    item = identifier(fields.get("item"), "item")
    number = re.fullmatch(r"([0-9]{1,6})(?:\.0*)?", item or "")
    if item and not number:
        raise UserError(say("`item` must be the question's number, such as 1.", "`item` 应为题号，例如 1。"))
    given = _plain(fields.get("given"), _given_number)
    if not isinstance(given, dict | None):
        raise UserError(
            say('`given` must be an object like {"tp": 30}.', '`given` 应是形如 {"tp": 30} 的对象。')
        )
    question = identifier(fields.get("question"), "question")
    return Entry(where, _plain(fields["answer"], str), int(number[1]) if number else None, question, given)


def _submission(value: Any, where: Where, problems: list[Problem]) -> Submission:
    fields = _named(value, _SUBMISSION_FIELDS, '{"answers": [...]}')
    answers = fields.get("answers")
    if not isinstance(answers, list):
        raise UserError(say("`answers` must be a list of entries.", "`answers` 必须是由各题作答组成的列表。"))
    student, paper = (identifier(fields.get(name), name) for name in ("student", "paper"))
    entries = []
    for index, entry in enumerate(answers):
        here = Where(where.file, (*where.path, "answers", index))
        try:
            entries.append(_entry(entry, here))
        except UserError as error:
            problems.append(Problem(here, str(error)))
            if len(problems) > MAX_FAULTS:
                break
    return Submission(where, student, paper and paper.upper(), entries, len(answers) - len(entries))


def read_submissions(text: str, file: str, problems: list[Problem]) -> list[Submission]:
    """The sound submissions and entries. The others are added to `problems`."""
    try:
        document = parse_json(text)
    except BrokenJson as error:
        problems.append(Problem(Where(file, line=error.line), str(error)))
        return []
    if document == []:
        problems.append(Problem(Where(file), say("The file holds no submission.", "文件中没有任何答卷。")))
    listed = isinstance(document, list)
    submissions, faults = [], list[Problem]()
    for index, value in enumerate(document if listed else [document]):
        where = Where(file, (index,) if listed else ())
        try:
            submissions.append(_submission(value, where, faults))
        except UserError as error:
            faults.append(Problem(where, str(error)))
        if len(faults) > MAX_FAULTS:
            message = say(
                f"The file has over {MAX_FAULTS:,} faults, so none of it was graded. The first are listed.",
                f"文件中的错误超过 {MAX_FAULTS:,} 处，整个文件未予批改。下面列出最前面的几处。",
            )
            problems += [Problem(Where(file, line=1), message), *faults[:_FAULTS_SHOWN]]
            return []
    problems += faults
    return submissions


def with_lines(problems: list[Problem], text: str) -> list[Problem]:
    """One file's problems in order, each with its line. Lines are counted only when something is wrong."""
    paths = {problem.where.path for problem in problems if problem.where.line is None}
    lines = lines_of(text, paths) if paths else {}
    placed = [
        Problem(Where(where.file, where.path, where.line or lines.get(where.path)), problem.message)
        for problem in problems
        for where in [problem.where]
    ]
    return sorted(placed, key=lambda problem: problem.where.line or 0)
