"""What a finished derivation holds: plain text, so that it can be stored and read without SymPy."""

from dataclasses import dataclass, field
from typing import Literal

# "start" opens a chain of lines. An "equal" line has the value of the one before it, and an
# "equivalent" line is an equation or inequality that holds exactly when the one before it does.
Kind = Literal["start", "equal", "equivalent"]


@dataclass(frozen=True)
class Step:
    kind: Kind
    en: str  # the reason, as Markdown
    zh: str
    text: str  # the line as formula text
    latex: str
    label: str = ""  # LaTeX for the quantity that a "start" line sets out
    results: dict[str, str] = field(default_factory=dict)  # this line or parts of it, by name


@dataclass(frozen=True)
class Derivation:
    steps: tuple[Step, ...]

    @property
    def results(self) -> dict[str, str]:
        """Formula text by name. The main one is called "result"."""
        return {name: text for step in self.steps for name, text in step.results.items()}

    def leading_to(self, name: str) -> tuple[Step, ...]:
        """The chain of lines that ends in the named result."""
        last = next(place for place, step in enumerate(self.steps) if name in step.results)
        first = max(place for place in range(last + 1) if self.steps[place].kind == "start")
        return self.steps[first : last + 1]
