"""What to practise next, and why."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from random import Random

from quizzer.bank import Bank, Question, Variant, draw, topic_of
from quizzer.common.errors import UserError
from quizzer.common.language import say
from quizzer.render.question import whole_text
from quizzer.study.evidence import DAY
from quizzer.study.history import History, load_history
from quizzer.study.planning import current_plan, exam_ids, nothing_to_ask, schedule_of
from quizzer.study.policy import OFFERS_KEPT, READY, SHAKY, Offer, Situation, choose, per_minute
from quizzer_db import study as tables
from quizzer_db.database import Database

# How likely an exam is to ask such a question, against an ordinary one.
TAG_STAKES = {"supplementary": 0.6, "optional": 0.4}

# A question that was offered, and the id of the student's last attempt at that time.
_Shown = tuple[str, int]


@dataclass(frozen=True)
class Pick:
    question: Question
    reason: str  # plain text


def local_now() -> datetime:
    return datetime.now().astimezone()


def picks(
    db: Database,
    bank: Bank,
    student: str,
    ids: Sequence[str] | None,
    rng: Random,
    *,
    mistakes: bool = False,
    without: frozenset[str] = frozenset(),
    clock: Callable[[], datetime] = local_now,
    faults: dict[str, str] | None = None,
) -> Iterator[Pick]:
    """Questions without end, from `ids` or else by the plan. Raises `UserError` if none can be offered.

    All that it remembers is in the database, so a new iterator goes on where an old one stopped.
    What is wrong with each question that it has to pass over goes into `faults`, by id.
    """
    rate = partial(_rate, bank, without, {} if faults is None else faults)
    while True:
        now, history = clock(), load_history(db, bank, student)
        plan, skipped = current_plan(db, student, now), _skipped(db, student, history)
        scope = exam_ids(bank, plan) if ids is None else ids
        situation = Situation(
            history.learner,
            now,
            plan.starts(now) if plan else None,
            _offers(history, skipped),
            lambda topic: bank.topic(topic).after,
        )
        drilled = choose(situation, _drill_stakes(history, scope), rate, rng) if mistakes else None
        if plan and ids is None:
            stakes = schedule_of(plan, bank, history.learner, now).stakes(scope)
        else:
            stakes = dict.fromkeys(scope, 1)
        chosen = drilled or choose(situation, stakes, rate, rng)
        if chosen is None:
            raise UserError("\n".join(faults.values())) if faults else nothing_to_ask(bank, scope)
        with db.write() as connection:
            recent = [*skipped, (chosen, history.last_attempt)][-OFFERS_KEPT:]
            tables.put_row(connection, tables.offers, student, {"recent": recent})
        if drilled:
            reason = _drill_reason(history.open_slips(chosen))
        else:
            lead = say("No mistake to drill. ", "没有需要专练的错误。") if mistakes else ""
            reason = lead + _reason(situation, chosen)
        yield Pick(bank.question(chosen), reason)


def drawn(offers: Iterator[Pick], seed: int | None, faults: dict[str, str]) -> Iterator[tuple[Variant, str]]:
    """A variant of each pick, with the reason for it. `faults` is the one that `picks` was given."""
    asked = 0
    for pick in offers:
        try:
            # The first is the variant that `preview` shows for this seed.
            variant = draw(pick.question, Random(None if seed is None else seed + asked))
            whole_text(variant)
        except UserError as error:
            faults[pick.question.id] = str(error)
        else:
            asked += 1
            yield variant, pick.reason


def _rate(bank: Bank, without: frozenset[str], faults: dict[str, str], question_id: str) -> float | None:
    if question_id in faults:
        return None
    try:
        question = bank.question(question_id)
    except UserError as error:
        if not bank.is_withheld(question_id):  # A fault's text may quote an exam's question.
            faults[question_id] = str(error)
        return None
    if question.exam_only or question.tags & without:
        return None
    return per_minute(min((TAG_STAKES.get(tag, 1) for tag in question.tags), default=1), question.minutes)


def _skipped(db: Database, student: str, history: History) -> list[_Shown]:
    """The recent offers that no attempt has followed, oldest first."""
    with db.read() as connection:
        stored = tables.row_of(connection, tables.offers, student)
    answered = {question: attempt for attempt, question in history.latest}
    oldest = history.latest[-OFFERS_KEPT][0] if len(history.latest) >= OFFERS_KEPT else 0
    shown = stored.recent if stored else []
    return [(question, after) for question, after in shown if after >= answered.get(question, oldest)]


def _offers(history: History, skipped: list[_Shown]) -> list[Offer]:
    events = [(attempt, Offer(question, True)) for attempt, question in history.latest]
    events += [(after, Offer(question, False)) for question, after in skipped]
    return [offer for _, offer in sorted(events, key=lambda event: event[0])][::-1][:OFFERS_KEPT]


def _drill_stakes(history: History, scope: Sequence[str]) -> dict[str, float]:
    return {one: sum(slips.values()) for one in scope if (slips := history.open_slips(one))}


def _drill_reason(slips: Mapping[str, int]) -> str:
    name = max(slips, key=slips.__getitem__)
    times = {1: "once", 2: "twice"}.get(slips[name], f"{slips[name]} times")
    return say(
        f"You made the mistake “{name}” here {times}.", f"“{name}”这个错误你在本题犯过 {slips[name]} 次。"
    )


def _reason(situation: Situation, question: str) -> str:
    learner = situation.learner
    trace = learner.evidence.traces.get(question)
    if trace is None:
        topic = learner.evidence.topics.get(topic_of(question))
        if topic is None:
            return say("A new topic.", "这个主题你还没练过。")
        if topic.rate(SHAKY, 1) < SHAKY:
            return say("New to you, in a topic that needs work.", "新题，这个主题还需加强。")
        return say("New to you.", "这道题你还没做过。")
    if trace.misses:
        return say("This gave you trouble last time.", "上次这道题没拿稳，再试一次。")
    if (days := int((situation.now.timestamp() - trace.time) / DAY)) >= 2:
        return say(f"Last seen {days} days ago, so it may be fading.", f"已有 {days} 天没练，可能生疏了。")
    if learner.predict(question, situation.now) < READY:
        return say("Right last time, but not yet secure.", "上次做对了，但还不够牢。")
    return say("To keep it secure.", "巩固一下。")
