"""Every benchmark that needs no outside data, or those named: python -m benchmarks [NAME...]"""

import argparse
import os
import platform
import sqlite3
import subprocess
import sys

import psutil

from benchmarks.measure import ROOT

BENCHMARKS = ("tour", "startup", "history", "banks", "marking", "exams", "service", "policies", "kills")


def machine():
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores,"
        f" {psutil.virtual_memory().total / 2**30:.0f} GiB, load {psutil.getloadavg()[0]:.1f} at the start."
        f" Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}."
    )


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    print(machine())
    failed = []
    for name in names:
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-u", "-m", f"benchmarks.{name}"], cwd=ROOT).returncode:
            failed.append(name)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
