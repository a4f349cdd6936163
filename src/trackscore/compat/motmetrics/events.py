"""py-motmetrics' table of events: as plain columns, and as the pandas frames that are built on request."""

from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trackscore.arrays import Floats, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable

TYPES = ("RAW", "FP", "MISS", "SWITCH", "MATCH", "TRANSFER", "ASCEND", "MIGRATE")
RAW, FP, MISS, SWITCH, MATCH, TRANSFER, ASCEND, MIGRATE = range(len(TYPES))
COLUMNS, LEVELS = ["Type", "OId", "HId", "D"], ["FrameId", "Event"]


@immutable
class Events:
    """One item for each event. An id or a distance that an event lacks is NaN."""

    frame_ids: pd.Index  # one for each update, or more; they may repeat
    step: NDArray[Any]  # into `frame_ids`, rising
    kind: NDArray[Any]  # into TYPES
    gt_id: NDArray[Any]
    pred_id: NDArray[Any]
    distance: Floats

    @classmethod
    def of_table(cls, table: Any) -> Self:
        if not isinstance(table, pd.DataFrame) or not set(COLUMNS) <= set(table.columns):
            raise InputError("Give a MOTAccumulator, or its events: a frame with Type, OId, HId and D.")
        return cls(
            table.index.get_level_values(0),
            np.arange(len(table)),
            pd.Index(TYPES).get_indexer(table["Type"]),
            table["OId"].to_numpy(),
            table["HId"].to_numpy(),
            table["D"].to_numpy(dtype=float),
        )

    def table(self) -> pd.DataFrame:
        number = np.arange(len(self.step)) - np.searchsorted(self.step, self.step)
        # pandas gives the levels of an empty list another type than those of an empty array.
        levels = [self.frame_ids.take(self.step), number] if len(number) else [[], []]
        values = pd.Categorical.from_codes(self.kind, list(TYPES)), self.gt_id, self.pred_id, self.distance
        index = pd.MultiIndex.from_arrays(levels, names=LEVELS)
        return pd.DataFrame(dict(zip(COLUMNS, values, strict=True)), index=index)

    @cached_property
    def is_outcome(self) -> Mask:
        """Each object and each hypothesis of a frame is in exactly one such event."""
        return (self.kind != RAW) & (self.kind < TRANSFER)

    @cached_property
    def is_match(self) -> Mask:
        return (self.kind == MATCH) | (self.kind == SWITCH)

    def count(self, kind: int) -> np.int64:
        return np.int64(np.count_nonzero(self.kind == kind))


class EventViews:
    """What a metric's function is given. Ours read `columns`; a caller's own read the four frames."""

    def __init__(self, columns: Events, table: pd.DataFrame | None = None) -> None:
        self.columns, self._table = columns, table

    @cached_property
    def full(self) -> pd.DataFrame:
        return self.columns.table() if self._table is None else self._table

    @cached_property
    def raw(self) -> pd.DataFrame:
        return self.full[self.columns.kind == RAW]

    @cached_property
    def noraw(self) -> pd.DataFrame:
        return self.full[self.columns.is_outcome]

    @cached_property
    def extra(self) -> pd.DataFrame:
        return self.full[self.columns.kind != RAW]
