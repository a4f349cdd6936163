"""What a metric is given: one class of one sequence, after the protocol's rules."""

from dataclasses import dataclass

from trackscore.arrays import Ints
from trackscore.matching.graph import Graph
from trackscore.tracks.rows import Rows


@dataclass(frozen=True, eq=False)
class Timeline:
    frames: Ints  # (timesteps,) frame numbers, rising; frames with nothing in them may be absent
    length: int  # counting those absent frames
    frame_rate: float | None = None
    resets: tuple[int, ...] = ()  # timesteps at which a new video starts


@dataclass(frozen=True, eq=False)
class Prepared:
    """The graph's rows are the rows of `gt` and `pred`, and its tracks are their id codes."""

    graph: Graph
    timeline: Timeline
    gt: Rows
    pred: Rows
