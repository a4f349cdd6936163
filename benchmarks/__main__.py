"""Time trackscore beside TrackEval and motrics, and print the results as Markdown.

Exits with 1 if trackscore fails or its scores differ from TrackEval's. A missed target only shows in the
table, because times depend on the machine.
"""

import argparse
import sys
from pathlib import Path

from benchmarks import machine, table
from benchmarks.agreement import differences
from benchmarks.measurement import Failure
from benchmarks.rows import ROWS, Row
from benchmarks.settings import Settings
from benchmarks.workloads.folders import AbsentDataError


def main() -> int:
    rows, settings = _arguments()
    print(machine.description(), flush=True)
    programs: list[str] = []
    skipped = []
    sound = True
    for row in rows:
        try:
            outcomes = row.measure(settings)
        except AbsentDataError as absent:
            skipped.append(f"Skipped {row.name}: {absent}. Name the data folder with --data.")
            continue
        if list(outcomes) != programs:
            programs = list(outcomes)
            print("\n" + table.heading(programs))
        print(table.line(row, outcomes), flush=True)
        sound &= not (isinstance(outcomes[programs[0]], Failure) or differences(outcomes))
    if skipped:
        print("", *skipped, sep="\n")
    return 0 if sound else 1


def _arguments() -> tuple[list[Row], Settings]:
    names = ", ".join(row.name for row in ROWS)
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"names, or how they start (default: all): {names}")
    for flag, kind, default, meaning in (
        ("--data", Path, Settings.data, "the folder that holds mot17/"),
        ("--repeats", int, Settings.repeats, "runs of each program; the fastest counts"),
        ("--time-cap", float, Settings.time_cap, "seconds allowed to a process"),
        ("--memory-cap", float, Settings.memory_cap, "GiB that a process may allocate"),
    ):
        parser.add_argument(flag, type=kind, default=default, help=f"{meaning} (default: {default})")
    options = vars(parser.parse_args())
    starts = tuple(options.pop("rows")) or ("",)
    for start in starts:
        if not any(row.name.startswith(start) for row in ROWS):
            parser.error(f"no row is called {start!r}. The rows are {names}.")
    settings = Settings(**options)
    if min(settings.repeats, settings.time_cap, settings.memory_cap) <= 0:
        parser.error("--repeats, --time-cap and --memory-cap must be above 0.")
    return [row for row in ROWS if row.name.startswith(starts)], settings


if __name__ == "__main__":
    sys.exit(main())
