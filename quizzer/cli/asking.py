"""A practice session in the terminal."""

import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import click
from rich.cells import cell_len, set_cell_size

from quizzer.bank import Part, Variant
from quizzer.cli.keyboard import Action, action_named, at_terminal, read_line
from quizzer.cli.shell import now, show, width
from quizzer.common.language import say
from quizzer.common.markdown import escape, printable
from quizzer.grading.feedback import headline, note_text
from quizzer.grading.marks import SCORING, PartMark
from quizzer.render import question as text
from quizzer.study.practice import Round, submit, summary_text, try_answer, with_hint
from quizzer_db.database import Database

_PROMPT = "> "


def show_keys() -> None:
    if at_terminal():
        show(
            say(
                "? hint · Tab skip · Ctrl-C stop · ↑ earlier answers",
                "? 提示 · Tab 跳过 · Ctrl-C 退出 · ↑ 之前的输入",
            ),
            dim=True,
        )
    else:
        show(say("A line an answer, or: hint, skip, quit", "每行一个答案，或输入：提示、跳过、退出"))


def _fitting(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else set_cell_size(text, max(0, cells - 1)) + "…"


def show_unreadable(mark: PartMark) -> None:
    """Say where and why, under the line that holds the place."""
    if mark.span:
        start, end = mark.span
        room = width() - 4
        there = _fitting(mark.typed[start:end].partition("\n")[0], room // 2)
        before = mark.typed[:start].rpartition("\n")[2]
        before = _fitting(before[::-1], room - cell_len(there))[::-1]
        after = _fitting(mark.typed[end:].partition("\n")[0], room - cell_len(before + there))
        click.echo("  " + printable(before + there + after).replace("\t", " "))
        click.echo("  " + " " * cell_len(before) + "^" * max(1, cell_len(there)))
    again = say(" That cost nothing; try again.", "这次不计分，请重新输入。")
    show(f"? {escape(note_text(mark))}{again}", fg="yellow")


def reading_text(mark: PartMark) -> str:
    """How the line that was just typed was read."""
    shown = text.shortened(mark.read_as.rpartition("\n")[2])
    return say(f"read as {shown}", f"识别为 {shown}")


def _show_step(mark: PartMark, is_first: bool) -> None:
    """For a line of a derivation that follows, but is not yet the result."""
    show(say("✓ Follows · ", "✓ 这一步成立 · ") + reading_text(mark), fg="green")
    if mark.note[0] not in ("restated", "derivative-left"):  # Those two are plain to see.
        show(escape(note_text(mark)), dim=True)
    if is_first:
        show(say("Go on, or stop here with an empty line.", "请继续；输入空行则就此提交。"), dim=True)


def _show_verdict(current: Round, mark: PartMark) -> None:
    tint = "green" if mark.verdict in SCORING else "yellow" if mark.is_nearly else "red"
    show(f"{text.SYMBOLS[mark.verdict]} {headline(mark)} · {reading_text(mark)}", fg=tint, bold=True)
    if said := text.remark(current.variant, mark):
        show(said)
    is_used_later = any(mark.name in part.follows for part in current.variant.question.parts)
    wrong = [one.name for one in current.marks.parts if one.verdict == "incorrect"]
    if is_used_later and wrong == [mark.name]:
        carry_on = say(
            "You can go on from this answer: right working can still score.",
            "可以沿用你的答案继续：后面的方法正确仍可得分。",
        )
        show(carry_on, dim=True)


@dataclass
class Asking:
    """`current` is always what has been stored, so an interruption at any point loses nothing."""

    db: Database
    current: Round
    started: float = field(default_factory=time.monotonic)

    def ask(self) -> Action | None:
        """Go through the parts. Gives the action that ended it early, if one did."""
        variant = self.current.variant
        while part := self.current.next_part:
            click.echo()
            show(text.part_text(variant, part, numbered=True))
            if action := self._ask_part(part):
                return action
        return None

    def _ask_part(self, part: Part) -> Action | None:
        lines: list[str] = []  # Of a derivation, those that follow so far.
        while True:
            line = read_line(f"{len(lines) + 1}{_PROMPT}" if part.kind == "derivation" else _PROMPT)
            if isinstance(line, str):
                typed = "\n".join([*lines, line]).strip()
                mark = try_answer(self.current, part, typed)
                # `s` or `h` may be a variable or an option, so it is a command only where it is no answer.
                if mark.verdict == "invalid" and (named := action_named(line)):
                    line = named
                elif mark.verdict == "invalid":
                    show_unreadable(mark)
                elif mark.verdict == "blank":
                    show_keys()
                elif line.strip() and mark.is_unfinished:
                    _show_step(mark, is_first=not lines)
                    lines.append(line)
                else:
                    self._submit(part, typed)
                    return None
            if line is Action.HINT:
                self._hint(part)
            elif isinstance(line, Action):
                if lines:
                    self._submit(part, "\n".join(lines))
                return line

    def _submit(self, part: Part, typed: str) -> None:
        self.current, mark = submit(
            self.db, self.current, part, typed, now(), time.monotonic() - self.started
        )
        _show_verdict(self.current, mark)

    def _hint(self, part: Part) -> None:
        if hint := text.hint(self.current.variant, part):
            self.current = with_hint(self.current, part)
            show(say("**Hint:** ", "**提示**：") + hint)
        else:
            show(say("This part has no hint.", "本小题没有提示。"))


def _introduce(number: str, variant: Variant, reason: str) -> None:
    question = variant.question
    names = {"supplementary": say("supplementary", "补充内容"), "optional": say("optional", "选学内容")}
    facts = [question.id, *(name for tag, name in names.items() if tag in question.tags)]
    if (parts := len(question.parts)) > 1:
        facts.append(say(f"{parts} parts", f"共 {parts} 小题"))
    click.echo()
    show(f"# {number} · {text.title(variant)}")
    show(escape(" · ".join([*facts, reason])), dim=True)
    if stem := text.stem(variant):
        click.echo()
        show(stem)


def _explain(current: Round) -> None:
    """The solution covers every part, so those that a skip left unasked come first."""
    variant = current.variant
    unasked = [part for part in variant.question.parts if part.name not in current.typed][1:]
    if current.next_part:
        show(say("– Skipped", "– 已跳过"), bold=True)
    click.echo()
    show(
        text.paragraphs(
            *(text.asked_text(variant, part, numbered=True) for part in unasked),
            say("## Solution", "## 解答"),
            text.solution(variant, numbered=True),
        )
    )


def _goes_on(rounds: list[Round], started: float) -> bool:
    """Wait, or the next question would push the solution off the screen."""
    shares = [one.marks.share for one in rounds if one.typed]
    right, count = sum(share == 1 for share in shares), len(shares)
    minutes = round((time.monotonic() - started) / 60)
    facts = [say(f"{right} of {count} right", f"{count} 题中答对 {right} 题")] * bool(count)
    facts += [say(f"{minutes} min", f"已练 {minutes} 分钟")] * bool(minutes)
    click.echo()
    line = read_line(" · ".join([*facts, say("Enter for the next question ", "按回车进入下一题 ")]))
    return (action_named(line) if isinstance(line, str) else line) is not Action.QUIT


def practise(db: Database, student: str, offers: Iterable[tuple[Variant, str]], count: int | None) -> None:
    """Ask each variant until the student stops, and sum up."""
    asked: list[Asking] = []
    with suppress(KeyboardInterrupt):
        for number, (variant, reason) in enumerate(offers, 1):
            if number == 1:
                show_keys()
            _introduce(f"{number}/{count}" if count else str(number), variant, reason)
            asked.append(Asking(db, Round(student, variant)))
            if asked[-1].ask() is Action.QUIT:
                break
            _explain(asked[-1].current)
            waits = at_terminal() and number != count
            if waits and not _goes_on([one.current for one in asked], asked[0].started):
                break
    click.echo()
    show(summary_text([one.current for one in asked]))
