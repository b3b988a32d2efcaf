"""Kill commands at random moments of their work, and check that nothing is lost.

python -m benchmarks.kills [COUNT] [--seed N]

Each command runs in a process of its own, forked with the libraries loaded so that no kill is spent on
start-up. The clock starts when the database is opened, and a run that ends before its kill is not counted.
What was stored is read with plain SQL, from a copy, so the next run meets the files as the kill left them.
"""

import argparse
import json
import multiprocessing
import os
import re
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

from quizzer.cli import main as quizzer
from quizzer_db import schema

_LOADED = [
    *(f"quizzer.cli.{name}" for name in ("practice", "grade", "roster", "exam_issue", "exam_regrade")),
    *("quizzer.render.terminal", "quizzer.exams.submit", "charset_normalizer", "alembic.command"),
    *("sqlalchemy.dialects.sqlite", "rich.console", "rich.table"),
    *("quizzer.cli.asking", "quizzer.study.coach", "quizzer.marking.reading", "quizzer.marking.printing"),
    *("quizzer_db.accounts", "quizzer_db.rounds", "quizzer_db.sittings", "quizzer_db.transfer"),
]
_QUESTION = """# Chain
```python
n = integers(1000, 9999)
```
## u: What is @n plus 5?
- answer: `n + 5` exactly

## v: What is three times that?
- answer: `3 * u` exactly
"""
_EXAM = 'name = "mid"\n[[item]]\nfrom = ["t/chain"]\n'
_LATER_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{head}"

def upgrade():
    op.add_column("attempts", sa.Column("shout", sa.Text))
    op.execute("UPDATE attempts SET shout = upper(question)")
    with op.batch_alter_table("variants") as table:  # On SQLite: copied, dropped and renamed.
        table.add_column(sa.Column("note", sa.Text))
        table.create_unique_constraint("uq_variants_id_source", ["id", "source"])
    op.create_table("later", sa.Column("id", sa.Integer, primary_key=True))
"""
_TYPED = [str(100_000 + number) for number in range(40)]
_GIVEN_ANSWERS = [{"question": "t/chain", "given": {"n": 1000}, "answer": {"u": "1005", "v": "1"}}]

# What two runs of one job agree on: nothing that holds a time or a random id.
_SCHEMA = ("SELECT sql FROM sqlite_master", "SELECT * FROM alembic_version")
_MARKS = (
    "SELECT a.id, digest, m.id, supersedes, cause, score, parts FROM attempts a"
    " LEFT JOIN marks m ON attempt = a.id",
    "SELECT paper, number, attempts FROM submissions",
    "SELECT paper, counted FROM sittings",
    "SELECT paper, item, regrade, targets FROM corrections JOIN variants ON variant = id",
    "SELECT number, source FROM regrades",
    "SELECT count(*) FROM variants",
)
_PAPERS = (
    "SELECT student, (SELECT count(*) FROM paper_items i WHERE i.paper = s.paper) FROM sittings s",
    "SELECT (SELECT count(*) FROM papers), (SELECT count(*) FROM variants)",
)
_NEWEST_ANSWERS = (
    "SELECT id, coalesce(nullif(json_extract(parts, '$[1].typed'), ''), json_extract(parts, '$[0].typed'))"
    " FROM marks",
    "SELECT count(*) FROM attempts WHERE id NOT IN (SELECT attempt FROM marks)",
)


def later_release(folder):
    """This release's migrations and one more, which rebuilds a table that others refer to."""
    shutil.copytree(schema.MIGRATIONS, folder, ignore=shutil.ignore_patterns("__pycache__"))
    source = _LATER_REVISION.format(head=schema.revisions()[-1])
    (folder / "versions" / "9000_later.py").write_text(source, encoding="utf-8")
    return folder


def _command(folder, arguments, migrations):
    os.chdir(folder)
    os.environ.pop("QUIZZER_DATABASE_URL", None)
    os.environ.update(QUIZZER_HOME=str(folder / "home"), LC_ALL="C.UTF-8")
    schema.MIGRATIONS = migrations or schema.MIGRATIONS
    sys.argv = ["quizzer", "--bank", "bank", *arguments]
    with Path("typed").open() as sys.stdin, Path("said").open("w") as sys.stdout:
        quizzer()


def _start(folder, arguments, typed=(), migrations=None):
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(_LOADED)
    (folder / "typed").write_text("".join(f"{line}\n" for line in typed))
    process = context.Process(target=_command, args=(folder, arguments, migrations))
    process.start()
    return process


def _finish(folder, process):
    process.join()
    if process.exitcode:
        raise RuntimeError(f"the command exited with {process.exitcode}")
    return (folder / "said").read_text("utf-8")


def _stored(folder, queries):
    """The rows that each query gives, and what the integrity checks found."""
    copy = folder / "copy"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(folder / "home", copy)
    with closing(sqlite3.connect(copy / "quizzer.db")) as db:
        faults = [row for row in db.execute("PRAGMA integrity_check") if row != ("ok",)]
        faults += db.execute("PRAGMA foreign_key_check")
        if not db.execute("SELECT * FROM sqlite_master").fetchall():
            return [Counter() for _ in queries], faults
        return [Counter(db.execute(query)) for query in queries], faults


@dataclass(frozen=True)
class Job:
    """`holds` says whether the rows have all that the command's output acknowledged."""

    arguments: tuple[str, ...]
    start_from: str
    queries: tuple[str, ...]
    holds: Callable[[str, list[Counter], list[Counter]], bool]
    is_atomic: bool = False
    migrates: bool = False
    typed: tuple[str, ...] = ()


def _each_verdict(said, rows, _finished):
    return set(re.findall(r"read as (\d+)", said)) <= {typed for _, typed in rows[0]}


