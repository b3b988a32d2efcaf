"""Outside programs that some tests need."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def lacking(what):
    """Skip the test, except in CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("QUIZZER_TESTS_MUST_RUN") else pytest.skip)(f"{what} is not installed")


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def _postgres_programs():
    # Debian keeps the server's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else lacking("PostgreSQL")


@contextmanager
def running_postgres(durable=False):
    """A throwaway server on loopback. Gives the address of its `postgres` database."""
    programs, port = _postgres_programs(), free_port()
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", Path(folder, "data"), *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "--auth=trust", "--username=quizzer", "--encoding=UTF8", "--locale=C")
        options = f"-h 127.0.0.1 -p {port} -k {folder}" + ("" if durable else " -F")
        run("pg_ctl", "start", "--wait", "--log", Path(folder, "log"), "-o", options)
        try:
            yield f"postgresql+psycopg://quizzer@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
