"""Sharing the days before an exam among topics. It is worked out afresh from what is still to do."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from graphlib import CycleError, TopologicalSorter
from math import ceil

REVIEW_SHARE = 0.4  # of a day, while there are still questions to meet for the first time
SHORTEST_SITTING = 5  # minutes on one topic


@dataclass(frozen=True)
class Need:
    """The minutes that a topic still asks for."""

    topic: str
    first_pass: int  # to try each untried question once
    review: int  # to bring them all up to ready
    sitting: int  # the most review that is of use in one day
    gain: float  # expected score for each minute, to rank topics by
    after: tuple[str, ...] = ()
    begun: bool = False


@dataclass(frozen=True)
class Day:
    date: date
    new: dict[str, int]  # minutes by topic
    review: dict[str, int]
    spare: int  # minutes for mixed practice


@dataclass(frozen=True)
class Schedule:
    days: list[Day]
    unmet: dict[str, int]  # minutes of first pass that do not fit, by topic
    unreviewed: dict[str, int]
    minutes_needed: int  # a day, for everything

    @property
    def fits(self) -> bool:
        return not (self.unmet or self.unreviewed)


def schedule(needs: Sequence[Need], today: date, exam: date, minutes: int, spent_today: int = 0) -> Schedule:
    """Meeting every question comes before review, prerequisites first, with two or more topics a day."""
    budgets = [max(0, minutes - spent_today)] + [minutes] * ((exam - today).days - 1)
    ordered = _in_order(needs)
    new = Counter({need.topic: need.first_pass for need in ordered})
    review = Counter({need.topic: need.review for need in ordered})
    last_met = {need.topic: -1 for need in ordered if need.begun}
    days = []
    for number, budget in enumerate(budgets):
        waiting = sorted(
            (need for need in ordered if need.topic in last_met), key=lambda n: last_met[n.topic]
        )
        due = {need.topic: min(need.sitting, review[need.topic]) for need in waiting}
        slack = sum(budgets[number:]) - new.total()
        kept = min(slack, sum(due.values()), round(REVIEW_SHARE * budget))
        learning = _share(new, budget - kept * (kept >= SHORTEST_SITTING), ceil(minutes / 2))
        if number == len(budgets) - 1:
            due |= {topic: review[topic] for topic in learning}  # There is no later day to wait for.
        reviewing = _share(due, budget - learning.total(), ceil(minutes / 2))
        new, review = new - learning, review - reviewing
        last_met |= dict.fromkeys([*learning, *reviewing], number)
        spare = budget - learning.total() - reviewing.total()
        days.append(Day(today + timedelta(number), dict(learning), dict(reviewing), spare))
    wanted = sum(need.first_pass + need.review for need in needs)
    needed = ceil((wanted + spent_today) / len(budgets))
    # Review that is left while time is spare waits only on spacing, and mixed practice takes it up.
    short = wanted > sum(budgets)
    return Schedule(days, dict(+new), dict(+review) if short else {}, needed)


def _share(wanted: dict[str, int], budget: int, most: int) -> Counter[str]:
    """Minutes for each topic in turn: up to `most` each, then what is left over, in as few slivers as can be."""
    given: Counter[str] = Counter()
    sitting = SHORTEST_SITTING
    for limit, sliver in ((max(most, sitting), sitting), (budget, sitting), (budget, 0)):
        for topic, minutes in wanted.items():
            total = min(minutes, limit, budget - given.total() + given[topic])
            if total >= min(minutes, sliver):
                given[topic] = total
    return +given


def _in_order(needs: Sequence[Need]) -> list[Need]:
    """Prerequisites first, and otherwise the greatest gain."""
    by_topic = {need.topic: need for need in needs}
    sorter = TopologicalSorter({n.topic: [t for t in n.after if t in by_topic] for n in needs})
    try:
        sorter.prepare()
    except CycleError:
        return sorted(needs, key=lambda need: -need.gain)
    ordered, ready = [], list[str]()
    while sorter.is_active():
        ready += sorter.get_ready()
        best = max(ready, key=lambda topic: by_topic[topic].gain)
        ready.remove(best)
        sorter.done(best)
        ordered.append(by_topic[best])
    return ordered
