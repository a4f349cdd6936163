"""`motmetrics.mot`: the accumulator. It only stores its frames, and matches them when a result is asked for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from trackscore.compat.motmetrics import lap
from trackscore.compat.motmetrics.events import COLUMNS, LEVELS, TYPES, Events, EventViews
from trackscore.compat.motmetrics.history import Frame, events_of
from trackscore.compat.motmetrics.refusals import UsageError, absent_attribute, not_honoured
from trackscore.errors import InputError

_READ_EVENTS = "The accumulator's mot_events hold every match, switch, miss and false positive."


class MOTAccumulator:
    """Collects one sequence, frame by frame.

    With `auto_id`, frames are numbered from 0. An object that was absent for longer than `max_switch_time` may take
    another track without a switch.
    """

    m = absent_attribute("MOTAccumulator.m", _READ_EVENTS)
    res_m = absent_attribute("MOTAccumulator.res_m", _READ_EVENTS)
    last_match = absent_attribute("MOTAccumulator.last_match", _READ_EVENTS)
    last_occurrence = absent_attribute("MOTAccumulator.last_occurrence", _READ_EVENTS)
    hypHistory = absent_attribute("MOTAccumulator.hypHistory", _READ_EVENTS)

    def __init__(self, auto_id: bool = False, max_switch_time: float = math.inf) -> None:
        self.auto_id, self._max_switch_time = auto_id, max_switch_time
        self.reset()

    def reset(self) -> None:
        self._frames: list[Frame] = []
        self._matched: Events | None = None
        # Subclasses that build their own table, such as nuScenes', use these two.
        self.dirty_events = True
        self.cached_events_df: pd.DataFrame | None = None

    def update(
        self, oids: ArrayLike, hids: ArrayLike, dists: ArrayLike, frameid: Any = None, vf: Any = ""
    ) -> Any:
        """Add a frame, and return its id. `dists` is (objects, hypotheses), with NaN where a pair may not match."""
        refuse_log(vf)
        if self.auto_id:
            if frameid is not None:
                raise UsageError(
                    "The accumulator numbers its own frames. Leave out frameid, or auto_id=True."
                )
            frameid = self._frames[-1].id + 1 if self._frames else 0
        elif frameid is None:
            raise UsageError("Give update a frameid, or make the accumulator with auto_id=True.")
        gt_ids, pred_ids = np.asarray(oids).copy(), np.asarray(hids).copy()
        if any(ids.ndim != 1 and ids.shape[:1] != (0,) for ids in (gt_ids, pred_ids)):
            raise InputError(
                f"Frame {frameid}: ids must be flat lists, but have the shapes {gt_ids.shape} and {pred_ids.shape}."
            )
        distances = np.asarray(dists, dtype=float).ravel()
        if len(distances) != len(gt_ids) * len(pred_ids):
            raise InputError(
                f"Frame {frameid}: the distances must have the shape ({len(gt_ids)}, {len(pred_ids)}), of objects "
                f"by hypotheses, but have {np.shape(dists)}."
            )
        [cells] = np.isfinite(distances).nonzero()
        add_frames(self, [Frame(frameid, gt_ids, pred_ids, cells, distances[cells], lap.solver_function())])
        return frameid

    @property
    def max_switch_time(self) -> float:
        return self._max_switch_time

    @max_switch_time.setter
    def max_switch_time(self, time: float) -> None:
        if getattr(self, "_frames", None) and time != self._max_switch_time:
            raise not_honoured("change of max_switch_time between frames", "Set it before the first update.")
        self._max_switch_time = time

    @property
    def events(self) -> pd.DataFrame:
        """Type, OId, HId and D by FrameId and Event. The type RAW records the input."""
        if self.dirty_events:
            self.cached_events_df, self.dirty_events = self._columns().table(), False
        return self.cached_events_df

    @property
    def mot_events(self) -> pd.DataFrame:
        """The events other than RAW."""
        return self.events[self.events["Type"] != "RAW"]

    @staticmethod
    def new_event_dataframe() -> pd.DataFrame:
        return MOTAccumulator().events

    @staticmethod
    def new_event_dataframe_with_data(
        indices: Mapping[str, Sequence[Any]], events: Mapping[str, Sequence[Any]]
    ) -> pd.DataFrame:
        if not events:
            return MOTAccumulator.new_event_dataframe()
        index = pd.MultiIndex.from_arrays([indices[name] for name in LEVELS], names=LEVELS)
        types = dict.fromkeys(COLUMNS, float) | {"Type": pd.CategoricalDtype(list(TYPES))}
        return pd.DataFrame({name: events[name] for name in COLUMNS}, index=index).astype(types)

    @staticmethod
    def merge_event_dataframes(*_: Any, **__: Any) -> NoReturn:
        raise not_honoured("merging of events", "Use compute_many with generate_overall=True.")

    merge_analysis = merge_event_dataframes

    # Private in py-motmetrics too, but MMTracking and nuScenes read them.
    @property
    def _events(self) -> dict[str, list[Any]]:
        table = self._columns().table()
        return {name: table[name].tolist() for name in COLUMNS}

    @property
    def _indices(self) -> dict[str, list[Any]]:
        index = self._columns().table().index
        return {name: index.get_level_values(name).tolist() for name in LEVELS}

    def _columns(self) -> Events:
        if self._matched is None:
            self._matched = events_of(self._frames, self._max_switch_time)
        return self._matched


def add_frames(accumulator: MOTAccumulator, frames: Iterable[Frame]) -> None:
    accumulator._frames += frames  # noqa: SLF001
    accumulator._matched, accumulator.dirty_events = None, True  # noqa: SLF001


def events_to_df_map(df: MOTAccumulator | pd.DataFrame) -> EventViews:
    if isinstance(df, MOTAccumulator):
        # A table that a subclass builds, or that the caller has held, may differ from our columns.
        if df.dirty_events and type(df).events is MOTAccumulator.events:
            return EventViews(df._columns())  # noqa: SLF001
        df = df.events
    return EventViews(Events.of_table(df), df)


def refuse_log(file: Any) -> None:
    """py-motmetrics 1.4.0 fails to write it at most switches to a track that has matched before."""
    if file != "":
        raise not_honoured("log file here", f"Give vflag to compare_to_groundtruth. {_READ_EVENTS}")
