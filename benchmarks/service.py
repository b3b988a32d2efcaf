"""The service under load, on loopback: python -m benchmarks.service [STUDENTS] [sqlite|postgresql]

A class opens a 20-question exam within 30 seconds, and each student saves an answer every 10 seconds. Times
run from when a request was due, so a stalled server cannot hide by slowing its clients. The server is then
killed and started again under the same load. Sessions are made beforehand, and the server has a few seconds
to prepare the exam. A question that a page leaves out is fetched before it is answered, or else at random.
"""

import asyncio
import gc
import hmac
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import median

import psutil
from fastapi import FastAPI
from pydantic import BaseModel
from sqlalchemy import select

from benchmarks.measure import QUIZZER, compile_bytecode, print_table
from quizzer.bank import open_bank
from quizzer.common.storage import open_store
from quizzer.exams.sitting import standings_in
from quizzer.grading.papers import load_papers, load_variants
from quizzer.web.accounts import grant
from quizzer.web.site import QueuedDatabase
from quizzer_db.rounds import rounds
from quizzer_db.sittings import drafts
from quizzer_db.study import offers
from tests.programs import free_port, running_postgres

OPENING, SAVE_EVERY, MEASURED, AFTER_KILL, WARM_UP = 30, 10, 40, 2, 7  # seconds
STEMS_BETWEEN = 30, 300  # seconds, as in stems.js
PRACTICE_ANSWERS, AT_ONCE, TURNS = 300, 4, 5
WORKERS = 2
SAVES = 6  # for each student: more than there is time for
EXAM = """
name = "load"
opens = 2020-01-01T00:00:00Z
minutes = 120
[[item]]
from = {}
count = 20
points = 5
"""


class Row(BaseModel):
    key: str


def bare_app():
    """The baseline: the same server, framework and database, and one insert."""
    app, db = FastAPI(), QueuedDatabase(open_store().engine)

    @app.post("/insert")
    def insert(row: Row) -> Row:
        with db.write() as connection:
            connection.execute(offers.insert(), {"student": row.key, "recent": []})
        return row

    return app


class Client:
    """One kept-alive connection. A full HTTP library would use more of the machine than the server does."""

    def __init__(self, port, headers=""):
        self.port, self.headers, self.streams = port, headers, None

    async def send(self, path, body=None):
        data = b"" if body is None else json.dumps(body).encode()
        head = f"{'GET' if body is None else 'POST'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{self.headers}"
        head += f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
        try:
            reader, writer = self.streams = self.streams or await asyncio.open_connection(
                "127.0.0.1", self.port
            )
            writer.write(head.encode() + data)
            reply = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(reply.partition(b"content-length:")[2].partition(b"\r")[0])
            return int(reply[9:12]), await reader.readexactly(length)
        except (OSError, EOFError):
            self.close()
            return 0, b""

    def close(self):
        if self.streams:
            self.streams[1].close()
        self.streams = None


class Server:
    def __init__(self, *command):
        self.port = free_port()
        self.command = [*command, "--port", str(self.port)]

    async def start(self):
        self.process = psutil.Popen(self.command, stdout=subprocess.DEVNULL)
        probe = Client(self.port)
        while (await probe.send("/health"))[0] == 0:
            if self.process.poll() is not None:
                raise RuntimeError(f"{self.command} ended")
            await asyncio.sleep(0.1)
        probe.close()

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            family = [self.process, *self.process.children(recursive=True)]
            for process in family:
                process.kill()
            self.process.wait()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *error):
        self.kill()


async def send_all(port, headers, requests):
    """The replies, and how many came each second."""
    waiting, replies = list(requests), []

    async def work(client):
        while waiting:
            status, reply = await client.send(*waiting.pop())
            if status != 200:
                raise RuntimeError(f"{status}: {reply}")
            replies.append(json.loads(reply))
        client.close()

    started = time.perf_counter()
    await asyncio.gather(*(work(Client(port, headers)) for _ in range(AT_ONCE)))
    return replies, len(replies) / (time.perf_counter() - started)


