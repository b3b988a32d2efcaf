"""Sitting a mock exam in the terminal."""

import unicodedata
from dataclasses import dataclass

import click

from quizzer.bank import Part
from quizzer.cli.asking import reading_text, show_unreadable
from quizzer.cli.keyboard import Action, action_named, at_terminal, read_line
from quizzer.cli.shell import now, show
from quizzer.common.language import say
from quizzer.grading.marks import PartMark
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
            show(text.part_text(variant, part, numbered=True))
            if saved:
                shown = text.shortened(saved)
                show(say(f"Your answer: {shown}", f"你的答案：{shown}"), dim=True)
            if not (saved and blanks_only):
                self._ask_part(item, part)

    def _ask_part(self, item: Item, part: Part) -> None:
        """Until there is a readable answer. Skipping, or an empty line, keeps what was saved."""
        by_steps, lines = part.kind == "derivation", list[str]()
        if by_steps:
            show(say("An empty line ends it.", "输入空行结束。"), dim=True)
        while True:
            line = self._line(str(len(lines) + 1) if by_steps else "")
            if isinstance(line, str) and line.strip():
                mark = reading(item, part.name, "\n".join([*lines, line.strip()]))
                if mark.verdict != "invalid":
                    self._save(item, part, mark)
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

    def _save(self, item: Item, part: Part, mark: PartMark) -> None:
        paper = self.mock.paper
        if not save_answer(self.db, paper, item, part.name, mark.typed, now()):
            raise _Ended
        self.mock = load_mock(self.db, paper.student, paper.id) or self.mock
        show(say("Saved · ", "已保存 · ") + reading_text(mark), dim=True)


def sit_mock(db: Database, sat: Mock, resumed: bool) -> bool:
    """True once the paper is to be marked."""
    left, count = sat.minutes_left(now()), len(sat.paper.items)
    show(
        say(
            f"# Mock exam · {count} question{'s' * (count > 1)} · {left} min left",
            f"# 模拟考试 · 共 {count} 题 · 剩余 {left} 分钟",
        )
    )
    if resumed:
        show(
            say(
                "This is your unfinished paper. Hand it in to start another.",
                "继续上次的试卷。交卷后才能开始新的一场。",
            )
        )
    show(
        say(
            "Each answer is saved at once, and marked only at the end.",
            "每个答案都会立即保存，交卷后才评分。",
        )
    )
    if at_terminal():
        keys = say(
            "Tab skip for now · type “done” to hand in · Ctrl-C leave",
            "Tab 暂时跳过 · 输入“交卷”结束 · Ctrl-C 暂离",
        )
    else:
        keys = say("A line an answer, or: skip, done, quit", "每行一个答案，或输入：跳过、交卷、退出")
    show(keys, dim=True)
    if Sitting(db, sat).sit():
        return True
    until = f"{sat.deadline.astimezone():%H:%M}"
    click.echo()
    show(
        text.paragraphs(
            say(
                f"Your answers are saved. The clock runs on until {until}.",
                f"答案已保存，计时持续到 {until}。",
            ),
            say(
                "- To go on: `quizzer mock`\n- To hand in: `quizzer mock --finish`",
                "- 继续作答：`quizzer mock`\n- 交卷：`quizzer mock --finish`",
            ),
        )
    )
    return False
