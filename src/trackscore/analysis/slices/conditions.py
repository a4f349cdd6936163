"""The conditions that errors can be sliced by. Each gives a value to true rows, and perhaps to predicted ones."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
import polars as pl

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import own_columns, video_numbers
from trackscore.analysis.slices import measuring
from trackscore.arrays import Floats
from trackscore.errors import ChoiceError, InputError
from trackscore.formats.tables.sequence_table import SequenceTable
from trackscore.immutable import immutable
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted, storable

# For one side of a part: a value for each row, or None if that side has none.
ValuesOf: TypeAlias = Callable[[AnalysedPart, Rows], Floats | pl.Series | None]

GAP = "gap"
UNKNOWN = "(none)"  # the name of the bin of rows without a value
_EXACT_AS_FLOAT = 2**53
_VISIBILITIES = (0, 0.1, 0.25, 0.5, 0.75, 1)
_SIMILARITIES = (0, 0.1, 0.3, 0.5, 1)
_GAPS = (1, 5, 15, 30, 60)


@immutable
class Condition:
    name: str
    meaning: str  # completes "boxes whose ..."
    gt: pl.Series  # over all parts: numbers or text, with null where there is no value
    pred: pl.Series | None
    edges: tuple[float, ...] | None = None  # of its usual bins; None to take them from the values


class Conditions:
    """Those of one tracker's run. Each is worked out when it is first asked for."""

    def __init__(self, parts: Sequence[AnalysedPart], sequences: SequenceTable | None) -> None:
        self.parts, self._sequences = parts, sequences
        self._true = [part.facts.gt for part in parts if len(part.facts.gt)]
        self._made: dict[str, Condition] = {}
        self._table_columns: dict[str, dict[str, str]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._makers)

    @property
    def worth_searching(self) -> list[str]:
        """A sequence is a place, not a condition. A column of the table of sequences may be filled in only partly."""
        return [name for name in self._makers if name != "sequence" and not self._is_incomplete(name)]

    def named(self, given: str) -> Condition:
        spellings = {name.casefold(): name for name in reversed(self._makers)}
        name = given if given in self._makers else spellings.get(str(given).strip().casefold())
        if name is None:
            raise ChoiceError(
                f"--by: the data has no condition {quoted(given)}. It has {listed(self._makers, most=40)}."
                + ("" if self._sequences else " A table given to --groups adds its columns.")
            )
        if name not in self._made:
            self._made[name] = self._makers[name](name)
        return self._made[name]

    @cached_property
    def _makers(self) -> dict[str, Callable[[str], Condition]]:
        makers = self._measured()
        labels = {label for rows in self._true if rows.labels for label in rows.labels.used()}
        if len(labels) > 1 or len({part.label for part in self.parts}) > 1:
            makers["class"] = partial(self._of, values=_classes, meaning="class")
        makers["sequence"] = partial(self._of, values=partial(_by_video, None), meaning="sequence")
        columns = dict.fromkeys(name for rows in self._true for name in own_columns(rows))
        if "visibility" in makers:
            del columns["visibility"]
        others: list[tuple[str, ValuesOf]] = [(name, partial(_own_column, name)) for name in columns]
        for name in self._sequences.columns if self._sequences else ():
            others.append((name, partial(self._of_sequence_table, name)))
        for name, values in others:
            # A column of the user's that is called "speed" stays within reach.
            key = f"{name}_column" if name in makers else name
            makers[key] = partial(self._of, values=values, meaning=name)
        return makers

    def _is_incomplete(self, name: str) -> bool:
        try:
            self.named(name)
        except InputError:
            return True
        return False

    def _measured(self) -> dict[str, Callable[[str], Condition]]:
        """Those that follow from the shapes and the matches."""
        if not self._true:
            return {}
        shapes, noun = self._true[0].geometry, self._true[0].geometry.noun
        makers: dict[str, Callable[[str], Condition]] = {}
        if shapes.extent:
            makers["size"] = partial(self._of, values=measuring.size, meaning=shapes.extent)
        if any((rows.flags.get("visibility", np.empty(0)) >= 0).any() for rows in self._true):
            makers["visibility"] = partial(
                self._of, values=measuring.visibility, meaning="visibility", edges=_VISIBILITIES
            )
        if isinstance(shapes, Points):
            meaning = "distance to the nearest other"
            makers["crowding"] = partial(self._of, values=measuring.nearest_distance, meaning=meaning)
        else:
            measure = self.parts[0].measure
            title = measure.title if measure and measure.name != "distance" else "similarity"
            meaning = f"{title} with another true {noun}"
            makers["crowding"] = partial(
                self._of, values=measuring.crowding, meaning=meaning, edges=_SIMILARITIES
            )
        meaning = "movement in a frame" + (f", in units of their {shapes.extent}," if shapes.extent else "")
        makers["speed"] = partial(self._of, values=measuring.speed, meaning=meaning)
        stride = measuring.usual_stride(self._true)
        gaps = (-np.inf, *(float(stride * gap) for gap in _GAPS), np.inf)
        makers[GAP] = partial(
            self._of, values=measuring.gap, meaning="gap since the last match, in frames,", edges=gaps
        )
        return makers

    def _of(
        self, name: str, values: ValuesOf, meaning: str, edges: tuple[float, ...] | None = None
    ) -> Condition:
        gt = self._gathered(values, [part.facts.gt for part in self.parts])
        pred = self._gathered(values, [part.facts.pred for part in self.parts])
        if gt.dtype == pl.String and name not in ("class", "sequence") and _are_numbers(gt):
            gt = gt.cast(pl.Float64)
        pred = pred.cast(gt.dtype, strict=False)
        return Condition(name, meaning, gt, pred if pred.null_count() < len(pred) else None, edges)

    def _gathered(self, values: ValuesOf, sides: list[Rows]) -> pl.Series:
        columns = [
            _plain(values(part, rows), len(rows))
            for part, rows in zip(self.parts, sides, strict=True)
            if len(rows)
        ]
        frames = [column.to_frame("value") for column in columns or [pl.Series(dtype=pl.Null)]]
        column = pl.concat(frames, how="vertical_relaxed").to_series()
        return column.cast(pl.Float64) if column.dtype == pl.Null else column

    def _of_sequence_table(self, column: str, part: AnalysedPart, rows: Rows) -> pl.Series:
        assert self._sequences
        if column not in self._table_columns:
            names = dict.fromkeys(name for part in self.parts for name in _video_names(part))
            self._table_columns[column] = self._sequences.column(column, list(names))
        return _by_video(self._table_columns[column], part, rows)


