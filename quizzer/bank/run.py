"""One run of a question's code: its budget, its random generator, and how its failures are worded."""

import time
from dataclasses import dataclass, field
from random import Random

from quizzer.bank.values import CodeError, LimitError
from quizzer.common.language import current_language, say
from quizzer.marking import BadKey
from quizzer_engine.checks import UndefinedError

MAX_STEPS = 1_000_000
MAX_SECONDS = 3.0

_STEPS_BETWEEN_LOOKS = 2000

# What arithmetic, NumPy and the engine raise when they are given the wrong thing.
FAILURES = (
    CodeError,
    ArithmeticError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    RuntimeError,
    MemoryError,
)


@dataclass
class Run:
    """Shared by all the redraws of one variant, so that the limits hold for the whole draw."""

    rng: Random | None = None
    steps: int = 0
    started: float = field(default_factory=time.thread_time)
    _next_look: int = 0

    @property
    def seconds(self) -> float:
        """Of this thread's processor time, so that a busy machine fails no question."""
        return time.thread_time() - self.started

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._next_look:
            self.check()

    def check(self) -> None:
        """Call this after any work that the steps do not see."""
        if self.steps > MAX_STEPS:
            raise LimitError(
                say(f"the code takes over {MAX_STEPS:,} steps", f"代码运行超过了 {MAX_STEPS:,} 步")
            )
        if self.seconds > MAX_SECONDS:
            raise LimitError(
                say(f"the code takes over {MAX_SECONDS:g} seconds", f"代码运行超过了 {MAX_SECONDS:g} 秒")
            )
        self._next_look = min(self.steps + _STEPS_BETWEEN_LOOKS, MAX_STEPS)


def explain(error: BaseException) -> str:
    """Why the code failed, in a few words."""
    match error:
        case BadKey():
            return error.note.worded(current_language())
        case UndefinedError():
            return say(str(error), f"这些取值下结果无定义（{error}）")
        case ZeroDivisionError():
            return say("division by zero", "除数为零")
        case OverflowError():
            return say("a number is too large", "数值过大")
        case FloatingPointError():
            return say(f"the result is not finite ({error})", f"结果不是有限数（{error}）")
        case RecursionError():
            return say("the code nests too deeply", "代码嵌套过深")
        case MemoryError():
            return say("the code needs too much memory", "代码占用内存过多")
        case KeyError():
            return say(f"there is no entry {error!s:.80}", f"没有 {error!s:.80} 这一项")
    return str(error)[:300]
