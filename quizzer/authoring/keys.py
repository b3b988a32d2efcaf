"""Checking a variant's keys and mistakes, and the author's pinned cases."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from quizzer.authoring.findings import Findings
from quizzer.bank import Part, Question, QuestionError, Target, Variant, bind
from quizzer.bank.code import Expression, compile_expression, run_given
from quizzer.bank.given import restored
from quizzer.bank.question import PinnedCase
from quizzer.bank.run import FAILURES, Run, explain
from quizzer.bank.targets import keyed_target, scope_value
from quizzer.bank.values import as_data
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import say
from quizzer.grading.feedback import note_text
from quizzer.grading.judge import mark_answers

VERDICTS = ("correct", "follow-through", "incorrect", "invalid", "blank")

_ENOUGH_MEETINGS = 15
# Strings in question code keep their backslashes, for the sake of LaTeX.
_LINE_BREAK = re.compile(r"\\n(?!(?:abla|e|eq|eg|ot|u)\b)")
_ROUNDS = re.compile(r"\bround\(\s*+([A-Za-z_]\w*+)\s*+(?:,\s*+-?\d++\s*+)?\)")


def check_full_marks(variant: Variant, found: Findings) -> None:
    for mark in mark_answers(variant, variant.full_marks).parts:
        if mark.verdict != "correct":
            part = variant.question.part(mark.name)
            message = say(
                f"the key {mark.typed[:200]} does not earn full marks; check its tolerance and required form",
                f"标准答案 {mark.typed[:200]} 得不到满分；请检查容差和形式要求",
            )
            found.add(part.answer.place if part.answer else part.place, message, variant.given, kind="key")


def check_mistakes(variant: Variant, found: Findings) -> None:
    """Marking passes over a mistake that it cannot read, so nobody would ever get its feedback."""
    for part in variant.question.parts:
        target = variant.targets[part.name]
        for mistake in (one for one in part.mistakes if one.name in target.mistakes):
            value = target.mistakes[mistake.name]
            try:
                Target(target.key, target.settings, {mistake.name: value}).marker.check_mistakes()
            except FAILURES as error:
                message = say("this mistake cannot be read: ", "无法识别这个错误答案：") + explain(error)
                found.add(mistake.value.place, message, variant.given, kind="mistake")


def check_given(variant: Variant, found: Findings) -> None:
    """The drawn values are all that is stored, so they must bring back the same variant."""
    try:
        again = bind(variant.question, json.loads(json.dumps(variant.given)))
        reason = "" if again.full_marks == variant.full_marks else say("the keys differ", "答案不同")
    except UserError as error:
        reason = str(error)
    if reason:
        message = say(
            f"the drawn values do not bring this variant back ({reason}); draw values of one sort and shape",
            f"无法由随机量还原此变式（{reason}）；同一名称每次抽取的值应类型、形状一致",
        )
        found.add(variant.question.place, message, variant.given, kind="given")


def _roundings(question: Question) -> dict[str, Expression]:
    """For each variable that the text shows only rounded, the expression that rounds it."""
    prose = question.prose[question.language]
    inserts = [one for slot in prose if slot[0] in ("text", "prompt") for one in prose[slot].inserts]
    shown = {name for one in inserts if one.source.isidentifier() for name in one.reads}
    lines = [line.expression for line in question.program.statements if shown.intersection(line.assigns)]
    names = question.program.names
    return {
        match[1]: compile_expression(match[0], one.place, names)
        for one in (*inserts, *lines)
        for match in _ROUNDS.finditer(one.source)
        if match[1] in names - shown
    }


def check_rounded_data(variant: Variant, found: Findings) -> None:
    """A student who works from the numbers shown must get full marks."""
    question = variant.question
    for name, rounding in _roundings(question).items():
        run = Run()
        with suppress(QuestionError):
            seen = {name: rounding.value(variant.code_scope, run)}
            scope = run_given(question.program, restored(question, variant.given) | seen, run)
            for part in question.parts:
                key = variant.targets[part.name].key
                if part.kind == "number":
                    key = keyed_target(part, scope, run, every_mistake=False).key
                    if not variant.targets[part.name].marker.accepts(key):
                        message = say(
                            f"`{name}` is shown rounded, and working from that fails `{part.name}`; "
                            "round it in the code, before the key uses it",
                            f"`{name}` 以舍入值显示，据此计算 `{part.name}` 会被判错；请在代码中先舍入",
                        )
                        found.add(rounding.place, message, variant.given, kind="rounded")
                scope[part.name] = scope_value(part, key)


@dataclass
class Twins:
    """Finds pairs of mistakes that give the same answer in every variant that has both."""

    meetings: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    apart: set[tuple[str, str, str]] = field(default_factory=set)

    def look_at(self, variant: Variant) -> None:
        for part, target in variant.targets.items():
            for first, second in combinations(target.mistakes, 2):
                if (pair := (part, first, second)) not in self.apart:
                    self.meetings[pair] += 1
                    if not _alike(target, first, second):
                        self.apart.add(pair)

    def report(self, question: Question, found: Findings) -> None:
        for (part, first, second), times in self.meetings.items():
            if (part, first, second) not in self.apart and times >= _ENOUGH_MEETINGS:
                place = next(one.value.place for one in question.part(part).mistakes if one.name == second)
                message = say(
                    f"the mistake `{second}` can never be told from `{first}`; join them, or change one",
                    f"错误 `{second}` 与 `{first}` 始终无法区分；请合并，或修改其一",
                )
                found.add(place, message, kind="twins", warning=True)


def _alike(target: Target, first: str, second: str) -> bool:
    settings = {name: value for name, value in target.settings.items() if name != "start"}
    try:
        return Target(target.mistakes[first], settings).marker.accepts(target.mistakes[second])
    except FAILURES:
        return False


def _typed(value: Any) -> str:
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return _LINE_BREAK.sub("\n", value) if isinstance(value, str) else json.dumps(value)


def _outcomes(part: Part) -> list[str]:
    return [*VERDICTS, *(one.name for one in part.mistakes), *(one.name for one in part.options)]


def _case_fault(question: Question, case: PinnedCase) -> str:
    given, answer = (expression.value({}, Run(), as_data) for expression in (case.given, case.answer))
    names = [part.name for part in question.parts]
    if not isinstance(answer, dict) and len(names) == 1:
        answer = {names[0]: answer}
    if not (isinstance(given, dict) and isinstance(answer, dict) and answer and answer.keys() <= set(names)):
        listing = ", ".join(names)
        return say(
            f"give the values as a dict, and the answers as a dict by part: {listing}",
            f"取值应为字典，答案应为以小题名为键的字典：{listing}",
        )
    last = max(answer, key=names.index)
    if case.expected not in (known := _outcomes(question.part(last))):
        message = say(
            f"`{case.expected}` is no verdict or mistake.", f"`{case.expected}` 既非判定也非错误名称。"
        )
        return message + suggestion(case.expected, known)
    mark = mark_answers(bind(question, given), {name: _typed(one) for name, one in answer.items()}).part(last)
    if case.expected in (mark.verdict, mark.mistake):
        return ""
    reason = mark.mistake or note_text(mark)
    got = f"{mark.verdict} ({reason})" if reason else mark.verdict
    return say(
        f"this case expects {case.expected}, but is marked {got}; mend the key or the case",
        f"此用例应判为 {case.expected}，实际为 {got}；请修改答案或用例",
    )


def check_case(question: Question, case: PinnedCase, found: Findings) -> None:
    try:
        message = _case_fault(question, case)
    except UserError as error:
        reason = error.faults[0].message if isinstance(error, QuestionError) else str(error)
        message = say(f"this case cannot be run: {reason}", f"此用例无法运行：{reason}")
    if message:
        found.add(case.place, message)
