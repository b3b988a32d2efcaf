"""How a class did in an exam, and how well each question worked. Absent students are left out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from sqlalchemy import Connection

from quizzer.bank import Question
from quizzer.exams.doubts import Doubt, Response, doubt_about, rivals_in
from quizzer.exams.exam import Exam
from quizzer.exams.measures import Distribution, correlation, cronbach_alpha, distribution
from quizzer.exams.results import ItemResult, Result, iter_results
from quizzer.grading.marks import SCORING, PartMark


@dataclass(frozen=True)
class PartStats:
    name: str
    asked: int
    right: int
    blank: int
    unreadable: int
    mistakes: Mapping[str, int]  # Named mistakes and wrong options, commonest first.
    doubt: Doubt | None


@dataclass(frozen=True)
class QuestionStats:
    question: Question
    items: tuple[int, ...]  # The numbers under which it stands on some paper.
    students: int
    dropped: str | None
    difficulty: float  # The mean share of its points that was earned.
    discrimination: float | None
    parts: tuple[PartStats, ...]


@dataclass(frozen=True)
class Stats:
    exam: Exam
    sat: int
    absent: int
    scores: Distribution | None
    alpha: float | None
    alpha_items: int
    questions: tuple[QuestionStats, ...]

    @property
    def standard_error(self) -> float | None:
        """Of one student's score, in points."""
        if self.alpha is None or self.alpha < 0 or not (self.scores and self.scores.deviation):
            return None
        return self.scores.deviation * sqrt(max(0, 1 - self.alpha))


class _Earned(NamedTuple):
    pool: int
    question: str
    points: float


@dataclass
class _PartTally:
    outcomes: Counter[str] = field(default_factory=Counter)
    responses: list[Response] = field(default_factory=list)


@dataclass
class _Tally:
    question: Question
    dropped: str | None
    items: set[int] = field(default_factory=set)
    shares: list[float] = field(default_factory=list)
    rests: list[float] = field(default_factory=list)
    parts: dict[str, _PartTally] = field(default_factory=lambda: defaultdict(_PartTally))


def _part_score(item: ItemResult, mark: PartMark) -> float:
    # Credit for all would hide how a dropped question really went.
    return float(mark.max_score * (mark.verdict in SCORING) if item.dropped else mark.score)


def _share(item: ItemResult) -> float:
    parts = item.marks.parts
    return sum(_part_score(item, mark) for mark in parts) / sum(float(mark.max_score) for mark in parts)


def _count_part(tally: _PartTally, item: ItemResult, mark: PartMark, rest: float) -> None:
    right = _part_score(item, mark) == float(mark.max_score) if mark.max_score else mark.verdict in SCORING
    outcome = "right" if right else mark.verdict
    tally.outcomes[outcome] += 1
    if outcome not in ("blank", "invalid"):
        target, part = item.variant.targets[mark.name], item.variant.question.part(mark.name)
        rivals = tuple(rivals_in(target, mark, part.choosing.many)) if outcome == "incorrect" else ()
        tally.responses.append(Response(rest, right, rivals, target.options))


def _count_paper(
    tallies: dict[str, _Tally], items: Sequence[ItemResult], shares: Sequence[float], points: Sequence[float]
) -> None:
    places: dict[str, list[int]] = defaultdict(list)
    for place, item in enumerate(items):
        places[item.question].append(place)
    worth = [0 if item.dropped else value for item, value in zip(items, points, strict=True)]
    earned = [share * value for share, value in zip(shares, worth, strict=True)]
    total, total_worth = sum(earned), sum(worth)
    for question, own in places.items():
        first = items[own[0]]
        tally = tallies.setdefault(question, _Tally(first.variant.question, first.dropped))
        rest_worth = total_worth - sum(worth[place] for place in own)
        rest = round((total - sum(earned[place] for place in own)) / rest_worth, 12) if rest_worth else 0.0
        tally.shares.append(fmean([shares[place] for place in own]))
        tally.rests.append(rest)
        for place in own:
            tally.items.add(items[place].number)
            for mark in items[place].marks.parts:
                _count_part(tally.parts[mark.name], items[place], mark, rest)


def _part_stats(name: str, tally: _PartTally, dropped: bool) -> PartStats:
    named = (rival for one in tally.responses for rival in one.rivals if rival.kind in ("mistake", "option"))
    mistakes = dict(Counter(rival.name for rival in named).most_common())
    right, blank, unreadable = (tally.outcomes[outcome] for outcome in ("right", "blank", "invalid"))
    doubt = None if dropped else doubt_about(tally.responses)
    return PartStats(name, tally.outcomes.total(), right, blank, unreadable, mistakes, doubt)


def _question_stats(tally: _Tally) -> QuestionStats:
    return QuestionStats(
        tally.question,
        tuple(sorted(tally.items)),
        len(tally.shares),
        tally.dropped,
        fmean(tally.shares),
        correlation(tally.shares, tally.rests),
        tuple(_part_stats(name, part, bool(tally.dropped)) for name, part in tally.parts.items()),
    )


def _columns(papers: Sequence[Sequence[_Earned]]) -> list[list[float]]:
    """A row a student. Questions that all had line up, and the rest fill their pool's other columns."""
    seen = Counter(place for paper in papers for place in {(one.pool, one.question) for one in paper})
    grouped = []
    for paper in papers:
        groups: dict[tuple[int, str], list[float]] = defaultdict(list)
        for pool, question, points in sorted(paper, key=lambda one: one.question):
            groups[pool, question if seen[pool, question] == len(papers) else ""].append(points)
        grouped.append(groups)
    # A dropped question leaves some papers a column short, and that column is left out for all.
    widths = {key: min(len(groups.get(key, ())) for groups in grouped) for key in set().union(*grouped)}
    return [[x for key, width in sorted(widths.items()) for x in groups[key][:width]] for groups in grouped]


def stats_of(exam: Exam, results: Iterable[Result]) -> Stats:
    pools = [number for number, pool in enumerate(exam.pools) for _ in range(pool.count)]
    points = [float(exam.pools[number].points) for number in pools]
    tallies: dict[str, _Tally] = {}
    scores: list[Fraction] = []
    papers, absent = [], 0
    for result in results:
        if (score := result.score) is None:
            absent += 1
            continue
        scores.append(score)
        shares = list(map(_share, result.items))
        _count_paper(tallies, result.items, shares, points)
        placed = zip(pools, result.items, shares, points, strict=True)
        papers.append([_Earned(n, item.question, s * p) for n, item, s, p in placed if not item.dropped])
    table = _columns(papers)
    questions = sorted(map(_question_stats, tallies.values()), key=lambda one: (one.items, one.question.id))
    spread, alpha = distribution(scores, exam.points), cronbach_alpha(table)
    return Stats(exam, len(scores), absent, spread, alpha, len(table[0]) if table else 0, tuple(questions))


def exam_stats(connection: Connection, exam: Exam) -> Stats:
    return stats_of(exam, iter_results(connection, exam))
