"""CityFlow, the AI City Challenge's benchmark of vehicles that pass several cameras."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from trackscore.arrays import Mask
from trackscore.formats.cameras.regions import RegionImage
from trackscore.formats.cameras.text import CITYFLOW
from trackscore.protocols.benchmarks.declaration import Benchmark, CameraRows
from trackscore.protocols.rules.marking import Marked, marked
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

OUTSIDE_ROI = reason("outside-roi", "with a corner outside the region of interest")
ONE_CAMERA = reason("one-camera", "of ids that only one camera sees")
REPEATED = reason("repeated", "repeating an earlier row's camera, id and frame")
_WHITE = 255


def _marked_across(cameras: Mapping[str, CameraRows]) -> dict[str, Rows]:
    """The official script's three filters, each of which sees only what the one before has left."""
    outside = {name: _outside(each.pred, each.region) for name, each in cameras.items()}
    left = {name: each.counted & ~outside[name] for name, each in cameras.items()}
    seen = Counter(
        track
        for name, each in cameras.items()
        for track in each.pred.ids.take(np.flatnonzero(left[name])).used()
    )
    travelling = frozenset(track for track, count in seen.items() if count > 1)
    result = {}
    for name, (pred, _, _) in cameras.items():
        marks = {
            OUTSIDE_ROI: outside[name],
            ONE_CAMERA: ~pred.ids.among(travelling),
            REPEATED: _repeats(pred, left[name]),
        }
        for why, which in marks.items():
            pred = marked(pred, why, which)
        result[name] = pred
    return result


def _outside(pred: Rows, region: RegionImage | None) -> Mask:
    """Whether any corner lies on a pixel that is not white. One beyond the image does no harm."""
    if region is None or not len(pred):
        return np.zeros(len(pred), dtype=np.bool_)
    pixels, corners = region.pixels(), pred.boxes.corners
    x, y = corners[:, [0, 0, 2, 2]], corners[:, [1, 3, 1, 3]]
    dark = (x >= 0) & (x < pixels.shape[1]) & (y >= 0) & (y < pixels.shape[0])
    dark[dark] = pixels[y[dark].astype(np.int64), x[dark].astype(np.int64)] < _WHITE
    return np.any(dark, axis=1)


def _repeats(pred: Rows, among: Mask) -> Mask:
    rows = np.flatnonzero(among)
    rows = rows[np.lexsort((pred.ids.codes[rows], pred.frame[rows]))]
    repeats = np.zeros(len(pred), dtype=np.bool_)
    repeats[rows[1:]] = (np.diff(pred.frame[rows]) == 0) & (np.diff(pred.ids.codes[rows]) == 0)
    return repeats


BENCHMARKS = (
    Benchmark(
        "cityflow",
        "An id is one vehicle in all cameras. Predictions with a corner outside their camera's region of interest "
        "are set aside, then ids that only one camera sees, then repeats of an id in a frame.",
        (Marked(OUTSIDE_ROI), Marked(ONE_CAMERA), Marked(REPEATED)),
        "vehicle",
        formats=(CITYFLOW.name,),
        text_format=CITYFLOW.name,
        defaults={"similarity": "iou", "identities": "global", "missing": "empty"},
        metric_defaults=("clear:matching=motmetrics",),
        quirks=("roi-on-predictions", "one-camera-ids-dropped", "first-repeat-kept"),
        digest_parts=("region-of-interest",),
        across_cameras=_marked_across,
    ),
)
