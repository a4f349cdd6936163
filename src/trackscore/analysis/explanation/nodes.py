"""How far each node of the predicted poses lies from the truth."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from trackscore.analysis.shared.request import AnalysedPart
from trackscore.arrays import Floats
from trackscore.errors import ChoiceError
from trackscore.similarity.nodes import common_names, have_common_nodes, poses_of
from trackscore.tracks.geometry.poses import Poses
from trackscore.wording import storable

_PART_OF_SIZE = 0.1
_SIZELESS_DISTANCE = 5.0  # pixels
_SCHEMA = {
    "node": pl.String,
    "labelled": pl.Int64,
    "median_error": pl.Float64,
    "p95_error": pl.Float64,
    "distance": pl.Float64,
    "within": pl.Float64,
    "missing": pl.Float64,
}


def node_errors(parts: Sequence[AnalysedPart]) -> pl.DataFrame:
    """Over matches and near pairs, wherever the true node is labelled. `within` and `missing` are shares of those."""
    with_both = [part for part in parts if len(part.facts.gt) and len(part.facts.pred)]
    _refuse_unless_poses(parts, with_both)
    errors: dict[str, list[Floats]] = defaultdict(list)
    for part in with_both:
        for node, of_node in _errors(part).items():
            errors[node].append(of_node)
    distance, rows = _close_enough(parts), []
    for node, of_parts in errors.items():
        error = np.concatenate(of_parts)
        found = error[~np.isnan(error)]
        spread = np.percentile(found, [50, 95]).tolist() if len(found) else [None, None]
        counts = (int((found <= distance).sum()), len(error) - len(found))
        shares = [count / len(error) if len(error) else None for count in counts]
        rows.append((storable(node), len(error), *spread, distance, *shares))
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def can_compare_nodes(parts: Sequence[AnalysedPart]) -> bool:
    return any(have_common_nodes(part.facts.gt, part.facts.pred) for part in parts)


def _refuse_unless_poses(parts: Sequence[AnalysedPart], with_both: Sequence[AnalysedPart]) -> None:
    if can_compare_nodes(parts):
        return
    facts = (with_both or parts)[0].facts
    kinds = dict.fromkeys(rows.geometry.kind for rows in (facts.gt, facts.pred))
    held = (
        "the skeletons share no node"
        if list(kinds) == [Poses.kind]
        else f"the input holds {' and '.join(kinds)}"
    )
    raise ChoiceError(f"The table of nodes needs poses on both sides, but {held}.")


def _errors(part: AnalysedPart) -> dict[str, Floats]:
    """By node, the distance wherever the true node is labelled; NaN where the prediction lacks it."""
    gt, pred, seen = part.facts.gt, part.facts.pred, part.facts.seen
    if not have_common_nodes(gt, pred):
        return {}
    rows = np.flatnonzero(~seen.missed)
    true, predicted = poses_of(gt), poses_of(pred).on(poses_of(gt).skeleton.nodes)
    errors = {}
    for at, node in enumerate(common_names(gt, pred)):
        positions = true.values[rows, at].astype(np.float64)
        distance = np.linalg.norm(positions - predicted.values[seen.of_gt[rows], at], axis=1)
        errors[node] = distance[~np.isnan(positions).any(axis=1)]
    return errors


def _close_enough(parts: Sequence[AnalysedPart]) -> float:
    """A tenth of the true poses' median size, rounded so that it can be quoted."""
    sizes = [part.facts.gt.geometry.extents() for part in parts if len(part.facts.gt)]
    size = float(np.median(np.concatenate([each for each in sizes if each is not None] or [np.zeros(1)])))
    return float(f"{_PART_OF_SIZE * size:.2g}") or _SIZELESS_DISTANCE
