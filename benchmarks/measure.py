"""Timing whole commands, side by side."""

import compileall
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
QUIZZER = Path(sys.executable).with_name("quizzer")
SAMPLE_EVERY = 0.2  # seconds

# On Linux a child's peak memory starts at its parent's size, so commands get a parent that is tiny.
LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    silence: float = 0  # The longest wait with nothing shown, in seconds.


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


def _family_megabytes(launcher):
    """The command's resident memory, and what each of its workers does not share with it."""
    with suppress(psutil.Error, ValueError):
        command, *workers = launcher.children(recursive=True)
        return (command.memory_info().rss + sum(one.memory_full_info().uss for one in workers)) / 1e6
    return 0


def _watch(launcher, terminal):
    """Until the command ends: its standard error, its longest silence, and its most memory with workers."""
    streams, said, silence, megabytes = [launcher.stdout.fileno(), terminal], b"", 0, 0
    heard = sampled = time.perf_counter()
    while streams:
        ready = select.select(streams, [], [], SAMPLE_EVERY)[0]
        now = time.perf_counter()
        silence, heard = max(silence, now - heard), now if ready else heard
        for stream in ready:
            chunk = b""
            with suppress(OSError):  # On Linux, this is how a terminal ends.
                chunk = os.read(stream, 1 << 16)
            said += chunk if stream == terminal else b""
            if not chunk:
                streams.remove(stream)
        if now - sampled >= SAMPLE_EVERY:
            sampled, megabytes = now, max(megabytes, _family_megabytes(launcher))
    return said.decode(errors="replace"), silence, megabytes


def time_to_end(command, home, typed="", cwd=None):
    """The cost of a command that must not fail. Its standard error is a terminal, so it shows progress."""
    terminal, errors = os.openpty()
    with tempfile.TemporaryFile() as keys, tempfile.NamedTemporaryFile() as report:
        keys.write(typed.encode())
        keys.seek(0)
        launch = [sys.executable, "-I", "-S", "-c", LAUNCHER, report.name, *command]
        streams = {"stdin": keys, "stdout": subprocess.PIPE, "stderr": errors}
        with psutil.Popen(launch, env=environment(home), cwd=cwd, **streams) as launcher:
            os.close(errors)
            said, silence, with_workers = _watch(launcher, terminal)
        os.close(terminal)
        if launcher.returncode:
            raise RuntimeError(f"{command} exited with {launcher.returncode}: {said[-2000:]}")
        seconds, largest = map(float, report.read().split())
    return Cost(seconds, max(with_workers, largest / (1e6 if sys.platform == "darwin" else 1e3)), silence)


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
