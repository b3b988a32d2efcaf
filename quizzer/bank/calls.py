"""Calling a library function from question code, within the run's limits."""

from collections.abc import Callable
from typing import Any

from quizzer.bank.draws import DRAWS
from quizzer.bank.functions import DERIVED, derivations_loaded, find_function, function_names
from quizzer.bank.noise import may_cancel, without_tiny
from quizzer.bank.run import Run
from quizzer.bank.values import CodeError, settle, weigh
from quizzer.common.errors import suggestion
from quizzer.common.language import say


class Lambda:
    """A function that the question defines, or a library function used as a value."""

    def __init__(self, call: Callable[[list[Any], dict[str, Any], Run], Any]) -> None:
        self.call = call


def counted(value: Any, run: Run) -> Any:
    run.spend(weigh(value))
    return value


def library_function(name: str, names: frozenset[str]) -> Lambda:
    function = find_function(name)
    if function is None:
        near = suggestion(name, [*function_names(), *names])
        raise CodeError(say(f"`{name}` is not defined.", f"`{name}` 未定义。") + near)
    cancels = may_cancel(name, function)

    def call(args: list[Any], keywords: dict[str, Any], run: Run) -> Any:
        run.spend(sum(map(weigh, args)))
        if keywords:
            run.spend(sum(map(weigh, keywords.values())))
            if isinstance(key := keywords.get("key"), Lambda):
                keywords["key"] = lambda item: key.call([item], {}, run)
        if name in DRAWS:
            if run.rng is None:
                raise CodeError(
                    say("draw in an assignment in the code block", "随机抽取只能写在代码块的赋值语句中")
                )
            result = function(run.rng, *args, **keywords)
        elif name in DERIVED:
            loaded, seconds = derivations_loaded(), run.seconds
            result = function(*args, **keywords)
            if derivations_loaded() > loaded:  # Slow only this once, and not by the bank's doing.
                run.started += run.seconds - seconds
        else:
            result = function(*args, **keywords)
        run.check()
        return counted(settle(without_tiny(result) if cancels else result), run)

    return Lambda(call)
