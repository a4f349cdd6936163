"""Scoring other predictions, made of the tracker's rows and of true ones, without computing similarities again."""

from dataclasses import replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from trackscore.analysis.shared.match_details import NOBODY
from trackscore.arrays import Index, Ints, Mask
from trackscore.matching.graph import Edges, Side, between_namesakes, offsets
from trackscore.matching.prepared import Prepared
from trackscore.metrics.family import Family
from trackscore.similarity.custom import Custom

FamilyCounts: TypeAlias = dict[str, Any]  # by the name of each family

EXACT = 1 - 1e-9  # some similarities of equal shapes fall a rounding error short of 1


class Rewriter:
    """Its *candidates* are the predicted rows and then the true ones. Any choice of them can be scored."""

    def __init__(
        self, sequence: Prepared, edges: Edges, families: tuple[Family[Any], ...], ideal: bool = True
    ) -> None:
        """`edges` join the true rows to the predicted ones, whatever their names.

        If `ideal`, a true row matches itself exactly even if it has no area, so that all errors can be fixed.
        """
        self._ideal = ideal
        self.sequence, self.edges, self._families = sequence, edges, families
        gt, pred = sequence.graph.gt, sequence.graph.pred
        self.step: Index = np.concatenate([pred.steps(), gt.steps()])
        # The candidates in frame order, and the place of each there.
        self._in_order = np.argsort(self.step, kind="stable")
        self._place = np.empty(len(self.step), dtype=np.int32)
        self._place[self._in_order] = np.arange(len(self.step), dtype=np.int32)

    def counts(self, chosen: Mask, track: Ints | Index, name: Index | None = None) -> FamilyCounts:
        """Of the chosen candidates under these tracks. Under named identities, `name` is the object each claims."""
        graph, keep = self.sequence.graph, chosen[self._in_order]
        rows = self._in_order[keep]
        starts = offsets(keep)[graph.gt.starts + graph.pred.starts]
        side = Side.of(starts, track[rows].astype(np.int32), int(track.max(initial=0)) + 1)
        edges = self._to_candidates.restricted(np.ones(len(graph.gt), dtype=np.bool_), keep)
        if self.sequence.named:
            edges = between_namesakes(edges, graph.gt.track, (self.names if name is None else name)[rows])
        return self._counted(side, edges)

    def counts_as_given(self) -> FamilyCounts:
        return {family.name: family.count(self.sequence) for family in self._families}

    def counts_renamed(self, track: Ints) -> FamilyCounts:
        """Of the predictions under other ids."""
        graph = self.sequence.graph
        used, codes = np.unique(track, return_inverse=True)
        return self._counted(Side.of(graph.pred.starts, codes.astype(np.int32), len(used)), graph.edges)

    def counts_if_perfect(self) -> FamilyCounts:
        """Not the ground truth against itself, in which two objects that coincide may be mixed up."""
        gt = self.sequence.graph.gt
        return self._counted(gt, _each_with_itself(len(gt)))

    @cached_property
    def names(self) -> Index:
        """The object that each candidate is named after, or NOBODY."""
        gt, pred = self.sequence.gt, self.sequence.pred
        return np.concatenate([pred.ids.codes_in(gt.ids), gt.ids.codes])

    def not_ideal(self) -> "Rewriter":
        """Ourselves, unless that makes a difference."""
        edges = self._measured_truth
        exact = (edges.pred_row == edges.gt_row()) & (edges.similarity >= EXACT)
        if np.count_nonzero(exact) == len(self.sequence.gt):
            return self
        return Rewriter(self.sequence, self.edges, self._families, ideal=False)

    @cached_property
    def among_truth(self) -> Edges:
        """The similarities of the true rows to each other."""
        edges = self._measured_truth
        if not self._ideal:
            return edges
        row = edges.gt_row()
        earlier, later = edges.where(edges.pred_row < row), edges.where(edges.pred_row > row)
        return _side_by_side(_side_by_side(earlier, _each_with_itself(len(self.sequence.gt))), later)

    @cached_property
    def _measured_truth(self) -> Edges:
        gt, starts, measure = self.sequence.gt, self.sequence.graph.gt.starts, self.sequence.measure
        assert measure, "explanations are made only of shapes"
        # A user's function of two unlike shapes cannot take two true ones.
        unlike = isinstance(measure, Custom) and gt.geometry.kind != self.sequence.pred.geometry.kind
        return _each_with_itself(len(gt)) if unlike or not len(gt) else measure.edges(gt, starts, gt, starts)

    @cached_property
    def _to_candidates(self) -> Edges:
        true, predicted = self.among_truth, len(self.sequence.graph.pred)
        both = _side_by_side(self.edges, replace(true, pred_row=true.pred_row + np.int32(predicted)))
        return replace(both, pred_row=self._place[both.pred_row])

    def _counted(self, pred: Side, edges: Edges) -> FamilyCounts:
        # These families read only the graph and the timeline, so the rows are left as they were.
        sequence = replace(self.sequence, graph=replace(self.sequence.graph, pred=pred, edges=edges))
        return {family.name: family.count(sequence) for family in self._families}


def nearest_partner(track: Index, partner: Index) -> Index:
    """Each row's partner; for a row without one, its track's last partner, or else its first.

    >>> nearest_partner(np.array([0, 0, 0, 0, 1]), np.array([-1, 7, -1, 8, -1])).tolist()
    [7, 7, 7, 8, -1]
    """
    order = np.argsort(track, kind="stable")
    track, partner = np.append(track[order], [NOBODY]), np.append(partner[order], [NOBODY])
    place, paired = np.arange(len(order)), partner[:-1] != NOBODY
    before = np.maximum.accumulate(np.where(paired, place, -1))
    after = np.minimum.accumulate(np.where(paired, place, len(order))[::-1])[::-1]
    source = np.where(track[before] == track[:-1], before, np.where(track[after] == track[:-1], after, -1))
    nearest = np.empty(len(order), dtype=np.int32)
    nearest[order] = partner[source]
    return nearest


def first_in_frame(step: Index, track: Ints | Index, preference: Ints) -> Mask:
    """Of the rows in `preference` that want one id in one frame, which comes first there."""
    wanted = step.astype(np.int64) * (int(track.max(initial=0)) + 2) + track + 1
    first = np.zeros(len(step), dtype=np.bool_)
    first[preference[np.unique(wanted[preference], return_index=True)[1]]] = True
    return first


def _each_with_itself(rows: int) -> Edges:
    return Edges(np.arange(rows + 1, dtype=np.int32), np.arange(rows, dtype=np.int32), np.ones(rows))


def _side_by_side(left: Edges, right: Edges) -> Edges:
    """Each true row's edges in `left`, then its edges in `right`."""
    size = len(left.pred_row) + len(right.pred_row)
    from_right = np.zeros(size, dtype=np.bool_)
    from_right[np.arange(len(right.pred_row)) + left.indptr[1:][right.gt_row()]] = True
    pred_row, similarity = np.empty(size, dtype=np.int32), np.empty(size)
    for part, where in ((left, ~from_right), (right, from_right)):
        pred_row[where], similarity[where] = part.pred_row, part.similarity
    return Edges(left.indptr + right.indptr, pred_row, similarity)
