"""TAO's open world, in which a prediction's class means nothing; and BURST, which gives TAO's videos masks."""

from dataclasses import replace

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.coco.index import BELOW_ONE, CLASS_IDS, MERGED_FROM, NOT_EXHAUSTIVE
from trackscore.formats.coco.tao_categories import DISTRACTORS, KNOWN, UNKNOWN
from trackscore.protocols.benchmarks import tao
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.class_map import classes_in
from trackscore.protocols.rules.federated import Federated, OpenWorld, is_partly_labelled
from trackscore.protocols.rules.marking import marked, with_id_quirk, without
from trackscore.tracks.names import Names
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

SUBSETS = {"known": KNOWN, "unknown": UNKNOWN, "distractor": DISTRACTORS}
_NO_EXEMPLAR = reason("no-exemplar", "of tracks that the ground truth lacks")


def _category_id(gt: Rows, label: str) -> int | None:
    """Without a file's list of categories, as in arrays, a class must be that id itself."""
    if CLASS_IDS in gt.origin.facts:
        return gt.origin.facts[CLASS_IDS].get(label)
    if not label.isdecimal():
        raise InputError(
            f"{gt.origin.name}: this protocol goes by the ids of TAO's categories, but a class is {quoted(label)}. "
            "Give the benchmark's own JSON or its ids as classes, or use --protocol plain."
        )
    return int(label)


def _in_subsets(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """Each object's class becomes its subset, which goes by the category that it had before any merging."""
    gt, pred = tao.capped(gt, pred)
    if len(gt) and not classes_in(gt):
        raise InputError(
            f"{gt.origin.name}: the open world tells known from unknown objects by their classes, but it has none. "
            "For OWTA alone, use --protocol plain --fields OWTA."
        )
    if gt.labels is None:
        return gt, pred
    merged_from = gt.origin.facts.get(MERGED_FROM, {})
    own = [*(_category_id(gt, label) for label in gt.labels.texts()), None]
    ids = [
        merged_from.get(line, own[code])
        for line, code in zip(gt.source_line.tolist(), gt.labels.codes.tolist(), strict=True)
    ]
    subset = {each: next((name for name, held in SUBSETS.items() if each in held), "") for each in set(ids)}
    return replace(gt, labels=Names.of(np.array([subset[each] for each in ids], dtype=object))), pred


def _subsets(*names: str) -> list[Category]:
    return [Category(name, frozenset({name})) for name in names]


def _tao_subsets(gt: Rows) -> list[Category]:
    return _subsets(*SUBSETS)


def _burst_subsets(gt: Rows) -> list[Category]:
    return _subsets("known", "unknown")


def _every_track(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    partial = np.full(len(pred), is_partly_labelled(gt))
    return gt, marked(with_id_quirk(tao.as_met(pred)), NOT_EXHAUSTIVE, partial)


def _burst_categories(gt: Rows, pred: Rows) -> list[Category]:
    """One category is merged into a distractor, and so is read but not scored."""
    return [each for each in tao.categories(gt, pred) if _category_id(gt, each.name) not in DISTRACTORS]


def _burst_vocabulary(gt: Rows) -> frozenset[str]:
    return frozenset(name for name in tao.annotated(gt) if _category_id(gt, name) not in DISTRACTORS)


def _common_or_not(gt: Rows, label: str) -> str:
    return "common" if _category_id(gt, label) in KNOWN else "uncommon"


def _with_given_classes(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    """A track bears the id of the object that it was given to follow, and so that object's class."""
    if gt.labels is None:
        return tao.capped(gt, pred)
    class_of = np.full(len(gt.ids.values) + 1, -1, dtype=np.int32)
    class_of[gt.ids.codes] = gt.labels.codes
    classes = class_of[pred.ids.codes_in(gt.ids)]
    # Tracks have the ground truth's ids from 1 up, so none is given TrackEval's quirk for id 0.
    origin = replace(
        pred.origin, facts={key: value for key, value in pred.origin.facts.items() if key != BELOW_ONE}
    )
    pred = replace(pred, labels=Names(classes, gt.labels.values), origin=origin)
    return tao.capped(gt, without(pred, classes < 0, _NO_EXEMPLAR))


def _exemplar_categories(gt: Rows, pred: Rows) -> list[Category]:
    every_labelled_frame = Federated(gt.frames(), negative=True, exhaustive=True)
    return [replace(each, rules=(every_labelled_frame,)) for each in _burst_categories(gt, pred)]


_TAO_OW = Benchmark(
    "tao-ow",
    "All of TAO's objects as one class, and again its known, unknown and distractor objects, each against every "
    f"prediction. Frames without such an object are left out. An image keeps its {tao.MOST_DETECTIONS} best "
    "predictions.",
    (OpenWorld(),),
    label="object",
    class_blind=_tao_subsets,
    defaults={"metrics": "hota"},
    headline=("OWTA", "DetRe", "AssA", "AssRe", "AssPr"),
    digest_parts=("not-exhaustive-classes",),
    column_major=True,
    prepare=_in_subsets,
    unfiltered=_every_track,
)
# TrackEval hands its mask routine the masks' boxes, and the published scores are those.
_BY_BOUNDS = {"masks": "bounds-iou"}
_BURST = replace(
    tao.TAO,
    name="burst",
    summary="BURST's class-guided tasks: TAO's rules, without its distractor classes, with means over the common and "
    "the uncommon classes. Masks match by their bounding boxes, except in Track mAP.",
    categories=_burst_categories,
    vocabulary=_burst_vocabulary,
    mean_of=_common_or_not,
    mean_needs=None,
    defaults={"metrics": "hota,track-map"},
    similarities=_BY_BOUNDS,
    formats=("burst",),
)

BENCHMARKS = (
    _TAO_OW,
    _BURST,
    replace(
        _BURST,
        name="burst-exemplar",
        summary="BURST's exemplar-guided tasks: a track has the id and so the class of its object, and every unmatched "
        "prediction in a labelled frame is false.",
        categories=_exemplar_categories,
        formats=(),
        prepare=_with_given_classes,
    ),
    replace(
        _TAO_OW,
        name="burst-ow",
        summary="BURST's open-world task: the rules of tao-ow, with masks that match by their bounding boxes.",
        class_blind=_burst_subsets,
        similarities=_BY_BOUNDS,
    ),
)
