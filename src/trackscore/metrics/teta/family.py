"""TETA's counts and fields: localisation, association and classification, as its authors' evaluator has them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.matching.prepared import Prepared, View
from trackscore.metrics import _hota
from trackscore.metrics.family import Counts, Family, Field, Value, share
from trackscore.metrics.parameters import one_of
from trackscore.metrics.teta.clusters import Cluster, clusters
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows

ALPHAS: Floats = np.arange(0, 0.99, 0.05, dtype=np.float64)
_LABELS_COUNT = slice(10, None)  # the alphas, from 0.5 up, at which classes are judged
_COUNTED = ("Loc_TP", "Loc_FN", "Loc_FP", "Cls_TP", "Cls_FN", "Cls_FP")


@immutable
class TetaCounts(Counts):
    """One value for each alpha, and in the `Cls` counts for each from 0.5 up."""

    Loc_TP: Ints
    Loc_FN: Ints
    Loc_FP: Ints
    Cls_TP: Ints
    Cls_FN: Ints
    Cls_FP: Ints
    association: Floats  # (3, alphas) the sums of the matches' scores, recalls and precisions


@immutable_value
class Teta(Family[TetaCounts]):
    labels: str = (
        "exhaustive"  # where they are federated, a prediction far from any object has no wrong class
    )
    empty_frames: str = "dropped"  # what becomes of predictions in frames without ground truth
    cls_fp: str = "overwritten"  # the reference loses some false labels of a class that nothing lies on

    name = "teta"
    view = View.ALL_CLASSES
    parameters: ClassVar[Mapping[str, Callable[[str], Any]]] = {
        "labels": one_of("exhaustive", "federated"),
        "empty_frames": one_of("dropped", "kept"),
        "cls_fp": one_of("overwritten", "added"),
    }
    example = "teta:labels=federated"
    headline = ("TETA", "TETA_LocA", "AssocA", "ClsA")
    fields = (
        Field("TETA", "ratio", "higher", "Mean of TETA_LocA, AssocA and ClsA"),
        Field("TETA_LocA", "ratio", "higher", "TETA's LocA: Loc_TP / (Loc_TP + Loc_FN + Loc_FP)"),
        Field("AssocA", "ratio", "higher", "Association accuracy of the matches, whatever their labels"),
        Field("ClsA", "ratio", "higher", "Classification accuracy: Cls_TP / (Cls_TP + Cls_FN + Cls_FP)"),
        Field("LocRe", "ratio", "higher", "Share of true {shapes} that are matched, under any label"),
        Field("LocPr", "ratio", "higher", "Loc_TP / (Loc_TP + Loc_FP)"),
        Field("AssocRe", "ratio", "higher", "Association recall of those matches"),
        Field("AssocPr", "ratio", "higher", "Association precision of those matches"),
        Field("ClsRe", "ratio", "higher", "Share of the matches that have the right class"),
        Field("ClsPr", "ratio", "higher", "Cls_TP / (Cls_TP + Cls_FP)"),
        Field("Loc_TP", "count", "higher", "Matches, under any label"),
        Field("Loc_FN", "count", "lower", "True {shapes} without such a match"),
        Field("Loc_FP", "count", "lower", "Unmatched predicted {shapes} that lie on an object of the class"),
        Field("Cls_TP", "count", "higher", "Matches that have the right class"),
        Field("Cls_FN", "count", "lower", "Matches that have another class"),
        Field("Cls_FP", "count", "lower", "Predicted {shapes} that are wrongly given this class"),
    )

    def count(self, sequence: Prepared) -> TetaCounts:
        # One class's matches charge the others, so all are counted at once.
        memo = sequence.graph.memo
        if self not in memo:
            memo[self] = self._of_each_class(sequence)
        return memo[self][sequence.classes.index(sequence.label) if sequence.classes else 0]

    def derive(self, counts: TetaCounts) -> dict[str, Value]:
        tp, fn, fp = counts.Loc_TP, counts.Loc_FN, counts.Loc_FP
        right, wrong, charged = counts.Cls_TP, counts.Cls_FN, counts.Cls_FP
        localisation, classification = share(tp, tp + fn + fp), share(right, right + wrong + charged)
        association, recall, precision = share(counts.association, tp)
        return {
            "TETA": (localisation + association + classification.mean()) / 3,
            "TETA_LocA": localisation,
            "AssocA": association,
            "ClsA": classification,
            "LocRe": share(tp, tp + fn),
            "LocPr": share(tp, tp + fp),
            "AssocRe": recall,
            "AssocPr": precision,
            "ClsRe": share(right, right + wrong),
            "ClsPr": share(right, right + charged),
        } | {name: getattr(counts, name) for name in _COUNTED}

    def average(self, classes: Sequence[Mapping[str, Any]]) -> dict[str, Value]:
        """Over the classes that have ground truth."""
        with_truth = [each for each in classes if each["Loc_TP"][0] + each["Loc_FN"][0]]
        return super().average(with_truth or classes)

    def restore(self, fields: Mapping[str, Any]) -> TetaCounts:
        counted = {name: np.array(fields[name], dtype=np.int64) for name in _COUNTED}
        sums = counted["Loc_TP"] * np.array([fields[name] for name in ("AssocA", "AssocRe", "AssocPr")])
        return TetaCounts(**counted, association=sums)

    def _of_each_class(self, sequence: Prepared) -> list[TetaCounts]:
        if self.empty_frames == "dropped":
            graph = sequence.graph
            sequence = sequence.with_predictions((np.diff(graph.gt.starts) > 0)[graph.pred.steps()])
        n_classes = len(sequence.classes) or 1
        gt_class, pred_class = (_class_codes(rows, sequence.classes) for rows in (sequence.gt, sequence.pred))
        n_true, n_elsewhere = (
            np.bincount(codes + 1, minlength=n_classes + 1)[1:] for codes in (gt_class, pred_class)
        )
        counts = [_all_missed(n) for n in n_true.tolist()]
        found = dict(clusters(sequence.graph, gt_class))
        is_exhaustive = self.labels == "exhaustive"
        # The reference takes the classes in turn, and starts its count afresh at each that nothing lies on.
        forgets = np.full(n_classes, is_exhaustive and self.cls_fp == "overwritten")
        forgets[list(found)] = False
        charged = np.zeros((n_classes, len(ALPHAS)), dtype=np.int64)
        for code, cluster in found.items():
            reached = (ALPHAS - EPSILON).searchsorted(cluster.similarity, side="right")
            borne = pred_class[cluster.pred_row]
            counts[code] = _of_cluster(cluster, n_true[code], reached, borne == code)
            is_charged = (borne != code) & (borne >= 0) & ~(forgets[borne] & (borne > code))
            charged += _at_each_alpha(reached[is_charged], borne[is_charged], n_classes)
            n_elsewhere[code] -= np.count_nonzero(pred_class[cluster.near_rows] == code)
        if is_exhaustive:
            charged += n_elsewhere[:, None]
        return [replace(each, Cls_FP=own[_LABELS_COUNT]) for each, own in zip(counts, charged, strict=True)]


def _class_codes(rows: Rows, classes: tuple[str, ...]) -> Index:
    """Each row's place among the classes, or -1. Where classes are not told apart, every row is of the one."""
    if not classes or rows.labels is None:
        return np.zeros(len(rows), dtype=np.int32)
    return rows.labels.codes_in(Names(np.empty(0, dtype=np.int32), np.array(classes, dtype=object)))


