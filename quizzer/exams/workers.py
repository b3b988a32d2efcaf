"""Marking or typesetting a class's papers on every core."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult
from typing import TypeVar

from quizzer.common.language import speaking

T = TypeVar("T")

MOST_PROCESSES = 6


def _run(task: Callable[[], T], language: str) -> T:
    with speaking(language):
        return task()


def processes_for(count: int, worth_a_process: int) -> int:
    return min(os.cpu_count() or 1, MOST_PROCESSES, count // worth_a_process)


def in_parallel(
    tasks: Iterable[Callable[[], T]], processes: int, language: str, start: str | None = "spawn"
) -> Iterator[T]:
    """The result of each task, in order. They must be picklable. `start` is a multiprocessing start method."""
    if processes < 2:
        yield from (_run(task, language) for task in tasks)
        return
    # Only the parent answers Ctrl-C, and it ends the others.
    with get_context(start).Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        running: deque[AsyncResult[T]] = deque()
        for task in tasks:
            running.append(pool.apply_async(_run, (task, language)))
            if len(running) > 2 * processes:
                yield running.popleft().get()
        while running:
            yield running.popleft().get()
