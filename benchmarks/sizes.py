"""Rows about memory: the largest inputs that users bring, each scored once by a process under a cap."""

import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.measurement import Outcomes
from benchmarks.races import process, race
from benchmarks.settings import Settings
from benchmarks.workloads import large

_PROGRAM = [sys.executable, "-m", "trackscore"]
_LEAST_TIME_CAP = 600  # seconds; these rows ask whether the work fits, and a slow disk should not fail them
_MOST_ROWS = 50_000_000
_REFUSES = """
import sys, trackscore as ts
try:
    ts.evaluate(sys.argv[1], sys.argv[1])
except ts.InputError as error:
    sys.exit("rows is past the limit" not in str(error))
sys.exit("it was scored")
"""


def within_memory(write: Callable[[Path], Sequence[Path]], gib: float, settings: Settings) -> Outcomes:
    with tempfile.TemporaryDirectory() as root:
        command = [*_PROGRAM, "eval", *map(str, write(Path(root)))]
        return {"trackscore": process(command, _capped(settings, gib))}


def refusal(settings: Settings) -> Outcomes:
    """Of a text file that has one row too many."""
    with tempfile.TemporaryDirectory() as root:
        path = Path(root, "rows.txt")
        path.write_bytes(b"1,1,100.25,100.25,50.5,50.5,1,1,1\n" * (_MOST_ROWS + 1))
        return {"trackscore": process([sys.executable, "-c", _REFUSES, str(path)], settings)}


def beside_no_classes(name: str, classes: int, ids: int, settings: Settings) -> Outcomes:
    """`explain`, `compare` or `report`, with and without --by-class."""
    with tempfile.TemporaryDirectory() as root:
        files = large.many_classes(Path(root), classes, ids)[: 3 if name == "compare" else 2]
        output = ["-o", str(Path(root, "report.html"))] if name == "report" else []
        command = [*_PROGRAM, name, *map(str, files), *output]
        commands = {"trackscore": [*command, "--by-class"], "without classes": command}
        return race({who: partial(process, each, _capped(settings, 2)) for who, each in commands.items()}, 1)


def _capped(settings: Settings, gib: float) -> Settings:
    return replace(settings, memory_cap=gib, time_cap=max(settings.time_cap, _LEAST_TIME_CAP))
