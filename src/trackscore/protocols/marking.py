"""Marks that a benchmark puts on rows before its rules see them."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from trackscore.tracks.rows import Rows


def marked(rows: Rows, attribute: str, values: NDArray[Any]) -> Rows:
    return replace(rows, attributes={**rows.attributes, attribute: values})


def as_regions(gt: Rows, classes: frozenset[str]) -> Rows:
    """Rows of these classes are areas to ignore, not objects."""
    if gt.labels is None:
        return gt
    return marked(gt, "region", gt.labels.among(classes) | gt.attributes.get("region", False))
