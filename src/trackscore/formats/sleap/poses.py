"""The instances of a SLEAP project, from its objects or from the arrays that its file stores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from trackscore.arrays import Ints
from trackscore.formats.sleap.annotations import Annotations, places_in
from trackscore.tracks.geometry.poses import Skeleton

_PREDICTED = 1
_PIXEL_CENTRES_SINCE = 1.1  # earlier versions of the format put the origin at a pixel's corner


def poses_of(frames: Sequence[Any], videos: Sequence[Any]) -> Annotations:
    held = [(frame, instance) for frame in frames for instance in frame.instances]
    skeletons = list({id(instance.skeleton): instance.skeleton for _, instance in held}.values())
    kinds = places_in(skeletons, [instance.skeleton for _, instance in held])
    skeleton, places = _united(skeletons)
    shapes = np.full((len(held), len(skeleton.nodes or "?"), 2), np.nan)
    scores = np.full(shapes.shape[:2], np.nan)
    for kind, nodes in enumerate(places):
        rows = np.flatnonzero(kinds == kind)
        shapes[rows[:, None], nodes] = [held[row][1].numpy() for row in rows]
        for row in rows:
            if hasattr(held[row][1], "score"):
                scores[row, nodes] = held[row][1].points["score"]
    tracks = [instance.track or _track_of_masks(frame, instance) for frame, instance in held]
    return Annotations.of_objects(
        held, tracks, videos, shapes=shapes, form="keypoints", skeleton=skeleton, node_scores=scores
    )


def stored_poses(store: Any, videos: Ints) -> Annotations:
    """From sleap-io's `LazyDataStore`. `videos` holds the place of each stored frame's video."""
    frames, first = store.frames_data, store.frames_data["instance_id_start"].astype(np.int64)
    sizes = frames["instance_id_end"].astype(np.int64) - first
    numbers = np.repeat(first - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    instances = store.instances_data[numbers]
    predicted = instances["instance_type"] == _PREDICTED
    used = np.unique(instances["skeleton"])
    skeleton, places = _united([store.skeletons[int(kind)] for kind in used])
    shapes = np.full((len(instances), len(skeleton.nodes or "?"), 2), np.nan)
    scores = np.full(shapes.shape[:2], np.nan) if predicted.any() else None
    for kind, nodes in zip(used, places, strict=True):
        for points, among in ((store.pred_points_data, predicted), (store.points_data, ~predicted)):
            rows = np.flatnonzero(among & (instances["skeleton"] == kind))
            at = instances["point_id_start"][rows].astype(np.int64)[:, None] + np.arange(len(nodes))
            for axis, name in enumerate("xy" if len(rows) else ""):
                shapes[rows[:, None], nodes, axis] = np.where(points["visible"][at], points[name][at], np.nan)
            if scores is not None and among is predicted:
                scores[rows[:, None], nodes] = points["score"][at]
    if store.format_id < _PIXEL_CENTRES_SINCE:
        shapes -= 0.5
    row_of = np.full(len(store.instances_data) + 1, -1)
    row_of[numbers] = np.arange(len(numbers))
    return Annotations.of(
        store.tracks,
        video=np.repeat(videos, sizes),
        frame=np.repeat(frames["frame_idx"].astype(np.int64), sizes),
        track=instances["track"].astype(np.int64),
        predicted=predicted,
        source=row_of[instances["from_predicted"].astype(np.int64).clip(-1, len(row_of) - 1)],
        score=instances["score"].astype(np.float64),
        shapes=shapes,
        form="keypoints",
        skeleton=skeleton,
        node_scores=scores,
    )


def _united(skeletons: Sequence[Any]) -> tuple[Skeleton, list[Ints]]:
    """One skeleton with the nodes of all, and where each one's nodes lie in it."""
    named = [Skeleton.of(each.node_names, (), "A SLEAP skeleton").nodes or () for each in skeletons]
    nodes = list(dict.fromkeys(name for names in named for name in names))
    edges = dict.fromkeys(edge for each in skeletons for edge in each.edge_names)
    places = [np.array([nodes.index(name) for name in names], dtype=np.int64) for names in named]
    return Skeleton.of(nodes or None, edges, "A SLEAP skeleton"), places


def _track_of_masks(frame: Any, instance: Any) -> Any:
    """Tracking by masks leaves the track on them alone."""
    masks = getattr(frame, "masks", ())
    tracks = {mask.track.name: mask.track for mask in masks if mask.instance is instance and mask.track}
    return next(iter(tracks.values())) if len(tracks) == 1 else None
