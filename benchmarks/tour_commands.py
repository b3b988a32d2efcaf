"""Whole processes, one run each. The usual size is a class of 30 with papers of 10 questions, a history of
300 attempts, a session of 10 questions, an author's bank of 3, and an export of one variant a question.
Memory includes workers.
"""

import json
import shlex
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from statistics import median

import click
import psutil

from benchmarks.banks import write_bank
from benchmarks.measure import QUIZZER, Cost, environment, time_to_end
from benchmarks.tour_course import CORRECTED, QUESTIONS, Course, require_all
from quizzer.bank.derived import CATALOGUE
from quizzer.cli import quizzer
from tests.programs import free_port

IMPORTS = "import click, numpy, sqlalchemy"
BASELINE = f'`python -c "{IMPORTS}"`'
BASELINE_EVERY = 8  # commands
AUTHORED = 3


def commands_of(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands_of(command, f"{name} ") if isinstance(command, click.Group) else [prefix + name]


def student(course, scale):
    """Yields a command, the arguments that its row leaves out, and what is typed."""
    count, rng = QUESTIONS * scale, course.rng
    yield "--help", ""
    yield "grade history.json", ""
    yield "list", ""
    yield "learn", rng.choice(list(course.bank.topics))
    yield "derive", rng.choice(list(CATALOGUE))
    yield "progress", ""
    yield "progress --csv", "history.csv"
    yield "plan", f"--exam '{7 * scale} days' --minutes 40"
    yield "practice", f"--count {count}", "1\nskip\n" * 10 * count
    yield "worksheet", f"--count {count} --out sheet"
    yield "mock", f"--count {count} --minutes 120", "1\n\n" * 2 * count
    yield "mock --finish", ""


def author(course, scale):
    write_bank(course.folder / "mine", AUTHORED * scale)
    yield "bank init", "fresh"
    yield "bank new", "--bank fresh extra/question"
    yield "preview", course.rng.choice(course.bank.ids)
    yield "bank check", "mine"
    yield "bank pack", "mine --out mine.quizzer"
    yield "bank add", "mine.quizzer"
    yield "bank list", ""
    yield "bank remove", "mine"


def instructor(course, scale):
    one = course.rng.choice(course.students)
    course.write_exam("mid")
    yield "roster import", "roster.csv"
    yield "roster list", ""
    yield "exam issue", "mid.toml"
    yield "exam list", "mid"
    yield "exam extend", f"mid {one} 15"
    yield "exam print", "mid"
    yield "exam print --format html", "mid --out offline"
    yield "exam key", "mid"
    yield "exam template", "mid"
    course.write_answers("mid")
    yield "grade answers/", ""
    yield "exam review", "mid"
    yield "exam explain", f"mid {one}"
    yield "exam override", f"mid {one} 1 --score 1 --reason appeal"
    yield "exam choose", f"mid {one} 1 --reason appeal"
    yield "exam source", f"mid {CORRECTED}"
    yield "exam regrade", f"mid {CORRECTED} --tolerance 'within 20%' --apply"
    yield "exam stats", "mid"
    yield "exam release", "mid"
    yield "exam feedback", "mid"
    yield "exam gradebook", "mid --out marks.xlsx"
    yield "exam export --format moodle", f"mid --variants {scale}"
    yield "exam export --format canvas", f"mid --variants {scale}"
    yield "backup", "saved.zip"
    yield "restore", "saved.zip --replace"


def is_healthy(port):
    with suppress(ConnectionError), closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/health")
        return json.load(connection.getresponse())["status"] == "ok"
    return False


def time_to_serve(home):
    """Until the first request is answered."""
    port, started = free_port(), time.perf_counter()
    command = [QUIZZER, "serve", "--port", str(port)]
    with psutil.Popen(command, env=environment(home), stdout=subprocess.DEVNULL) as server:
        try:
            while not is_healthy(port):
                if server.poll() is not None:
                    raise RuntimeError(f"{command} ended")
                time.sleep(0.01)
            return Cost(time.perf_counter() - started, server.memory_info().rss / 1e6)
        finally:
            with suppress(psutil.NoSuchProcess):
                server.terminate()


def tour(folder, scale, rng):
    course, costs, baselines = Course(folder, scale, rng), {}, []
    for role in (student, author, instructor):
        for name, arguments, *typed in role(course, scale):
            if len(costs) % BASELINE_EVERY == 0:
                baselines.append(time_to_end([sys.executable, "-c", IMPORTS], course.home))
            command = [QUIZZER, *shlex.split(f"{name} {arguments}")]
            costs[name] = time_to_end(command, course.home, *typed, cwd=folder)
    costs["serve"] = time_to_serve(course.home)
    timed = [" ".join(name.split()[:words]) for name in costs for words in (1, 2)]
    require_all("commands", commands_of(quizzer), timed)
    baseline = Cost(median(one.seconds for one in baselines), baselines[0].megabytes)
    return {BASELINE: baseline} | {f"`{name}`": cost for name, cost in costs.items()}
