"""TETA from its definition, on dense matrices with SciPy's solver. Rows are frame, id, box and class."""

from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment
from trackeval.datasets._base_dataset import _BaseDataset

ALPHAS, EPS = np.arange(0, 0.99, 0.05), np.finfo(float).eps


def teta_counts(gt, pred, classes, exhaustive):
    """By class, the counts and AssocA at each alpha."""
    frames = np.unique(gt[:, 0])
    pred = pred[np.isin(pred[:, 0], frames)]
    iou = _BaseDataset._calculate_box_ious(gt[:, 2:6], pred[:, 2:6]) * (gt[:, :1] == pred[:, 0])
    everything = np.ones(len(gt), dtype=bool)
    owner = {
        col: gt[row, 6]
        for row, col in _matches(gt, pred, iou, everything, (iou >= 0.5).any(axis=0))
        if iou[row, col] >= 0.5 - EPS
    }
    found = {label: {"Cls_FP": np.zeros(10, dtype=int)} for label in classes}
    for label in classes:
        own, counts = gt[:, 6] == label, found[label]
        near = (iou[own] >= 0.5).any(axis=0) & [owner.get(col, label) == label for col in range(len(pred))]
        if exhaustive:
            counts["Cls_FP"] = counts["Cls_FP"] * near.any() + ((pred[:, 6] == label) & ~near).sum()
        matches = _matches(gt, pred, iou, own, near)
        for at, alpha in enumerate(ALPHAS):
            held = [(row, col) for row, col in matches if iou[row, col] >= alpha - EPS]
            pairs = Counter((gt[row, 1], pred[col, 1]) for row, col in held)
            scores = (
                n * n / ((gt[own, 1] == true).sum() + (pred[:, 1] == track).sum() - n)
                for (true, track), n in pairs.items()
            )
            values = {
                "Loc_TP": len(held),
                "Loc_FN": own.sum() - len(held),
                "Loc_FP": near.sum() - sum(near[col] for _, col in held),
                "AssocA": sum(scores) / max(1, len(held)),
            }
            if at >= 10:
                wrong = [pred[col, 6] for _, col in held if pred[col, 6] != label]
                values |= {"Cls_TP": len(held) - len(wrong), "Cls_FN": len(wrong)}
                for other in wrong:
                    if other in found:
                        found[other]["Cls_FP"][at - 10] += 1
            for name, value in values.items():
                counts.setdefault(name, []).append(value)
    return found


def _matches(gt, pred, iou, of_gt, near):
    of_pred = np.isin(pred[:, 1], pred[near, 1])
    steps = [
        (np.flatnonzero(of_gt & (gt[:, 0] == frame)), np.flatnonzero(of_pred & (pred[:, 0] == frame)))
        for frame in np.unique(gt[:, 0])
    ]
    true, predicted = gt[:, 1].astype(int), pred[:, 1].astype(int)
    shared = np.zeros((true.max() + 1, predicted.max(initial=0) + 1))
    for rows, cols in steps:
        sim = np.asfortranarray(iou[np.ix_(rows, cols)])
        either = sim.sum(0, keepdims=True) + sim.sum(1, keepdims=True) - sim
        shared[np.ix_(true[rows], predicted[cols])] += sim / np.where(either > EPS, either, np.inf)
    lengths = np.add.outer(*map(np.bincount, (true[of_gt], predicted), (None, None), shared.shape))
    alignment = shared / np.maximum(lengths - shared, EPS)
    matches = []
    for rows, cols in steps:
        chosen = linear_sum_assignment(
            -alignment[np.ix_(true[rows], predicted[cols])] * iou[np.ix_(rows, cols)]
        )
        matches += zip(rows[chosen[0]], cols[chosen[1]], strict=True)
    return matches
