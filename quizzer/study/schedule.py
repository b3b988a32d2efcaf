"""Sharing the days before an exam among topics. It is worked out afresh from what is still to do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import ceil

from quizzer.bank import topic_of

LEFT_BY_A_TRY = 0.6  # The rule of thumb: each try at a question closes 40% of its gap to full marks.
TOPICS_A_DAY = 4
OFF_PLAN = 0.02
SHORTEST_SITTING = 5  # minutes on one topic


@dataclass(frozen=True)
class Need:
    """What a topic still asks for, in minutes."""

    topic: str
    new: int  # to try each untried question once
    review: int  # to bring them all up to ready
    size: int  # to go through all its questions once
    gain: float  # the share of its marks still to be won
    after: tuple[str, ...] = ()
    begun: bool = False
    spent_today: int = 0


@dataclass(frozen=True)
class Day:
    date: date
    new: dict[str, int]  # minutes by topic
    review: dict[str, int]
    spare: int  # minutes for mixed practice


@dataclass(frozen=True)
class Schedule:
    days: list[Day]
    unmet: dict[str, int]  # minutes of new questions that do not fit, by topic
    unreviewed: dict[str, int]
    minutes_needed: int  # a day, for everything

    @property
    def fits(self) -> bool:
        return not (self.unmet or self.unreviewed)

    def stakes(self, ids: Sequence[str]) -> dict[str, float]:
        """How much each question matters now: today's topics first, and all alike once they are done."""
        planned = {*self.days[0].new, *self.days[0].review}
        return {
            question: OFF_PLAN if planned and topic_of(question) not in planned else 1 for question in ids
        }


@dataclass
class _Ledger:
    """The minutes given to each topic so far."""

    needs: dict[str, Need]
    given: Counter[str] = field(default_factory=Counter)

    def new(self) -> Counter[str]:
        return Counter({topic: need.new for topic, need in self.needs.items()}) - self.given

    def left(self, need: Need) -> int:
        return need.new + need.review - self.given[need.topic]

    def is_met(self, need: Need) -> bool:
        return need.begun or self.given[need.topic] > 0

    def rank(self, need: Need) -> tuple[bool, bool, float]:
        """Prerequisites first; then a first sitting for every topic; then by gain."""
        before = (self.needs[topic] for topic in need.after if topic in self.needs)
        is_open = all(self.is_met(one) or not self.left(one) for one in before)
        return (
            is_open,
            not self.is_met(need),
            need.gain * LEFT_BY_A_TRY ** (self.given[need.topic] / need.size),
        )

    def fill_day(self, budget: int, sitting: int, spent: Counter[str]) -> Counter[str]:
        """A sitting for each topic in turn, best first, and round again if time is left."""
        today: Counter[str] = Counter()
        turn: list[Need] = []
        while budget > 0 and (wanting := [need for need in self.needs.values() if self.left(need)]):
            turn = turn or wanting
            # A sitting that is under way keeps its place, so that today's plan holds still as it is worked.
            need = max(turn, key=lambda one: (spent[one.topic] > 0, self.rank(one)))
            turn.remove(need)
            minutes = min(sitting, max(need.size, SHORTEST_SITTING)) - spent.pop(need.topic, 0)
            if minutes > 0:
                minutes = min(self.left(need), budget if budget - minutes < SHORTEST_SITTING else minutes)
                today[need.topic] += minutes
                self.given[need.topic] += minutes
                budget -= minutes
        return today


def schedule(needs: Sequence[Need], today: date, exam: date, minutes: int, until_midnight: int) -> Schedule:
    """Days from today to the eve of the exam, or today alone if the exam is today."""
    ledger = _Ledger({need.topic: need for need in needs})
    spent = Counter({need.topic: need.spent_today for need in needs})
    count, sitting = max(1, (exam - today).days), max(SHORTEST_SITTING, ceil(minutes / TOPICS_A_DAY))
    wanted = sum(map(ledger.left, needs))
    needed = ceil((wanted + min(minutes, spent.total())) / count)
    if count > 1:
        needed = max(needed, ceil((wanted - until_midnight) / (count - 1)))
    days = []
    for number in range(count):
        budget, unmet = (
            minutes if number else min(until_midnight, max(0, minutes - spent.total())),
            ledger.new(),
        )
        work = ledger.fill_day(budget, sitting, spent)
        new = work & unmet
        days.append(Day(today + timedelta(number), dict(new), dict(work - new), budget - work.total()))
        spent = Counter()
    left = Counter({need.topic: ledger.left(need) for need in needs})
    return Schedule(days, dict(ledger.new()), dict(left - ledger.new()), needed)
