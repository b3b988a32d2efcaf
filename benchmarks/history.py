"""Whether a long history or a large bank slows the first question and `progress`."""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.measure import (
    QUIZZER,
    ROOT,
    compile_bytecode,
    print_table,
    side_by_side,
    time_to_end,
    time_to_prompt,
)
from quizzer.bank import Bank, draw

REPEATS = 7
EXTRA_QUESTIONS = 2000


def answers_file(path, count):
    """That many distinct attempts at the bundled one-part numeric questions."""
    bank, rng = Bank([ROOT / "questions"]), Random(0)
    numeric = [
        question
        for question in bank.questions(bank.ids, [])
        if [part.kind for part in question.parts] == ["number"]
    ]
    variants = [draw(question, rng) for question in numeric]
    variants = [
        one for one in variants if all(target.marker.kind == "number" for target in one.targets.values())
    ]
    entries = []
    for number in range(count):
        variant = variants[number % len(variants)]
        entries.append({"question": variant.question.id, "given": variant.given, "answer": number})
    path.write_text(json.dumps({"answers": entries}, separators=(",", ":")), encoding="utf-8")
    return path


def graded_home(folder, count):
    home = folder / f"home-{count}"
    time_to_end([QUIZZER, "grade", answers_file(folder / "answers.json", count), "--json"], home)
    return home


def large_bank(folder):
    for number in range(EXTRA_QUESTIONS):
        topic = folder / "bank" / f"topic-{number % 50}"
        topic.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "questions" / "metrics" / "precision.md", topic / f"question-{number}.md")
    return folder / "bank"


def compare(name, timer, small, large):
    """Each case is a command and a data folder."""
    runs = {case: partial(lambda pair, _: timer(*pair), pair) for case, pair in enumerate((small, large))}
    few, many = (cost.seconds for cost in side_by_side(runs, REPEATS).values())
    return [name, f"{few * 1000:.0f}", f"{many * 1000:.0f}", f"{many / few:.2f}"]


def main():
    compile_bytecode()
    practice, progress = [QUIZZER, "practice"], [QUIZZER, "progress"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short, long = graded_home(folder, 100), graded_home(folder, 100_000)
        first = [time_to_end(progress, home).seconds for home in (short, long)]
        with_bank = [QUIZZER, "--bank", large_bank(folder), "practice"]
        rows = [
            [
                "100 and 100,000 attempts: the first `progress` after `grade` (one run)",
                *(f"{one * 1000:.0f}" for one in first),
                f"{first[1] / first[0]:.2f}",
            ],
            compare("100 and 100,000 attempts: `progress`", time_to_end, (progress, short), (progress, long)),
            compare(
                "100 and 100,000 attempts: first question",
                time_to_prompt,
                (practice, short),
                (practice, long),
            ),
            compare(
                "2,000 more questions: first question", time_to_prompt, (practice, short), (with_bank, short)
            ),
        ]
    print_table(["Run", "Small, ms", "Large, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
