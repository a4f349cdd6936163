"""A sequence's tables as finished text. Each row also says where in the player its subject is seen."""

from typing import Any, Literal

import polars as pl

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import PLACE, gathered, named, own_frames, video_of
from trackscore.html_report.budget import short_name
from trackscore.html_report.clock import Clock
from trackscore.html_report.scenes.event_groups import GroupedEvents, RowGroups
from trackscore.immutable import immutable
from trackscore.render.layout.data_frames import frame_grid
from trackscore.wording import exact

_TITLES = {"previous": "Was", "pred": "Track", "matches": "Frames", "score": "Score %"}
_HIDDEN = "^_.*$"
_LEAD = ("_video", "_frame")
_PAIR = (*PLACE, "gt", "pred")


@immutable
class Listing:
    """A row leads to `_frame` in `_video`. Where `_order` is given, the rows that are kept are shown by it."""

    caption: str
    subject: Literal["event", "object", "pair"]  # of a row. An event lasts until `last`, if that is given.
    rows: pl.DataFrame  # most telling first


def listed_tables(
    explanation: ExplanationData, comparison: ComparisonData | None, tracker: str
) -> dict[str, Listing]:
    """By title, each with the rows of all sequences."""
    threshold = exact(explanation.threshold)
    tables = {
        "Events": Listing(
            f"CLEAR at {threshold}. Misses and false positives in consecutive frames share a row.",
            "event",
            _events(explanation),
        ),
        "To check": Listing(
            "For proofreading: object by object, each switch and each run of misses.",
            "event",
            _checklist(explanation),
        ),
    }
    if comparison and tracker != comparison.baseline:
        changed = comparison.switches.filter(pl.col("change") != "kept", tracker=tracker)
        changed = changed.select(*PLACE, *video_of(changed), "frame", "change", "gt", "previous", "pred")
        tables["Changes"] = Listing(
            f"Switches that changed since {short_name(comparison.baseline)}. Fixed and untracked ones use its ids. "
            "Untracked: this tracker does not track the object there. Newly-tracked: the baseline does not.",
            "event",
            _leading_to(changed, "frame").sort(pl.col("change") != "introduced", maintain_order=True),
        )
    return tables | {
        "Objects": Listing(
            f"CLEAR at {threshold}, worst first. HOTA lost is the object's part of 100 - HOTA over all sequences. "
            "The rest is due to false positives, which for HOTA include loose matches.",
            "object",
            _objects(explanation),
        ),
        "Pairing": Listing(
            f"Identity at {threshold}: the frames in which each pair could match, and the pairs that IDF1 counts.",
            "pair",
            _pairing(explanation),
        ),
        "Associations": Listing(
            f"HOTA at alpha {exact(explanation.alpha)}. The score is TPA / (TPA + FNA + FPA).",
            "pair",
            _associations(explanation),
        ),
    }


def listing_document(
    title: str, listing: Listing, part: AnalysedPart, groups: RowGroups, clock: Clock, most: int
) -> dict[str, Any]:
    """Of the rows of one part."""
    kept, caption = listing.rows.head(most), listing.caption
    if "_order" in kept.columns:
        kept = kept.sort("_order", maintain_order=True)
    if kept.height < listing.rows.height:
        caption += (
            f" To bound the file's size, only {kept.height:,} of {listing.rows.height:,} rows are kept."
        )
    first = last = clock.positions_in(kept, "_frame", "_video")
    kinds, slices = [], []
    if "kind" in kept.columns:
        last = clock.positions_in(kept, "last", "_video")
        grouped = GroupedEvents(kept, first, last, part, groups, clock)
        kinds, slices = grouped.kinds(), grouped.slices()
        why = pl.Series("why", grouped.commonest_kinds(), dtype=pl.String)
        kept = kept.clone().insert_column(kept.columns.index("kind") + 1, why)
    columns = [
        {
            "title": column.title,
            "numeric": column.numeric,
            "cells": [short_name(cell.text) for cell in column.cells],
        }
        for column in frame_grid(kept.select(pl.exclude(_HIDDEN)), _TITLES)
    ]
    return {
        "title": title,
        "caption": caption,
        "subject": listing.subject,
        "columns": columns,
        "position": first,
        "duration": last - first,
        "kinds": kinds,
        "slices": slices,
    }


def _leading_to(table: pl.DataFrame, frame: str) -> pl.DataFrame:
    return table.with_columns(_video=pl.col("video") if video_of(table) else pl.lit(""), _frame=frame)


def _checklist(explanation: ExplanationData) -> pl.DataFrame:
    """Switches first, then the longest misses, and of equals one for each object in turn."""
    table = explanation.checklist
    table = table.select(*PLACE, "gt", *video_of(table), "first", "last", "kind", "previous", "pred")
    turn = pl.int_range(pl.len()).over(*PLACE, "gt", "kind")
    table = _leading_to(table, "first").with_row_index("_order")
    return table.sort(pl.col("kind") != "switch", pl.col("first") - pl.col("last"), turn, maintain_order=True)


def _events(explanation: ExplanationData) -> pl.DataFrame:
    """Switches first, then the longest runs of each kind in turn."""
    runs = explanation.event_runs(explanation.events)
    place = [*PLACE, *video_of(runs)]
    rank = pl.col("length").rank("ordinal", descending=True).over(*PLACE, "kind")
    runs = runs.sort(pl.col("kind") != "switch", rank, maintain_order=True)
    return _leading_to(
        runs.select(*place, "first", "last", "kind", "gt", "previous", "pred", _order="start"), "first"
    )


def _objects(explanation: ExplanationData) -> pl.DataFrame:
    covers = _leading_to(explanation.timeline, "first")
    lives = covers.group_by(*PLACE, "gt").agg(pl.col(_LEAD).first(), _last_video=pl.col("_video").last())
    objects = explanation.tracks.join(lives, on=[*PLACE, "gt"], maintain_order="left")
    span = [pl.col("first", "last")]
    if video_of(covers):
        ends = {"from": ("_video", "first"), "to": ("_last_video", "last")}
        span = [pl.concat_str(*columns, separator=" ").alias(end) for end, columns in ends.items()]
    return objects.select(*PLACE, "gt", *span, "misses", "switches", "HOTA_lost", *_LEAD)


def _pairing(explanation: ExplanationData) -> pl.DataFrame:
    """Each pair leads to its first match by CLEAR, or else to the first frame in which it could have matched."""

    def first_overlaps(part: AnalysedPart) -> dict[str, Any]:
        details, pairs = part.details, part.details.overlaps
        names = {"gt": named(details.gt.names, pairs.gt), "pred": named(details.pred.names, pairs.pred)}
        return names | own_frames(part, details.frames[pairs.first_step])

    matched = _leading_to(explanation.timeline, "first").select(*_PAIR, *_LEAD)
    overlapping = _leading_to(gathered(explanation.parts, first_overlaps), "frame").select(*_PAIR, *_LEAD)
    pairs = explanation.pairing.sort("matches", descending=True, maintain_order=True)
    return _at_first_of(pl.concat([matched, overlapping]), pairs)


def _associations(explanation: ExplanationData) -> pl.DataFrame:
    """Each pair leads to its first match by HOTA."""
    matched = _leading_to(explanation.gt_rows.with_columns(pred="hota"), "frame")
    return _at_first_of(matched, explanation.associations.sort("TPA", descending=True, maintain_order=True))


def _at_first_of(meetings: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    firsts = meetings.group_by(*_PAIR).agg(pl.col(_LEAD).first())
    return pairs.join(firsts, on=_PAIR, maintain_order="left")
