"""What a regrade is asked to do. A corrected question comes from the bank, a file or a new tolerance."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from quizzer.bank import Bank, Part, Question, parse_question
from quizzer.bank.given import resolve_name
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import current_language, say
from quizzer.exams.exam import Exam
from quizzer.marking import BadKey, Key

_AFTER_THE_CODE = re.compile(r"[^`]*$")
_FLAGS = re.compile("up to sign|in any order|as a decimal", re.IGNORECASE)


@dataclass(frozen=True)
class Change:
    action: str  # correct, drop, credit or restore
    question: Question  # As it is to be.
    in_bank: str | None = None  # The hash of the bank's version, if that is where it came from.


def exam_question(exam: Exam, questions: Mapping[str, Question], name: str) -> Question:
    """By its id, or by the number of an item that is the same question on every paper."""
    slots = [pool.questions for pool in exam.pools for _ in range(pool.count)]
    if re.fullmatch("[0-9]{1,3}", name) and 1 <= int(name) <= len(slots):
        first, *others = slots[int(name) - 1]
        if not others:
            return questions[first]
        listing = ", ".join([first, *others])
        raise UserError(
            say(
                f"Item {name} differs between papers. Name one of: {listing}.",
                f"各试卷的第 {name} 题不同，请指明其中之一：{listing}。",
            )
        )
    if found := resolve_name(name.replace("\\", "/").removesuffix(".md"), list(questions)):
        return questions[found]
    raise UserError(
        say(f"{exam.name} has no question `{name[:100]}`.", f"{exam.name} 中没有题目 `{name[:100]}`。")
        + suggestion(name, questions)
    )


def from_bank(bank: Bank, stored: Question) -> Change:
    """It keeps the id under which it was issued, even if it has moved since."""
    found = bank.find(stored.id)
    question = found if found.id == stored.id else parse_question(stored.id, found.files)
    return Change("correct", question, question.content_hash)


def edited_in_bank(
    bank: Bank, exam: Exam, questions: Mapping[str, Question], problems: list[str]
) -> list[Change]:
    """Those edited since they were issued or last regraded. One that was deleted stays as it is."""
    changes, seen = [], exam.in_bank
    for stored in questions.values():
        try:
            if stored.id in bank.entries and (change := from_bank(bank, stored)).in_bank != seen[stored.id]:
                changes.append(change)
        except UserError as error:
            problems.append(str(error))
    return changes


def not_in_bank_note(bank: Bank, questions: Mapping[str, Question]) -> str:
    """Forgetting --bank must not look like having nothing to regrade."""
    listing = ", ".join(question for question in questions if question not in bank.entries)
    return listing and say(
        f"Not in the bank, so left as they are: {listing}. If you corrected one, add --bank DIR.",
        f"以下题目不在题库中，保持不变：{listing}。如已更正其中的题，请加上 --bank DIR。",
    )


def _original(stored: Question) -> str:
    """The suffix of the file that holds the code."""
    return stored.place.file.removeprefix(stored.id)


def source_text(stored: Question) -> str:
    return stored.files[_original(stored)]


def from_text(stored: Question, text: str, stem: str | None = None) -> Change:
    """With this in place of the file that holds its code. Faults name the file as `stem`."""
    files = {**stored.files, _original(stored): text}
    return Change("correct", parse_question(stored.id, files, stem))


def _numeric_part(stored: Question, name: str | None) -> Part:
    names = [part.name for part in stored.parts if part.kind == "number"]
    found = names[0] if name is None and len(names) == 1 else resolve_name(name or "", names)
    if found is None:
        listing = ", ".join(names) or "-"
        raise UserError(
            say(
                f"Name a numeric part of {stored.id} with --part: {listing}.",
                f"请用 --part 指明 {stored.id} 的一个数值小题：{listing}。",
            )
        )
    return stored.part(found)


def with_tolerance(stored: Question, part_name: str | None, tolerance: str) -> Change:
    """The source with that part's `answer` line reworded, so that the stored source stays the whole truth."""
    part, words = _numeric_part(stored, part_name), " ".join(tolerance.lower().split())
    try:
        Key(1, tolerance=words)
    except BadKey as error:
        raise UserError(error.note.worded(current_language())) from error
    lines = source_text(stored).split("\n")
    at = (part.answer or part).place.line - 1
    lines[at] = _AFTER_THE_CODE.sub(
        lambda old: " " + ", ".join([words, *_FLAGS.findall(old[0])]), lines[at], 1
    )
    change = from_text(stored, "\n".join(lines))
    if dict(change.question.part(part.name).settings).get("tolerance") != words:
        raise UserError(
            say(
                "This answer runs over several lines. Edit the question, and regrade with --source.",
                "该答案跨越多行。请直接修改题目，再用 --source 重新评分。",
            )
        )
    return change
