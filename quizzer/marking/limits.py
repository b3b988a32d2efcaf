"""Limits on typed text and on keys. Work is counted, not timed, so a verdict never depends on the machine."""

from quizzer.marking.marks import Unreadable

MOST_CHARACTERS = 4000
MOST_TOKENS = 1200
MOST_DEPTH = 40
MOST_NESTED_SUMS = 5
MOST_LINES = 30
MOST_ENTRIES = 100
MOST_DIGITS = 1000  # of a number, and the largest power of ten
MOST_BITS = 3400  # the same size, above or below a fraction bar
MOST_VARIABLES = 60
MOST_VALUES = 1000  # listed for one variable
MOST_MISTAKES = 30
MOST_WORK = 60_000  # a unit is about one multiplication in ball arithmetic


def check_length(typed: str) -> None:
    if len(typed) > MOST_CHARACTERS:
        raise Unreadable("too-long", MOST_CHARACTERS)


class Budget:
    """The work that one answer may still cause."""

    def __init__(self, units: int = MOST_WORK) -> None:
        self.left = units
        self._paid: set[object] = set()

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise Unreadable("too-much-work")

    def spend_once(self, job: object, units: int) -> None:
        """Cached work is paid for by every answer that needs it, so that caches change no verdict."""
        if job not in self._paid:
            self._paid.add(job)
            self.spend(units)

    @property
    def low(self) -> bool:
        return self.left < MOST_WORK // 2
