"""A sequence's tables as finished text. Each row also says where in the player it leads."""

from typing import Any

import polars as pl

from trackscore.analysis.comparison import Comparison
from trackscore.analysis.explanation import Explanation
from trackscore.analysis.tables import PLACE
from trackscore.render.frames import frame_grid
from trackscore.render.report.budget import short_name
from trackscore.render.report.clock import Clock
from trackscore.wording import exact

_TITLES = {"previous": "Was", "pred": "Track", "matches": "Frames", "score": "Score %"}
_HIDDEN = "^_.*$"


def listed_tables(explanation: Explanation, comparison: Comparison | None, tracker: str) -> dict[str, Any]:
    """By title: a caption, and the rows of all sequences, most telling first. `_frame` is where a row leads."""
    threshold, covers = exact(explanation.threshold), explanation.timeline
    meetings = covers.group_by(*PLACE, "gt", "pred").agg(_frame=pl.col("first").min())
    entrances = explanation.tracks.select(*PLACE, "gt", _entrance="first")

    def at_first_meeting(pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = pairs.join(meetings, on=[*PLACE, "gt", "pred"], how="left", maintain_order="left")
        pairs = pairs.join(entrances, on=[*PLACE, "gt"], maintain_order="left")
        return pairs.with_columns(_frame=pl.coalesce("_frame", "_entrance"))

    tables = {
        "Events": (
            f"CLEAR at {threshold}. Misses and false positives in consecutive frames share a row.",
            _event_runs(explanation),
        ),
        "Objects": (
            f"CLEAR at {threshold}, worst first. HOTA lost is the object's part of 100 - HOTA over all sequences.",
            explanation.tracks.select(
                *PLACE, "gt", "first", "last", "misses", "switches", "HOTA_lost", _frame="first"
            ),
        ),
        "Pairing": (
            f"Identity at {threshold}: the frames in which each pair overlaps, and the pairs that IDF1 counts.",
            at_first_meeting(explanation.pairing.sort("matches", descending=True, maintain_order=True)),
        ),
        "Associations": (
            f"HOTA at alpha {exact(explanation.alpha)}. The score is TPA / (TPA + FNA + FPA).",
            at_first_meeting(explanation.associations.sort("TPA", descending=True, maintain_order=True)),
        ),
    }
    if comparison and tracker != comparison.baseline:
        changed = comparison.switches.filter(pl.col("change") != "kept", tracker=tracker)
        tables["Changes"] = (
            f"Switches fixed or introduced since {short_name(comparison.baseline)}. Fixed ones use its ids.",
            changed.select(*PLACE, "frame", "change", "gt", "previous", "pred", _frame="frame"),
        )
    return tables


def listing(title: str, caption: str, table: pl.DataFrame, clock: Clock, most: int) -> dict[str, Any]:
    kept = table.head(most)
    if title == "Events":
        kept = kept.sort("_frame", maintain_order=True)
    if kept.height < table.height:
        caption += f" To bound the file's size, only {kept.height:,} of {table.height:,} rows are kept."
    columns = [
        {
            "title": column.title,
            "numeric": column.numeric,
            "cells": [short_name(cell.text) for cell in column.cells],
        }
        for column in frame_grid(kept.select(pl.exclude(_HIDDEN)), _TITLES)
    ]
    kinds = table["kind"].value_counts().rows() if "kind" in table.columns else []
    return {
        "title": title,
        "caption": caption,
        "columns": columns,
        "kinds": dict(sorted(kinds)),
        "position": clock.positions(kept["_frame"]),
    }


def _event_runs(explanation: Explanation) -> pl.DataFrame:
    """Switches first, then the longest runs of each kind in turn."""
    events, lane = explanation.events, [*PLACE, "kind", "gt", "pred", "previous"]
    # Ranks rather than frame numbers, so that timestamps are consecutive too.
    steps = pl.concat(
        [
            explanation._gt.select(*PLACE, "frame", "step").unique(),
            explanation._pred.select(*PLACE, "frame", "step").unique(),
        ]
    ).unique()
    events = events.join(steps, on=[*PLACE, "frame"]).sort(*lane, "step")
    changes = [pl.col(name).ne_missing(pl.col(name).shift()) for name in lane]
    starts = pl.any_horizontal(*changes, pl.col("step").diff().ne_missing(1))
    runs = events.group_by(starts.cum_sum().alias("run"), maintain_order=True).agg(
        pl.col(lane).first(), first=pl.col("frame").min(), last=pl.col("frame").max(), length=pl.len()
    )
    rank = pl.col("length").rank("ordinal", descending=True).over(*PLACE, "kind")
    runs = runs.sort(pl.col("kind") != "switch", rank, maintain_order=True)
    return runs.select(*PLACE, "first", "last", "kind", "gt", "previous", "pred", _frame="first")
