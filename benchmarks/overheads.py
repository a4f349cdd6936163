"""Rows about what a command, and each sequence, costs whatever its size."""

import sys
from functools import partial
from pathlib import Path

from benchmarks.measurement import Outcomes
from benchmarks.races import process, race, timed
from benchmarks.scorers import with_trackscore
from benchmarks.settings import Settings
from benchmarks.workloads.folders import Folders
from benchmarks.workloads.scene import Scene, Side
from benchmarks.workloads.synthetic import walkers

_EXAMPLE = Path(__file__).parents[1] / "examples" / "basketball"
_CLIPS, _CLIP_FRAMES = 2_000, 30


def start_up(settings: Settings) -> Outcomes:
    commands = {
        "trackscore": with_trackscore.command(Folders(_EXAMPLE / "gt.txt", _EXAMPLE / "motion.txt", "")),
        "importing NumPy and Polars": [sys.executable, "-c", "import numpy, polars"],
    }
    attempts = {name: partial(process, each, settings) for name, each in commands.items()}
    return race(attempts, 3 * settings.repeats)


def many_clips(settings: Settings) -> Outcomes:
    """From arrays, on one thread. Building `Tracks` is timed too."""
    whole = walkers(frames=_CLIPS * _CLIP_FRAMES, boxes=10)
    first_frames = whole.frames[::_CLIP_FRAMES]

    def cut(side: Side) -> list[Side]:
        columns = (side.by_frame(column, first_frames) for column in (side.frame, side.id, side.xywh))
        return [Side(*clip) for clip in zip(*columns, strict=True)]

    clips = [Scene(*sides) for sides in zip(cut(whole.gt), cut(whole.pred), strict=True)]
    attempts = {
        name: partial(timed, partial(with_trackscore.score, scenes))
        for name, scenes in (("trackscore", clips), ("one sequence", [whole]))
    }
    return race(attempts, settings.repeats)
