"""The table of options. Its order is that in which they adjust and filter rows, and stand in the signature."""

from typing import Any

from trackscore.protocols.options import (
    cameras,
    classes,
    filters,
    general,
    matching,
    nodes,
    placing,
    reading,
    running,
    timing,
)
from trackscore.protocols.options.declaration import Option

OPTIONS: dict[str, Option[Any]] = {
    option.name: option
    for option in (
        general.PROTOCOL,
        general.METRICS,
        matching.THRESHOLD,
        matching.ALPHAS,
        classes.CLASSES,
        classes.GT_CLASSES,
        classes.PRED_CLASSES,
        general.BY_CLASS,
        filters.FRAMES,
        filters.MIN_SCORE,
        filters.MIN_VISIBILITY,
        filters.REGION,
        filters.IGNORE_REGION,
        cameras.ROIS,
        matching.SIMILARITY,
        matching.RADIUS,
        matching.SIGMA,
        matching.NODES,
        nodes.MIN_NODE_SCORE,
        reading.GT_FORMAT,
        reading.PRED_FORMAT,
        reading.COLUMNS,
        reading.GT_COLUMNS,
        reading.PRED_COLUMNS,
        reading.DUPLICATES,
        matching.IDENTITIES,
        placing.GT_BOXES,
        placing.PRED_BOXES,
        placing.IMAGE_SIZE,
        placing.PRED_SCALE,
        timing.PRED_FRAME_SCALE,
        timing.PRED_FRAME_OFFSET,
        general.FPS,
        general.SEQUENCES,
        general.MISSING,
        running.STRICT,
        running.ALLOW,
        running.JOBS,
    )
}
