"""What a student's past answers say about the next one, kept in running sums of constant size."""

from math import log, log1p
from typing import Any, NamedTuple, Self

MINUTE, HOUR, DAY = 60, 3600, 86400


class Tally(NamedTuple):
    """Credit and tries, each counting for less the older it is."""

    credit: float = 0.0
    tries: float = 0.0

    def after(self, credit: float, keep: float) -> "Tally":
        return Tally(self.credit * keep + credit, self.tries * keep + 1)

    def rate(self, prior: float, strength: float) -> float:
        """The success rate, as if `strength` more tries had gone at the `prior` rate."""
        return (self.credit + strength * prior) / (self.tries + strength)

    def lead(self, prior: float, strength: float) -> float:
        """How far that rate is above the prior, in log-odds."""
        return logit(self.rate(prior, strength)) - logit(prior)


class Trace(NamedTuple):
    """The past of one question."""

    lasting: Tally = Tally()
    recent: Tally = Tally()
    outcomes: str = ""  # the last two, as + and -
    slump: float = 0.0  # credit lost in a row
    nights: int = 0  # successes that came after a long break
    time: float = 0.0
    misses: int = 0  # answers in a row that fell short of full marks unaided


class Features(NamedTuple):
    """The terms of the forecast's log-odds. Those about the question are 0 until it is tried."""

    constant: float
    ability: float
    ability_if_new: float
    form: float
    hot_hand: float
    warmed_up: float
    like_cases: float
    topic: float
    unseen: float = 0.0
    unseen_like_cases: float = 0.0
    recent: float = 0.0
    wins: float = 0.0
    losses: float = 0.0
    slump: float = 0.0
    nights: float = 0.0
    minutes_away: float = 0.0
    hours_away_weak: float = 0.0
    days_away: float = 0.0
    days_away_crammed: float = 0.0


def logit(rate: float) -> float:
    return log(rate / (1 - rate))


def _folder(question: str) -> str:
    """Its topic, or nothing for a bare id."""
    folder, slash, _ = question.partition("/")
    return folder if slash else ""


class Evidence:
    """Times are in seconds. One that is earlier than the last answer counts as no time passed."""

    def __init__(self) -> None:
        self.ability = Tally()
        self.form = Tally()
        self.last_time = 0.0
        self.timed = False  # a history that is all at one instant says nothing about pace
        # How this student does after the same two outcomes on any question. It is what lets one
        # set of weights serve those who learn from a miss at once and those who need many tries.
        self.cases: dict[str, Tally] = {}
        self.topics: dict[str, Tally] = {}
        self.traces: dict[str, Trace] = {}

    def features(self, question: str, time: float) -> Features:
        trace = self.traces.get(question, _UNTRIED)
        usual = self.ability.rate(0.5, 3)
        pause = max(0.0, time - self.last_time)
        like_cases = self.cases.get(trace.outcomes, _NOTHING).lead(usual, 6)
        novelty = 1 / (1 + trace.lasting.tries / 5)
        general = (
            1.0,
            logit(usual),
            logit(usual) * novelty,
            self.form.lead(usual, 1.5),
            self.timed * self.form.rate(usual, 1) / (1 + pause / 8),
            1 / (1 + pause / (10 * MINUTE)) if self.traces else 1.0,
            like_cases,
            self.topics.get(_folder(question), _NOTHING).lead(usual, 3) * novelty,
        )
        if trace is _UNTRIED:
            return Features(*general, unseen=1.0, unseen_like_cases=like_cases)
        gap = max(0.0, time - trace.time)
        known = trace.recent.credit / trace.recent.tries
        hours, days = gap / (gap + 10 * MINUTE), log1p(gap / DAY)
        return Features(
            *general,
            recent=trace.recent.lead(usual, 1.5),
            wins=log1p(trace.lasting.credit),
            losses=log1p(trace.lasting.tries - trace.lasting.credit),
            slump=min(trace.slump, 5),
            nights=log1p(trace.nights),
            minutes_away=gap / (gap + MINUTE),
            hours_away_weak=hours * (1 - known),
            days_away=days * known,
            days_away_crammed=days * known / (1 + trace.nights),
        )

    def add(self, question: str, credit: float, time: float, *, missed: bool) -> None:
        trace = self.traces.get(question, _UNTRIED)
        passed = credit >= 0.5
        self.ability = self.ability.after(credit, 0.995)
        self.form = self.form.after(credit, 0.8)
        self.timed = self.timed or (bool(self.traces) and time != self.last_time)
        self.last_time = max(time, self.last_time)
        self.cases[trace.outcomes] = self.cases.get(trace.outcomes, _NOTHING).after(credit, 0.99)
        if topic := _folder(question):
            self.topics[topic] = self.topics.get(topic, _NOTHING).after(credit, 0.9)
        self.traces[question] = Trace(
            trace.lasting.after(credit, 0.98),
            trace.recent.after(credit, 0.8),
            trace.outcomes[-1:] + ("+" if passed else "-"),
            (trace.slump + 1) * (1 - credit),
            trace.nights + (passed and trace is not _UNTRIED and time - trace.time > 6 * HOUR),
            max(time, trace.time),
            trace.misses + 1 if missed else 0,
        )

    def snapshot(self) -> dict[str, Any]:
        return {name: dict(value) if isinstance(value, dict) else value for name, value in vars(self).items()}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        evidence = cls()
        evidence.ability, evidence.form = Tally(*state["ability"]), Tally(*state["form"])
        evidence.last_time, evidence.timed = state["last_time"], state["timed"]
        evidence.cases = {outcomes: Tally(*sums) for outcomes, sums in state["cases"].items()}
        evidence.topics = {topic: Tally(*sums) for topic, sums in state["topics"].items()}
        evidence.traces = {
            question: Trace(Tally(*lasting), Tally(*recent), *rest)
            for question, (lasting, recent, *rest) in state["traces"].items()
        }
        return evidence


_NOTHING = Tally()
_UNTRIED = Trace()
