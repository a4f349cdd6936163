"""The rows of a JSON file of many videos, sorted into a sequence for each."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.formats.read_options import ReadOptions
from trackscore.immutable import immutable_value
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.origin import Origin
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

NOT_A_BOX = reason("not-a-box", "of other shapes")

# Keys of `Origin.facts`.
COVERED = "covered"  # the only frames that were labelled, where the file says so
FRAMES = "frames"  # every frame that the file lists, where they are not consecutive
UNLISTED = "unlisted"  # the results leave the video out, which their benchmark counts as all misses
ONE_OF_MANY = "one-of-many"  # from a results file, in which a video with little or nothing is no surprise

_Column: TypeAlias = Sequence[Any] | NDArray[Any]


@immutable_value
class Table:
    """Columns of a whole file. Optional ones may hold None."""

    video: _Column
    source_line: _Column
    form: str
    columns: Mapping[str, _Column]  # by the arguments of `build_rows`
    flags: Mapping[str, _Column] = field(default_factory=dict)  # further attributes
    reals: Mapping[str, _Column] = field(default_factory=dict)

    def split(self, origins: Sequence[Origin], options: ReadOptions) -> list[Rows]:
        video = np.asarray(self.video, dtype=np.int32)
        ends = np.bincount(video, minlength=len(origins)).cumsum()
        held = np.split(np.argsort(video, kind="stable"), ends)[:-1]
        return [self._rows(rows, origin, options) for rows, origin in zip(held, origins, strict=True)]

    def _rows(self, rows: Ints, origin: Origin, options: ReadOptions) -> Rows:
        def taken(column: _Column) -> Any:
            if isinstance(column, np.ndarray):
                return column[rows].tolist() if column.dtype == object else column[rows]
            return list(column) if len(rows) == len(column) else [column[row] for row in rows.tolist()]

        source_line = np.array(taken(self.source_line), dtype=np.int32)
        checked = Columns(origin, source_line)
        attributes: dict[str, Any] = {name: checked.flags(taken(c), name) for name, c in self.flags.items()}
        attributes |= {name: checked.reals(taken(column), name) for name, column in self.reals.items()}
        given = {name: taken(column) for name, column in self.columns.items()}
        return build_rows(
            origin,
            **given,
            form=self.form,
            source_line=source_line,
            duplicates=options.duplicates,
            flags=attributes,
        )


def covering(origin: Origin, frames: Ints) -> Origin:
    """Of ground truth that says which frames were labelled. They are distinct and in order."""
    facts = {**origin.facts, COVERED: frames}
    if origin.length == len(frames) == frames[-1] + 1:
        return replace(origin, facts=facts)
    return replace(origin, facts=facts | {FRAMES: frames})


def with_frames(origin: Origin, frames: Sequence[int]) -> Origin:
    """`frames` are the distinct ones that the file lists, empty or not."""
    if not frames:
        return origin
    first, last = min(frames), max(frames)
    if max(-first, last) >= limits.FRAME:
        raise InputError(f"{origin.name}: frame numbers must lie within ±2^62.")
    if last - first + 1 == len(frames):
        return replace(origin, first_frame=first, length=len(frames))
    return replace(origin, facts={**origin.facts, FRAMES: np.sort(np.array(frames, dtype=np.int64))})
