"""The data that each release wrote."""

import sqlite3
from contextlib import closing
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/quizzer.sql"))


def load(release, home):
    """Put the release's database in this data folder, exactly as it left it."""
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "quizzer.db")) as connection:
        connection.executescript((release / "quizzer.sql").read_text(encoding="utf-8"))
    return home / "quizzer.db"