def _each_paper(said, rows, _finished):
    return {paper for paper, _ in rows[2] if paper in said} <= {paper for paper, *_ in rows[1]}


def _all_once_said(said, rows, finished):
    return not said or rows == finished


JOBS = {
    "practice": Job(("practice", "t"), "enrolled", _NEWEST_ANSWERS, _each_verdict, typed=tuple(_TYPED)),
    "grade": Job(("grade", "class.json", "--details"), "issued", _MARKS, _each_paper),
    "exam issue": Job(("exam", "issue", "mid.toml"), "enrolled", _PAPERS, _all_once_said),
    "exam regrade": Job(
        ("exam", "regrade", "mid", "t/chain", "--source", "fixed.md", "--apply"),
        "graded",
        _MARKS,
        _all_once_said,
        is_atomic=True,
    ),
    "migration": Job(
        ("roster", "list", "--json"),
        "graded",
        _SCHEMA + _MARKS,
        _all_once_said,
        is_atomic=True,
        migrates=True,
    ),
    "first creation": Job(("grade", "own.json", "--json"), "empty", _SCHEMA + _MARKS, _all_once_said),
}


class Course:
    """A folder with a class's files, and its data folder as it stands at each stage."""

    def __init__(self, folder, students=300, handed_in=120):
        self.folder, self.migrations = folder, later_release(folder / "later")
        (folder / "bank" / "t").mkdir(parents=True)
        (folder / "home").mkdir()
        files = {
            "bank/t/chain.md": _QUESTION,
            "fixed.md": _QUESTION.replace("3 * u", "2 * u"),
            "mid.toml": _EXAM,
            "roster.csv": "id\n" + "".join(f"s{number}\n" for number in range(students)),
            "own.json": json.dumps({"answers": _GIVEN_ANSWERS}),
        }
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        self._keep("empty")
        self._keep("enrolled", "roster", "import", "roster.csv")
        self._keep("issued", "exam", "issue", "mid.toml")
        keys = json.loads(_finish(folder, _start(folder, ("exam", "key", "mid"))))[:handed_in]
        for submission in keys[::3]:
            submission["answers"][0]["answer"]["u"] = "7"
        (folder / "class.json").write_text(json.dumps(keys), encoding="utf-8")
        self._keep("graded", "grade", "class.json", "--json")

    def _keep(self, stage, *arguments):
        if arguments:
            _finish(self.folder, _start(self.folder, arguments))
        shutil.copytree(self.folder / "home", self.folder / stage)

    def _launch(self, job, typed):
        return _start(self.folder, job.arguments, typed, self.migrations if job.migrates else None)

    def _begin(self, job):
        """The process, once it has opened the database."""
        home = self.folder / "home"
        shutil.rmtree(home)
        shutil.copytree(self.folder / job.start_from, home)
        opened = home / ("quizzer.db-wal" if (home / "quizzer.db").exists() else "quizzer.db")
        (self.folder / "said").write_text("")
        process = self._launch(job, job.typed)
        while not opened.exists() and process.is_alive():
            time.sleep(0.0005)
        return process

    def _unkilled(self, job):
        """The rows before and after, and how long the work takes."""
        shutil.rmtree(self.folder / "home")
        shutil.copytree(self.folder / job.start_from, self.folder / "home")
        before, _ = _stored(self.folder, job.queries)
        process, started = self._begin(job), time.perf_counter()
        said = _finish(self.folder, process)
        seconds = time.perf_counter() - started
        finished, _ = _stored(self.folder, job.queries)
        if job.holds(said, before, finished):
            raise RuntimeError(f"the check of {job.arguments} would not notice if everything were lost")
        return before, finished, seconds

    def _aftermath(self, job, before, finished):
        """How far the job had got, and each check that failed."""
        said = (self.folder / "said").read_text("utf-8", errors="replace")
        rows, faults = _stored(self.folder, job.queries)
        reached = "nothing" if rows == before else "all" if rows == finished else "part"
        again = self._launch(job, job.typed[rows[0].total() :])
        again.join()
        final, later_faults = _stored(self.folder, job.queries)
        passed = {
            "opens": again.exitcode == 0,
            "intact": not (faults or later_faults or (job.is_atomic and reached == "part")),
            "acknowledged": job.holds(said, rows, finished),
            "same": final == finished,
        }
        return reached, [check for check, is_passed in passed.items() if not is_passed]

    def kills(self, job, count, rng):
        """The aftermath of each of `count` kills."""
        before, finished, seconds = self._unkilled(job)
        while count:
            process = self._begin(job)
            process.join(rng.uniform(0, seconds))
            process.kill()
            process.join()
            if process.exitcode == 0:
                seconds *= 0.9  # It had finished.
            else:
                count -= 1
                yield self._aftermath(job, before, finished)


def main():
    from benchmarks.measure import print_table

    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("count", nargs="?", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, rows, failures = Random(options.seed), [], 0
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder))
        for place, (name, job) in enumerate(JOBS.items()):
            count = len(range(place, options.count, len(JOBS)))
            outcomes = list(course.kills(job, count, rng))
            reached = Counter(how_far for how_far, _ in outcomes)
            failed = Counter(check for _, checks in outcomes for check in checks)
            failures += failed.total()
            stored = " / ".join(str(reached[how_far]) for how_far in ("nothing", "part", "all"))
            checks = ("opens", "intact", "acknowledged", "same")
            rows.append([name, stored, *(f"{count - failed[check]}/{count}" for check in checks)])
    header = ["Killed", "Stored: nothing / part / all", "Opens", "Intact", "Holds what it acknowledged"]
    print_table([*header, "Run again, equals an unkilled run"], rows)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