def first_answers(db):
    with db.read() as connection:
        drawn = connection.execute(select(rounds.c.token, rounds.c.variant)).all()
        variants = load_variants(connection, [variant for _, variant in drawn])
    for token, variant in drawn:
        part, key = next(iter(variants[variant].full_marks.items()))
        yield f"/api/draws/{token}/answers", {"part": part, "answer": key}


async def practice_rates(db):
    """Answers marked and stored each second, and bare inserts, by one process each."""
    headers = f"Authorization: Bearer {grant(db, 'token', 's0', datetime.now(UTC))}\r\n"
    uvicorn = sys.executable, "-m", "uvicorn", "--factory", "--log-level", "error"
    async with Server(QUIZZER, "serve") as full, Server(*uvicorn, "benchmarks.service:bare_app") as bare:
        await send_all(full.port, headers, [("/api/draws", {"names": ["metrics"]})] * PRACTICE_ANSWERS)
        answers, ours, theirs = list(first_answers(db)), [], []
        for turn in range(TURNS):
            share = answers[turn::TURNS]
            replies, rate = await send_all(full.port, headers, share)
            if any(reply["mark"]["verdict"] != "correct" for reply in replies):
                raise RuntimeError("A key was not marked correct")
            ours.append(rate)
            theirs.append(
                (await send_all(bare.port, "", [("/insert", {"key": path}) for path, _ in share]))[1]
            )
    return median(ours), median(theirs)


class Tally:
    def __init__(self):
        self.began = time.perf_counter()
        self.times, self.errors, self.acknowledged, self.cut_off = defaultdict(list), 0, set(), 0
        self.is_killed = False

    def clock(self):
        return time.perf_counter() - self.began

    async def request(self, client, kind, due, path, body=None, expected=200):
        """Only a connection that the kill broke is excused, and only if it was due after MEASURED."""
        await asyncio.sleep(due - self.clock())
        status, reply = await client.send(path, body)
        if due < MEASURED:
            self.times[kind].append(self.clock() - due)
        if status == expected:
            return reply
        if status == 0 and self.is_killed and due >= MEASURED:
            self.cut_off += 1
        else:
            self.errors += 1
        return b""


async def sit(tally, port, paper, keys, session, rng):
    csrf = hmac.new(session.encode(), b"csrf", "sha256").hexdigest()
    client, due = (
        Client(port, f"Cookie: quizzer={session}\r\nX-CSRF-Token: {csrf}\r\n"),
        rng.uniform(0, OPENING),
    )
    await tally.request(client, "opening", due, f"/exams/{paper}")
    await tally.request(client, "opening", tally.clock(), f"/exams/{paper}/start", {}, expected=303)
    page = await tally.request(client, "opening", tally.clock(), f"/exams/{paper}")
    tally.errors += bool(page) and b"data-item" not in page
    left_out = map(int, re.findall(rb'data-stem="(\d+)"', page))
    first = tally.clock() + rng.uniform(0, SAVE_EVERY)
    times = {item: tally.clock() + rng.uniform(*STEMS_BETWEEN) for item in left_out}
    for turn, (item, _, _) in enumerate(keys):
        if item in times:
            times[item] = min(times[item], first + (turn - 1) * SAVE_EVERY)
    fetches = [
        fetch_stem(tally, Client(port, client.headers), f"/exams/{paper}/stems/{item}", due)
        for item, due in times.items()
        if due < SAVES * SAVE_EVERY
    ]
    await asyncio.gather(keep_saving(tally, client, paper, keys, first), *fetches)


async def fetch_stem(tally, client, path, due):
    await tally.request(client, "later questions", due, path)
    client.close()


