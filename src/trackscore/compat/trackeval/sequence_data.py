"""Between the core's sparse `Prepared` and the dict of dense lists that TrackEval's metrics are given."""

from collections import Counter, UserDict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from trackscore.arrays import Floats, Index
from trackscore.compat.trackeval.config import TrackEvalException
from trackscore.matching.graph import Graph, Side
from trackscore.matching.prepared import Prepared, View
from trackscore.matching.sequence import MOTSequence, prepare
from trackscore.metrics.jf.family import outside_void
from trackscore.protocols.rules.context import RuleContext
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.masks import MaskIoU
from trackscore.tracks.building import build_rows, no_rows
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows

# One class of one sequence, in whichever view a metric declares.
ClassViews: TypeAlias = Callable[[View], Prepared]


class SequenceData(UserDict[str, Any]):
    """TrackEval's dict, filled only once someone looks into it: our own metrics never need to."""

    def __init__(self, views: ClassViews, name: str) -> None:
        self.views, self._name = views, name

    @cached_property
    def data(self) -> dict[str, Any]:  # type: ignore[override]
        return _dense(self.views(View.ONE_CLASS)) | {"seq": self._name}

    def copy(self) -> dict[str, Any]:  # type: ignore[override]
        return dict(self)

    # UserDict's own would build another of this class.
    __copy__ = copy  # type: ignore[assignment]

    def __or__(self, other: Any) -> Any:
        return {**self, **other}


def untouched(data: Mapping[str, Any]) -> Prepared | None:
    """The sequence behind a dict that cannot have been edited."""
    return data.views(View.ONE_CLASS) if isinstance(data, SequenceData) and "data" not in vars(data) else None


def from_frames(data: Mapping[str, Any], shapes: str | None = None) -> Prepared:
    """With `shapes`, the boxes or masks are read as well as the ids and similarities."""
    prepared = prepare(
        MOTSequence(data["gt_ids"], data["tracker_ids"], data["similarity_scores"], copy=False)
    )
    if shapes is None:
        return prepared
    gt, pred = _with_shapes(prepared.gt, data, "gt_dets", shapes), prepared.pred
    if shapes != "masks":
        return replace(prepared, gt=gt)
    return replace(prepared, gt=gt, pred=_with_shapes(pred, data, "tracker_dets", shapes), measure=MaskIoU())


def from_tracks(data: Mapping[str, Any]) -> Prepared:
    """From the whole tracks that Track mAP is given. Each predicted one scores minus its place in the list."""
    forms: dict[str, str] = {"mask": "masks", "xywh": "xywh", "x0y0x1y1": "xyxy"}
    form = data.get("boxformat", "xywh") if data["iou_type"] == "bbox" else data["iou_type"]
    if form not in forms:
        raise TrackEvalException(f"TrackMAP knows no iou_type or boxformat {form!r}.")
    marks = {
        "gt": {"crowd": data.get("gt_track_iscrowd") or False},
        "dt": {
            "not-exhaustive": data.get("not_exhaustively_labeled", False),
            # TrackEval notes a match by the track's id, and takes 0 for none.
            "leaves-free": np.asarray(data["dt_track_ids"]) <= 0,
        },
    }
    blank = _blank_mask([*data["gt_tracks"], *data["dt_tracks"]]) if form == "mask" else [0, 0, 0, 0]
    gt, pred = (_track_rows(data, side, forms[form], blank, marks[side]) for side in marks)
    context = RuleContext(gt, pred, MaskIoU() if form == "mask" else BoxIoU(), Counter())
    return context.prepared(context.frames)


def empty_sequence(length: int) -> ClassViews:
    nothing = no_rows(Origin("an absent class"))
    sequence = RuleContext(nothing, nothing, BoxIoU(), Counter()).prepared(range(length))
    return partial(_in_every_view, sequence)


def _in_every_view(sequence: Prepared, view: View) -> Prepared:
    return sequence


def _with_shapes(rows: Rows, data: Mapping[str, Any], key: str, form: str) -> Rows:
    shapes = [shape for frame in data[key] for shape in frame]
    built = build_rows(Origin(key), frame=rows.frame, ids=rows.ids.codes, shapes=shapes, form=form)
    return replace(rows, geometry=built.geometry)


def _blank_mask(tracks: list[Mapping[int, Any]]) -> dict[str, Any]:
    height, width = next((mask["size"] for track in tracks for mask in track.values() if mask), (1, 1))
    return {"size": [height, width], "counts": [height * width]}


def _track_rows(data: Mapping[str, Any], side: str, form: str, blank: Any, marks: dict[str, Any]) -> Rows:
    tracks = data[f"{side}_tracks"]
    # YouTube-VIS has None where the object is out of sight. A track that is never seen is still missed, or false.
    seen = [{image: shape for image, shape in track.items() if shape is not None} for track in tracks]
    held = [
        (image, at, shape) for at, track in enumerate(seen) for image, shape in (track or {0: blank}).items()
    ]
    images, ids, shapes = ([row[column] for row in held] for column in range(3))
    rows = build_rows(Origin(f"{side}_tracks"), frame=images, ids=ids, shapes=shapes, form=form)
    track = np.array(ids, dtype=np.int64)[rows.source_line]
    by_track = marks | {"area": data.get(f"{side}_track_areas", np.nan)}
    attributes = {name: np.broadcast_to(values, len(tracks))[track] for name, values in by_track.items()}
    return replace(rows, score=-track.astype(np.float64), flags=attributes)


def _dense(sequence: Prepared) -> dict[str, Any]:
    graph, timeline = sequence.graph, sequence.timeline
    places = np.arange(len(timeline.frames)) if timeline.places is None else timeline.places
    steps = places.searchsorted(np.arange(timeline.length + 1))
    gt_starts, pred_starts = graph.gt.starts[steps], graph.pred.starts[steps]
    scores = np.ones(len(sequence.pred)) if sequence.pred.score is None else sequence.pred.score
    return {
        **_dense_side("gt", sequence.gt, graph.gt, gt_starts),
        **_dense_side("tracker", outside_void(sequence.pred), graph.pred, pred_starts),
        "tracker_confidences": _by_frame(scores, pred_starts),
        "similarity_scores": _matrices(graph, gt_starts, pred_starts),
        "num_timesteps": timeline.length,
    }


def _dense_side(name: str, rows: Rows, side: Side, starts: Index) -> dict[str, Any]:
    used, ids = np.unique(side.track, return_inverse=True)
    shapes = rows.geometry.values if isinstance(rows.geometry, Boxes) else rows.geometry.given()
    return {
        f"{name}_ids": _by_frame(ids, starts),
        f"{name}_dets": _by_frame(shapes, starts),
        f"num_{name}_ids": len(used),
        f"num_{name}_dets": len(ids),
    }


def _by_frame(column: Any, starts: Index) -> list[Any]:
    # Copies, since the ground truth's columns serve the next tracker too.
    return [column[start:stop].copy() for start, stop in pairwise(starts)]


def _matrices(graph: Graph, gt_starts: Index, pred_starts: Index) -> list[Floats]:
    edges, gt_row, matrices = graph.edges, graph.edges.gt_row(), []
    for (top, bottom), (left, right) in zip(pairwise(gt_starts), pairwise(pred_starts), strict=True):
        matrix = np.zeros((bottom - top, right - left), order="F" if np.any(graph.column_major) else "C")
        cells = slice(edges.indptr[top], edges.indptr[bottom])
        matrix[gt_row[cells] - top, edges.pred_row[cells] - left] = edges.similarity[cells]
        matrices.append(matrix)
    return matrices
