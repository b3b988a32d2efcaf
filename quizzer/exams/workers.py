"""Marking or typesetting a class's papers on every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from typing import TypeVar

from quizzer.authoring.workers import process_pool
from quizzer.common.errors import UserError
from quizzer.common.language import say, speaking

T = TypeVar("T")

MOST_PROCESSES = 6


def _run(task: Callable[[], T], language: str) -> T:
    with speaking(language):
        return task()


def processes_for(count: int, worth_a_process: int) -> int:
    return min(os.cpu_count() or 1, MOST_PROCESSES, count // worth_a_process)


def in_parallel(
    tasks: Iterable[Callable[[], T]], processes: int, language: str, start: str = "spawn"
) -> Iterator[T]:
    """The result of each task, in order. They must be picklable. `start` is as in multiprocessing."""
    if processes < 2:
        yield from (_run(task, language) for task in tasks)
        return
    running: deque[Future[T]] = deque()
    try:
        with process_pool(processes, start) as pool:
            for task in tasks:
                running.append(pool.submit(_run, task, language))
                if len(running) > 2 * processes:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
    except BrokenExecutor as error:
        raise UserError(
            say(
                "A worker process was ended, perhaps for lack of memory. Run the command again;"
                " what was saved is safe.",
                "有工作进程被终止，可能是内存不足。请重新运行该命令；已保存的内容不受影响。",
            )
        ) from error
