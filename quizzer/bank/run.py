"""One run of a question's code: its budget, its random generator, and how its failures are worded."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from quizzer.bank.values import CodeError, LimitError
from quizzer.common.language import current_language, say
from quizzer.marking import BadKey

MAX_STEPS = 1_000_000
MAX_SECONDS = 3.0

# What arithmetic, NumPy and the engine raise when they are given the wrong thing.
FAILURES = (CodeError, ArithmeticError, ValueError, TypeError, LookupError, AttributeError, RecursionError)


@dataclass
class Run:
    """Shared by all the redraws of one variant, so that the limits hold for the whole draw."""

    rng: Random | None = None
    steps: int = 0
    seconds: float = 0.0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise LimitError(
                say(f"the code takes over {MAX_STEPS:,} steps", f"代码运行超过了 {MAX_STEPS:,} 步")
            )

    def timed(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        """Call a function whose work the steps do not see."""
        started = time.thread_time()
        try:
            return function(*args, **keywords)
        finally:
            self.seconds += time.thread_time() - started
            if self.seconds > MAX_SECONDS:
                raise LimitError(
                    say(f"the code takes over {MAX_SECONDS:g} seconds", f"代码运行超过了 {MAX_SECONDS:g} 秒")
                )


def explain(error: BaseException) -> str:
    """Why the code failed, in a few words."""
    match error:
        case BadKey():
            return error.note.worded(current_language())
        case ZeroDivisionError():
            return say("division by zero", "除数为零")
        case OverflowError():
            return say("a number is too large", "数值过大")
        case FloatingPointError():
            return say(f"the result is not finite ({error})", f"结果不是有限数（{error}）")
        case RecursionError():
            return say("the code nests too deeply", "代码嵌套过深")
        case KeyError():
            return say(f"there is no entry {error}", f"没有 {error} 这一项")
    return str(error)[:300]
