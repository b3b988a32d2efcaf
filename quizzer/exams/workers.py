"""Typesetting a class's documents on every core."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import get_context
from multiprocessing.pool import AsyncResult

from quizzer.common.language import speaking

Task = Callable[[], bytes]

TASKS_WORTH_A_PROCESS = 25
MOST_PROCESSES = 6


def _run(task: Task, language: str) -> bytes:
    with speaking(language):
        return task()


def in_parallel(tasks: Iterable[Task], count: int, language: str) -> Iterator[bytes]:
    """The result of each of the `count` tasks, in order. They must be picklable."""
    processes = min(os.cpu_count() or 1, MOST_PROCESSES, count // TASKS_WORTH_A_PROCESS)
    if processes < 2:
        yield from (_run(task, language) for task in tasks)
        return
    # Only the parent answers Ctrl-C, and it ends the others.
    with get_context("spawn").Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        running: deque[AsyncResult[bytes]] = deque()
        for task in tasks:
            running.append(pool.apply_async(_run, (task, language)))
            if len(running) > 4 * processes:
                yield running.popleft().get()
        yield from (result.get() for result in running)
