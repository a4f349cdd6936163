"""The match details of a run as Polars tables, in the user's own ids and frame numbers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from trackscore.analysis.shared.match_details import MatchDetails
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Index, Ints
from trackscore.tracks.rows import Rows
from trackscore.wording import storable

PLACE = ("sequence", "class")
KINDS = ("miss", "false-positive", "switch", "fragment")
_LABELLED_FLAGS = ("visibility", "truncation", "occlusion")  # the others are marks that rules make


def gathered(
    parts: Sequence[AnalysedPart], columns: Callable[[AnalysedPart], dict[str, Any]]
) -> pl.DataFrame:
    """One table from every part's columns, led by the part's sequence and class."""
    tables = [pl.DataFrame(columns(part)) for part in parts]
    part = np.repeat(np.arange(len(parts)), [table.height for table in tables])
    sequences, labels = [each.sequence for each in parts], [each.label for each in parts]
    place = {
        name: pl.Series(list(map(storable, texts))).gather(part)
        for name, texts in zip(PLACE, (sequences, labels), strict=True)
    }
    return pl.concat(tables, how="diagonal_relaxed").with_columns(**place).select(*PLACE, pl.exclude(PLACE))


def named(names: list[str], codes: Index) -> pl.Series:
    """Null where the code is -1."""
    return pl.Series([*map(storable, names), None], dtype=pl.String).gather(codes)


def own_columns(rows: Rows, only: str | None = None) -> dict[str, pl.Series]:
    """What the input says of each row besides its frame, id, class, score and shape."""
    # Benchmarks write -1 where they have no such label.
    flags = {name: rows.flags[name] for name in _LABELLED_FLAGS if name in rows.flags}
    columns = {name: np.where(each < 0, np.nan, each) for name, each in flags.items() if (each >= 0).any()}
    columns |= rows.attributes
    return {
        storable(name): _series(column) for name, column in columns.items() if only in (None, storable(name))
    }


def _series(column: NDArray[Any]) -> pl.Series:
    if column.dtype == np.longdouble:
        column = column.astype(np.float64)
    if column.ndim == 1 and column.dtype.kind in "biuf":
        return pl.Series(column, nan_to_null=True)
    texts = pl.Series([storable(str(each)) for each in column.tolist()], dtype=pl.String)
    return texts.replace(dict.fromkeys(("", "None", "nan", "<NA>", "NaT")))


def own_frames(part: AnalysedPart, anchor: Ints, **frames: Ints) -> dict[str, Any]:
    """Columns of frames as the user numbers them, after a `video` column if the sequence joins several.

    `anchor` tells each row's video; it is also the one column, `frame`, if no others are given.
    """
    videos, frames = part.videos, frames or {"frame": anchor}
    if not videos:
        return frames
    video = video_numbers(part, anchor)
    shift = np.array([each.shift for each in videos])[video]
    names = named([each.name for each in videos], video)
    return {"video": names} | {name: column - shift for name, column in frames.items()}


def video_numbers(part: AnalysedPart, frames: Ints) -> Index:
    """Which of the part's videos each of its frames lies in; all in the first, if it joins none."""
    return np.searchsorted([each.start for each in part.videos[1:]], frames).astype(np.int32)


def video_of(table: pl.DataFrame) -> list[str]:
    """The name of the table's column of videos, if it has one."""
    return ["video"] if "video" in table.columns else []


def side_rows(parts: Sequence[AnalysedPart], side: str) -> pl.DataFrame:
    """A row for each box of "gt" or "pred". `part`, `step` and `code` give the order of places, frames and ids."""
    numbers = {part: at for at, part in enumerate(parts)}

    def columns(part: AnalysedPart) -> dict[str, Any]:
        details = part.details
        own, other = (details.gt, details.pred) if side == "gt" else (details.pred, details.gt)
        shared = {
            "part": np.full(len(own.step), numbers[part], dtype=np.int32),
            "step": own.step,
            "code": own.track,
            **own_frames(part, details.frames[own.step]),
            side: named(own.names, own.track),
            "clear": named(other.names, own.clear),
            "hota": named(other.names, own.hota),
            "right": own.right,
        }
        if side == "gt":
            return shared | {
                "previous": named(other.names, details.switched_from),
                "resumed": details.resumed,
            }
        return shared | {"lies_on": named(other.names, details.lies_on)}

    return gathered(parts, columns)


def events(gt: pl.DataFrame, pred: pl.DataFrame) -> pl.DataFrame:
    nobody, clear, previous = pl.lit(None, pl.String), pl.col("clear"), pl.col("previous")
    by_kind = (
        gt.filter(clear.is_null()).with_columns(pred=nobody),
        pred.filter(clear.is_null()).with_columns(gt=nobody, previous=nobody),
        gt.filter(previous.is_not_null()).with_columns(pred=clear),
        gt.filter("resumed").with_columns(pred=clear, previous=nobody),
    )
    columns = (*PLACE, *video_of(gt), "frame", "kind", "gt", "pred", "previous")
    tables = [
        each.with_columns(kind=pl.lit(kind)).select("part", "step", *columns)
        for kind, each in zip(KINDS, by_kind, strict=True)
    ]
    return pl.concat(tables).sort("part", "step", maintain_order=True).drop("part", "step")


