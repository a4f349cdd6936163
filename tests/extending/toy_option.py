"""An option: `--min-height`."""

from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import Filter, Option
from trackscore.tracks.reasons import reason


def too_short(rows, gt, plan):
    return None if plan[MIN_HEIGHT] is None else rows.boxes.xywh[:, 3] < plan[MIN_HEIGHT]


MIN_HEIGHT = Option(
    "min_height",
    "PIXELS",
    "Leave out shorter boxes.",
    parse=values.positive,
    default=None,
    key="height",
    filter=Filter(reason("min-height", "under --min-height"), too_short),
)
