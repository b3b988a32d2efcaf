"""How long a student waits for the first question, and for help."""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import (
    QUIZZER,
    compile_bytecode,
    print_table,
    side_by_side,
    time_to_end,
    time_to_prompt,
)

REPEATS = 15


def compare(baseline, runs, home):
    name = f'`python -c "{baseline}"`'
    costs = side_by_side(
        {name: lambda _: time_to_end([sys.executable, "-c", baseline], home), **runs}, REPEATS
    )
    return [
        [
            label,
            f"{cost.seconds * 1000:.0f}",
            f"{cost.seconds / costs[name].seconds:.2f}",
            f"{cost.megabytes:.0f}",
        ]
        for label, cost in costs.items()
    ]


def main():
    compile_bytecode()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        practice = [QUIZZER, "practice"]
        first_question = {
            "First question, `practice metrics/precision`": lambda _: time_to_prompt(
                [*practice, "metrics/precision"], home
            ),
            "First question, plain `practice`": lambda _: time_to_prompt(practice, home),
            "The same, on first use (no database yet)": lambda turn: time_to_prompt(
                practice, home / str(turn)
            ),
            "A whole session of 20 questions, skipped": lambda _: time_to_end(
                [*practice, "--count", "20"], home, "skip\n" * 20
            ),
        }
        rows = compare("import click, numpy, sqlalchemy", first_question, home)
        rows += compare("import click", {"`--help`": lambda _: time_to_end([QUIZZER, "--help"], home)}, home)
    print_table(["Run", "ms", "Ratio to the baseline above it", "Peak MB"], rows)


if __name__ == "__main__":
    main()
