"""From the frames that an accumulator was given to their events, through the core's matching."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints, Mask
from trackscore.compat.motmetrics import lap
from trackscore.compat.motmetrics.events import (
    ASCEND,
    FP,
    MATCH,
    MIGRATE,
    MISS,
    RAW,
    SWITCH,
    TRANSFER,
    Events,
)
from trackscore.errors import InputError
from trackscore.matching.graph import Edges, Graph, Side, offsets
from trackscore.matching.partners import PartnerMatches, match_partners, previous_of_same
from trackscore.wording import quoted


class Frame(NamedTuple):
    """One update."""

    id: Any
    gt_ids: NDArray[Any]
    pred_ids: NDArray[Any]
    cells: Ints  # of the pairs that may match, in the flattened (objects, hypotheses) matrix; rising
    distances: Floats  # of those pairs
    solver: lap.Solver  # the default at the time of the update


def events_of(frames: Sequence[Frame], max_switch_time: float) -> Events:
    frame_ids = pd.Index([frame.id for frame in frames], tupleize_cols=False)
    gt, gt_ids = _side([frame.gt_ids for frame in frames], frame_ids)
    pred, pred_ids = _side([frame.pred_ids for frame in frames], frame_ids)
    graph = Graph(gt, pred, _edges(frames, gt, pred))
    distance = graph.edges.similarity
    matches = match_partners(
        graph,
        distance,
        lambda step, costs: lap.linear_sum_assignment(costs, frames[step].solver),
        solve_always=not all(lap.is_exact(frame.solver) for frame in frames),
    )
    switched = matches.switched_from >= 0
    if max_switch_time != math.inf:
        switched[switched] = _time_unseen(gt, frame_ids, switched) <= max_switch_time

    step, kind, row, col, edge = _in_order(graph, matches, switched)
    # The place -1 stands for none.
    values = (
        np.append(each, [np.nan])[at] for each, at in ((gt_ids, row), (pred_ids, col), (distance, edge))
    )
    return Events(frame_ids, step, kind, *values)


def _side(ids: Sequence[NDArray[Any]], frame_ids: pd.Index) -> tuple[Side, Floats]:
    """With each row's id as the float that stands for it in events."""
    starts = offsets(np.array([len(each) for each in ids], dtype=int))
    # An empty list has the type float, and would round the others.
    joined = np.concatenate([each for each in ids if len(each)] or [np.empty(0)])
    track, names = pd.factorize(joined, use_na_sentinel=False)
    numbers = np.asarray(pd.to_numeric(names, errors="coerce"), dtype=float)[track]
    if len(bad := np.flatnonzero(np.isnan(numbers))):
        frame = frame_ids[np.searchsorted(starts, bad[0], side="right") - 1]
        raise InputError(
            f"Frame {frame} has the id {quoted(str(joined[bad[0]]))}, but py-motmetrics 1.4.0 takes only numbers "
            "as ids. Number the ids, or use trackscore.evaluate."
        )
    return Side.of(starts, track.astype(np.int32), len(names)), numbers


def _edges(frames: Sequence[Frame], gt: Side, pred: Side) -> Edges:
    """With distances in place of similarities."""
    step = np.repeat(np.arange(len(frames)), [len(frame.cells) for frame in frames])
    cells = np.concatenate([np.empty(0, dtype=int), *(frame.cells for frame in frames)])
    row, col = np.divmod(cells, np.diff(pred.starts)[step])
    return Edges(
        offsets(np.bincount(gt.starts[step] + row, minlength=len(gt))),
        (pred.starts[step] + col).astype(np.int32),
        np.concatenate([np.empty(0), *(frame.distances for frame in frames)]),
    )


def _time_unseen(gt: Side, frame_ids: pd.Index, rows: Mask) -> NDArray[Any]:
    """For each of these rows, the time since its object was in an earlier update."""
    step, before = gt.steps(), previous_of_same(gt.track)
    now, earlier = step[rows], before[rows]
    while (twice := (earlier >= 0) & (step[earlier] == now)).any():
        earlier[twice] = before[earlier[twice]]
    times = frame_ids.to_numpy()
    then, later = times[np.where(earlier >= 0, step[earlier], now)], times[now]
    return np.maximum(then, later) - np.minimum(then, later)


def _in_order(graph: Graph, matches: PartnerMatches, switched: Mask) -> list[NDArray[Any]]:
    """Each event's timestep, type, ground-truth row, predicted row and edge."""
    gt, pred, edges = graph.gt, graph.pred, graph.edges
    gt_step, pred_step, edge_row = gt.steps(), pred.steps(), edges.gt_row()

    def of_pairs(kind: Any, edge: NDArray[Any]) -> tuple[Any, ...]:
        return gt_step[edge_row[edge]], kind, edge_row[edge], edges.pred_row[edge], edge

    def of_objects(kind: int, chosen: Mask) -> tuple[Any, ...]:
        return gt_step[chosen], kind, np.flatnonzero(chosen), -1, -1

    def of_hypotheses_but(kind: int, cols: NDArray[Any]) -> tuple[Any, ...]:
        others = np.flatnonzero(np.bincount(cols, minlength=len(pred)) == 0)
        return pred_step[others], kind, -1, others, -1

    matched = matches.edge >= 0
    blocks = [
        (np.arange(len(gt.starts) - 1), RAW, -1, -1, -1),
        of_pairs(RAW, np.arange(len(edge_row))),
        of_objects(RAW, np.diff(edges.indptr) == 0),
        of_hypotheses_but(RAW, edges.pred_row),
        of_pairs(MATCH, matches.edge[matched & ~matches.assigned]),
        of_pairs(*_assignments(graph, matches, switched)),
        of_objects(MISS, ~matched),
        of_hypotheses_but(FP, edges.pred_row[matches.edge[matched]]),
    ]
    whole = (np.broadcast_arrays(*block) for block in blocks)
    columns = [np.concatenate(parts, dtype=np.int32) for parts in zip(*whole, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return [column[order] for column in columns]


def _assignments(graph: Graph, matches: PartnerMatches, switched: Mask) -> tuple[Ints, NDArray[Any]]:
    """The types and edges of the events of new pairs. Keeping a partner changes nothing that these depend on."""
    edge, switch = matches.edge[matches.assigned], switched[matches.assigned]
    objects = graph.gt.track[matches.assigned]
    track_before = previous_of_same(graph.pred.track[graph.edges.pred_row[edge]])
    transfer = (track_before >= 0) & (objects[track_before] != objects)
    happens = {
        ASCEND: switch & (track_before < 0),
        MIGRATE: transfer & (previous_of_same(objects) < 0),
        TRANSFER: transfer,
        SWITCH: switch,
        MATCH: ~switch,
    }
    pair, which = np.nonzero(np.column_stack(list(happens.values())))
    return np.array(list(happens))[which], edge[pair]
