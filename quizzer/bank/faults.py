"""What is wrong with a question, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from quizzer.common.errors import UserError

MAX_FAULTS = 60


class Place(NamedTuple):
    file: str
    line: int

    def down(self, lines: int) -> "Place":
        return Place(self.file, self.line + lines) if lines else self


@dataclass(frozen=True, order=True)
class Fault:
    place: Place
    message: str

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}: {self.message}"


class QuestionError(UserError):
    """A question cannot be read, drawn or shown."""

    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = tuple(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def fault_at(place: Place, message: str) -> QuestionError:
    return QuestionError([Fault(place, message)])


class TooManyFaults(Exception):
    """Reading stops here, because each fault costs a search for the nearest name."""


class noting:
    """Add the block's faults to the list and go on, so that an author sees them all at once."""

    def __init__(self, faults: list[Fault]) -> None:
        self.faults = faults

    def __enter__(self) -> None:
        if len(self.faults) > MAX_FAULTS:
            raise TooManyFaults

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, QuestionError):
            return False
        self.faults += error.faults
        return True
