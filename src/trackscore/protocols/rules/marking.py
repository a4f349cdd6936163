"""Marks that a benchmark puts on rows before its rules see them."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from trackscore.formats.coco.index import BELOW_ONE
from trackscore.tracks.rows import Rows


def marked(rows: Rows, attribute: str, values: NDArray[Any]) -> Rows:
    return replace(rows, flags={**rows.flags, attribute: values})


def with_id_quirk(pred: Rows) -> Rows:
    """TrackEval's Track mAP takes a true track to be free until a track of id 1 or more has matched it."""
    return marked(pred, "leaves-free", pred.ids.among(pred.origin.facts.get(BELOW_ONE, frozenset())))


def as_regions(gt: Rows, classes: frozenset[str]) -> Rows:
    """Rows of these classes are areas to ignore, not objects."""
    if gt.labels is None:
        return gt
    return marked(gt, "region", gt.labels.among(classes) | gt.flags.get("region", False))
