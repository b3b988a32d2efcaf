"""Fixtures for every area: a private data folder, the command line, small banks and both databases."""

import json
import os
import textwrap
import uuid

import pytest
from click.testing import CliRunner
from sqlalchemy import create_engine, make_url

from quizzer.cli import quizzer as command_line
from quizzer.common.storage import open_store
from tests.programs import running_postgres

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's own data, language or terminal."""
    folder = tmp_path / "home"
    monkeypatch.setenv("QUIZZER_HOME", str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("QUIZZER_DATABASE_URL", raising=False)
    return folder


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder. `cli.json(...)` gives its parsed --json output."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", code=0):
        result = CliRunner().invoke(command_line, list(map(str, arguments)), typed, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    run.json = lambda *arguments, **options: json.loads(run(*arguments, "--json", **options).stdout)
    return run


@pytest.fixture
def write_bank(tmp_path):
    """Writes {"topic/name.md": text} into a bank folder, and gives the folder."""

    def write(files, folder="bank"):
        for name, text in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(textwrap.dedent(text), encoding="utf-8")
        return tmp_path / folder

    return write


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """The address of an empty PostgreSQL database."""
    name = f"test_{uuid.uuid4().hex}"
    engine = create_engine(postgres_server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
    engine.dispose()
    return make_url(postgres_server).set(database=name).render_as_string(hide_password=False)


@pytest.fixture(params=["sqlite", "postgresql"])
def each_database(request, monkeypatch):
    """Runs the test on each kind of database, by pointing the product at it."""
    if request.param == "postgresql":
        monkeypatch.setenv("QUIZZER_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return request.param


@pytest.fixture
def db():
    """The open store. List `each_database` before it to run on both kinds."""
    database = open_store()
    yield database
    database.close()
