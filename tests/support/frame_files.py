"""A scene, and the folders that trackers write of it."""

import numpy as np

import trackscore as ts

SIZE = (1280, 800)
IMAGE = {"image_size": SIZE}


def scene(frames=12, tracks=(1, 2, 7)):
    """Frame, id, left, top, width and height."""
    return [
        (frame, track, 90 + 310 * at + 3 * frame, 420 - 130 * at + frame, 61 + 20 * at, 150)
        for frame in range(1, frames + 1)
        for at, track in enumerate(tracks)
    ]


def truth(rows, **shapes):
    table = np.array(rows)
    return ts.Tracks(frame=table[:, 0], id=table[:, 1], **(shapes or {"xywh": table[:, 2:]}))


def mot_text(rows):
    return "".join(",".join(map(str, row)) + ",1,1,1\n" for row in rows)


def centred(row):
    left, top, width, height = row[2:]
    return list(np.divide([left + width / 2, top + height / 2, width, height], SIZE * 2))


def nodes(row, count):
    return row[2:4] + row[4:] * np.random.default_rng(row[:2]).random((count, 2))


def write_frames(folder, rows, line, name="yard_{}.txt"):
    folder.mkdir(parents=True, exist_ok=True)
    for row in rows:
        with (folder / name.format(row[0])).open("a", encoding="utf-8") as file:
            file.write(line(row) + "\n")
    return folder


def save_txt(folder, rows, shape=centred, conf=False, untracked=(), name="yard_{}.txt"):
    """As Ultralytics does. The frames in `untracked` have no ids."""

    def line(row):
        cells = [0, *shape(row)]
        if conf:
            cells.append(0.75)
        if row[0] not in untracked:
            cells.append(row[1])
        return " ".join(f"{cell:g}" for cell in cells)

    return write_frames(folder, rows, line, name)


def pose(count, numbers):
    def shape(row):
        confidence = np.random.default_rng(row[0]).uniform(0.3, 1, (count, 1))
        return [*centred(row), *np.hstack([nodes(row, count) / SIZE, confidence])[:, :numbers].ravel()]

    return shape


def outline(row, more=None):
    """The row's box as a polygon, with some more points along its left side."""
    left, top, width, height = row[2:]
    side = [
        (left, y)
        for y in np.linspace(top, top + height, 2 + ((row[0] + row[1]) % 5 if more is None else more))
    ]
    return list((np.array([*side, (left + width, top + height), (left + width, top)]) / SIZE).ravel())
