"""The options on the nodes of poses."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from trackscore.errors import InputError
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import Option
from trackscore.tracks.building import with_coordinates
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

_NO_NODE_LEFT = reason("min-node-score", "with every node under --min-node-score")


def _hide_unsure_nodes(gt: Rows, pred: Rows, plan: "Plan") -> tuple[Rows, Rows]:
    minimum, poses = plan[MIN_NODE_SCORE], pred.geometry
    if minimum is None or not len(pred):
        return gt, pred
    if not isinstance(poses, Poses) or poses.node_scores is None:
        instead = "" if pred.score is None else ", or drop whole rows with --min-score"
        raise InputError(
            f"{pred.origin.name}: --min-node-score needs poses with a score for each node, but these "
            f"{poses.kind} have none. Leave it out{instead}."
        )
    # In single precision, which networks use, a score of 0.7 is a little under 0.7.
    with np.errstate(over="ignore"):
        unsure = (poses.node_scores < minimum) & (poses.node_scores != float(np.float32(minimum)))
    return gt, with_coordinates(replace(pred, geometry=poses.hiding(unsure)), _NO_NODE_LEFT)


MIN_NODE_SCORE: Option[float | None] = Option(
    "min_node_score",
    "X",
    "Hide predicted nodes whose confidence is below this minimum, as DeepLabCut's pcutoff does.",
    parse=values.number,
    default=None,
    key="node-score",
    adjust=_hide_unsure_nodes,
)
