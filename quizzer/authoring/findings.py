"""What `bank check` reports."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from quizzer.bank import Fault, Place
from quizzer.common.language import say

_LONGEST_VALUES = 1000


@dataclass(frozen=True)
class Finding:
    place: Place
    message: str
    is_warning: bool = False
    question: str = ""
    given: Mapping[str, Any] | None = None  # The drawn values that reproduce it.

    def __str__(self) -> str:
        level = say("warning: ", "警告：") if self.is_warning else ""
        text = str(Fault(self.place, level + self.message))
        if self.given:
            values = json.dumps(self.given, ensure_ascii=False)[:_LONGEST_VALUES]
            text += say("\n    with ", "\n    取值为 ") + values
        return text

    def as_data(self) -> dict[str, Any]:
        return {
            "file": self.place.file,
            "line": self.place.line,
            "level": "warning" if self.is_warning else "error",
            "question": self.question or None,
            "message": self.message,
            "given": self.given,
        }


class Findings:
    """One question's findings. A fault that many draws share is kept once, with the first values."""

    def __init__(self, question: str) -> None:
        self.question = question
        self._found: dict[tuple[Place, str], Finding] = {}

    def add(
        self,
        place: Place,
        message: str,
        given: Mapping[str, Any] | None = None,
        *,
        kind: str = "",
        warning: bool = False,
    ) -> None:
        """`kind` groups messages that differ only in their numbers."""
        self._found.setdefault(
            (place, kind or message), Finding(place, message, warning, self.question, given)
        )

    def listed(self) -> list[Finding]:
        return sorted(self._found.values(), key=lambda finding: finding.place)
