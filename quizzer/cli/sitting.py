"""Sitting a mock exam in the terminal."""

import unicodedata
from dataclasses import dataclass

import click

from quizzer.bank import Part
from quizzer.cli.asking import show_unreadable
from quizzer.cli.keyboard import Action, action_named, at_terminal, read_line
from quizzer.cli.shell import now, show
from quizzer.common.language import say
from quizzer.grading.papers import Item
from quizzer.render import question as text
from quizzer.study.mock import Mock, load_mock, reading, save_answer
from quizzer_db.database import Database

_HAND_IN = ("done", "submit", "finish", "交卷")


class _Paused(Exception):
    pass


class _Ended(Exception):
    """The student handed the paper in, or it closed."""


@dataclass
class Sitting:
    db: Database
    mock: Mock

    def sit(self) -> bool:
        """True once the paper is to be marked; False if the student has left for now."""
        try:
            for item in self.mock.unanswered:
                self._ask(item, blanks_only=True)
            while at_terminal():
                self._ask(self._chosen_item(), blanks_only=False)
        except (_Paused, KeyboardInterrupt):
            return not self.mock.is_open(now())
        except _Ended:
            pass
        return True

    def _line(self, number: str = "") -> str | Action:
        left = self.mock.minutes_left(now())
        line = read_line(say(f"[{left} min] {number}> ", f"[剩 {left} 分钟] {number}> "))
        if not self.mock.is_open(now()) or (isinstance(line, str) and line.strip().lower() in _HAND_IN):
            raise _Ended
        if line is Action.QUIT:
            raise _Paused
        return line

    def _chosen_item(self) -> Item:
        items = {str(item.number): item for item in self.mock.paper.items}
        blank = say(", ", "、").join(str(item.number) for item in self.mock.unanswered)
        click.echo()
        show(
            say(f"**Not yet finished: {blank}.**", f"**尚未答完：{blank}**。")
            if blank
            else say("**All answered.**", "**已全部作答**。")
        )
        while True:
            show(
                say(
                    "Type a question's number to go back to it, or “done” to hand in.",
                    "输入题号可返回该题，输入“交卷”结束考试。",
                )
            )
            typed = unicodedata.normalize("NFKC", str(self._line())).strip()
            if typed in items:
                return items[typed]
            if action_named(typed) is Action.QUIT:
                raise _Paused

    def _ask(self, item: Item, blanks_only: bool) -> None:
        variant, count = item.variant, len(self.mock.paper.items)
        click.echo()
        # A title may name the method, which an exam paper would not.
        heading = say(f"# Question {item.number} of {count}", f"# 第 {item.number} 题（共 {count} 题）")
        show(text.paragraphs(heading, text.stem(variant)))
        for part in variant.question.parts:
            saved = self.mock.typed(item, part.name)
            click.echo()
            show(text.part_text(variant, part))
            if saved:
                shown = text.shortened(saved)
                show(say(f"Your answer: {shown}", f"你的答案：{shown}"), dim=True)
            if not (saved and blanks_only):
                self._ask_part(item, part)

    def _ask_part(self, item: Item, part: Part) -> None:
        """Until there is a readable answer. Skipping, or an empty line, keeps what was saved."""
        by_steps, lines = part.kind == "derivation", list[str]()
        if by_steps:
            show(say("One step a line; an empty line ends it.", "每行写一步，输入空行结束。"), dim=True)
        while True:
            line = self._line(str(len(lines) + 1) if by_steps else "")
            if isinstance(line, str) and line.strip():
                mark = reading(item, part.name, "\n".join([*lines, line.strip()]))
                if mark.verdict != "invalid":
                    self._save(item, part, mark.typed, mark.read_as)
                    if not by_steps:
                        return
                    lines.append(line.strip())
                    continue
                if (named := action_named(line)) is None:
                    show_unreadable(mark)
                    continue
                line = named
            if line is Action.QUIT:
                raise _Paused
            if line is not Action.HINT:
                return
            show(say("A mock exam has no hints.", "模拟考试不提供提示。"))

    def _save(self, item: Item, part: Part, typed: str, read_as: str) -> None:
        paper = self.mock.paper
        if not save_answer(self.db, paper, item, part.name, typed, now()):
            raise _Ended
        self.mock = load_mock(self.db, paper.student, paper.id) or self.mock
        shown = text.shortened(read_as.rpartition("\n")[2])
        show(say(f"Saved · read as {shown}", f"已保存 · 识别为 {shown}"), dim=True)
