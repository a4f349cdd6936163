"""Which node of one side's poses is which of the other's."""

from collections.abc import Sequence

import numpy as np

from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted


def poses_of(rows: Rows) -> Poses:
    assert isinstance(rows.geometry, Poses)
    return rows.geometry


def have_common_nodes(gt: Rows, pred: Rows) -> bool:
    """Whether both sides are poses with some node in common: by name, or by position if a side names none."""
    true, predicted = gt.geometry, pred.geometry
    if not (isinstance(true, Poses) and isinstance(predicted, Poses)):
        return False
    if true.skeleton.nodes is None or predicted.skeleton.nodes is None:
        return len(true.names) == len(predicted.names)
    return not set(true.names).isdisjoint(predicted.names)


def shared_nodes(gt: Rows, pred: Rows) -> tuple[str, ...] | None:
    """The ground truth's nodes that the predictions have too, or None if both have just the same."""
    true, predicted = poses_of(gt), poses_of(pred)
    if true.skeleton.nodes is None or predicted.skeleton.nodes is None:
        if len(true.names) != len(predicted.names):
            raise InputError(
                f"{gt.origin.name} has {len(true.names)} nodes and {pred.origin.name} has {len(predicted.names)}. "
                "Name them on both sides with nodes=, or compare their centres with --similarity distance."
            )
        return None
    shared = tuple(name for name in true.names if name in predicted.names)
    if not shared:
        raise InputError(
            f"The skeletons share no node: {gt.origin.name} has {listed(true.names)}, but {pred.origin.name} has "
            f"{listed(predicted.names)}. Give them the same names, or compare their centres with --similarity distance."
        )
    return None if len(shared) == len(true.names) == len(predicted.names) else shared


def node_places(rows: Rows, other: Rows, wanted: Sequence[str]) -> Index:
    """Where these nodes are in one side's poses. Unnamed nodes go by the other side's names."""
    names = poses_of(rows).names
    if isinstance(other.geometry, Poses) and len(other.geometry.names) == len(names):
        names = poses_of(rows).skeleton.nodes or other.geometry.names
    for name in wanted:
        if name not in names:
            raise InputError(
                f"{rows.origin.name} has no node {quoted(name)}; it has {listed(names, most=30)}."
            )
    return np.array([names.index(name) for name in wanted], dtype=np.int32)


def common_names(gt: Rows, pred: Rows) -> tuple[str, ...]:
    """Of two sides that have the same nodes."""
    return poses_of(gt).skeleton.nodes or poses_of(pred).names
