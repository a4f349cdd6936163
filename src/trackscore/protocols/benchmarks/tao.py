"""TAO, whose hundreds of classes are each labelled in only some videos."""

from dataclasses import replace

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.formats.coco.index import ANNOTATED, NEGATIVE, NOT_EXHAUSTIVE, RARE
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.rules.federated import Federated
from trackscore.protocols.rules.marking import marked, with_id_quirk
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows, first_repeat

MOST_DETECTIONS = 300  # in one image
_OVER_CAP = reason("over-cap", "over the cap for one image")


def categories(gt: Rows, pred: Rows) -> list[Category]:
    """Any other class would have nothing left in this video, and so would add nothing."""
    facts, frames = gt.origin.facts, gt.frames()
    negative, partial = facts.get(NEGATIVE, frozenset()), facts.get(NOT_EXHAUSTIVE, frozenset())
    wrongly_seen = _classes(pred) & negative & annotated(gt)
    return [
        Category(name, frozenset({name}), rules=(Federated(frames, name in negative, name not in partial),))
        for name in sorted(_classes(gt) | wrongly_seen)
    ]


def capped(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """TrackEval sorts by score only the images that are over the cap, which shows in ties."""
    starts = pred.starts(pred.frames())
    sizes = np.diff(starts)
    if len(pred):
        pred = marked(pred, "image-place", np.minimum.reduceat(pred.source_line, starts[:-1]).repeat(sizes))
    over = (sizes > MOST_DETECTIONS).repeat(sizes)
    if not over.any():
        return gt, pred
    score = _scores(pred)
    if (unknown := over & np.isnan(score)).any():
        raise InputError(
            f"{pred.at(int(unknown.argmax()))}: this protocol keeps the {MOST_DETECTIONS} best predictions of "
            "an image, but this one has no score."
        )
    order = np.lexsort((np.where(over, -score, 0), pred.frame))
    kept = order[np.arange(len(pred)) - starts[:-1].repeat(sizes) < MOST_DETECTIONS]
    skipped = (*pred.origin.skipped, (_OVER_CAP, len(pred) - len(kept)))
    return gt, replace(pred.take(kept), origin=replace(pred.origin, skipped=skipped))


def whole_tracks(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Track mAP sees every box of a track whose class the video is known to have or to lack."""
    if not len(pred):
        return _under_first_class(gt), pred
    if (unknown := (pred.ids.codes >= 0) & np.isnan(_scores(pred))).any():
        raise InputError(
            f"{pred.at(int(unknown.argmax()))}: TAO's Track mAP ranks tracks by their scores, but this row has none. "
            "To do without it, give --metrics hota,clear,identity."
        )
    gt, pred = _under_first_class(gt), _under_first_class(as_met(pred))
    if pred.labels is None:
        return gt, pred
    facts = gt.origin.facts
    partial = pred.labels.among(facts.get(NOT_EXHAUSTIVE, frozenset()))
    verified = pred.labels.among(_classes(gt) | facts.get(NEGATIVE, frozenset()))
    return gt, marked(with_id_quirk(pred), "not-exhaustive", partial).where(verified)


def as_met(pred: Rows) -> Rows:
    """TrackEval meets the capped predictions image by image, in the order of the file."""
    if not len(pred):
        return pred
    return replace(
        pred, source_line=np.argsort(np.argsort(pred.flags["image-place"], kind="stable")).astype(np.int32)
    )


def _under_first_class(rows: Rows) -> Rows:
    """A track is of its first row's class, unless ids restart in each class."""
    if rows.labels is None or first_repeat(rows.frame, rows.ids):
        return rows
    in_file = np.argsort(rows.source_line, kind="stable")
    tracks, first = np.unique(rows.ids.codes[in_file], return_index=True)
    codes = rows.labels.codes[in_file[first]][tracks.searchsorted(rows.ids.codes)]
    return replace(rows, labels=Names(codes, rows.labels.values))


def _scores(pred: Rows) -> Floats:
    return np.full(len(pred), np.nan) if pred.score is None else pred.score


def annotated(gt: Rows) -> frozenset[str]:
    return gt.origin.facts.get(ANNOTATED, frozenset())


def _base_or_novel(gt: Rows, label: str) -> str | None:
    rare = gt.origin.facts.get(RARE)
    return None if rare is None else "novel" if label in rare else "base"


def _classes(rows: Rows) -> frozenset[str]:
    return frozenset(rows.labels.used() if rows.labels else ())


TAO = Benchmark(
    "tao",
    "Every class with ground truth, after merging. An unmatched prediction is false only where its class is "
    f"exhaustively labelled or known to be absent. An image keeps its {MOST_DETECTIONS} best predictions.",
    categories=categories,
    vocabulary=annotated,
    mean_of=_base_or_novel,
    mean_needs="teta",
    formats=("tao",),
    defaults={"metrics": "hota,clear,identity,track-map"},
    metric_defaults=("teta:labels=federated",),
    digest_parts=("negative-classes", "not-exhaustive-classes"),
    column_major=True,
    prepare=capped,
    unfiltered=whole_tracks,
)
BENCHMARKS = (TAO,)
