"""RobMOTS, which scores eight data sets alike: by COCO's classes, and again with classes not told apart."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from trackscore.errors import InputError
from trackscore.formats.benchmarks.robmots import CLSMAP, FIRST_REGION, LISTING, SEQMAP, Listing
from trackscore.formats.coco.polygons import filled, united
from trackscore.immutable import immutable_value
from trackscore.matching.assignment import EPSILON
from trackscore.protocols.benchmarks.declaration import Benchmark, Category
from trackscore.protocols.benchmarks.segmentation import refuse_overlaps
from trackscore.protocols.classes import of_labels
from trackscore.protocols.rules.common import UNLABELLED_AREA, UNSCORED_CLASS
from trackscore.protocols.rules.context import Rule, RuleContext
from trackscore.protocols.rules.federated import NOT_EXHAUSTIVE
from trackscore.similarity.containment import mostly_inside
from trackscore.similarity.masks import masks_of
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

CLASS_AGNOSTIC = "class-agnostic"
_COCO = (
    "person", "bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat", "traffic light",
    "fire hydrant", "stop sign", "parking meter", "bench", "bird", "cat", "dog", "horse", "sheep", "cow",
    "elephant", "bear", "zebra", "giraffe", "backpack", "umbrella", "handbag", "tie", "suitcase", "frisbee",
    "skis", "snowboard", "sports ball", "kite", "baseball bat", "baseball glove", "skateboard", "surfboard",
    "tennis racket", "bottle", "wine glass", "cup", "fork", "knife", "spoon", "bowl", "banana", "apple",
    "sandwich", "orange", "broccoli", "carrot", "hot dog", "pizza", "donut", "cake", "chair", "couch",
    "potted plant", "bed", "dining table", "toilet", "tv", "laptop", "mouse", "remote", "keyboard",
    "cell phone", "microwave", "oven", "toaster", "sink", "refrigerator", "book", "clock", "vase", "scissors",
    "teddy bear", "hair drier", "toothbrush",
)  # fmt: skip
CLASS_NAMES = dict(enumerate(_COCO, 1))
_CAR, _OTHER_VEHICLES = 3, (4, 6, 8)  # Waymo labels them all as one class
_THRESHOLD = 0.5
_TOO_SMALL = reason("too-small", "unmatched and at most an eighth of the image across")


@immutable_value
class _Excused(Rule):
    """The unmatched predictions that may lie on something unlabelled."""

    listing: Listing
    regions: frozenset[str] | None  # the classes of the areas to ignore; None for all

    def apply(self, context: RuleContext) -> None:
        pred, listing = context.pred, self.listing
        if not len(pred) or pred.labels is None:
            return
        unmatched = context.unmatched(_THRESHOLD)
        context.drop_pred(unmatched & pred.labels.among(_labels(*listing.ignored)), NOT_EXHAUSTIVE)
        context.drop_pred(unmatched & ~pred.labels.among(_labels(*listing.classes)), UNSCORED_CLASS)
        near, far = np.hsplit(masks_of(pred).bounds, 2)
        context.drop_pred(
            unmatched & ((far - near).max(axis=1) <= min(listing.size) / 8 + EPSILON), _TOO_SMALL
        )
        if context.regions is not None:
            regions = context.regions if self.regions is None else of_labels(context.regions, self.regions)
            regions = regions.where(np.isin(regions.frame, pred.frame[unmatched & context.keep_pred]))
            if len(regions):
                context.drop_pred(
                    unmatched & mostly_inside(pred, _one_for_each_frame(regions, listing)), UNLABELLED_AREA
                )


def _one_for_each_frame(regions: Rows, listing: Listing) -> Rows:
    """As masks, since boxes among them are drawn in whole pixels, and united, since they may overlap."""
    masks: list[Any]
    if isinstance(regions.geometry, Masks):
        masks = regions.geometry.given().tolist()
    else:
        masks = [
            filled(
                [[x, y, x, y + height, x + width, y + height, x + width, y]], listing.size, regions.at(row)
            )
            for row, (x, y, width, height) in enumerate(regions.boxes.xywh.tolist())
        ]
    starts = regions.starts(regions.frames())
    firsts = regions.take(starts[:-1].astype(np.int64))
    unions = [united(masks[start:end]) for start, end in pairwise(starts.tolist())]
    return replace(
        firsts, geometry=Masks.checked(unions, "masks", Columns(firsts.origin, firsts.source_line))
    )


def _prepare(gt: Rows, pred: Rows) -> tuple[Rows, Rows]:
    if LISTING not in gt.origin.facts:
        raise InputError(
            f"{gt.origin.name}: the robmots protocol needs a {SEQMAP} that lists this sequence, and a {CLSMAP}, beside "
            "the folder data that holds it. Choose the listed ones with --sequences, or use --protocol plain."
        )
    if len(pred) and not isinstance(pred.geometry, Masks):
        raise InputError(
            f"{pred.origin.name} holds {pred.geometry.kind}, but RobMOTS takes masks, even where its labels are boxes. "
            "Score without its rules with --protocol plain."
        )
    _refuse_unnamed_boxes(gt)
    for rows in (gt.where(~gt.flags.get("region", np.zeros(len(gt), dtype=np.bool_))), pred):
        if isinstance(rows.geometry, Masks):
            refuse_overlaps(rows, "RobMOTS")
    return gt, pred


def _refuse_unnamed_boxes(gt: Rows) -> None:
    """Two data sets have boxes, and only the folder's name tells whether these vehicles are cars."""
    folder = gt.origin.facts[LISTING].benchmark
    is_unnamed = not isinstance(gt.geometry, Masks) and folder not in ("tao", "waymo")
    if is_unnamed and len(of_labels(gt, _labels(*_OTHER_VEHICLES))):
        raise InputError(
            f"{gt.origin.name}: RobMOTS scores buses, trucks and motorcycles as cars in waymo, but not in tao. "
            f"Give the folder {quoted(folder)} the one of these two names that it holds the labels of."
        )


def _categories(gt: Rows, pred: Rows) -> list[Category]:
    listing: Listing = gt.origin.facts[LISTING]
    return [
        Category(
            CLASS_NAMES[number],
            _labels(number),
            _labels(*_OTHER_VEHICLES) if (listing.benchmark, number) == ("waymo", _CAR) else frozenset(),
            (_Excused(listing, _labels(FIRST_REGION, FIRST_REGION + number)),),
        )
        for number in dict.fromkeys(listing.classes)
    ]


def _class_agnostic(gt: Rows) -> list[Category]:
    every_class = frozenset(gt.labels.texts() if gt.labels else ())
    return [Category(CLASS_AGNOSTIC, every_class, rules=(_Excused(gt.origin.facts[LISTING], None),))]


def _labels(*numbers: int) -> frozenset[str]:
    return frozenset(map(str, numbers))


BENCHMARKS = (
    Benchmark(
        "robmots",
        "The COCO classes of clsmap.txt, and all of them as one. Unmatched predictions are set aside if they are "
        "small, mostly inside an ignore region, or of a class that the sequence labels only in part. Masks that "
        "overlap are refused.",
        categories=_categories,
        class_names={str(number): name for number, name in CLASS_NAMES.items()},
        class_blind=_class_agnostic,
        final=CLASS_AGNOSTIC,
        similarities={"boxes": "bounds-iou"},
        formats=("robmots",),
        digest_parts=("not-exhaustive-classes",),
        column_major=True,
        prepare=_prepare,
    ),
)
