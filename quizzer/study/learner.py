"""The chance that a student gets a fresh variant of a question right, from their own history."""

from datetime import datetime
from math import exp
from operator import mul
from typing import Any, Self

from quizzer.study.evidence import Evidence, Features
from quizzer.study.weights import WEIGHTS

HINTED_CREDIT = 0.5
# How far streaks and gaps can be trusted differs from course to course, so each student has a
# scale of their own for them, which moves a step towards each answer.
TRUST_STEP, LEAST_TRUST, MOST_TRUST = 0.03, 0.3, 1.2


class Learner:
    """A logistic model of one student. Each call takes the same time however long the history."""

    def __init__(self, weights: Features = WEIGHTS) -> None:
        self.weights = weights
        self.evidence = Evidence()
        self.trust = 1.0
        self.guesses: dict[str, float] = {}

    def predict(self, question: str, when: datetime) -> float:
        """The expected score, from 0 to 1, without a hint. Ids that share a folder are related."""
        known = self.knows(question, when)
        return known + (1 - known) * self.guesses.get(question, 0.0)

    def knows(self, question: str, when: datetime) -> float:
        """The same chance, leaving out lucky guesses."""
        return self._estimate(question, when)[0]

    def _estimate(self, question: str, when: datetime) -> tuple[float, float]:
        """The chance, and how far the weights put its log-odds from the student's usual rate."""
        features = self.evidence.features(question, _seconds(when))
        lead = sum(map(mul, self.weights, features)) - features.ability
        chance = 1 / (1 + exp(-features.ability - self.trust * lead))
        # However strong the student is elsewhere, five misses in a row leave at most two chances in five.
        return min(chance, 2 / max(2, features.slump)), lead

    def observe(
        self, question: str, score: float, when: datetime, *, hinted: bool = False, guess: float = 0.0
    ) -> None:
        """Take in an answer. `guess` is the score that picking options at random would expect."""
        if not (0 <= score <= 1 and 0 <= guess <= 1):
            raise ValueError(f"score and guess must be from 0 to 1, not {score} and {guess}")
        known, lead = self._estimate(question, when)
        # By Bayes' rule, this share of right answers comes from knowing and not from luck.
        credit = float(score) * known / (known + (1 - known) * guess)
        if hinted:
            credit *= HINTED_CREDIT
        if guess or question in self.guesses:
            self.guesses[question] = guess
        self.trust = min(MOST_TRUST, max(LEAST_TRUST, self.trust + TRUST_STEP * (credit - known) * lead))
        self.evidence.add(question, credit, _seconds(when), missed=bool(score < 1 or hinted))

    def snapshot(self) -> dict[str, Any]:
        """The whole state, ready for `json.dumps`."""
        return {"evidence": self.evidence.snapshot(), "trust": self.trust, "guesses": dict(self.guesses)}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        learner = cls()
        learner.evidence = Evidence.restore(state["evidence"])
        learner.trust, learner.guesses = state["trust"], dict(state["guesses"])
        return learner


def _seconds(when: datetime) -> float:
    if when.tzinfo is None:
        raise ValueError("`when` needs a time zone, as in datetime.now(UTC)")
    return when.timestamp()
