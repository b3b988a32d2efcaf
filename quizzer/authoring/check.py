"""Checking banks: every fault of every file, at once."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from quizzer.authoring import reading
from quizzer.authoring.drawing import check_draws
from quizzer.authoring.findings import Finding, Findings
from quizzer.authoring.folder import check_clashes, check_files, check_sheet, misnamed, top_of
from quizzer.authoring.keys import check_case
from quizzer.authoring.salvage import without
from quizzer.authoring.workers import in_parallel
from quizzer.bank import Bank, Fault, Question, topic_of
from quizzer.bank.catalogue import Entry, bundled_folder, is_sheet, scan
from quizzer.bank.parse import parse_leniently
from quizzer.common.errors import UserError
from quizzer.common.language import current_language, say, speaking

DRAWS = 200
DRAWS_BEFORE_PACKING = 20

_SECONDS = 30.0
_SECONDS_A_DRAW = 0.2
# The watchdog counts wall time, which a busy machine stretches.
_WATCHDOG_FACTOR = 4

Job = tuple[str, Entry]


@dataclass
class Report:
    questions: int = 0
    findings: list[Finding] = field(default_factory=list)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.is_warning]


def refuse_to_pack(report: Report) -> None:
    """If it has an error. Warnings stop nothing."""
    if report.errors:
        advice = say("Nothing was packed. Mend these first.", "未打包，请先修正以上错误。")
        raise UserError("\n".join([*map(str, report.errors), advice]))


def _allowance(draws: int) -> float:
    return _SECONDS + _SECONDS_A_DRAW * draws


def _check_read(question: Question, faults: list[Fault], draws: int, found: Findings) -> None:
    deadline, places = time.thread_time() + _allowance(draws), [fault.place for fault in faults]
    reading.check_translations(question, places, found)
    reading.check_phrases(question, found)
    reading.check_options(question, places, found)
    bad_latex = reading.check_latex(question, found)
    for case in question.cases if not faults else ():
        if time.thread_time() < deadline:
            check_case(question, case, found)
    usable = without(question, places) if faults else question
    check_draws(usable, draws, not faults, bad_latex, found, deadline)


def check_question(question_id: str, entry: Entry, draws: int) -> list[Finding]:
    found = Findings(question_id)
    try:
        files = entry.read()
    except UserError as error:
        return [Finding(top_of(entry), str(error), question=question_id)]
    question, faults = parse_leniently(question_id, files, entry.stem)
    for fault in faults:
        found.add(fault.place, fault.message)
    if question:
        _check_read(question, faults, draws, found)
    return found.listed()


def _work(draws: int, language: str, topics: list[str], job: Job) -> list[Finding]:
    entry_id, entry = job
    with speaking(language):
        try:
            return (
                check_sheet(entry, topics) if is_sheet(entry_id) else check_question(entry_id, entry, draws)
            )
        except Exception as error:  # One file must not cost the author the report on all the others.
            message = say(
                "quizzer failed on this file; please report it: ", "quizzer 处理此文件时出错，请反馈："
            )
            return [Finding(top_of(entry), message + repr(error)[:300], question=entry_id)]


def _stopped(job: Job) -> list[Finding]:
    message = say(
        "checking this took too much time or memory, and was stopped; simplify it",
        "检查此文件耗时过长或占用内存过多，已中止；请简化",
    )
    return [Finding(top_of(job[1]), message, question=job[0])]


def _check_formerly(bank: Bank, ids: Iterable[str]) -> Iterator[Finding]:
    """Progress under an old id can go to only one question."""
    heirs: dict[str, str] = {}
    for question in bank.moved_questions(ids):
        for former in question.formerly:
            other = former if former in bank.entries else heirs.setdefault(former, question.id)
            if other != question.id:
                message = say(
                    f"the former id {former} also belongs to {other}; remove it from `formerly`",
                    f"旧题号 {former} 也属于 {other}；请从 `formerly` 中删除",
                )
                yield Finding(question.place, message, question=question.id)


@dataclass(frozen=True)
class Plan:
    """What there is to check, and what the folders themselves show."""

    jobs: list[Job]
    topics: list[str]
    entries: dict[str, Entry]
    findings: list[Finding]


def plan_check(folders: Sequence[Path], only: Sequence[str] = ()) -> Plan:
    """`only` names topics or questions. Ids are compared with those of the bundled bank."""
    bank = Bank(folders)
    if not bank.ids:
        names = ", ".join(map(str, folders))
        raise UserError(
            say(
                f"There is no question in {names}. `quizzer bank init DIR` starts a bank.",
                f"{names} 中没有题目。可用 `quizzer bank init DIR` 新建题库。",
            )
        )
    ids = bank.select(only, exam_only=True)
    wanted, earlier = {*ids, *(f"{topic_of(one)}/_learn" for one in ids)}, [bundled_folder()]
    plan = Plan([], sorted({*map(topic_of, (*bank.ids, *scan(bundled_folder())))}), {}, [])
    for folder in bank.folders:
        entries = {name: entry for name, entry in sorted(scan(folder).items()) if not only or name in wanted}
        plan.jobs.extend(entries.items())
        plan.entries.update(entries)
        plan.findings.extend(check_files(folder) if not only else ())
        plan.findings.extend(check_clashes(entries, (one for one in earlier if not one.samefile(folder))))
        earlier.append(folder)
    plan.findings.extend(_check_formerly(bank, ids))
    return plan


def run_check(plan: Plan, draws: int = DRAWS, advance: Callable[[int], object] = int) -> Report:
    """`advance` is told each time that one of the plan's jobs is done."""
    work = partial(_work, draws, current_language(), plan.topics)
    report = Report(sum(not is_sheet(name) for name, _ in plan.jobs), list(plan.findings))
    results = in_parallel(work, plan.jobs, _WATCHDOG_FACTOR * _allowance(draws))
    for job, findings in zip(plan.jobs, results, strict=True):
        is_faulty = findings and not all(finding.is_warning for finding in findings)
        renaming = misnamed(job[0], plan.entries) if is_faulty else None
        report.findings += [renaming] if renaming else _stopped(job) if findings is None else findings
        advance(1)
    report.findings.sort(key=lambda finding: finding.place)
    return report