def event_runs(events: pl.DataFrame, gt: pl.DataFrame, pred: pl.DataFrame) -> pl.DataFrame:
    """Events that are alike and consecutive, as one row. `gt` and `pred` are the tables of `side_rows`.

    `row` is the number of a run's first event, and `start` its timestep.
    """
    lane, when = [name for name in events.columns if name != "frame"], [*PLACE, *video_of(events), "frame"]
    # Timesteps rather than frame numbers, so that timestamps are consecutive too.
    steps = pl.concat([side.select(*when, "step").unique() for side in (gt, pred)]).unique()
    events = events.join(steps, on=when, maintain_order="left")
    changes = [pl.col(name).ne_missing(pl.col(name).shift()) for name in lane]
    starts = pl.any_horizontal(*changes, pl.col("step").diff().ne_missing(1))
    ordered = events.with_row_index("row").sort(*lane, "step")
    return ordered.group_by(starts.cum_sum().alias("run"), maintain_order=True).agg(
        pl.col(*lane, "row").first(),
        first=pl.col("frame").min(),
        last=pl.col("frame").max(),
        length=pl.len(),
        start=pl.col("step").min(),
    )


def object_timeline(gt: pl.DataFrame) -> pl.DataFrame:
    state = gt.with_columns(pred=pl.col("clear"), switch=pl.col("previous").is_not_null())
    return _runs(state, "gt", ["pred"], ["switch"])


def track_timeline(pred: pl.DataFrame) -> pl.DataFrame:
    wrong = pl.when(pl.col("lies_on").is_null()).then(pl.lit("unmatched")).otherwise(pl.lit("wrong-id"))
    state = pred.with_columns(
        state=pl.when("right").then(pl.lit("right-id")).otherwise(wrong), gt=pl.col("lies_on")
    )
    return _runs(state, "pred", ["state", "gt"], [])


def checklist(timeline: pl.DataFrame) -> pl.DataFrame:
    place, missed = [*PLACE, *video_of(timeline)], pl.col("pred").is_null()
    previous = pl.col("pred").forward_fill().shift().over(*place, "gt")
    table = timeline.with_columns(
        last=pl.when(missed).then("last").otherwise("first"),
        kind=pl.when(missed).then(pl.lit("miss")).otherwise(pl.lit("switch")),
        previous=pl.when("switch").then(previous),
    )
    return table.filter(missed | pl.col("switch")).select(
        *place, "gt", "first", "last", "kind", "previous", "pred"
    )


def pairing(parts: Sequence[AnalysedPart]) -> pl.DataFrame:
    def columns(part: AnalysedPart) -> dict[str, Any]:
        details = part.details
        pairs = details.overlaps
        order = np.lexsort((pairs.pred, pairs.gt))
        counts = {"matches": pairs.frames[order].astype(np.int64), "chosen": pairs.chosen[order]}
        return _pair(details, pairs.gt[order], pairs.pred[order]) | counts

    return gathered(parts, columns)


def associations(parts: Sequence[AnalysedPart]) -> pl.DataFrame:
    def columns(part: AnalysedPart) -> dict[str, Any]:
        details = part.details
        gt, stride = details.gt, max(1, len(details.pred.names))
        pairs, tpa = np.unique(
            (gt.track.astype(np.int64) * stride + gt.hota)[gt.hota >= 0], return_counts=True
        )
        objects, tracks = np.divmod(pairs, stride)
        fna, fpa = np.bincount(gt.track)[objects] - tpa, np.bincount(details.pred.track)[tracks] - tpa
        return _pair(details, objects, tracks) | {
            "TPA": tpa,
            "FNA": fna,
            "FPA": fpa,
            "score": tpa / (tpa + fna + fpa),
        }

    return gathered(parts, columns)


def _pair(details: MatchDetails, objects: Any, tracks: Any) -> dict[str, Any]:
    return {"gt": named(details.gt.names, objects), "pred": named(details.pred.names, tracks)}


def _runs(table: pl.DataFrame, side: str, state: list[str], of_first: list[str]) -> pl.DataFrame:
    """Consecutive boxes of one id in one state, as one row."""
    place = [*PLACE, *video_of(table)]
    table = table.select(*place, "part", "code", "step", "frame", side, *state, *of_first).sort(
        "part", "code", "step"
    )
    changes = [pl.col(name).ne_missing(pl.col(name).shift()) for name in ("part", "code", *state)]
    starts = (
        table.select(pl.any_horizontal(*changes, pl.col("step").diff().ne_missing(1))).to_series().arg_true()
    )
    first = starts.to_numpy().astype(np.int64)
    after = np.append(first[1:], [table.height])[: len(first)]
    runs = table[first].with_columns(last=table["frame"].gather(after - 1), boxes=pl.Series(after - first))
    return runs.select(*place, side, pl.col("frame").alias("first"), "last", "boxes", *state, *of_first)
