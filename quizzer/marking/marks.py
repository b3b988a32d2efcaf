"""What marking hands back: a mark, its note, and the errors that carry a note."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from quizzer.marking.wording import worded

Value: TypeAlias = "Fraction | tuple[Value, ...]"
Span: TypeAlias = tuple[int, int]
Verdict: TypeAlias = Literal["correct", "incorrect", "invalid", "unmarked"]


@dataclass(frozen=True)
class Note:
    """A message as a code and its arguments, so that it can be stored and worded later."""

    code: str
    args: tuple[str, ...] = ()

    def worded(self, language: str) -> str:
        return worded(self.code, self.args, language)


@dataclass(frozen=True, init=False)
class Mark:
    """The verdict on one typed answer, with how it was read."""

    verdict: Verdict
    read_as: str
    value: "Value | None"
    mistake: str | None
    note: Note | None
    span: Span | None
    typeset: Callable[[], str] = field(repr=False, compare=False)

    def __init__(
        self,
        verdict: Verdict,
        read_as: str = "",
        value: "Value | None" = None,
        mistake: str | None = None,
        note: Note | None = None,
        span: Span | None = None,
        typeset: Callable[[], str] = str,
    ) -> None:
        # A frozen dataclass's own __init__ would be the slowest part of marking a number.
        self.__dict__.update(
            verdict=verdict,
            read_as=read_as,
            value=value,
            mistake=mistake,
            note=note,
            span=span,
            typeset=typeset,
        )

    @property
    def latex(self) -> str:
        return self.typeset()

    @property
    def message(self) -> str:
        return self.note.worded("en") if self.note else ""


class NotedError(ValueError):
    def __init__(self, code: str, *args: object, span: Span | None = None) -> None:
        super().__init__(code, *args)
        self.note = Note(code, tuple(map(str, args)))
        self.span = span

    def __str__(self) -> str:
        return self.note.worded("en")


class Unreadable(NotedError):
    """Text that has no reading, or more than one."""


class BadKey(NotedError):
    """The author's error: a key or a setting that nothing can be marked against."""


class authored:
    """Inside this block, unreadable text is the author's error."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Unreadable):
            quoted = "".join(c if c.isprintable() else " " for c in self.text[:80])
            raise BadKey("in-key", quoted, error.note.code, *error.note.args) from None
