"""The values of the conditions that follow from shapes and matches. Each takes a part and one of its two sides."""

from collections.abc import Sequence

import numpy as np

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.analysis.shared.tables import video_numbers
from trackscore.arrays import Floats, Ints, Mask
from trackscore.tracks.rows import Rows


def size(part: AnalysedPart, rows: Rows) -> Floats | None:
    """A prediction of another kind, or with other nodes, would be measured in another way."""
    true, shapes = part.facts.gt.geometry, rows.geometry
    alike = shapes.kind == true.kind and set(getattr(shapes, "names", ())) == set(getattr(true, "names", ()))
    return shapes.extents() if alike or not len(part.facts.gt) else None


def visibility(part: AnalysedPart, rows: Rows) -> Floats | None:
    if rows is not part.facts.gt or (labelled := rows.flags.get("visibility")) is None:
        return None
    return np.where(labelled < 0, np.nan, labelled)


def crowding(part: AnalysedPart, rows: Rows) -> Floats | None:
    return part.facts.crowding if rows is part.facts.gt else None


def nearest_distance(part: AnalysedPart, rows: Rows) -> Floats | None:
    """To another true row of the frame; NaN for one that is alone."""
    if rows is not part.facts.gt:
        return None
    from scipy.spatial import KDTree  # type: ignore[import-untyped]

    centres = np.nan_to_num(rows.geometry.centres)
    reach = 1 + 2 * float(np.linalg.norm(np.ptp(centres, axis=0)))
    # Frames lie farther apart, along one more axis, than any two rows of one frame.
    points = np.column_stack([part.details.gt.step * (2 * reach), centres])
    distance = KDTree(points).query(points, k=[2], distance_upper_bound=reach)[0][:, 0]
    return np.where(np.isinf(distance), np.nan, distance)


def speed(part: AnalysedPart, rows: Rows) -> Floats | None:
    """From the row before; for a track's first row, to the row after."""
    # A prediction's movement is mostly its jitter.
    if rows is not part.facts.gt:
        return None
    sizes = rows.geometry.extents()
    earlier, later = _neighbours(part, rows, np.ones(len(rows), dtype=np.bool_))
    centres, moved = rows.geometry.centres, np.full(len(rows), np.nan)
    steps = centres.take(later, axis=0) - centres.take(earlier, axis=0)
    rate = np.sqrt(np.einsum("ij,ij->i", steps, steps)) / (rows.frame[later] - rows.frame[earlier])
    moved[earlier] = rate
    moved[later] = rate
    # Poses of one node have no size, and their speed is a plain distance.
    if sizes is None or not sizes.any():
        return moved
    return np.divide(moved, sizes, out=np.full(len(rows), np.nan), where=sizes > 0)


def gap(part: AnalysedPart, rows: Rows) -> Floats | None:
    """For each match but an object's first in a video."""
    if rows is not part.facts.gt:
        return None
    earlier, later = _neighbours(part, rows, ~part.facts.clear.missed)
    frames = np.full(len(rows), np.nan)
    frames[later] = rows.frame[later] - rows.frame[earlier]
    return frames


def usual_stride(sides: Sequence[Rows]) -> int:
    """The step between labelled frames, which is more than 1 for sparse labels and for timestamps."""
    steps = np.concatenate([np.diff(rows.frames()) for rows in sides])
    return int(np.median(steps)) if len(steps) else 1


def _neighbours(part: AnalysedPart, rows: Rows, among: Mask) -> tuple[Ints, Ints]:
    """The pairs of these rows that follow each other in one track and one video."""
    chosen = np.flatnonzero(among)
    chosen = chosen[np.argsort(rows.ids.codes[chosen], kind="stable")]
    follows = (np.diff(rows.ids.codes[chosen]) == 0) & (np.diff(video_numbers(part, rows.frame[chosen])) == 0)
    return chosen[:-1][follows], chosen[1:][follows]
