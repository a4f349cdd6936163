"""What the player draws on request: rows that were set aside, and regions that were ignored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Ints
from trackscore.html_report.clock import Clock
from trackscore.html_report.player.extent import Extent
from trackscore.html_report.player.player_data import distance_to_errors, renumbered
from trackscore.html_report.player.shapes import costs, encoded
from trackscore.immutable import immutable
from trackscore.protocols.options.filters import IGNORE_REGION, REGION
from trackscore.protocols.plan import Plan
from trackscore.protocols.set_aside import reason_words
from trackscore.tracks.reasons import GT_PREFIX
from trackscore.tracks.rows import Rows

_REGION = "ignored-region"


@immutable
class Layer:
    """Rows of one video that were left out for one reason."""

    video: str | None
    role: str  # in scripts/roles.js
    reason: str
    rows: Rows

    @property
    def lasts(self) -> bool:
        """UA-DETRAC gives its regions once, for the whole video."""
        return self.role == _REGION and self.rows.origin.format == "detrac"


def layers_of(part: AnalysedPart) -> list[Layer]:
    def of_every_video() -> Iterator[Layer]:
        for video, left_out in zip(part.video_names, part.left_out, strict=True):
            if left_out.regions is not None:
                yield Layer(video, _REGION, "ignored region", left_out.regions)
            for key, rows in left_out.set_aside:
                role = "unscored-truth" if key.startswith(GT_PREFIX) else "unscored-prediction"
                yield Layer(video, role, reason_words(key), rows)

    return [layer for layer in of_every_video() if len(layer.rows)]


def layer_coordinates(layers: Sequence[Layer]) -> int:
    return sum(int(costs(layer.rows).sum()) for layer in layers)


def layers_document(
    layers: Sequence[Layer],
    part: AnalysedPart,
    clock: Clock,
    kept: Ints | None,
    extent: Extent,
    coordinates: int,
) -> dict[str, Any]:
    """Past the budget of `coordinates`, the frames nearest to an error."""
    # KITTI's regions are parts of the image, and have no place on the ground.
    drawable = [layer for layer in layers if not (layer.role == _REGION and extent.from_above)]
    placed = [_on_the_clock(layer, clock, kept) for layer in drawable]
    positions = np.concatenate([np.empty(0, dtype=np.int64), *(layer.rows.frame for layer in placed)])
    fitting = distinct = np.unique(positions)
    if layer_coordinates(placed) > coordinates:
        row_costs = np.concatenate([costs(layer.rows) for layer in placed])
        order = np.argsort(distance_to_errors(distinct, part.details, clock), kind="stable")
        spent = np.bincount(np.searchsorted(distinct, positions), row_costs)[order].cumsum()
        fitting = distinct[order[spent <= coordinates]]
    shown = [replace(layer, rows=layer.rows.where(np.isin(layer.rows.frame, fitting))) for layer in placed]
    return {
        "layers": [_layer_document(layer, extent) for layer in shown if len(layer.rows)],
        "omitted": np.setdiff1d(distinct, fitting),
    }


def option_regions(plan: Plan, extent: Extent) -> list[dict[str, Any]]:
    """The polygons of --region and --ignore-region."""
    return [
        {"isScored": option is REGION, "corners": extent.columns(np.array(region.corners))}
        for option in (REGION, IGNORE_REGION)
        for region in plan[option]
    ]


def _on_the_clock(layer: Layer, clock: Clock, kept: Ints | None) -> Layer:
    """With positions for frames, and without the rows of frames that the player lacks."""
    rows, (start, _) = layer.rows, clock.span_of(layer.video)
    if layer.lasts:
        return replace(layer, rows=replace(rows, frame=np.full(len(rows), start)))
    position, is_there = clock.find(rows.frame, layer.video)
    if kept is not None:
        is_there &= np.isin(position, kept)
    return replace(layer, rows=replace(rows, frame=position).where(is_there))


def _layer_document(layer: Layer, extent: Extent) -> dict[str, Any]:
    rows = layer.rows.take(np.argsort(layer.rows.ids.codes, kind="stable"))
    names, (ids,) = renumbered(rows.ids.texts(), rows.ids.codes)
    return {
        "role": layer.role,
        "reason": layer.reason,
        "lasts": layer.lasts,
        "position": rows.frame,
        "shapes": encoded(rows.geometry, extent),
        "id": ids,
        "names": names,
    }
