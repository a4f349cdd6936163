"""What each kind of error costs: the predictions are repaired in one way at a time, and scored for real.

CLEAR's matching says which boxes are false or missed, and which object a box belongs to.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY, MatchDetails, RowMatches, matched_rows
from trackscore.arrays import Index, Ints, Mask
from trackscore.matching.graph import Graph, Side, between_namesakes
from trackscore.matching.prepared import Prepared
from trackscore.metrics.catalogue import DEFAULT_METRICS, families_named
from trackscore.metrics.clear import clear_matches
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows


def repaired_counts(
    sequence: Prepared, details: MatchDetails, threshold: float, alphas: tuple[float, ...]
) -> dict[str, dict[str, Any]]:
    """For each repair, the counts of each family."""
    families = families_named(DEFAULT_METRICS, threshold, alphas)
    counts = {}
    for name, repair in REPAIRS.items():
        repaired = repair(sequence, details, threshold)
        counts[name] = {family.name: family.count(repaired) for family in families}
    return counts


def _delete_false(sequence: Prepared, details: MatchDetails, threshold: float) -> Prepared:
    kept = np.flatnonzero(details.pred.clear != NOBODY)
    return _rebuilt(sequence, kept, details.pred.track[kept])


def _add_missed(sequence: Prepared, details: MatchDetails, threshold: float) -> Prepared:
    """Under the track that last covered the object, or that first will.

    A track has one box a frame: its false box there gives way, under a new id, but its match does not.
    """
    gt, pred = details.gt, details.pred
    missed = np.flatnonzero(gt.clear == NOBODY)
    track = np.concatenate([pred.track, _nearest_partner(gt)[missed]])
    step = np.concatenate([pred.step, gt.step[missed]])
    is_false = np.append(pred.clear == NOBODY, np.zeros(len(missed), dtype=np.bool_))
    free = (track != NOBODY) & _first_in_frame(step, track, np.argsort(is_false, kind="stable"))
    spare = np.concatenate([pred.track, len(pred.names) + gt.track[missed]])
    track = np.where(free, track, len(pred.names) + spare)
    return _rebuilt(sequence, np.concatenate([np.arange(len(pred.track)), len(pred.track) + missed]), track)


def _join_split(sequence: Prepared, details: MatchDetails, threshold: float) -> Prepared:
    """Tracks that mostly follow one object become one. Where they overlap in time, the box on the object joins."""
    pred = details.pred
    main = _main_objects(details)[pred.track]
    preference = np.lexsort((-sequence.graph.pred.lengths[pred.track], pred.clear != main))
    joins = (main != NOBODY) & _first_in_frame(pred.step, main, preference)
    return _renamed(sequence, np.where(joins, len(pred.names) + main, pred.track))


def _separate_merged(sequence: Prepared, details: MatchDetails, threshold: float) -> Prepared:
    """A track gets an id for each object that it covers. Its false boxes stay with the object before them."""
    pred = details.pred
    return _renamed(
        sequence, pred.track.astype(np.int64) * (len(details.gt.names) + 1) + _nearest_partner(pred) + 1
    )


def _snap(sequence: Prepared, details: MatchDetails, threshold: float) -> Prepared:
    graph = sequence.graph
    gt_row, pred_row = matched_rows(graph, clear_matches(graph, threshold, sequence.timeline.resets).edge)
    source = np.arange(len(graph.pred))
    source[pred_row] = len(graph.pred) + gt_row
    return _rebuilt(sequence, source, graph.pred.track)


REPAIRS: dict[str, Callable[[Prepared, MatchDetails, float], Prepared]] = {
    "delete-false-boxes": _delete_false,
    "add-missed-boxes": _add_missed,
    "join-split-tracks": _join_split,
    "separate-merged-tracks": _separate_merged,
    "snap-to-truth": _snap,
}


def _rebuilt(sequence: Prepared, source: Ints, track: Ints | Index) -> Prepared:
    """Predictions made of the given rows, which count through the predictions and then the ground truth."""
    gt, pred, graph = sequence.gt, sequence.pred, sequence.graph
    frame = np.concatenate([pred.frame, gt.frame])[source]
    order = np.argsort(frame, kind="stable")
    assert sequence.measure, "repairs are made only on shapes"
    geometry = (sequence.measure.mixed(gt, pred) if len(pred) else gt.geometry).take(source[order])
    ids = Names.of_integers(track[order].astype(np.int64))
    rows = Rows(frame[order], ids, geometry, np.zeros(len(order), dtype=np.int32), pred.origin)
    side = Side.of(rows.starts(sequence.timeline.frames), ids.codes, len(ids.values))
    edges = sequence.measure.edges(gt, graph.gt.starts, rows, side.starts)
    if sequence.named:
        names = np.concatenate([pred.ids.codes_in(gt.ids), gt.ids.codes])
        edges = between_namesakes(edges, gt.ids.codes, names[source[order]])
    return replace(sequence, graph=replace(graph, pred=side, edges=edges), pred=rows)


def _renamed(sequence: Prepared, track: Ints | Index) -> Prepared:
    ids = Names.of_integers(track.astype(np.int64))
    graph: Graph = sequence.graph.with_pred_tracks(ids.codes, len(ids.values))
    return replace(sequence, graph=graph, pred=replace(sequence.pred, ids=ids))


def _nearest_partner(side: RowMatches) -> Index:
    """Each row's partner; for an unmatched row, its track's last one, or else its first."""
    order = np.argsort(side.track, kind="stable")
    track, partner = np.append(side.track[order], NOBODY), np.append(side.clear[order], NOBODY)
    place, matched = np.arange(len(order)), side.clear[order] != NOBODY
    before = np.maximum.accumulate(np.where(matched, place, -1))
    after = np.minimum.accumulate(np.where(matched, place, len(order))[::-1])[::-1]
    source = np.where(track[before] == track[:-1], before, np.where(track[after] == track[:-1], after, -1))
    nearest = np.empty(len(order), dtype=np.int32)
    nearest[order] = partner[source]
    return nearest


def _main_objects(details: MatchDetails) -> Ints:
    """The object that each track matches most; of equals, the one that Identity chose for it."""
    pred = details.pred
    matched = pred.clear != NOBODY
    stride = len(details.gt.names)
    pairs, pair = np.unique(
        pred.track[matched].astype(np.int64) * stride + pred.clear[matched], return_inverse=True
    )
    track, followed = np.divmod(pairs, max(1, stride))
    is_own = pred.right[matched] & (details.lies_on[matched] == pred.clear[matched])
    best_first = np.lexsort((-np.bincount(pair, is_own), -np.bincount(pair), track)) if len(pairs) else pair
    tracks, first = np.unique(track[best_first], return_index=True)
    main = np.full(len(pred.names), NOBODY)
    main[tracks] = followed[best_first[first]]
    return main


def _first_in_frame(step: Index, track: Ints | Index, preference: Ints) -> Mask:
    """Of the rows that want one id in one frame, which comes first in the order of preference."""
    wanted = step.astype(np.int64) * (int(track.max(initial=0)) + 2) + track + 1
    first = np.zeros(len(step), dtype=np.bool_)
    first[preference[np.unique(wanted[preference], return_index=True)[1]]] = True
    return first
