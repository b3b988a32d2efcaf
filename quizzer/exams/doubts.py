"""Telling a wrong key from a hard question, by who gave which answer."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import sqrt
from statistics import quantiles
from typing import NamedTuple

from quizzer.bank import Target
from quizzer.exams.measures import advantage
from quizzer.grading.marks import PartMark

# One-sided normal quantiles, for 5% and 0.5%. The second is tried on many answers, so it is stricter.
LIKELY, CLEAR = 1.645, 2.576
FEWEST = 4
FEWEST_FOR_FEW = 10
FEW = 0.2  # With random numbers, a wrong formula agrees with the right one now and then.
RIVALS_TRIED = 10


class Rival(NamedTuple):
    """A way to disagree with the key that means the same on every paper."""

    kind: str  # mistake, option, omitted, nearly, multiple, same or any
    name: str = ""


ANY = Rival("any")


class Response(NamedTuple):
    """One readable answer to a part."""

    rest: float  # The student's share of the points on the other questions.
    right: bool
    rivals: tuple[Rival, ...]
    shown: Sequence[str]  # The options on this paper.


@dataclass(frozen=True)
class Doubt:
    reason: str  # most, strongest or few
    rival: Rival
    gave: int
    right: int
    answered: int


def _multiple(read_as: str, key: float) -> Iterator[Rival]:
    above, _, below = read_as.partition("/")
    with suppress(ValueError, ArithmeticError):
        ratio = f"{float(above) / float(below or 1) / key:.2g}"
        if float(ratio):
            yield Rival("nearly") if ratio == "1" else Rival("multiple", f"{float(ratio):g}")


def rivals_in(target: Target, mark: PartMark, many: bool) -> Iterator[Rival]:
    """How an incorrect answer disagrees with the key."""
    if target.options:
        letters = mark.read_as.split(", ")
        for name in target.options:
            picked = target.letters([name]) in letters
            if picked != (name in target.key) and (picked or many):
                yield Rival("option" if picked else "omitted", name)
    elif mark.mistake:
        yield Rival("mistake", mark.mistake)
    elif mark.is_nearly:
        yield Rival("nearly")
    elif isinstance(target.key, int | float):
        yield from _multiple(mark.read_as, target.key)
    elif mark.read_as:
        yield Rival("same", mark.read_as[:200])


def _most_gave(gave: list[float], right: list[float], answered: int) -> bool:
    outnumber = len(gave) - len(right) >= LIKELY * sqrt(len(gave) + len(right))
    # A tempting trap also takes most of a class, but then it is the strongest who escape it.
    return 2 * len(gave) > answered and outnumber and advantage(right, gave) < LIKELY


def _strongest_gave(gave: list[float], right: list[float], strong: float) -> bool:
    at_the_top = sum(rest >= strong for rest in gave) > sum(rest >= strong for rest in right)
    return at_the_top and advantage(gave, right) >= CLEAR


def _against(rival: Rival, responses: Sequence[Response], strong: float) -> Doubt | None:
    if rival.kind in ("option", "omitted"):
        responses = [one for one in responses if rival.name in one.shown]
    gave = [one.rest for one in responses if rival in one.rivals]
    right = [one.rest for one in responses if one.right]
    counts = len(gave), len(right), len(responses)
    if _most_gave(gave, right, len(responses)):
        return Doubt("most", rival, *counts)
    return Doubt("strongest", rival, *counts) if _strongest_gave(gave, right, strong) else None


def _against_all(responses: Sequence[Response], strong: float) -> Doubt | None:
    wrong, right = ([one.rest for one in responses if one.right == side] for side in (False, True))
    counts = len(wrong), len(right), len(responses)
    hardly_any = len(responses) >= FEWEST_FOR_FEW and len(right) <= FEW * len(responses)
    if hardly_any and advantage(right, wrong) < LIKELY:
        return Doubt("few", ANY, *counts)
    return Doubt("strongest", ANY, *counts) if _strongest_gave(wrong, right, strong) else None


def doubt_about(responses: Sequence[Response]) -> Doubt | None:
    """The strongest sign that this part's key is wrong, if there is one."""
    if len(responses) < FEWEST:
        return None
    strong = quantiles((one.rest for one in responses), n=3)[-1]
    common = Counter(rival for one in responses for rival in one.rivals).most_common(RIVALS_TRIED)
    doubts = (_against(rival, responses, strong) for rival, count in common if count >= FEWEST)
    return next(filter(None, doubts), None) or _against_all(responses, strong)
