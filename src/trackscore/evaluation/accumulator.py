"""`Accumulator`: scoring from inside a loop. It keeps the frames, since HOTA and IDF1 need whole sequences."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from trackscore.errors import InputError, raise_warnings
from trackscore.evaluation.ground_truth import GroundTruth
from trackscore.evaluation.scoring import Evaluation
from trackscore.evaluation.stored import mergeable_result
from trackscore.evaluation.workers import Workers
from trackscore.formats.discovery.folders import normal
from trackscore.formats.tools.frame_rows import FrameSeries, frame_number
from trackscore.formats.tools.frames import read_frame
from trackscore.protocols.choices import Choices
from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.reading import (
    COLUMNS,
    DUPLICATES,
    GT_COLUMNS,
    GT_FORMAT,
    PRED_COLUMNS,
    PRED_FORMAT,
)
from trackscore.protocols.options.running import JOBS
from trackscore.result import Result
from trackscore.tracks.api import Tracks, rows_in, tracks_of
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.origin import Origin
from trackscore.wording import UNNAMED_SEQUENCE, counted, natural_key, quoted

_FOR_FILES = (COLUMNS, GT_COLUMNS, PRED_COLUMNS, GT_FORMAT, PRED_FORMAT)


@dataclass(eq=False)
class _Video:
    gt: FrameSeries = field(default_factory=FrameSeries)
    pred: FrameSeries = field(default_factory=FrameSeries)
    latest: int = 0  # the number of the frame that was given last

    def sides(self, duplicates: Duplicates) -> tuple[Tracks, Tracks]:
        """The video runs from the lowest frame number to the highest, whether or not these hold a row."""
        first, last = min(self.gt.frames), max(self.gt.frames)
        origin = Origin("Accumulator", length=last - first + 1, first_frame=first)
        gt, pred = (tracks_of(side.rows(origin, duplicates), Tracks) for side in (self.gt, self.pred))
        return gt, pred


class Accumulator:
    """Takes one frame of each side at a time, and scores them as `evaluate` would. It takes the same options.

    >>> meter = Accumulator()
    >>> for track in (7, 8):
    ...     meter.update({"id": [1], "xywh": [[0, 0, 10, 10]]}, {"id": [track], "xywh": [[0, 0, 10, 10]]})
    >>> meter, meter.compute()["IDSW"]
    (<Accumulator: 2 frames of 1 sequence>, 1)
    """

    def __init__(self, **options: Any) -> None:
        self._executor = options.pop("executor", None)
        self._choices = Choices.of(**options)
        for option in _FOR_FILES:
            if option.name in self._choices.keywords:
                raise InputError(f"Accumulator: {option.name} is for files and tables. Leave it out.")
        # A mistaken option is refused here, and not at the end of an epoch.
        plan = self._choices.plan()
        _ = plan.families, self._workers()
        self._duplicates = plan[DUPLICATES]
        self._videos: dict[str, _Video] = {}

    def update(
        self, gt: Any, pred: Any, *, sequence: str | int | None = None, frame: int | None = None
    ) -> None:
        """Add a copy of one frame of each side. If either is refused, nothing changes.

        Args:
            gt, pred: a dict of arrays or tensors under the names that `Tracks` takes, supervision `Detections`,
                Ultralytics `Results`, or None for a frame with nothing in it.
            sequence: the video that the frame is of. Videos may take turns.
            frame: its number. By default it follows the video's previous frame, and the first is 1.
        """
        name = _sequence_name(sequence)
        video = self._videos.get(name) or _Video()
        start = "Accumulator.update" if sequence is None else f"Accumulator.update, sequence {name}"
        number = video.latest + 1 if frame is None else frame_number(frame, start)
        where = f"{start}, frame {number}"
        if number in video.gt.frames:
            raise InputError(
                f"{where}: this frame was given before. Call reset() between epochs, and give each video its own "
                "sequence=. If a sampler repeats a video, skip the repeat."
            )
        true = read_frame(gt, number, f"{where}, ground truth", video.gt, self._duplicates)
        predicted = read_frame(pred, number, f"{where}, prediction", video.pred, self._duplicates)
        video.gt.add(number, true)
        video.pred.add(number, predicted)
        video.latest, self._videos[name] = number, video

    def compute(self) -> Result:
        """The scores of all frames so far. They are kept, so more may follow."""
        result = scored_together([self])
        raise_warnings(result.warnings)
        return result

    def reset(self) -> None:
        """Forget every frame, and keep the options."""
        self._videos = {}

    def __repr__(self) -> str:
        frames = sum(len(video.gt.frames) for video in self._videos.values())
        return f"<Accumulator: {counted(frames, 'frame')} of {counted(len(self._videos), 'sequence')}>"

    def __getstate__(self) -> dict[str, Any]:
        # An executor belongs to its process, and changes no score.
        return vars(self) | {"_executor": None}

    def _workers(self) -> Workers:
        return Workers(self._choices.values.get(JOBS.name), self._executor)


def scored_together(meters: Sequence[Accumulator]) -> Result:
    """One run over the videos of all. One that several hold counts once, if the copies agree."""
    choices, workers = meters[0]._choices, meters[0]._workers()  # noqa: SLF001
    sides: dict[str, tuple[Tracks, Tracks]] = {}
    for meter in meters:
        if _signed(meter._choices) != _signed(choices):  # noqa: SLF001
            raise InputError("merge: the accumulators differ in their options. Make them all with the same.")
        for name, video in meter._videos.items():  # noqa: SLF001
            pair = video.sides(meter._duplicates)  # noqa: SLF001
            if sides.setdefault(name, pair) is not pair and _content(sides[name]) != _content(pair):
                raise InputError(
                    f"merge: two accumulators have a sequence {quoted(name)}, with different frames. Give each "
                    "video its own sequence=, and all its frames to one accumulator."
                )
    if not sides:
        raise InputError("Accumulator: there are no frames to score. Call update first.")
    names = list(sides) if len(meters) == 1 else sorted(sides, key=natural_key)
    gt, pred = ({name: sides[name][side] for name in names} for side in (0, 1))
    given = (gt[UNNAMED_SEQUENCE], pred[UNNAMED_SEQUENCE]) if names == [UNNAMED_SEQUENCE] else (gt, pred)
    return mergeable_result(Evaluation.of(GroundTruth(given[0], choices, workers), [given[1]]))


def _sequence_name(given: Any) -> str:
    if given is None:
        return UNNAMED_SEQUENCE
    # A data loader turns a number into a tensor.
    name = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(name, list | tuple) and len(name) == 1:
        name = name[0]
    if not isinstance(name, str | int | os.PathLike) or name == "":
        raise InputError(
            f"Accumulator.update: sequence must be one name or whole number, not {quoted(given)}. "
            "For a batch, call update for each frame."
        )
    return normal(str(name))


def _signed(choices: Choices) -> tuple[Any, ...]:
    """The options that can change a score."""
    plan = choices.plan()
    return choices.benchmark, plan.families, [plan[option] for option in OPTIONS.values() if option.key]


def _content(sides: tuple[Tracks, Tracks]) -> list[tuple[Any, ...]]:
    return [
        (rows.origin, rows.digest(), None if rows.score is None else rows.score.tobytes())
        for rows in map(rows_in, sides)
    ]
