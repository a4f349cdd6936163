"""The user's filters, which judge each row by itself, before any similarity is computed."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from trackscore.arrays import Mask
from trackscore.errors import InputError
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.regions import in_any
from trackscore.protocols.values import FrameRange
from trackscore.tracks.rows import Rows


def kept_ground_truth(rows: Rows, gt: Rows, protocol: Protocol, set_aside: Counter[str]) -> Rows:
    """`rows` are some of `gt`, whose frames are the labelled ones."""
    return _without(rows, _outside(rows, gt, protocol), set_aside, "gt-")


def kept_predictions(pred: Rows, gt: Rows, protocol: Protocol, set_aside: Counter[str]) -> Rows:
    return _without(pred, _unwanted(pred, gt, protocol), set_aside, "")


def require_scores(pred: Rows, protocol: Protocol) -> None:
    if protocol.min_score is None:
        return
    unknown = (pred.ids.codes >= 0) & (True if pred.score is None else np.isnan(pred.score))
    if unknown.any():
        raise InputError(
            f"{pred.at(int(unknown.argmax()))}: --min-score needs a score, as does a sweep; the row has none."
        )


def _outside(rows: Rows, gt: Rows, protocol: Protocol) -> Iterator[tuple[str, Mask]]:
    """The filters that treat both sides alike."""
    if isinstance(protocol.frames, FrameRange):
        yield "frames", (rows.frame < protocol.frames.first) | (rows.frame > protocol.frames.last)
    if protocol.labelled_only and rows is not gt:
        yield "frames", ~np.isin(rows.frame, gt.frames())
    if protocol.region:
        yield "region", ~in_any(protocol.region, rows.geometry.feet)
    if protocol.ignore_region:
        yield "ignore-region", in_any(protocol.ignore_region, rows.geometry.feet)


def _unwanted(pred: Rows, gt: Rows, protocol: Protocol) -> Iterator[tuple[str, Mask]]:
    yield from _outside(pred, gt, protocol)
    yield "untracked", pred.ids.codes < 0
    if protocol.min_score is not None and pred.score is not None:
        # In single precision, which detectors use, a score of 0.7 is a little under 0.7.
        with np.errstate(over="ignore"):
            on_cutoff = pred.score == float(np.float32(protocol.min_score))
        yield "min-score", (pred.score < protocol.min_score) & ~on_cutoff


def _without(rows: Rows, filters: Iterator[tuple[str, Mask]], set_aside: Counter[str], prefix: str) -> Rows:
    keep = np.ones(len(rows), dtype=np.bool_)
    for reason, which in filters:
        if dropped := int(np.count_nonzero(keep & which)):
            set_aside[prefix + reason] += dropped
            keep &= ~which
    return rows.where(keep)
