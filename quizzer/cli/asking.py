"""Asking one practice question in the terminal."""

import time
from dataclasses import dataclass, field

import click

from quizzer.bank import Part
from quizzer.cli.keyboard import Action, action_named, at_terminal, read_line
from quizzer.cli.shell import now, show, width
from quizzer.common.language import say
from quizzer.common.markdown import escape, printable
from quizzer.grading.feedback import feedback, headline, note_text
from quizzer.grading.marks import SCORING, PartMark
from quizzer.render import question as text
from quizzer.study.practice import Round, submit, try_answer, with_hint
from quizzer_db.database import Database

_PROMPT = "> "


def show_keys() -> None:
    if at_terminal():
        show(
            say(
                "? hint · Tab skip · Ctrl-C quit · ↑ earlier answers",
                "? 提示 · Tab 跳过 · Ctrl-C 退出 · ↑ 之前的输入",
            ),
            dim=True,
        )
    else:
        show(say("A line an answer, or: hint, skip, quit", "每行一个答案，或输入：提示、跳过、退出"))


def show_unreadable(mark: PartMark) -> None:
    """Say where and why, under the line that holds the place."""
    from rich.cells import cell_len

    if mark.span:
        start, end = mark.span
        room = width() // 4
        before = mark.typed[:start].rpartition("\n")[2][-room:]
        there = mark.typed[start:end].partition("\n")[0][: room // 2]
        after = mark.typed[start + len(there) :].partition("\n")[0][: room // 4]
        click.echo("  " + printable(before + there + after).replace("\t", " "))
        click.echo("  " + " " * cell_len(before) + "^" * max(1, cell_len(there)))
    again = say("That cost nothing; try again.", "这次不计分，请重新输入。")
    show(f"? {escape(note_text(mark))} {again}", fg="yellow")


def _show_verdict(current: Round, mark: PartMark) -> None:
    tint = "green" if mark.verdict in SCORING else "yellow" if mark.is_nearly else "red"
    reading = say(f"read as {text.shortened(mark.read_as)}", f"识别为 {text.shortened(mark.read_as)}")
    show(f"{text.SYMBOLS[mark.verdict]} {headline(mark)} · {reading}", fg=tint, bold=True)
    if said := f"{text.mistake_label(current.variant, mark)} {feedback(current.variant, mark)}".strip():
        show(said)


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
            show(text.part_text(variant, part))
            if action := self._ask_part(part):
                return action
        return None

    def _ask_part(self, part: Part) -> Action | None:
        lines: list[str] = []  # Of a derivation, those that follow so far.
        if part.kind == "derivation":
            show(say("One step a line; an empty line ends it.", "每行写一步，输入空行结束。"), dim=True)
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
            show(say("**Hint:** ", "**提示：** ") + hint)
        else:
            show(say("This part has no hint.", "本小题没有提示。"))
