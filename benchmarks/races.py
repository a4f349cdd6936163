"""Give every program the same work, in turns, and keep each one's fastest run."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.capped import run_capped
from benchmarks.measurement import GIB, Failure, Measurement, Outcomes
from benchmarks.scorers import with_motrics, with_trackeval, with_trackscore
from benchmarks.settings import Settings
from benchmarks.workloads import folders
from benchmarks.workloads.folders import Folders
from benchmarks.workloads.scene import Scene

SCORERS = {"trackscore": with_trackscore, "TrackEval": with_trackeval, "motrics": with_motrics}

Attempt = Callable[[], Measurement | Failure]


def from_arrays(scenes: list[Scene], settings: Settings) -> Outcomes:
    """Boxes in memory to scores, on one thread. Putting them in each program's input form is not timed."""
    attempts = {
        name: partial(timed, partial(scorer.score, [scorer.prepare(scene) for scene in scenes]))
        for name, scorer in SCORERS.items()
    }
    return race(attempts, settings.repeats)


def from_files(files: Folders, settings: Settings, programs: Iterable[str] = SCORERS) -> Outcomes:
    """Text files to scores, as a whole process."""
    attempts = {
        name: partial(process, scorer.command(files), settings, scorer.parse)
        for name, scorer in SCORERS.items()
        if name in programs
    }
    return race(attempts, settings.repeats)


def from_scene(scene: Scene, settings: Settings) -> Outcomes:
    with tempfile.TemporaryDirectory() as root:
        return from_files(folders.write(scene, Path(root)), settings)


def under_stress(scene: Scene, settings: Settings) -> Outcomes:
    """Once: the question is whether a program copes, and one that does not is slow."""
    return from_scene(scene, replace(settings, repeats=1))


def race(attempts: Mapping[str, Attempt], repeats: int) -> Outcomes:
    """Taking turns spreads a busy spell of the machine over all programs. A failure is final."""
    best: Outcomes = {}
    for _ in range(repeats):
        for name, attempt in attempts.items():
            before = best.get(name)
            if isinstance(before, Failure):
                continue
            now = attempt()
            if before is None or isinstance(now, Failure) or now.seconds < before.seconds:
                best[name] = now
    return best


def timed(score: Callable[[], Mapping[str, float]]) -> Measurement:
    gc.collect()  # or one program would pay for the garbage of the last
    start = time.perf_counter()
    scores = score()
    return Measurement(time.perf_counter() - start, scores)


def process(
    command: list[str], settings: Settings, parse: Callable[[str], Mapping[str, float]] = lambda _: {}
) -> Measurement | Failure:
    cap = int(settings.memory_cap * GIB)
    run = run_capped(command, seconds=settings.time_cap, memory_bytes=cap)
    if run.status == 0:
        return Measurement(run.seconds, parse(run.stdout), run.peak_bytes)
    if run.status is None:
        return Failure(f"over {settings.time_cap:g} s")
    if "MemoryError" in run.stderr or "memory allocation" in run.stderr:  # Python's words, and Rust's
        return Failure(f"over {settings.memory_cap:g} GiB")
    last_line = run.stderr.strip().rpartition("\n")[2]
    return Failure(f"exit {run.status}: {last_line[:100]}")
