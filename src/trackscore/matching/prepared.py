"""What a metric is given: one class of one sequence, after the protocol's rules."""

from dataclasses import dataclass
from typing import Any

from trackscore.arrays import Ints
from trackscore.matching.graph import Graph
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Video:
    """One of several videos that are scored as one sequence."""

    name: str
    start: int  # the sequence's frame just before the video's first
    shift: int  # added to the video's own frame numbers
    image_size: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Timeline:
    frames: Ints  # (timesteps,) frame numbers, rising; frames with nothing in them may be absent
    length: int  # counting those absent frames
    frame_rate: float | None = None
    resets: tuple[int, ...] = ()  # timesteps at which a new video starts
    videos: tuple[Video, ...] = ()


@dataclass(frozen=True, eq=False)
class Prepared:
    """The graph's rows are the rows of `gt` and `pred`, and its tracks are their id codes."""

    graph: Graph
    timeline: Timeline
    gt: Rows
    pred: Rows
    measure: Any = None  # the `Measure` that made the graph; None if the caller brought the similarities
