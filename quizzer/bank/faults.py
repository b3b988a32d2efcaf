"""What is wrong with a question, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from quizzer.common.errors import UserError


@dataclass(frozen=True, order=True)
class Place:
    file: str
    line: int

    def down(self, lines: int) -> "Place":
        return Place(self.file, self.line + lines)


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


@contextmanager
def noting(faults: list[Fault]) -> Iterator[None]:
    """Add the block's faults to the list and go on, so that an author sees them all at once."""
    try:
        yield
    except QuestionError as error:
        faults += error.faults
