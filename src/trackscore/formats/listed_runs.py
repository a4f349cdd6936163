"""More lines of the table of formats."""

from trackscore.formats.declaration import Format
from trackscore.formats.tools import deepstream, labels_with_ids, one_frame, ultralytics

FORMATS: tuple[Format, ...] = (
    deepstream.DEEPSTREAM,
    labels_with_ids.LABELS_WITH_IDS,
    *ultralytics.BY_MODEL,
    one_frame.ONE_FRAME,
)
