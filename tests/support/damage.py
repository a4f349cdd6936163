"""Predictions made from ground truth by one known kind of damage. Rows are frame, id, x, y, w, h."""

import numpy as np

import trackscore as ts


def as_tracks(rows, **columns):
    return ts.Tracks(frame=rows[:, 0], id=rows[:, 1], xywh=rows[:, 2:6], **columns)


def crowd(seed, frames=60, objects=12):
    """People who walk, each in a lane of their own, and who enter and leave at different times."""
    rng = np.random.default_rng(seed)
    frame, person = np.divmod(np.arange(frames * objects), objects)
    size, pace = rng.uniform((30, 60), (50, 120), (objects, 2)), rng.normal(0, 2, objects)
    rows = np.column_stack([frame + 1, person + 1, 500 + pace[person] * frame, 200 * person, size[person]])
    enters, leaves = rng.integers(0, frames // 6, (2, objects))
    return rows[(frame >= enters[person]) & (frame < frames - leaves[person])]


def _some_ids(rows, rng, amount):
    """An even number of the tracks that run through the busiest frame, and that frame."""
    frames, counts = np.unique(rows[:, 0], return_counts=True)
    busiest = np.median(frames[counts == counts.max()]).astype(int)
    ids = rng.permutation(rows[rows[:, 0] == busiest, 1])
    return ids[: 2 * max(1, round(amount * len(ids) / 2))], busiest


def swaps(rows, rng, amount):
    (ids, frame), damaged = _some_ids(rows, rng, amount), rows.copy()
    for old, new in zip(ids, ids[::-1], strict=True):
        damaged[(rows[:, 1] == old) & (rows[:, 0] >= frame), 1] = new
    return damaged


def splits(rows, rng, amount):
    (ids, frame), damaged = _some_ids(rows, rng, amount), rows.copy()
    damaged[np.isin(rows[:, 1], ids) & (rows[:, 0] >= frame), 1] += rows[:, 1].max() + 1
    return damaged


def dropped(rows, rng, amount):
    return rows[rng.random(len(rows)) > amount / 2]


def ghosts(rows, rng, amount):
    more = rows[rng.random(len(rows)) < amount]
    more[:, 1:3] += rows[:, 1].max() + 1, 10_000
    return np.vstack([rows, more])


def duplicates(rows, rng, amount):
    # Only where the track has begun, so that CLEAR stays with it.
    begun = np.ones(len(rows), dtype=bool)
    begun[np.unique(rows[:, 1], return_index=True)[1]] = False
    more = rows[begun & (rng.random(len(rows)) < amount)]
    more[:, 1] += rows[:, 1].max() + 1
    more[:, 2] += 0.02 * more[:, 4]
    return np.vstack([rows, more])


def shrunken(rows, rng, amount):
    damaged = rows.copy()
    damaged[rng.random(len(rows)) < amount * 0.6, 5] *= 0.45
    return damaged


def jitter(rows, rng, amount):
    damaged = rows.copy()
    damaged[:, 2:4] += rows[:, 4:6] * rng.uniform(-0.25, 0.25, (len(rows), 2)) * amount
    return damaged
