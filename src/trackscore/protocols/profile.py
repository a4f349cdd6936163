"""`GtProfile`: all that a run needs to know of one sequence's ground truth before scoring it, without its rows."""

from typing import Literal, Self

import numpy as np

from trackscore.formats.benchmarks.clips import COVERED, FRAMES
from trackscore.immutable import immutable_value
from trackscore.protocols.digest import TruthDigest
from trackscore.tracks.rows import Rows


@immutable_value
class GtProfile:
    digest: TruthDigest
    title: str
    format: str  # empty if there are no rows to tell it by
    shapes: str | None  # the kind, if there are rows
    classes: frozenset[str]  # with "" for rows that have none
    counted_classes: frozenset[str]  # of the rows whose flag is not 0
    # If it says which frames were labelled: whether those are all from the first on, or leave some out.
    coverage: Literal["unbroken", "partial"] | None

    @classmethod
    def of(cls, gt: Rows, image_size: tuple[float, float] | None = None) -> Self:
        if gt.labels is None:
            classes = counted = frozenset({""} if len(gt) else ())
        else:
            texts, codes = ["", *gt.labels.texts()], gt.labels.codes + 1
            flagged = None if gt.score is None else gt.score != 0
            classes, counted = (
                frozenset(texts[code] for code in np.flatnonzero(np.bincount(codes, weights)))
                for weights in (None, flagged)
            )
        format = gt.origin.format if len(gt) or gt.labels is not None else ""
        shapes = gt.geometry.kind if len(gt) else None
        digest = TruthDigest.of(gt, image_size)
        return cls(digest, gt.origin.title, format, shapes, classes, counted, _coverage(gt))


def _coverage(gt: Rows) -> Literal["unbroken", "partial"] | None:
    if COVERED not in gt.origin.facts:
        return None
    return "partial" if FRAMES in gt.origin.facts else "unbroken"
