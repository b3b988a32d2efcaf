"""Install quizzer from a built wheel and from a git URL, and use it outside the checkout."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


def use(scripts, folder):
    folder.mkdir()
    environment = {**os.environ, "QUIZZER_HOME": str(folder / "data")}
    environment.pop("QUIZZER_DATABASE_URL", None)

    def quizzer(*arguments, typed=""):
        return run(scripts / "quizzer", "--lang", "en", *arguments, cwd=folder, env=environment, input=typed)

    listed = {question["id"] for question in json.loads(quizzer("list", "--json"))}
    sources = (path.relative_to(ROOT / "questions") for path in ROOT.glob("questions/*/[!_]*.zh.md"))
    assert listed == {path.as_posix().removesuffix(".zh.md") for path in sources}
    key = json.loads(quizzer("preview", "metrics/precision", "--seed", "1", "--json"))["parts"][0]["key"]
    assert "1 of 1 right" in quizzer(
        "practice", "metrics/precision", "--seed", "1", "--count", "1", typed=key
    )
    report = json.loads(quizzer("grade", ROOT / "examples" / "answers.json", "--json"))
    assert json.loads(quizzer("progress", "--json"))["attempts"] == 1 + len(report["submissions"][0]["items"])
    quizzer("worksheet", "--count", "3")
    assert "<math" in (folder / "worksheet.html").read_text(encoding="utf-8")


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    run(sys.executable, "-m", "build", "--outdir", scratch, ROOT, stderr=subprocess.STDOUT)
    run(sys.executable, "-m", "venv", scratch / "venv")
    scripts = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "pip", "install", "--quiet", next(scratch.glob("*.whl")))
    use(scripts, scratch / "from-wheel")
    run(scripts / "pip", "install", "--quiet", "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    use(scripts, scratch / "from-git")
print("The wheel and the git URL both install and run.")
