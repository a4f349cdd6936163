"""A scene in quick motion, and what trackers on other clocks make of it. Rows are MOTChallenge's."""

import numpy as np

from support.scenes import FRAME, ID, Scene


def runners(seed=0, *, frames=60, objects=4):
    """Each object swings in a lane of its own, so that no two frames look alike."""
    rng, (frame, lane) = np.random.default_rng(seed), np.divmod(np.arange(frames * objects), objects)
    left = 400 + 3 * frame + 200 * np.sin(frame * rng.uniform(0.04, 0.09, objects)[lane] + lane)
    sizes = np.tile([40, 80, 1, 1, 1], (len(frame), 1))
    return np.column_stack([frame + 1, lane + 1, left.round(1), 100 * lane + 10, sizes])


def shifted(rows, frames):
    return renumbered(rows, rows[:, FRAME] + frames)


def renumbered(rows, frames):
    rows = rows.copy()
    rows[:, FRAME] = frames
    return rows


def resampled(rows, scale, *, skip=0, start=1):
    """Every `scale`-th picture after the first `skip`, numbered from `start`."""
    seen = np.floor(np.arange(rows[:, FRAME].max() / scale + 1) * scale + 0.5) + 1 + skip
    return np.vstack([renumbered(rows[rows[:, FRAME] == frame], start + at) for at, frame in enumerate(seen)])


def backwards(rows):
    return renumbered(rows, rows[:, FRAME].max() + 1 - rows[:, FRAME])


def with_new_ids(rows):
    rows = rows.copy()
    rows[:, ID] += 1000
    return rows


def as_cvat(rows, size):
    """A task of `size` frames. The rows count from 1, and the XML from 0."""
    tracks = [
        f'<track id="{track:.0f}" label="1">'
        + "".join(
            f'<box frame="{frame - 1:.0f}" xtl="{x}" ytl="{y}" xbr="{x + w}" ybr="{y + h}" outside="0"/>'
            for frame, _, x, y, w, h in rows[rows[:, ID] == track, :6].tolist()
        )
        + "</track>"
        for track in np.unique(rows[:, ID])
    ]
    return f"<annotations><meta><task><size>{size}</size></task></meta>{''.join(tracks)}</annotations>"


def written(folder, gt, pred):
    return Scene(gt, pred, 0).write(folder)
