"""Simulated students. None of them learns or forgets the way that the forecast assumes.

Time is in days. Each model gives `chance(question, time)` and learns from `practise`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import exp, log
from random import Random
from statistics import fmean

TOPICS, QUESTIONS_A_TOPIC = 14, 9


@dataclass(frozen=True)
class Course:
    topics: dict[str, list[str]]
    after: dict[str, list[str]]
    minutes: dict[str, float]
    guess: dict[str, float]
    head_start: dict[str, float]  # from 0 to 1: what lectures left this student with


def draw_course(rng: Random) -> Course:
    """About the shape of the bundled bank, for a student who knows some topics better than others."""
    course = Course({}, {}, {}, {}, {})
    for number in range(TOPICS):
        topic, grasp = f"t{number:02}", rng.betavariate(1.5, 2.5)
        course.after[topic] = rng.sample(list(course.topics), min(number, rng.choice([0, 1, 1, 2])))
        course.topics[topic] = [f"{topic}/q{n}" for n in range(QUESTIONS_A_TOPIC)]
        for question in course.topics[topic]:
            is_choice = rng.random() < 0.25
            course.minutes[question] = 1.25 if is_choice else rng.choice([1.75, 1.75, 3, 3, 4.25, 5.5])
            course.guess[question] = 0.25 * is_choice
            course.head_start[question] = min(0.95, max(0.02, rng.gauss(grasp, 0.2)))
    return course


class Student(ABC):
    def __init__(self, course: Course, rng: Random) -> None:
        self.course, self.rng = course, rng

    @abstractmethod
    def knows(self, question: str, time: float) -> float: ...

    @abstractmethod
    def learn(self, question: str, time: float, right: bool, uptake: float) -> None: ...

    def chance(self, question: str, time: float) -> float:
        known = self.knows(question, time)
        return 0.95 * known + (1 - known) * self.course.guess[question]

    def practise(self, question: str, time: float) -> bool:
        """Answer, then read the solution. It sinks in half as well if the prerequisites are unknown."""
        right = self.rng.random() < self.chance(question, time)
        needed = [q for topic in self.course.after[question.split("/")[0]] for q in self.course.topics[topic]]
        grounding = fmean(self.knows(q, time) for q in needed) if needed else 1
        self.learn(question, time, right, 0.5 + 0.5 * grounding)
        return right


class AllOrNothing(Student):
    """Knowledge tracing with forgetting: a method is known or not, and lasts longer once recalled."""

    def __init__(self, course: Course, rng: Random) -> None:
        super().__init__(course, rng)
        # The chance that it was known when last seen, the time of that, and its half-life.
        self.state = {q: (float(rng.random() < start), 0.0, 30.0) for q, start in course.head_start.items()}

    def knows(self, question: str, time: float) -> float:
        known, seen, half_life = self.state[question]
        return float(known * 0.5 ** ((time - seen) / half_life))

    def learn(self, question: str, time: float, right: bool, uptake: float) -> None:
        _, seen, half_life = self.state[question]
        known, chance = self.knows(question, time), self.chance(question, time)
        if self.rng.random() < (0.95 * known / chance if right and known else 0.05 * known / (1 - chance)):
            self.state[question] = (1, time, half_life + 3 * (time - seen))
        else:
            self.state[question] = (float(self.rng.random() < 0.55 * uptake), time, 14)


class FadingTraces(Student):
    """In the manner of ACT-R: each try leaves a trace that fades as a power, faster if it was crammed."""

    def __init__(self, course: Course, rng: Random) -> None:
        super().__init__(course, rng)
        # Each trace is a strength, a time and a rate of decay. The first is a lecture a month ago.
        self.traces = {
            question: [(1.5 * (start / (1 - start)) ** 0.4, -30.0, 0.25)]
            for question, start in course.head_start.items()
        }

    def activation(self, question: str, time: float) -> float:
        return log(sum(size * (time - made + 0.01) ** -decay for size, made, decay in self.traces[question]))

    def knows(self, question: str, time: float) -> float:
        return 1 / (1 + exp(-(self.activation(question, time) + 0.45) / 0.4))

    def learn(self, question: str, time: float, right: bool, uptake: float) -> None:
        self.traces[question].append(
            (uptake, time, min(1, 0.2 + 0.25 * exp(self.activation(question, time))))
        )


class GradualSkill(Student):
    """Each try closes part of the gap, a little for the whole topic too. What was gained fades slowly."""

    def __init__(self, course: Course, rng: Random) -> None:
        super().__init__(course, rng)
        self.skill = {question: (start, 0.0) for question, start in course.head_start.items()}

    def knows(self, question: str, time: float) -> float:
        (level, seen), start = self.skill[question], self.course.head_start[question]
        return start + (level - start) * exp((seen - time) / 40)

    def learn(self, question: str, time: float, right: bool, uptake: float) -> None:
        for related in self.course.topics[question.split("/")[0]]:
            known = self.knows(related, time)
            self.skill[related] = (
                known + (0.35 if related == question else 0.03) * uptake * (1 - known),
                time,
            )


MODELS = {"all or nothing": AllOrNothing, "fading traces": FadingTraces, "gradual skill": GradualSkill}
