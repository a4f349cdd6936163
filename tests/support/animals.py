"""Seeded animals with skeletons, and the dense similarities that the kernels must equal."""

import numpy as np

import trackscore as ts
from support import oracle

NODES = ("head", "thorax", "abdomen", "left wing", "right wing")


def animals(seed, *, frames=30, count=5, dimensions=2, dtype=np.float64) -> tuple[ts.Tracks, ts.Tracks]:
    """Ground truth, and a tracker with jitter, missing nodes, misses and switches. Some poses have one node."""
    rng = np.random.default_rng(seed)
    frame, animal = np.divmod(np.arange(frames * count), count)
    path = rng.uniform(0, 120, (count, dimensions)) + rng.normal(0, 3, (frames, count, dimensions)).cumsum(
        axis=0
    )
    poses = path.reshape(-1, 1, dimensions) + rng.normal(0, 20, (count, len(NODES), dimensions))[animal]
    switches = (rng.random((frames, count)) < 0.05).cumsum(axis=0).ravel()

    def side(ids, jitter):
        keypoints = (poses + rng.normal(0, jitter, poses.shape)).astype(dtype)
        keypoints[rng.random(poses.shape[:2]) < 0.15] = np.nan
        keypoints[rng.random(len(poses)) < 0.05, 1:] = np.nan
        kept = rng.random(len(poses)) < 0.9
        return ts.Tracks(frame=frame[kept], id=ids[kept], keypoints=keypoints[kept], nodes=NODES)

    return side(animal, 0), side(animal + count * switches, 1.5)


def dense(gt: ts.Tracks, pred: ts.Tracks, shapes: str, similarity) -> ts.MOTSequence:
    """`similarity` is given one true and one predicted shape."""
    frames = range(min(gt.frame[0], pred.frame[0]), max(gt.frame[-1], pred.frame[-1]) + 1)
    true, predicted = (np.asarray(getattr(side, shapes), dtype=float) for side in (gt, pred))
    matrices = [
        [[similarity(a, b) for b in predicted[pred.frame == frame]] for a in true[gt.frame == frame]]
        for frame in frames
    ]
    return ts.MOTSequence(
        *([side.id[side.frame == frame] for frame in frames] for side in (gt, pred)), matrices
    )


def assert_equals_trackeval(result: ts.Result, sequence: ts.MOTSequence) -> None:
    """In every field of HOTA, CLEAR and Identity."""
    expected = oracle.score_arrays(sequence)
    ours = oracle.fields_of(next(iter(result.sequences.values())))
    oracle.assert_same_fields({name: ours[name] for name in expected}, expected)


def pose_closeness(radius):
    """The distance similarity of two poses: by the nodes visible in both, or else by each one's own."""

    def closeness(true, predicted):
        both = ~np.isnan(true + predicted).any(axis=1)
        if both.any():
            true, predicted = true[both], predicted[both]
        return max(
            0, 1 - np.linalg.norm(np.nanmean(true, axis=0) - np.nanmean(predicted, axis=0)) / (2 * radius)
        )

    return closeness
