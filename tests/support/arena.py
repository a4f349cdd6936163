"""Animals that walk in straight lines, in every geometry, for tests to damage in known ways."""

import numpy as np

import trackscore as ts

GEOMETRIES = ("xywh", "points", "keypoints", "boxes3d", "masks")


def walk(track, start, velocity=(1, 0), frames=range(1, 81), size=10):
    """Rows of frame, id, x, y and size. `start` is the place in frame 0."""
    return [(frame, track, *(np.add(start, np.multiply(frame, velocity))), size) for frame in frames]


def renamed(rows, names, since):
    return [
        (frame, names.get(track, track) if frame >= since else track, *rest) for frame, track, *rest in rows
    ]


def tracks_of(rows, geometry="xywh", unit=1, stride=1, **more):
    frame, ids, *numbers = zip(*rows, strict=True)
    x, y, size = unit * np.array(numbers, dtype=float)
    shapes = {
        "xywh": lambda: np.c_[x - size / 2, y - size / 2, size, size],
        "points": lambda: np.c_[x, y],
        "keypoints": lambda: np.c_[x, y][:, None] + size[:, None, None] * [[-0.5, -0.5], [0.5, 0.5], [0, 0]],
        "boxes3d": lambda: np.c_[x, y, 0 * x, size, size, size, 0 * x],
        "masks": lambda: [_square(*each) for each in zip(x, y, size, strict=True)],
    }
    return ts.Tracks(frame=stride * np.array(frame), id=ids, **{geometry: shapes[geometry]()}, **more)


def _square(x, y, size):
    mask = np.zeros((130, 130), dtype=bool)
    mask[round(y - size / 2) : round(y + size / 2), round(x - size / 2) : round(x + size / 2)] = True
    return mask


def apart():
    return walk("a", (10, 20)) + walk("b", (10, 100))


def crossing():
    """The two are in one place in frame 40."""
    return walk("a", (20, 20), (1, 1)) + walk("b", (20, 100), (1, -1))
