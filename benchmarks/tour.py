"""Every command, page and library entry, at the usual size and at ten times it.

The inputs come from the whole bundled bank, and are new in each run. A table lists the slowest entries, and
bounds the rest in its last row. The tour fails if the product has a command or a route that it leaves out.
"""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path
from random import Random

from benchmarks.measure import compile_bytecode, print_table

LEGS = ("commands", "pages", "library")
SCALES = (1, 10)
LISTED = 15
PATIENCE = 2  # seconds


def figure(value):
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}" if value < 1 else f"{value:.1f}"


def figures(usual, large, baseline):
    seconds = usual.seconds, large.seconds
    return [
        *(1000 * one for one in seconds),
        *(one / baseline.seconds for one in seconds),
        large.seconds / usual.seconds,
        usual.megabytes,
        large.megabytes,
    ]


def print_costs(baseline, usual, large, listed):
    """`usual` and `large` give a cost by name, and `baseline` is one of the names."""
    rows = {name: figures(usual[name], large[name], usual[baseline]) for name in usual}
    names = sorted(rows.keys() - {baseline}, key=lambda name: -large[name].seconds)
    shown = {f"{baseline} (baseline)": rows[baseline]} | {name: rows[name] for name in names[:listed]}
    if rest := [rows[name] for name in names if name not in shown]:
        shown[f"The other {len(rest)}, at most"] = list(map(max, zip(*rest, strict=True)))
    print_table(
        ["", "ms", "ms, 10×", "Ratio to baseline", "Ratio, 10×", "Growth", "Peak MB", "MB, 10×"],
        [[name, *map(figure, row)] for name, row in shown.items()],
    )
    for size, costs in (("the usual size", usual), ("10×", large)):
        silent = [f"{name} ({one.silence:.1f} s)" for name, one in costs.items() if one.silence > PATIENCE]
        if silent:
            print(f"Over {PATIENCE} seconds with no sign of progress, at {size}: {', '.join(silent)}.\n")


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.tour", description=__doc__)
    parser.add_argument("leg", nargs="?", choices=LEGS)
    parser.add_argument("--all", action="store_true", help="list every entry")
    options = parser.parse_args()
    compile_bytecode()
    for name in [name for name in os.environ if name.startswith("QUIZZER_")]:
        del os.environ[name]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command line does.
    for name in [options.leg] if options.leg else LEGS:
        leg = import_module(f"benchmarks.tour_{name}")
        print(f"### {name.capitalize()}\n\n{leg.__doc__.strip()}\n", flush=True)
        costs = []
        for scale in SCALES:
            with tempfile.TemporaryDirectory() as folder:
                os.environ["QUIZZER_HOME"] = str(Path(folder, "own"))  # Not to warm the timed home's caches.
                costs.append(leg.tour(Path(folder), scale, Random()))
        print_costs(leg.BASELINE, *costs, None if options.all else LISTED)


if __name__ == "__main__":
    main()