def _all_missed(n_true: int) -> TetaCounts:
    none = np.zeros(len(ALPHAS), dtype=np.int64)
    unjudged = none[_LABELS_COUNT]
    return TetaCounts(none, none + n_true, none, unjudged, unjudged, unjudged, np.zeros((3, len(ALPHAS))))


def _of_cluster(cluster: Cluster, n_true: int, reached: Ints, is_right: Mask) -> TetaCounts:
    """All but the false labels. `reached` is the number of alphas at which each match holds."""
    tp, *sums = _hota.sum_over_matches(
        _at_each_alpha(reached, cluster.pair, len(cluster.gt_length)).astype(np.int32),
        cluster.gt_length,
        cluster.pred_length,
    )
    _, matched_near = _at_each_alpha(reached, cluster.is_near, 2)
    wrong, right = _at_each_alpha(reached, is_right, 2)[:, _LABELS_COUNT]
    unmatched_near = len(cluster.near_rows) - matched_near
    return TetaCounts(tp, n_true - tp, unmatched_near, right, wrong, np.zeros_like(right), np.array(sums))


def _at_each_alpha(reached: Ints, group: Ints | Index | Mask, n_groups: int) -> Ints:
    """(groups, alphas) how many of each group's matches hold."""
    ending = np.bincount(group.astype(np.int64) * len(ALPHAS) + reached - 1, minlength=n_groups * len(ALPHAS))
    return np.ascontiguousarray(ending.reshape(n_groups, len(ALPHAS))[:, ::-1].cumsum(axis=1)[:, ::-1])
