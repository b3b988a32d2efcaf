"""Finding a function that question code may call. Stored papers rely on these keeping their meaning."""

import sys
from collections.abc import Callable
from functools import lru_cache
from importlib import import_module
from inspect import isfunction
from typing import Any

from quizzer.bank.displays import DISPLAYS
from quizzer.bank.draws import DRAWS
from quizzer.bank.elementary import ELEMENTARY
from quizzer_engine import TOPICS

DERIVED = ("derived", "derivation")

_ENGINE_MODULES = [f"quizzer_engine.{topic}" for topic in TOPICS]


def load_topic(topic: str) -> None:
    """Import a topic's engine module, so that looking for its functions need not import the others."""
    if (module := f"quizzer_engine.{topic.replace('-', '_')}") in _ENGINE_MODULES:
        import_module(module)


def engine_functions(module_name: str) -> dict[str, Callable[..., Any]]:
    module = import_module(module_name)
    return {name: function for name in module.__all__ if isfunction(function := getattr(module, name))}


@lru_cache(maxsize=1024)
def find_function(name: str) -> Callable[..., Any] | None:
    if found := DRAWS.get(name) or ELEMENTARY.get(name) or DISPLAYS.get(name):
        return found
    if name in DERIVED:
        function: Callable[..., Any] = getattr(import_module("quizzer.bank.derived"), name)
        return function
    for module in sorted(_ENGINE_MODULES, key=lambda module: module not in sys.modules):
        if found := engine_functions(module).get(name):
            return found
    return None


def derivations_loaded() -> int:
    """How many derivations this process has had to work or fetch."""
    return int(import_module("quizzer.bank.derived").worked.cache_info().misses)


def function_names() -> list[str]:
    from_engine = [name for module in _ENGINE_MODULES for name in engine_functions(module)]
    return [*DRAWS, *ELEMENTARY, *DISPLAYS, *DERIVED, *from_engine]
