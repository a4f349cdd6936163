"""What a metric is given: one class of one sequence, after the protocol's rules."""

from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from trackscore.arrays import Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.graph import Graph
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.similarity.measure import Measure

_SPACING, _SURELY_FRAMES, _LONGEST = 15, 1_000, 10**8


class View(Enum):
    """Which rows a metric is given when one class is scored."""

    ONE_CLASS = auto()  # those of the class that the protocol's rules leave
    ALL_CLASSES = auto()  # those of every class in one graph, each labelled with its class's name
    UNFILTERED = auto()  # those of the class before the benchmark's rules, where the benchmark says so


@immutable_value
class JoinedVideo:
    """One of several videos that are scored as one sequence."""

    name: str
    start: int  # the sequence's frame just before the video's first
    shift: int  # added to the video's own frame numbers
    image_size: tuple[float, float] | None


@immutable
class Timeline:
    frames: Ints  # (timesteps,) frame numbers, rising; frames with nothing in them may be absent
    length: int  # counting those absent frames
    frame_rate: float | None = None
    resets: tuple[int, ...] = ()  # timesteps at which a new video starts
    videos: tuple[JoinedVideo, ...] = ()
    # (timesteps,) each one's place among the `length` frames, from 0. None where there are no others between them.
    places: Ints | None = None

    def elapsed(self, metric: str) -> Ints:
        """The places of the timesteps, for a metric in which empty frames count."""
        # Frames in a row, however few, are no timestamps.
        spaced = len(self.frames) > 1 and np.median(np.diff(self.frames)) >= _SPACING
        if self.length > _LONGEST or (spaced and self.length > _SURELY_FRAMES):
            raise InputError(
                f"--metrics {metric} counts elapsed frames, but only {len(self.frames):,} of {self.length:,} hold "
                "anything, so the frame numbers look like timestamps. Number the frames 1, 2, 3, ..., or count only "
                "those with ground truth by --frames labelled."
            )
        return np.arange(len(self.frames)) if self.places is None else self.places


@immutable
class Prepared:
    """The graph's rows are the rows of `gt` and `pred`, and its tracks are their id codes."""

    graph: Graph
    timeline: Timeline
    gt: Rows
    pred: Rows
    measure: "Measure | None" = None  # what made the graph; None if the caller brought the similarities
    named: bool = False  # only rows whose ids are the same name may match
    label: str = ""  # the class that is being scored
    classes: tuple[str, ...] = ()  # in `View.ALL_CLASSES`, those that are scored, if they are told apart

    def with_predictions(self, keep: Mask) -> "Prepared":
        """With only some of the predictions, as at a cutoff. No similarity is computed again."""
        graph = self.graph.restricted(np.ones(len(self.gt), dtype=np.bool_), keep)
        return replace(self, graph=graph, pred=self.pred.where(keep))
