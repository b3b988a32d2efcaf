"""A database with a row in every table, and ways to look at one."""

import json
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import select

from quizzer.common.storage import open_store
from quizzer_db.schema import all_tables
from tests.releases.kept import RELEASES, load

_WHEN = datetime(2031, 3, 3, 9, 0, 0, 123456, tzinfo=UTC)


def stock(home):
    """The newest release's data, and the service's too. Gives the path of the file."""
    path, tables = load(RELEASES[-1], home), all_tables().tables
    with closing(open_store()) as db, db.write() as connection:
        paper = connection.scalar(select(tables["sittings"].c.paper).filter_by(student="s4"))
        variant = connection.scalar(select(tables["variants"].c.id))
        part = {"paper": paper, "item": 1, "part": "w1", "created_at": _WHEN}
        shown = {"scope": ["kept"], "reason": "", "hinted": [], "given_up": False, "created_at": _WHEN}
        holder = {"student": "s4", "label": "", "expires_at": _WHEN}
        rows = {
            "summaries": {"student": "s4", "state": {"z": 0.1 + 0.2, "a": [10**30, None], "basis": 0}},
            "passwords": {"student": "s4", "hash": "not a hash"},
            "credentials": {"digest": "0", "kind": "token", **holder},
            "sign_in_tries": {"key": "s4", "tries": 2, "expires_at": _WHEN},
            "doors": {"exam": "mid", "is_open": True},
            "clocks": {"paper": paper, "started_at": _WHEN},
            "drafts": {"typed": "'%s' \\ 𝑥²\n", "stamp": 2**50, **part},
            "rounds": {"token": "0", "student": "s4", "variant": variant, **shown},
        }
        for name, row in rows.items():
            connection.execute(tables[name].insert(), row)
    return path


def contents():
    """Every row, by table. As text, so that the order of a JSON object's keys counts too."""
    with closing(open_store()) as db, db.read() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(select(table))))
            for table in all_tables().sorted_tables
        }


def answers(name, typed):
    given = {"tp": 30, "fp": 10, "fn": 20, "tn": 140}
    entries = [{"question": "metrics/precision", "given": given, "answer": str(one)} for one in typed]
    Path(name).write_text(json.dumps({"answers": entries}), encoding="utf-8")
    return name


def refusal(cli, *arguments):
    """What a command that does nothing says in English. It must have Chinese of its own too."""
    english, chinese = (cli("--lang", language, *arguments, code=2).stderr for language in ("en", "zh"))
    assert chinese.rstrip().endswith("。") and english.rstrip().endswith("."), (english, chinese)
    return english
