"""Checking what a student would see of each variant, in every language."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from quizzer.authoring.findings import Findings
from quizzer.bank import Place, Question, QuestionError, Variant, fill
from quizzer.bank.code import Expression
from quizzer.bank.fill import Strings
from quizzer.bank.question import Slot
from quizzer.bank.template import Template
from quizzer.common.errors import suggestion
from quizzer.common.language import say
from quizzer.render.figure import BadFigure, read_figure
from quizzer.render.maths import latex_faults
from quizzer.render.terminal import to_terminal

_FIGURE = re.compile(r"```figure\n([^\n]*+)\n```")
_CODE = re.compile(r"`++[^`]*+`++")
_NUMBER = re.compile(r"\(-[\d.]++\)|-?\d[\d.]*+")
_RAW = re.compile(r"\\[A-Za-z]++|\\[(\[]|[_^]\{")
_CUT_SHORT = re.compile(r"(?<![\d.])\d*+\.\d{9,}")
_PHRASE_NAME = re.compile(r"[a-z][a-z0-9_-]++")
_SLUG = re.compile(r"[a-z]{2}[a-z0-9]*+(?:-[a-z0-9]++)++")
_ASKED = ("text", "prompt", "option")
_SHAPES_A_SLOT = 25


def markup_faults(markdown: str) -> list[tuple[int, str]]:
    """The line, counted from 0, and a message for each formula that would reach the terminal raw."""
    if "\\" not in markdown and "$" not in markdown and "{" not in markdown:
        return []
    if faults := latex_faults(markdown):
        return faults
    if raw := _RAW.search(to_terminal(_CODE.sub("", markdown))):
        message = say(
            f"`{raw[0]}` would be shown as it is; put maths between $ and $, with no space just inside them",
            f"`{raw[0]}` 会原样显示；请把公式写在 $ 与 $ 之间，且紧邻 $ 的内侧不要留空格",
        )
        return [(markdown.count("\n", 0, max(markdown.find(raw[0]), 0)), message)]
    return []


def _slots(variant: Variant, language: str) -> Iterator[Slot]:
    for slot in variant.question.prose[language]:
        if len(slot) == 1:
            yield slot
        elif slot[0] != "phrase" and (target := variant.targets.get(slot[1])):
            present = target.mistakes if slot[0] == "mistake" else target.options
            if len(slot) == 2 or slot[2] in present:
                yield slot


@dataclass
class Showing:
    question: Question
    found: Findings
    faulty: Collection[Place]  # Prose whose LaTeX is already reported.
    shapes: dict[Place, set[str]] = field(default_factory=lambda: defaultdict(set))
    strings: dict[Expression, set[str]] = field(default_factory=lambda: defaultdict(set))

    def look_at(self, variant: Variant) -> frozenset[tuple[Slot, str]]:
        """Check all its prose. Gives what is asked, which is what tells variants apart for a student."""
        texts = {language: self._filled(variant, language) for language in self.question.prose}
        for language, filled in texts.items():
            self._check_options(variant, language, filled)
        return frozenset(item for item in texts[self.question.language].items() if item[0][0] in _ASKED)

    def _filled(self, variant: Variant, language: str) -> dict[Slot, str]:
        filled = {}
        strings: Strings = []
        for slot in _slots(variant, language):
            template = self.question.prose[language][slot]
            if not template.inserts and template.place in self.shapes and slot[0] not in _ASKED:
                continue
            try:
                filled[slot] = fill(variant, slot, language, strict=True, strings=strings)
            except QuestionError as error:
                message = say("this cannot be shown: ", "此处无法显示：") + error.faults[0].message
                self.found.add(error.faults[0].place, message, variant.given, kind="shown")
            else:
                self._check_text(variant, slot, template, filled[slot])
        for insert, string in strings if language == self.question.language else ():
            self.strings[insert].add(string)
        return filled

    def _check_text(self, variant: Variant, slot: Slot, template: Template, markdown: str) -> None:
        place = template.place
        for figure in _FIGURE.findall(markdown):
            try:
                read_figure(figure)
            except BadFigure as error:
                message = say(f"the figure cannot be drawn: {error}", f"图无法绘制：{error}")
                self.found.add(place, message, variant.given, kind="figure")
        markdown = _FIGURE.sub("", markdown)
        if slot[0] in _ASKED and (long := _CUT_SHORT.search(markdown)) and long[0] not in template.source:
            message = say(
                f"{long[0]} is shown as data, but is rounded; "
                "draw it with `decimals`, or round it in the code",
                f"{long[0]} 作为已知数据显示，却是舍入后的值；请用 `decimals` 抽取，或在代码中先取整",
            )
            self.found.add(place, message, variant.given, kind="rounded", warning=True)
        # Rendering is slow, and texts that differ only in their numbers render alike.
        shape, seen = _NUMBER.sub("1", markdown), self.shapes[place]
        if shape not in seen and len(seen) < _SHAPES_A_SLOT and place not in self.faulty:
            seen.add(shape)
            for line, message in markup_faults(markdown)[:1]:
                here = place.down(min(line, template.source.count("\n")))
                self.found.add(here, message, variant.given if template.inserts else None, kind="markup")

    def _check_options(self, variant: Variant, language: str, filled: dict[Slot, str]) -> None:
        first: dict[tuple[str, str], str] = {}
        for slot, text in filled.items():
            if slot[0] == "option":
                other = first.setdefault((slot[1], " ".join(text.split())), slot[2])
                if other != slot[2]:
                    message = say(
                        f"the options `{other}` and `{slot[2]}` read the same; "
                        "reword one, or add a `require`",
                        f"选项 `{other}` 与 `{slot[2]}` 内容相同；请改写其一，或添加 `require`",
                    )
                    self.found.add(self.question.prose[language][slot].place, message, variant.given)

    def check_phrases(self) -> None:
        """Report strings that were shown as they are, but were surely meant to name a phrase."""
        phrases = [slot[1] for slot in self.question.prose[self.question.language] if slot[0] == "phrase"]
        for insert, strings in self.strings.items() if phrases else ():
            plain = sorted(strings.difference(phrases))
            for string in filter(_PHRASE_NAME.fullmatch, plain[:20]):
                if (
                    len(plain) < len(strings)
                    or _SLUG.fullmatch(string)
                    or get_close_matches(string, phrases, 1, 0.8)
                ):
                    message = say(
                        f"there is no phrase `{string}`, so the name itself is shown; "
                        "add it under `## Phrases`.",
                        f"没有短语 `{string}`，因此会直接显示这个名称；请在 `## 短语` 下添加。",
                    )
                    self.found.add(insert.place, message + suggestion(string, phrases), warning=True)