def _plain(values: Floats | pl.Series | None, rows: int) -> pl.Series:
    """As floats or as text."""
    if values is None:
        return pl.Series(dtype=pl.Null).extend_constant(None, rows)
    column = values if isinstance(values, pl.Series) else pl.Series(values)
    if column.dtype.is_float() or (column.dtype.is_integer() and _are_numbers(column)):
        return column.cast(pl.Float64).fill_nan(None)
    return column.cast(pl.String).replace(UNKNOWN, None)


def _are_numbers(values: pl.Series) -> bool:
    """Longer ones are names, which floats would run together."""
    numbers = values.cast(pl.Float64, strict=False)
    return int((numbers.abs() < _EXACT_AS_FLOAT).sum()) == len(values) - values.null_count()


def _own_column(name: str, part: AnalysedPart, rows: Rows) -> pl.Series | None:
    return own_columns(rows, only=name).get(name)


def _classes(part: AnalysedPart, rows: Rows) -> pl.Series | None:
    if part.classes_apart:
        return pl.Series([storable(part.label)]).extend_constant(storable(part.label), len(rows) - 1)
    if rows.labels is None:
        return None
    return pl.Series([*map(storable, rows.labels.texts()), None], dtype=pl.String).gather(rows.labels.codes)


def _video_names(part: AnalysedPart) -> list[str]:
    return [storable(name) for name in [video.name for video in part.videos] or [part.sequence]]


def _by_video(values: dict[str, str] | None, part: AnalysedPart, rows: Rows) -> pl.Series:
    """Each row's video, or that video's value."""
    names = _video_names(part)
    return pl.Series([values[name] for name in names] if values else names).gather(
        video_numbers(part, rows.frame)
    )
