"""What an answer earned."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

SCORING = ("correct", "follow-through")

# The marker's notes on a derivation whose lines all follow.
_STOPS_SHORT = ("restated", "derivative-left", "last-line", "not-solved", "not-simplified")


@dataclass(frozen=True)
class PartMark:
    name: str
    typed: str
    verdict: str  # correct, follow-through, incorrect, invalid or blank
    score: Fraction
    max_score: Fraction
    read_as: str = ""
    mistake: str | None = None
    note: tuple[str, ...] = ()  # A code and its arguments, worded only when shown.
    span: tuple[int, ...] = ()  # Where the note points in the typed text.

    @property
    def is_nearly(self) -> bool:
        return self.verdict == "incorrect" and not self.mistake and self.note[:1] == ("nearly",)

    @property
    def is_unfinished(self) -> bool:
        """Whether this is a derivation whose lines all follow, but stop short of the result."""
        return self.verdict == "incorrect" and bool(self.note) and self.note[0] in _STOPS_SHORT

    def as_data(self) -> dict[str, Any]:
        data = {name: value for name, value in vars(self).items() if value}
        return data | {"typed": self.typed, "score": str(self.score), "max_score": str(self.max_score)}

    @staticmethod
    def from_data(data: Mapping[str, Any]) -> "PartMark":
        return PartMark(
            data["name"],
            data["typed"],
            data["verdict"],
            Fraction(*map(int, data["score"].split("/"))),
            Fraction(*map(int, data["max_score"].split("/"))),
            data.get("read_as", ""),
            data.get("mistake"),
            tuple(data.get("note", ())),
            tuple(data.get("span", ())),
        )


@dataclass(frozen=True)
class Marks:
    """One for each part of the question, in its order and in the question's own points."""

    parts: tuple[PartMark, ...]

    @property
    def score(self) -> Fraction:
        return sum((part.score for part in self.parts[1:]), self.parts[0].score)

    @property
    def max_score(self) -> Fraction:
        return sum((part.max_score for part in self.parts[1:]), self.parts[0].max_score)

    @property
    def share(self) -> Fraction:
        return self.score / self.max_score

    @property
    def is_blank(self) -> bool:
        return all(part.verdict == "blank" for part in self.parts)

    @property
    def typed(self) -> dict[str, str]:
        return {part.name: part.typed for part in self.parts if part.typed}

    def part(self, name: str) -> PartMark:
        return next(part for part in self.parts if part.name == name)

    def as_data(self) -> list[dict[str, Any]]:
        return [part.as_data() for part in self.parts]

    @staticmethod
    def from_data(data: list[Mapping[str, Any]]) -> "Marks":
        return Marks(tuple(map(PartMark.from_data, data)))


def json_score(score: Fraction) -> int | float:
    return int(score) if score.denominator == 1 else float(score)


def score_text(score: Fraction) -> str:
    """To two decimals at most, halves rounded up."""
    hundredths = int(score * 100 + Fraction(1, 2))
    return f"{hundredths // 100}.{hundredths % 100:02d}".rstrip("0").rstrip(".")
