"""Record this release's data, once, when it is made: python -m tests.releases.record

Begin by copying `bank/`, `mid.toml`, `roster.csv` and `own.json` from the last release's folder to a new one
named for this version, and add whatever is new.
"""

import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import chdir, closing
from importlib.metadata import version
from pathlib import Path

from click.testing import CliRunner

from quizzer.cli import quizzer
from quizzer.common.storage import open_store
from quizzer.exams.results import key_submission
from quizzer.grading.papers import load_papers


def run(*arguments, typed=""):
    result = CliRunner().invoke(quizzer, ["--bank", "bank", *arguments], typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def json_of(*arguments):
    return json.loads(run(*arguments, "--json"))


def write(name, value):
    Path(name).write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


def study():
    run("practice", "kept/steps", "--count", "1", typed="hint\n1\n2\n")
    run("--lang", "zh", "practice", "kept/slope", "--count", "1", typed="4x+1\n")
    run("practice", "kept/labels", "--count", "1", typed="A\n")
    run("grade", "own.json")
    sheet = json_of("worksheet", "kept", "--count", "3", "--out", "unkept")["paper"]
    with closing(open_store()) as db, db.read() as connection:
        write("worksheet.json", key_submission(load_papers(connection, [sheet])[sheet]))
    run("grade", "worksheet.json")
    run("plan", "kept", "--exam", "in 2 weeks", "--minutes", "30")
    run("mock", "kept/slope", "--count", "1", typed="6x+1\ndone\n")


def examine():
    run("roster", "import", "roster.csv")
    run("exam", "issue", "mid.toml")
    keys = {one["student"]: one for one in json_of("exam", "key", "mid")}
    near, wrong = keys["0731"]["answers"], keys["0042"]["answers"]
    near[3]["answer"] = str(float(near[3]["answer"]) + 0.1)
    wrong[0]["answer"]["g1"], wrong[1]["answer"] = "999", "x^2"
    write("class.json", [keys["0731"], keys["0042"]])
    steps, slope, _, mean = (one["answer"] for one in keys["s3"]["answers"])
    Path("sheet.csv").write_text(
        f"student,1.w1,1.g1,2,3,4\ns3,{steps['w1']},,{slope},,{mean}\n", encoding="utf-8"
    )
    run("grade", "class.json", "sheet.csv")
    run("exam", "override", "mid", "0042", "1.g1", "--score", "50%", "--reason", "方法正确")
    run(
        "exam", "regrade", "mid", "kept/mean", "--tolerance", "within 1%", "--reason", "Too strict", "--apply"
    )
    run("exam", "extend", "mid", "s4", "15")


def main():
    folder = Path(__file__).with_name(version("quizzer")).resolve()
    if (folder / "quizzer.sql").exists():
        raise SystemExit(f"{folder.name} has been recorded, and a record never changes.")
    os.environ.pop("QUIZZER_DATABASE_URL", None)
    with tempfile.TemporaryDirectory() as home, chdir(folder):
        os.environ["QUIZZER_HOME"] = home
        study()
        examine()
        shutil.rmtree("unkept")
        run("bank", "pack", "bank", "--name", "kept", "-o", "kept.quizzer")
        Path("gradebook.csv").write_text(run("exam", "gradebook", "mid"), encoding="utf-8")
        with closing(sqlite3.connect(Path(home, "quizzer.db"))) as connection:
            lines = (line.rstrip() for statement in connection.iterdump() for line in statement.split("\n"))
            Path("quizzer.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
