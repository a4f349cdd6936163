"""Several videos as one sequence, in which an id is the same animal or person throughout."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.matching.graph import Edges, Graph, Side, offsets
from trackscore.matching.prepared import JoinedVideo, Prepared, Timeline
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def join_videos(videos: Mapping[str, Prepared]) -> Prepared:
    """Frames are shifted so that each video follows the last, after one empty timestep at which CLEAR resets."""
    parts = list(videos.values())
    marks, frames, start = [], [], 0
    for name, part in videos.items():
        own = part.timeline.frames
        first, last = (int(own[0]), int(own[-1])) if len(own) else (0, 0)
        marks.append(JoinedVideo(name, start, start + 1 - first, part.gt.origin.image_size))
        start += last - first + 2
        if start >= limits.FRAME:
            raise InputError("--identities global: the videos span more than 2^62 frames in all.")
        frames.append(np.concatenate([[marks[-1].start], own + marks[-1].shift]))
    resets = tuple(offsets(np.array([len(each) for each in frames]))[:-1].tolist())
    before = [0, *accumulate(part.timeline.length for part in parts)]
    own_places = [part.timeline.places for part in parts]
    places = np.concatenate(
        [np.append([0], own) + at for own, at in zip(own_places, before, strict=False) if own is not None]
    )
    rates = {part.timeline.frame_rate for part in parts}
    timeline = Timeline(
        np.concatenate(frames),
        before[-1],
        rates.pop() if len(rates) == 1 else None,
        resets,
        tuple(marks),
        places,
    )
    gt, pred = (_rows([getattr(part, side) for part in parts], marks) for side in ("gt", "pred"))
    gt_side, pred_side = (
        Side.of(rows.starts(timeline.frames), rows.ids.codes, len(rows.ids.values)) for rows in (gt, pred)
    )
    return Prepared(
        Graph(gt_side, pred_side, _edges([part.graph for part in parts])),
        timeline,
        gt,
        pred,
        parts[0].measure,
        parts[0].named,
        parts[0].label,
    )


def _rows(parts: list[Rows], marks: list[JoinedVideo]) -> Rows:
    used = [rows for rows in parts if len(rows)] or parts[:1]
    if len({rows.geometry.kind for rows in used}) > 1:
        raise InputError("--identities global: the videos hold different kinds of shapes.")
    scored = all(rows.score is not None for rows in used)
    labelled = all(rows.labels is not None for rows in used)
    return Rows(
        frame=np.concatenate([rows.frame + mark.shift for rows, mark in zip(parts, marks, strict=True)]),
        ids=_names([rows.ids for rows in parts]),
        geometry=joined_geometry([rows.geometry for rows in used]),
        source_line=np.concatenate([rows.source_line for rows in parts]),
        origin=replace(used[0].origin, length=None),
        score=np.concatenate([rows.score for rows in used if rows.score is not None]) if scored else None,
        labels=_names([rows.labels for rows in used if rows.labels]) if labelled else None,
        flags=_common_columns([rows.flags for rows in used]),
        attributes=_common_columns([rows.attributes for rows in used]),
    )


def _common_columns(parts: list[Mapping[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    names = [name for name in parts[0] if all(name in part for part in parts)]
    return {name: np.concatenate([part[name] for part in parts]) for name in names}


def joined_geometry(parts: list[Geometry]) -> Geometry:
    """By halves, so that many videos are not copied many times."""
    half = len(parts) // 2
    return joined_geometry(parts[:half]).joined(joined_geometry(parts[half:])) if half else parts[0]


def _names(parts: list[Names]) -> Names:
    merged = Names.of(np.array([text for names in parts for text in names.texts()], dtype=object))
    starts = offsets(np.array([len(names.values) for names in parts]))
    codes: list[Index] = [
        np.append(merged.codes[start:end], np.int32(-1))[names.codes]
        for (start, end), names in zip(pairwise(starts), parts, strict=True)
    ]
    return Names(np.concatenate(codes), merged.values)


def _edges(graphs: list[Graph]) -> Edges:
    limits.refuse_past(
        limits.OVERLAPPING_PAIRS,
        sum(len(graph.edges.pred_row) for graph in graphs),
        "overlapping pairs",
        "The videos",
    )
    first_rows = offsets(np.array([len(graph.pred) for graph in graphs]))
    return Edges(
        offsets(np.concatenate([np.diff(graph.edges.indptr) for graph in graphs])),
        np.concatenate(
            [graph.edges.pred_row + first for graph, first in zip(graphs, first_rows, strict=False)]
        ),
        np.concatenate([graph.edges.similarity for graph in graphs]),
    )
