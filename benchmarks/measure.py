"""Timing whole commands, side by side."""

import compileall
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
QUIZZER = Path(sys.executable).with_name("quizzer")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def compile_bytecode():
    for folder in ("quizzer", "engine", "db"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def environment(home):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("QUIZZER_")}
    return {**kept, "QUIZZER_HOME": str(home), "LC_ALL": "C.UTF-8"}


def time_to_prompt(command, home):
    """From process start until practice has shown a question and asks for the answer."""
    started = time.perf_counter()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(home), **pipes) as process:
        shown = b""
        while not shown.endswith(b"> "):
            chunk = process.stdout.read1()
            if not chunk:
                raise RuntimeError(f"{command} ended without asking")
            shown += chunk
        cost = Cost(time.perf_counter() - started, psutil.Process(process.pid).memory_info().rss / 1e6)
        process.communicate()
    return cost


def time_to_end(command, home, typed="", cwd=None):
    """Wall time and peak memory of a command that must not fail."""
    started = time.perf_counter()
    process = subprocess.Popen(
        command, env=environment(home), cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
    )
    process.stdin.write(typed.encode())
    process.stdin.close()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def side_by_side(runs, repeats):
    """The median cost of each named run. They take turns, so that a busy spell slows them all alike."""
    costs = {name: [] for name in runs}
    for turn in range(repeats + 1):
        for name, run in runs.items():
            cost = run(turn)
            costs[name] += [cost] if turn else []  # The first turn warms the disk cache.
    return {
        name: Cost(statistics.median(cost.seconds for cost in found), max(cost.megabytes for cost in found))
        for name, found in costs.items()
    }


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, cells)) + " |")
    print()
