"""Rows about overheads and growth: of one call, of start-up, of threads, and of more frames or ids."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import trackscore as ts
from benchmarks.measurement import Measurement, Outcomes
from benchmarks.races import process, race, timed
from benchmarks.scorers import with_motrics, with_trackscore
from benchmarks.settings import Settings
from benchmarks.workloads import folders
from benchmarks.workloads.scene import Scene
from benchmarks.workloads.synthetic import LIFETIME, walkers

_CALLS = 200
# What no program in Python with these libraries could avoid.
_FLOOR = """
from pathlib import Path
import click, numpy, polars
@click.command()
@click.argument("gt", type=Path)
@click.argument("pred", type=Path)
def parse(gt, pred):
    for path in (*gt.glob("*/gt/gt.txt"), *pred.glob("*.txt")):
        content = path.read_bytes()
        width = content[: content.index(b"\\n")].count(b",") + 1
        polars.read_csv(content, has_header=False, schema={str(at): polars.Float64 for at in range(width)})
parse()
"""


def scorer_calls(settings: Settings) -> Outcomes:
    """Each of our calls builds and checks its `Tracks`; motrics' input is built beforehand."""
    scene = walkers(frames=260, boxes=10)
    scorer, theirs = ts.Scorer(with_trackscore.sides([scene])[0]["0"]), [with_motrics.prepare(scene)]
    calls = {
        "trackscore": lambda: scorer(
            ts.Tracks(frame=scene.pred.frame, id=scene.pred.id, xywh=scene.pred.xywh)
        ),
        "motrics": lambda: with_motrics.score(theirs),
    }
    return race({name: partial(_per_call, call) for name, call in calls.items()}, 3 * settings.repeats)


def beside_the_floor(settings: Settings) -> Outcomes:
    files = folders.mot17(settings.data)
    commands = {
        "trackscore": with_trackscore.command(files),
        "imports and parsing": [sys.executable, "-c", _FLOOR, str(files.gt), str(files.pred)],
    }
    return race({name: partial(process, each, settings) for name, each in commands.items()}, settings.repeats)


def two_threads(settings: Settings) -> Outcomes:
    sides = with_trackscore.sides([walkers(frames=2_000, boxes=30)] * 16)
    attempts = {
        name: partial(_per_call, partial(ts.evaluate, *sides, jobs=jobs), 1)
        for name, jobs in (("trackscore", 2), ("1 thread", 1))
    }
    return race(attempts, 3 * settings.repeats)


def more_frames(settings: Settings) -> Outcomes:
    return _against_a_tenth(walkers(frames=100_000, boxes=20), walkers(frames=10_000, boxes=20), settings)


def more_frames_to_check(settings: Settings) -> Outcomes:
    def command(files: folders.Folders) -> list[str]:
        return [with_trackscore.command(files)[0], "check", str(files.pred)]

    scenes = (walkers(frames=frames, boxes=20) for frames in (100_000, 10_000))
    return _against_a_tenth(*scenes, settings, command)


def more_ids(settings: Settings) -> Outcomes:
    scene = walkers(frames=10_000, boxes=20)
    return _against_a_tenth(_with_ten_times_the_ids(scene), scene, settings)


def more_ids_in_windows(settings: Settings) -> Outcomes:
    """From arrays, so that starting up and parsing do not hide the growth."""
    scene = walkers(frames=10_000, boxes=20)
    score = partial(ts.evaluate, metrics="local:horizon=1000", jobs=1)
    attempts = {
        name: partial(_per_call, partial(score, *with_trackscore.sides([each])), 1)
        for name, each in (("trackscore", _with_ten_times_the_ids(scene)), ("a tenth", scene))
    }
    return race(attempts, settings.repeats)


def _with_ten_times_the_ids(scene: Scene) -> Scene:
    # Cutting every track each 50 frames gives about ten for each person.
    gt, pred = (
        replace(side, id=side.id * 1_000 + side.frame // (LIFETIME // 10)) for side in (scene.gt, scene.pred)
    )
    return Scene(gt, pred)


def _against_a_tenth(
    large: Scene,
    small: Scene,
    settings: Settings,
    command: Callable[[folders.Folders], list[str]] = with_trackscore.command,
) -> Outcomes:
    with tempfile.TemporaryDirectory() as root:
        commands = {
            name: command(folders.write(scene, Path(root, name)))
            for name, scene in (("trackscore", large), ("a tenth", small))
        }
        return race(
            {name: partial(process, each, settings) for name, each in commands.items()}, settings.repeats
        )


def _per_call(call: Callable[[], object], calls: int = _CALLS) -> Measurement:
    def repeatedly() -> dict[str, float]:
        for _ in range(calls):
            call()
        return {}

    return Measurement(timed(repeatedly).seconds / calls, {})
