"""One variant as its author sees it: with its keys, its mistakes' values and a tried answer."""

import json
import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from quizzer.bank import Part, Question, Target, Variant, bind, draw, fill
from quizzer.bank.code import compile_expression
from quizzer.bank.faults import Place, QuestionError
from quizzer.bank.given import given_names, resolve_name
from quizzer.bank.run import FAILURES, Run
from quizzer.bank.values import as_data
from quizzer.bank.variant import attempts
from quizzer.common.errors import UserError, suggestion
from quizzer.common.language import current_language, say
from quizzer.common.markdown import escape
from quizzer.grading.marks import PartMark
from quizzer.render import question as text

_PAIR = re.compile(r"(?:^|(?<=[,，;\s]))([A-Za-z_][\w.]*+)\s*+=")


def read_given(typed: str) -> dict[str, Any]:
    """From JSON, or from `a=1, b=[2, 3]`, which needs no double quotes on a command line."""
    try:
        if typed.lstrip().startswith("{"):
            return dict(json.loads(typed))
        before, *pieces = _PAIR.split(typed)
        if pieces and not before.strip():
            return {name: _value(value) for name, value in zip(pieces[::2], pieces[1::2], strict=True)}
    except FAILURES:
        pass
    raise UserError(
        say("Write --given as JSON, or as in: tp=30, fp=10", "--given 应为 JSON，或形如：tp=30, fp=10")
    )


def _value(source: str) -> Any:
    source = source.strip(" ,，;")
    try:
        return compile_expression(source, Place("", 0), frozenset()).value({}, Run(), as_data)
    except QuestionError:
        return source  # A bare word, such as a phrase's name.


def variant_of(question: Question, seed: int, given: Mapping[str, Any] | None) -> Variant:
    """What practice would draw with this seed, but with the given values in place of those drawn."""
    if given is None:
        return draw(question, Random(seed))
    known = given_names(question)
    missing = set(known) - {resolve_name(name, known) for name in given}
    drawn: dict[str, Any] = {}
    for outcome in attempts(question, Random(seed)) if missing else ():
        drawn |= outcome.given
    return bind(question, {name: value for name, value in drawn.items() if name in missing} | dict(given))


def read_answers(question: Question, typed: Sequence[str]) -> dict[str, str]:
    """Each text is `part=answer`, or the answer to the next part. Repeats are the lines of a derivation."""
    names = [part.name for part in question.parts]
    answers: dict[str, str] = {}
    for one in typed:
        name, equals, answer = one.partition("=")
        if not equals or (name := name.strip()) not in names:
            waiting = [other for other in names if other not in answers]
            name, answer = (waiting or names[-1:])[0], one
        if name in answers and question.part(name).kind != "derivation":
            listing = ", ".join(names)
            raise UserError(
                say(
                    f"Give each part one answer. The parts are: {listing}.",
                    f"每个小题只能有一个答案。小题有：{listing}。",
                )
                + suggestion(one.partition("=")[0], names)
            )
        answers[name] = f"{answers[name]}\n{answer}" if name in answers else answer
    return answers


def mistake_values(variant: Variant, part: Part) -> dict[str, str | None]:
    """What a student who makes each mistake would type; None where it does not arise."""
    target = variant.targets[part.name]
    return {mistake.name: _as_typed(target, target.mistakes.get(mistake.name)) for mistake in part.mistakes}


def _as_typed(target: Target, value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    try:
        return Target(value, target.settings).shown
    except FAILURES:
        return json.dumps(value)


def _notes(variant: Variant, part: Part) -> list[str]:
    label, absent = text.part_label(variant, part.name), say("does not arise here", "本变式中不出现")
    lines = [
        f"{label}**{escape(name)}**: {absent}"
        if value is None
        else f"{label}**{escape(name)}** = {escape(value)}  \n"
        + fill(variant, ("mistake", part.name, name), current_language())
        for name, value in mistake_values(variant, part).items()
    ]
    if hint := text.hint(variant, part):
        lines.append(label + say("**Hint:** ", "**提示：** ") + hint)
    return ["- " + line.strip().replace("\n", "\n  ") for line in lines]


def preview_text(variant: Variant, seed: int, marks: Sequence[PartMark]) -> str:
    notes = "\n".join(line for part in variant.question.parts for line in _notes(variant, part))
    values = escape(json.dumps(variant.given, ensure_ascii=False))
    return text.paragraphs(
        f"# {text.title(variant)}",
        text.whole_text(variant),
        say("### Solution", "### 解答"),
        text.solution(variant),
        notes and say("### Mistakes and hints", "### 常见错误与提示"),
        notes,
        say("### Your answer", "### 你的答案") if marks else "",
        *(text.mark_text(variant, mark, with_key=False) for mark in marks),
        "---",
        f"{escape(variant.question.id)} · \\-\\-seed {seed} · {values}",
    )
