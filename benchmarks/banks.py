"""What a large bank costs a student and an author, and how long the bundled questions take to draw."""

import os
import statistics
import tempfile
import time
from datetime import UTC, datetime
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
from quizzer.authoring.packs import make_pack
from quizzer.bank import Bank, draw
from quizzer.bank.catalogue import bundled_folder

LARGE = 2000
TOPICS = 40
REPEATS = 11
CHECKED = (100, 200, 400, 800)
CHECK_DRAWS = 10
DRAWS = 30


def write_bank(folder, size):
    """Copies of the example bank's questions, each with its translation."""
    models = list(Bank([ROOT / "examples" / "bank"]).entries.values())
    for number in range(size):
        topic = folder / f"topic-{number % TOPICS}"
        topic.mkdir(parents=True, exist_ok=True)
        for suffix, source in models[number % len(models)].read().items():
            (topic / f"q{number}{suffix}").write_text(source, encoding="utf-8")
    return folder


def first_question(scratch):
    pack = scratch / "large.quizzer"
    pack.write_bytes(make_pack(write_bank(scratch / "large", LARGE), "large", datetime.now(UTC)).data)
    small, large = scratch / "small-home", scratch / "large-home"
    time_to_end([QUIZZER, "bank", "add", pack], large)
    rows = []
    for arguments, in_large in ([], []), (["metrics"], ["metrics"]), (["metrics"], ["topic-0"]):
        runs = {
            "small": lambda turn, a=arguments: time_to_prompt(
                [QUIZZER, "practice", *a, "--seed", str(turn)], small
            ),
            "large": lambda turn, a=in_large: time_to_prompt(
                [QUIZZER, "practice", *a, "--seed", str(turn)], large
            ),
        }
        before, after = (cost.seconds for cost in side_by_side(runs, REPEATS).values())
        name = (
            " ".join(["practice", *in_large]) + "`" + (", against `metrics`" if in_large != arguments else "")
        )
        rows.append([f"`{name}", f"{before * 1000:.0f}", f"{after * 1000:.0f}", f"{after / before:.2f}"])
    print_table(["First question", "Bundled bank, ms", f"With {LARGE:,} more, ms", "Ratio"], rows)


def checking(scratch):
    seconds = {}
    for size in CHECKED:
        command = [
            QUIZZER,
            "bank",
            "check",
            write_bank(scratch / str(size), size),
            "--draws",
            str(CHECK_DRAWS),
        ]
        seconds[size] = time_to_end(command, scratch / "small-home").seconds
    each = {size: seconds[size] / size for size in CHECKED}
    print_table(
        [
            f"Questions checked, {CHECK_DRAWS} draws each",
            "Seconds",
            "ms a question",
            "Ratio to the first row",
        ],
        [
            [n, f"{seconds[n]:.1f}", f"{each[n] * 1000:.1f}", f"{each[n] / each[CHECKED[0]]:.2f}"]
            for n in CHECKED
        ],
    )


def draw_times(question):
    draw(question, Random(-1))  # Loads its imports and derivations.
    times = []
    for seed in range(DRAWS):
        started = time.process_time()
        draw(question, Random(seed))
        times.append((time.process_time() - started) * 1000)
    return times


def drawing():
    bank, groups = Bank([bundled_folder()]), {"Numeric": {}, "Choice": {}, "Formula or derivation": {}}
    for question in map(bank.question, bank.ids):
        kinds = set(question.kinds)
        group = "Choice" if kinds == {"choice"} else "Numeric" if kinds <= {"number", "choice"} else None
        groups[group or "Formula or derivation"][question.id] = draw_times(question)
    rows = []
    for name, times in groups.items():
        medians = [statistics.median(one) for one in times.values()]
        figures = statistics.median(medians), max(medians), max(map(max, times.values()))
        rows.append(
            [name, len(times), sum(median >= 2 for median in medians), *(f"{ms:.2f}" for ms in figures)]
        )
    header = [
        "Drawing",
        "Questions",
        "With a median of 2 ms or more",
        "Median ms",
        "Slowest median",
        "Slowest draw",
    ]
    print_table(header, rows)


def main():
    compile_bytecode()
    with tempfile.TemporaryDirectory() as name:
        os.environ["QUIZZER_HOME"] = name
        first_question(Path(name))
        checking(Path(name))
        drawing()


if __name__ == "__main__":
    main()
