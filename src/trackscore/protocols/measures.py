"""Which similarity serves a pair of sides: the one asked for, or else the usual one for their shapes."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.protocols.protocol import Protocol
from trackscore.similarity.boxes import BoxIoU
from trackscore.similarity.boxes3d import Box3DIoU
from trackscore.similarity.custom import Custom
from trackscore.similarity.distance import Distance
from trackscore.similarity.masks import MaskIoU
from trackscore.similarity.measure import Measure
from trackscore.similarity.nodes import shared_nodes
from trackscore.similarity.poses import USUAL_SIGMA, Oks
from trackscore.tracks.poses import Poses
from trackscore.tracks.rows import Rows

_USUAL = {"boxes": "iou", "masks": "mask-iou", "poses": "oks", "points": "distance", "3D boxes": "iou3d"}
_OVERLAPS = {measure.name: measure for measure in (BoxIoU(), MaskIoU(), Box3DIoU())}
_ONE_NODE_RADIUS = 50.0


def alike_if_empty(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """An empty file does not say what kind of shape it holds none of."""
    nothing = np.empty(0, dtype=np.int64)
    if not len(pred):
        return gt, replace(pred, geometry=gt.geometry.take(nothing))
    return gt if len(gt) else replace(gt, geometry=pred.geometry.take(nothing)), pred


def measure_for(gt: Rows, pred: Rows, protocol: Protocol) -> Measure:
    if callable(protocol.similarity):
        return Custom(protocol.similarity)
    poses = [rows.geometry for rows in (gt, pred) if isinstance(rows.geometry, Poses)]
    one_node = any(len(each.names) == 1 for each in poses)
    by_distance = protocol.radius is not None or (one_node and protocol.sigma is None)
    name = protocol.similarity or (Distance.name if by_distance else _USUAL[gt.geometry.kind])
    _refuse_idle_options(name, bool(poses), protocol)
    if name == Distance.name:
        if protocol.radius is None and not one_node:
            raise InputError(
                "Scoring by distance needs --radius: how far a prediction may lie from the truth and still match, "
                "in the units of the coordinates. There is no default, because the score depends on it."
            )
        # The centres of different sets of nodes lie apart even on a perfect prediction.
        names = [set(each.skeleton.nodes or ()) for each in poses]
        overlap = len(poses) == 2 and not one_node and names[0] & names[1]
        nodes = protocol.nodes or (shared_nodes(gt, pred) if overlap else None)
        return Distance(protocol.radius or _ONE_NODE_RADIUS, nodes)
    for rows in (gt, pred):
        if _USUAL[rows.geometry.kind] != name:
            needed = next(kind for kind, usual in _USUAL.items() if usual == name)
            raise InputError(
                f"The similarity {name} needs {needed} on both sides, but {rows.origin.name} holds "
                f"{rows.geometry.kind}. Any shapes can be compared by their centres, with --similarity distance "
                "--radius R."
            )
    if name == Oks.name:
        return Oks(
            protocol.sigma or USUAL_SIGMA, protocol.nodes or shared_nodes(gt, pred), bool(protocol.nodes)
        )
    return _OVERLAPS[name]


def _refuse_idle_options(name: str, has_poses: bool, protocol: Protocol) -> None:
    if protocol.radius is not None and name != Distance.name:
        raise InputError(f"--radius is for --similarity distance, not {name}.")
    if protocol.sigma is not None and name != Oks.name:
        raise InputError(f"--sigma is for poses under --similarity oks, not {name}.")
    if protocol.nodes and not has_poses:
        raise InputError("--nodes is for poses, and neither side has any.")
