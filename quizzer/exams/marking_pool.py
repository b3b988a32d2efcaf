"""Marking or drawing on every core. Questions travel as source, and variants without what they cached."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from multiprocessing.reduction import register
from typing import TypeVar

from quizzer.bank import Question, Target, Variant
from quizzer.common.language import current_language
from quizzer.exams.workers import in_parallel, processes_for
from quizzer.grading.papers import stored_question

T = TypeVar("T")

# A forked process is ready at once, but only Linux forks safely. A spawned one must import everything again.
START, ENTRIES_WORTH_A_PROCESS = ("fork", 500) if sys.platform == "linux" else ("spawn", 2500)

register(Question, lambda one: (stored_question, (one.content_hash, one.id, one.files)))
register(Variant, lambda one: (Variant, (one.question, one.given, one.targets)))
register(Target, lambda one: (Target, (one.key, one.settings, one.mistakes, one.options)))


def _registered(task: Callable[[], T]) -> T:
    """Running a task through here makes a spawned process import this module before it sends its result."""
    return task()


def marked_in_parallel(tasks: Iterable[Callable[[], T]], entries: int) -> Iterator[T]:
    processes = processes_for(entries, ENTRIES_WORTH_A_PROCESS)
    return in_parallel((partial(_registered, task) for task in tasks), processes, current_language(), START)
