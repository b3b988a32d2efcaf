"""Running jobs in other processes, so that none can hang or bring down the rest."""

import faulthandler
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_WORKERS = 8


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _follow_the_parent() -> None:
    """Only the parent answers Ctrl-C. If it is killed, a worker would otherwise wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_the_parent, daemon=True).start()


@contextmanager
def process_pool(processes: int, start: str = "spawn") -> Iterator[ProcessPoolExecutor]:
    """Spawned by default, as on Windows and macOS: forking a process that has threads is unsafe."""
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context(start), _follow_the_parent)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _watched(work: Callable[[Job], Result], seconds: float, job: Job) -> Result:
    # This watchdog is a native thread, so it ends the process even inside a library call, and on Windows too.
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return work(job)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _until_one_dies(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    processes = min(os.cpu_count() or 1, _MOST_WORKERS, len(jobs))
    with process_pool(processes) as pool, suppress(BrokenProcessPool):
        yield from pool.map(work, jobs)


def in_parallel(
    work: Callable[[Job], Result], jobs: Sequence[Job], seconds: float
) -> Iterator[Result | None]:
    """Each job's result in order; None for one that takes over `seconds` or ends its process."""
    watched, done = partial(_watched, work, seconds), 0
    while done < len(jobs):
        for result in _until_one_dies(watched, jobs[done:]):
            done += 1
            yield result
        if done < len(jobs):
            # The first unfinished job may only have shared a pool with the culprit.
            alone = list(_until_one_dies(watched, jobs[done : done + 1]))
            done += 1
            yield alone[0] if alone else None
