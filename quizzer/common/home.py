"""The data folder."""

import os
from pathlib import Path


def data_folder() -> Path:
    """Where the database, added banks and caches live. Made on first use, private to its user."""
    if chosen := os.environ.get("QUIZZER_HOME"):
        folder = Path(chosen).expanduser()
    else:
        from platformdirs import user_data_path

        folder = user_data_path("quizzer", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def added_banks_folder() -> Path:
    """Each folder in here is a bank that the user added for good."""
    return data_folder() / "banks"
