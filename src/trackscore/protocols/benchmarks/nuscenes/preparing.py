"""What the devkit does to both sides before it matches: it filters boxes, averages scores and fills gaps."""

from collections import Counter
from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats, Mask
from trackscore.errors import InputError
from trackscore.formats.nuscenes.facts import DRIVE, POINTS, Drive
from trackscore.protocols.benchmarks.nuscenes.whole_tracks import with_gaps_filled, with_mean_scores
from trackscore.protocols.rules.common import require_classes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.wording import listed, quoted

# In metres from the vehicle.
RANGES = {"bicycle": 40, "bus": 50, "car": 50, "motorcycle": 40, "pedestrian": 40, "trailer": 50, "truck": 50}
MOST_BOXES = 500  # in one sample
_CYCLES = frozenset({"bicycle", "motorcycle"})
_PREPARED = "prepared"  # a key of `Origin.facts`
_NO_SAMPLE = reason("no-sample", "in frames that the scene lacks")
_OUT_OF_RANGE = reason("out-of-range", "beyond their class's range")
_NO_POINTS = reason("no-points", "without lidar or radar points")
_IN_RACK = reason("in-rack", "in a bicycle rack")


def prepared_if_named(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """A track spans classes, so choosing some classes first would change its score and its gaps.

    A side with other names for its classes must wait until they are renamed.
    """
    drive = _drive_of(gt)
    gt, pred = (
        _prepared(rows, drive) if rows.labels and rows.labels.among(frozenset(RANGES)).all() else rows
        for rows in (gt, pred)
    )
    return gt, pred


def prepared(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    drive = _drive_of(gt)
    return _prepared(gt, drive), _prepared(pred, drive)


def _drive_of(gt: Rows) -> Drive:
    if DRIVE not in gt.origin.facts:
        raise InputError(
            f"{gt.origin.name}: the nuscenes protocol needs the data set's tables as the ground truth, since they "
            "tell where the vehicle is. Give their folder, such as v1.0-trainval. For AMOTA on your own data use "
            "--protocol plain --metrics amota --similarity ground-distance."
        )
    return gt.origin.facts[DRIVE]


def _prepared(rows: Rows, drive: Drive) -> Rows:
    if _PREPARED in rows.origin.facts or not len(rows):
        return rows
    _refuse_unfit(rows)
    skipped = Counter(dict(rows.origin.skipped))

    def without(which: Mask, why: str) -> Rows:
        skipped[why] += int(np.count_nonzero(which))
        return rows.where(~which)

    rows = without((rows.frame < 0) | (rows.frame >= len(drive.ego)), _NO_SAMPLE)
    assert rows.labels
    ranges = np.array([RANGES.get(name, 0) for name in rows.labels.texts()])
    rows = without(_ego_distances(rows, drive) >= ranges[rows.labels.codes], _OUT_OF_RANGE)
    if POINTS in rows.flags:
        rows = without(rows.flags[POINTS] == 0, _NO_POINTS)
    rows = without(_in_racks(rows, drive), _IN_RACK)
    rows = with_gaps_filled(with_mean_scores(rows), drive.timestamps)
    origin = replace(
        rows.origin, skipped=tuple((+skipped).items()), facts={**rows.origin.facts, _PREPARED: True}
    )
    return replace(
        rows, origin=origin, attributes={**rows.attributes, "ego_distance": _ego_distances(rows, drive)}
    )


def _refuse_unfit(rows: Rows) -> None:
    if not isinstance(rows.geometry, Boxes3D | Points) or rows.geometry.centres.shape[1] != 3:
        raise InputError(
            f"{rows.origin.name}: the nuscenes protocol needs 3D boxes, or positions with x, y and z, in the map's "
            f"coordinates; but this holds {rows.geometry.kind} in two dimensions."
        )
    require_classes(rows, "nuscenes", frozenset(RANGES), f"one of its classes ({listed(RANGES, last='or')})")
    starts = rows.starts(rows.frames())
    if (sizes := np.diff(starts)).max() > MOST_BOXES and DRIVE not in rows.origin.facts:
        raise InputError(
            f"{rows.at(int(starts[sizes.argmax()]))}: there are {sizes.max():,} boxes, but nuScenes allows "
            f"{MOST_BOXES} in a sample. Keep those with the highest scores."
        )
    if repeat := first_repeat(rows.frame, rows.ids):
        raise InputError(
            f"{rows.at(*repeat)}: id {quoted(rows.ids.text(repeat[0]))} is on boxes of two classes. nuScenes takes "
            "an id for one track whatever its class, and would mix their scores. Give each track an id of its own, "
            "such as car-1 and truck-1."
        )


def _ego_distances(rows: Rows, drive: Drive) -> Floats:
    return np.sqrt(((rows.geometry.centres[:, :2] - drive.ego[rows.frame]) ** 2).sum(axis=1))


def _in_racks(rows: Rows, drive: Drive) -> Mask:
    assert rows.labels
    inside, cycles = np.zeros(len(rows), dtype=np.bool_), np.flatnonzero(rows.labels.among(_CYCLES))
    frames, centres = rows.frame[cycles], rows.geometry.centres
    for frame, rack in zip(drive.rack_frame.tolist(), drive.racks, strict=True):
        if len(near := cycles[frames == frame]):
            inside[near] |= _within(rack, centres[near])
    return inside


def _within(box: Floats, positions: Floats) -> Mask:
    """Its faces included. Positions are measured from a corner, as the devkit does, so that they round alike."""
    w, x, y, z = box[6:] / (np.linalg.norm(box[6:]) or 1)
    axes = np.array(
        [
            [w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)],
            [2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)],
            [2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z],
        ]
    )
    half = box[[4, 3, 5]] / 2
    corner = half @ axes + box[:3]
    edges = (half * (1 - 2 * np.eye(3))) @ axes + box[:3] - corner
    along = (positions - corner) @ edges.T
    return ((along >= 0) & (along <= (edges * edges).sum(axis=1))).all(axis=1)
