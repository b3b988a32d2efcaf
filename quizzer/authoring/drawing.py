"""Drawing many variants of a question, and what their failures and their variety say about it."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from random import Random

from quizzer.authoring import keys
from quizzer.authoring.findings import Findings
from quizzer.authoring.salvage import without
from quizzer.authoring.showing import Showing
from quizzer.bank import Place, Question, Target, Variant
from quizzer.bank.code import OverLimit, Unmet
from quizzer.bank.targets import BadTarget
from quizzer.bank.variant import FailedDraw, Indistinct, attempts, telling_failure
from quizzer.common.language import say

FEW_VARIANTS = 10
FEW_WORDED_VARIANTS = 3
# A draw that fails is drawn again, so a few harm nobody. More mean that the author overlooked a case.
MANY_FAILURES = 0.1
MOST_REDRAWS = 0.9

_ROUNDS_OF_CUTTING = 8
_CLOSE_LOOKS = 20


@dataclass
class _Tally:
    tries: int = 0
    failures: Counter[tuple[Place, type]] = field(default_factory=Counter)
    examples: dict[tuple[Place, type], FailedDraw] = field(default_factory=dict)
    asked: set[Hashable] = field(default_factory=set)
    targets: list[dict[str, Target]] = field(default_factory=list)

    def draw(self, question: Question, seed: int) -> Variant | FailedDraw:
        """What practice would draw with this seed, or the failure that explains why it cannot."""
        failures = []
        for outcome in attempts(question, Random(seed)):
            self.tries += 1
            if isinstance(outcome, Variant):
                return outcome
            failures.append(outcome)
            cause = outcome.error.faults[0].place, type(outcome.error)
            self.failures[cause] += 1
            self.examples.setdefault(cause, outcome)
        return telling_failure(failures)


def _advice(failure: FailedDraw) -> str:
    match failure.error:
        case Unmet():
            return say("loosen it, or change the ranges", "请放宽条件，或修改取值范围")
        case Indistinct():
            return say("change it, the ranges or the tolerance", "请修改此处、取值范围或容差")
        case OverLimit():
            return say("simplify the code", "请简化代码")
        case BadTarget():
            return say("mend the key or its settings", "请修改答案或其设置")
    return say("change the ranges, or add a `require` before it", "请修改取值范围，或在此之前添加 `require`")


def _report_undrawable(failure: FailedDraw, found: Findings) -> None:
    fault, advice = failure.error.faults[0], _advice(failure)
    reason = fault.message.rstrip(".。")
    message = say(
        f"no variant can be drawn, since 100% of draws fail: {reason}; {advice}",
        f"抽取 100% 失败，得不到任何变式：{reason}；{advice}",
    )
    found.add(fault.place, message, failure.given, kind="draw")


def _report_failures(tally: _Tally, found: Findings) -> None:
    for cause, count in tally.failures.items():
        failure, share = tally.examples[cause], count / tally.tries
        intended = isinstance(failure.error, Unmet | Indistinct)
        if intended and (share < MOST_REDRAWS or count < 100):
            continue
        reason, advice = failure.error.faults[0].message.rstrip(".。"), _advice(failure)
        percent = f"{share:.0%}" if 0.01 <= share <= 0.99 else f"{share:.1%}"
        message = say(
            f"{percent} of draws fail: {reason}; {advice}", f"{percent} 的抽取失败：{reason}；{advice}"
        )
        harmless = (intended or share < MANY_FAILURES) and not isinstance(failure.error, OverLimit)
        found.add(cause[0], message, failure.given, kind="draw", warning=harmless)


def _scores(answers: dict[str, Target], targets: dict[str, Target]) -> bool:
    return all(
        target.marker.accepts(answers[name].key)
        if not target.options and not isinstance(target.key, str)
        else target.shown == answers[name].shown
        for name, target in targets.items()
    )


def _best_guess(drawn: list[dict[str, Target]]) -> tuple[str, float]:
    """The answer that passes the most variants, among the commonest and the middle one, and its share."""
    by_answer = defaultdict(list)
    for targets in drawn:
        by_answer["; ".join(target.shown for target in targets.values())].append(targets)
    guesses = {max(by_answer, key=lambda answer: len(by_answer[answer]))}
    first = next(iter(drawn[0]))
    if all(isinstance(targets[first].key, int | float) for targets in drawn):
        middle = sorted(drawn, key=lambda targets: targets[first].key)[len(drawn) // 2]
        guesses.add("; ".join(target.shown for target in middle.values()))
    passed = {one: sum(_scores(by_answer[one][0], targets) for targets in drawn) for one in sorted(guesses)}
    best = max(passed, key=passed.__getitem__)
    return best, passed[best] / len(drawn)


def _report_variety(question: Question, tally: _Tally, found: Findings) -> None:
    draws, distinct = len(tally.targets), len(tally.asked)
    wanted = FEW_VARIANTS if question.kinds == ["number"] else FEW_WORDED_VARIANTS
    if distinct < wanted and draws >= 4 * distinct + 4:
        message = say(
            f"only {distinct} distinct variant{'s' * (distinct > 1)} in {draws} draws, so the answer can be "
            "remembered; widen the ranges, or draw from a pool",
            f"{draws} 次抽取只有 {distinct} 种不同的变式，答案可以死记；请扩大取值范围，或从题库池中抽取",
        )
        found.add(question.place, message, warning=True)
    answer, share = _best_guess(tally.targets)
    # Three standard errors clear of a half, so that a fair question with two options is not reported.
    if share > 0.5 + 1.5 / math.sqrt(draws):
        message = say(
            f"the one answer {answer[:100]} passes {share:.0%} of variants; "
            "widen the ranges, or tighten the tolerance",
            f"同一个答案 {answer[:100]} 能通过 {share:.0%} 的变式；请扩大取值范围，或收紧容差",
        )
        found.add(question.parts[0].place, message, warning=True)


def _drawable(question: Question, found: Findings, deadline: float) -> Question | None:
    """The question, less whatever stops every draw."""
    for _ in range(_ROUNDS_OF_CUTTING):
        outcome = _Tally().draw(question, 0)
        if isinstance(outcome, Variant):
            return question
        _report_undrawable(outcome, found)
        if isinstance(outcome.error, OverLimit) or time.thread_time() > deadline:
            break
        question = without(question, [outcome.error.faults[0].place])
    return None


def check_draws(
    whole: Question, draws: int, is_sound: bool, faulty: Collection[Place], found: Findings, deadline: float
) -> None:
    """`faulty` has the prose whose LaTeX is already reported. `deadline` is on this thread's clock."""
    question = _drawable(whole, found, deadline)
    if question is None:
        return
    is_whole = is_sound and question is whole
    tally, twins, showing = _Tally(), keys.Twins(), Showing(question, found, faulty)
    for seed in range(draws):
        if time.thread_time() > deadline:
            message = say(
                f"only {seed} of {draws} draws could be checked in time; simplify the question",
                f"限定时间内只检查了 {draws} 次抽取中的 {seed} 次；请简化此题",
            )
            found.add(question.place, message)
            break
        variant = tally.draw(question, seed)
        if isinstance(variant, FailedDraw):
            message = say(f"with --seed {seed}, no variant is drawn: ", f"使用 --seed {seed} 时抽不出变式：")
            found.add(variant.error.faults[0].place, message + variant.error.faults[0].message, variant.given)
            break
        tally.asked.add(hash(showing.look_at(variant)))
        tally.targets.append(dict(variant.targets))
        twins.look_at(variant)
        keys.check_full_marks(variant, found)
        if seed < _CLOSE_LOOKS:
            keys.check_mistakes(variant, found)
        if is_whole and seed < _CLOSE_LOOKS:
            keys.check_given(variant, found)
            keys.check_rounded_data(variant, found)
    showing.check_phrases()
    twins.report(question, found)
    _report_failures(tally, found)
    if is_whole and tally.targets:
        _report_variety(question, tally, found)
