"""A scene is one class of one sequence, with a view for each tracker. This shares out the budget and packs them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from trackscore.analysis.comparison.data import ComparisonData
from trackscore.analysis.explanation.data import ExplanationData
from trackscore.analysis.shared.request import AnalysedPart, parts_of
from trackscore.analysis.shared.tables import PLACE, named
from trackscore.evaluation.scoring import Run
from trackscore.html_report import budget
from trackscore.html_report.clock import Clock
from trackscore.html_report.player import left_out, player_data
from trackscore.html_report.player.match_radius import MatchRadius
from trackscore.html_report.player.shapes import extent_of
from trackscore.html_report.scenes import timeline
from trackscore.html_report.scenes.common_frames import on_common_frames
from trackscore.html_report.scenes.event_groups import RowGroups, row_groups
from trackscore.html_report.scenes.listings import Listing, listed_tables, listing_document
from trackscore.html_report.scenes.packing import packed
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.prepared import JoinedVideo
from trackscore.metrics.catalogue import SHORT_NAMES, field_named
from trackscore.protocols.plan import Plan
from trackscore.render.layout.grid import field_text
from trackscore.result import POOLED, all_rows
from trackscore.similarity.ground_distance import GroundDistance
from trackscore.tracks.rows import Rows
from trackscore.wording import counted

Place = tuple[str, str]  # a sequence and a class

_SCORES_SHOWN = ("HOTA", "MOTA", "IDF1", "IDSW", "CLR_FP", "CLR_FN")


@immutable_value
class Stage:
    trackers: list[str]
    scenes: dict[Place, str]  # packed
    casts: dict[Place, list[int]]  # which of the trackers each scene has
    notes: list[str]  # on what was left out


@immutable
class _View:
    part: AnalysedPart
    fields: dict[str, Any]
    runs: pl.DataFrame
    tables: dict[str, Listing]  # by title
    groups: RowGroups
    layers: list[left_out.Layer]


@immutable_value
class _Share:
    """Of the budget, for one scene."""

    coordinates: int
    ids: int
    runs: int  # in each view
    rows: int  # in each table
    left_out: int  # coordinates in each view


def staged(run: Run, explanations: Mapping[str, ExplanationData], comparison: ComparisonData | None) -> Stage:
    parts: dict[Place, dict[str, AnalysedPart]] = {}
    for tracker in explanations:
        for part in parts_of(run, tracker):
            parts.setdefault((part.sequence, part.label), {})[tracker] = part
    places = _worst_places(parts, max(1, budget.VIEWS // len(explanations)))
    scenes: dict[Place, dict[str, _View]] = {place: {} for place in places}
    compared = comparison.result.sequences if comparison else {}
    for tracker, explanation in explanations.items():
        own = [parts[place][tracker] for place in places if tracker in parts[place]]
        for view in _views(own, explanation, listed_tables(explanation, comparison, tracker)):
            scenes[view.part.sequence, view.part.label][tracker] = view
            if view.part.sequence not in compared:
                view.tables.pop("Changes", None)

    casts = [list(parts[place].values()) for place in places]
    views = [view for scene in scenes.values() for view in scene.values()]
    coordinates = budget.fair_shares(list(map(player_data.coordinate_count, casts)), budget.COORDINATES)
    ids = budget.fair_shares(list(map(player_data.id_count, casts)), budget.NAMES)
    most_runs = max(budget.fair_shares([view.runs.height for view in views], budget.TIMELINE_RUNS))
    heights = [table.rows.height for view in views for table in view.tables.values()]
    most_rows = max(budget.fair_shares(heights, budget.TABLE_ROWS))
    unscored = [left_out.layer_coordinates(view.layers) for view in views]
    most_left_out = max(budget.fair_shares(unscored, budget.LEFT_OUT_COORDINATES))

    packs, thinned = {}, 0
    for at, (place, scene) in enumerate(scenes.items()):
        share = _Share(coordinates[at], ids[at], most_runs, most_rows, most_left_out)
        document = _document(scene, list(explanations), share, run.plan)
        packs[place] = packed(document)
        thinned += document["clock"]["kept"] is not None
    trackers = list(explanations)
    numbers = {place: list(map(trackers.index, scene)) for place, scene in scenes.items()}
    return Stage(trackers, packs, numbers, _notes(len(parts), len(places), thinned))


def _worst_places(parts: Mapping[Place, Mapping[str, AnalysedPart]], most: int) -> list[Place]:
    def errors(place: Place) -> int:
        by_tracker = (player_data.error_frames(part.details) for part in parts[place].values())
        return sum(len(frames) for each in by_tracker for frames in each.values())

    worst = set(sorted(parts, key=errors, reverse=True)[:most])
    return [place for place in parts if place in worst]


def _views(
    parts: Sequence[AnalysedPart], explanation: ExplanationData, tables: dict[str, Listing]
) -> Iterator[_View]:
    rows = all_rows(explanation.result)
    fields = {(row.sequence, row.label): row.fields for row in rows if row.class_kind != POOLED}
    runs = _of_each(parts, explanation.timeline)
    split = {title: _of_each(parts, table.rows) for title, table in tables.items()}
    groups = row_groups(explanation)
    # The parts of an explanation are its own copies.
    groups_at = {(part.sequence, part.label): each for part, each in groups.items()}
    for at, part in enumerate(parts):
        place = part.sequence, part.label
        own = {title: replace(table, rows=split[title][at]) for title, table in tables.items()}
        yield _View(part, fields[place], runs[at], own, groups_at[place], left_out.layers_of(part))


def _of_each(parts: Sequence[AnalysedPart], table: pl.DataFrame) -> list[pl.DataFrame]:
    groups, empty = table.partition_by(*PLACE, as_dict=True, include_key=False), table.drop(PLACE).clear()
    # A table spells a name that is not UTF-8 in its own way.
    keys = (tuple(named([part.sequence, part.label], np.arange(2, dtype=np.int32))) for part in parts)
    return [groups.get(key, empty) for key in keys]


def _document(views: Mapping[str, _View], trackers: list[str], share: _Share, plan: Plan) -> dict[str, Any]:
    own_parts = [view.part for view in views.values()]
    pictures = {
        video: each
        for part in reversed(own_parts)
        for video, each in zip(part.video_names, part.pictures, strict=True)
    }
    parts = on_common_frames(own_parts)
    match_radius = MatchRadius.of(parts[0].measure, plan.threshold)
    sides = [rows for part in parts for rows in player_data.sides_of(part)]
    videos, radius = parts[0].videos, match_radius.radius if match_radius else 0
    clock = Clock([rows.frames() for rows in sides], videos)
    extent = extent_of(sides, radius, _image_sizes(sides, videos))
    kept = player_data.kept_positions(parts, clock, share.coordinates, share.ids)
    object_tables = [view.tables["Objects"].rows for view in views.values()]
    objects = timeline.lane_objects(object_tables, min(budget.LANES, share.runs))

    def view_document(view: _View, part: AnalysedPart) -> dict[str, Any]:
        return player_data.shapes_and_matches(part, clock, kept, extent, match_radius) | {
            "scores": {
                SHORT_NAMES.get(n, n): field_text(field_named(n), view.fields[n]) for n in _SCORES_SHOWN
            },
            "runs": timeline.lanes(view.runs, objects, clock, share.runs),
            "errors": timeline.errors_over_time(part.details, clock),
            "listings": [
                listing_document(title, table, part, view.groups, clock, share.rows)
                for title, table in view.tables.items()
            ],
            "leftOut": left_out.layers_document(view.layers, part, clock, kept, extent, share.left_out),
        }

    documents = dict(zip(views, map(view_document, views.values(), parts), strict=True))
    player_note = timeline_note = ""
    if kept is not None:
        player_note = (
            f"To bound the file's size, the player keeps only the frames around errors: {len(kept):,} of "
            f"{clock.count:,}. For more, report on less with --sequences or --frames."
        )
    if (all_objects := max(table.height for table in object_tables)) > len(objects):
        timeline_note = f"Only the {len(objects):,} worst of {all_objects:,} objects have a lane. "
    if not all(document["runs"]["complete"] for document in documents.values()):
        timeline_note += "To bound the file's size, the shortest stretches are left blank."
    return {
        "clock": clock.document(kept, pictures),
        "extent": extent.document(),
        "reach": radius / extent.step,
        "ignoresHeight": isinstance(parts[0].measure, GroundDistance),
        "regions": left_out.option_regions(plan, extent),
        "lanes": list(map(budget.short_name, objects)),
        "views": [documents.get(tracker) for tracker in trackers],
        "playerNote": player_note,
        "timelineNote": timeline_note,
    }


def _image_sizes(sides: Sequence[Rows], videos: Sequence[JoinedVideo]) -> list[tuple[float, float]]:
    """Empty unless every video has one, since the others might not fit."""
    if videos:
        sizes = [video.image_size for video in videos if video.image_size]
        return sizes if len(sizes) == len(videos) else []
    return [rows.origin.image_size for rows in sides if rows.origin.image_size][:1]


def _notes(places: int, shown: int, thinned: int) -> list[str]:
    notes = []
    if shown < places:
        notes.append(f"Of {places:,} sequences and classes, the {shown:,} with most errors can be opened.")
    if thinned:
        notes.append(
            f"A report holds at most {budget.COORDINATES:,} coordinates and {budget.NAMES:,} ids, so in "
            f"{counted(thinned, 'sequence')} the player keeps only the frames around errors. Scores cover every frame."
        )
    return notes