async def keep_saving(tally, client, paper, keys, due):
    for stamp, (item, part, typed) in enumerate(keys):
        answer = {"item": item, "part": part, "typed": typed, "stamp": stamp}
        if reply := await tally.request(client, "saving", due, f"/exams/{paper}/answers", answer):
            tally.errors += json.loads(reply)["typed"] != typed
            tally.acknowledged.add((paper, item, typed, stamp))
        due += SAVE_EVERY
    client.close()


def seats(db):
    """Each student's paper, the keys to its first parts, and a session."""
    with db.read() as connection:
        papers = load_papers(connection, [standing.paper for standing in standings_in(connection, "load")])
    for paper in papers.values():
        parts = (
            (item.number, place, item.variant.targets[part.name].shown)
            for item in paper.items
            for place, part in enumerate(item.variant.question.parts)
        )
        keys = list(islice(parts, SAVES))
        yield paper.id, keys, grant(db, "session", paper.student, datetime.now(UTC))


async def exam_load(db):
    async with Server(QUIZZER, "serve", "--workers", str(WORKERS)) as server:
        ready = time.perf_counter() + WARM_UP
        seated = list(seats(db))
        await asyncio.sleep(ready - time.perf_counter())
        gc.freeze()  # A collection here would count as the server's delay.
        tally = Tally()
        students = [
            asyncio.create_task(sit(tally, server.port, *seat, Random(n))) for n, seat in enumerate(seated)
        ]
        await asyncio.sleep(MEASURED + 1)
        tally.is_killed = True
        server.kill()
        await server.start()
        await asyncio.sleep(AFTER_KILL)
        for student in students:
            student.cancel()
        for ending in await asyncio.gather(*students, return_exceptions=True):
            if isinstance(ending, Exception):
                raise ending
    with db.read() as connection:
        stored = set(map(tuple, connection.execute(select(*drafts.c["paper", "item", "typed", "stamp"]))))
    return tally, len(tally.acknowledged - stored)


def quizzer(*arguments):
    subprocess.run([QUIZZER, *arguments], check=True, stdout=subprocess.DEVNULL)


@contextmanager
def empty_store(kind):
    server = running_postgres(durable=True) if kind == "postgresql" else nullcontext("")
    with tempfile.TemporaryDirectory() as folder, server as url:
        os.environ.update(QUIZZER_HOME=folder, QUIZZER_DATABASE_URL=url)
        db = open_store()
        yield Path(folder), db
        db.close()


def measure(kind, students):
    with empty_store(kind) as (folder, db):
        roster, exam = folder / "roster.csv", folder / "load.toml"
        roster.write_text(
            "id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(students)), encoding="utf-8"
        )
        exam.write_text(EXAM.format(json.dumps(open_bank().topics)), encoding="utf-8")
        quizzer("roster", "import", roster)
        ours, bare = asyncio.run(practice_rates(db))
        quizzer("exam", "issue", exam)
        tally, lost = asyncio.run(exam_load(db))
    times = tally.times | {"all": list(chain(*tally.times.values()))}
    figures = {"Requests before the kill": len(times["all"]), "Errors": tally.errors}
    for name, taken in times.items():
        high = sorted(taken)[len(taken) * 99 // 100]
        figures[f"Median / 99th percentile, {name} (ms)"] = f"{1000 * median(taken):.0f} / {1000 * high:.0f}"
    return figures | {
        "Requests cut off by the kill": tally.cut_off,
        "Answers acknowledged": len(tally.acknowledged),
        "Acknowledged and lost": lost,
        "Practice answers a second": f"{ours:.0f}",
        "Bare inserts a second": f"{bare:.0f}",
        "Practice / bare": f"{ours / bare:.2f}",
    }


def main(students="1000", *kinds):
    compile_bytecode()
    results = {kind: measure(kind, int(students)) for kind in kinds or ("sqlite", "postgresql")}
    names = dict.fromkeys(chain(*results.values()))
    rows = [[name, *(figures.get(name, "none") for figures in results.values())] for name in names]
    print_table([f"{students} students, {WORKERS} workers", *results], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
