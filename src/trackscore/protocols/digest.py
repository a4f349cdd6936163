"""Digests of everything in one sequence's ground truth that can move a score.

There is one for each part, so that a result stores only the parts that its protocol reads, and a message can name
the part that differs. None depends on the order of the rows, the file's format or how numbers are written.
"""

from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from trackscore.formats.benchmarks.clips import FRAMES
from trackscore.formats.benchmarks.robmots import LISTING
from trackscore.formats.cameras.regions import CAMERA, REGIONS
from trackscore.formats.coco.index import ANNOTATED, LISTED, NEGATIVE, NEVER_SEEN, NOT_EXHAUSTIVE, UNANNOTATED
from trackscore.formats.nuscenes.facts import DRIVE
from trackscore.immutable import immutable_value
from trackscore.protocols.options.classes import CLASSES, GT_CLASSES
from trackscore.protocols.options.filters import MIN_VISIBILITY, labelled_only
from trackscore.protocols.options.general import BY_CLASS
from trackscore.protocols.options.matching import SIGMA
from trackscore.protocols.options.placing import GT_BOXES, IMAGE_SIZE, in_pixels
from trackscore.tracks import _rows
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.labelled import NEGATIVE_FRAMES
from trackscore.tracks.rows import Rows, name_hashes

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

NODE_NAMES = "node-names"  # a part that only poses of several nodes have
_NOTHING = "0"
# These count only where a benchmark lists them in its `digest_parts`.
SIZE, _UNITS, _IN_PIXELS = "image-size", "units", "in-pixels:"
_FOR_SOME_BENCHMARKS = (
    "negative-flags",
    "negative-classes",
    "not-exhaustive-classes",
    "listed-classes",
    "tracks-in-no-frame",
    "vehicle-path-and-racks",
    "region-of-interest",
)


@immutable_value
class TruthDigest:
    whole: str  # of the rows alone, which is all that a result of version 0.1.0 holds
    parts: dict[str, str]
    in_fractions: bool
    in_pixels: "TruthDigest | None" = None  # of fractions, at the size that the user gave

    @classmethod
    def of(cls, gt: Rows, image_size: tuple[float, float] | None = None) -> "TruthDigest":
        hashes = gt.hashes()
        parts = _of_columns(gt, hashes) | _of_video(gt) | _of_shapes(gt) | _of_class_lists(gt)
        scaled = cls.of(in_pixels(gt, image_size)) if gt.origin.normalised and image_size else None
        return cls(_without_occlusion(gt).digest(hashes), parts, gt.origin.normalised, scaled)

    def read_by(self, plan: "Plan") -> dict[str, str]:
        """The parts that can move a score under this plan."""
        sigma, image_size = plan[SIGMA], plan[IMAGE_SIZE]
        is_read = dict.fromkeys(_FOR_SOME_BENCHMARKS, False) | {
            "visibility": plan[MIN_VISIBILITY] is not None,
            "rows-without-class": any(
                (plan[BY_CLASS], plan[CLASSES], plan[GT_CLASSES], plan.benchmark.categories)
            ),
            "frames": not labelled_only(plan),
            "frame-rate": any(family.suffix.endswith("s") for family in plan.families),  # as in ALTA@1s
            SIZE: image_size is None,
            "box-layout": plan[GT_BOXES] not in (None, "xywh"),
            "node-order": isinstance(sigma, tuple) and not isinstance(sigma[0], tuple),
        }
        is_read |= dict.fromkeys(plan.benchmark.digest_parts, True)
        parts = {name: digest for name, digest in self.parts.items() if is_read.get(name, True)}
        if self.in_fractions and image_size:
            parts[SIZE] = _of_numbers(*image_size)
        if self.in_pixels:
            parts |= {_IN_PIXELS + name: digest for name, digest in self.in_pixels.read_by(plan).items()}
        return parts


def in_one_unit(one: dict[str, str], other: dict[str, str]) -> list[dict[str, str]]:
    """Two runs' stored parts, ready to compare: fractions count as pixels where the other run has only those."""
    both = []
    for parts in (one, other):
        as_read = {name: digest for name, digest in parts.items() if not name.startswith(_IN_PIXELS)}
        scaled = {name.removeprefix(_IN_PIXELS): parts[name] for name in parts if name not in as_read}
        both.append(scaled if scaled and one.get(_UNITS) != other.get(_UNITS) else as_read)
    return both


def _without_occlusion(gt: Rows) -> Rows:
    """Results of version 0.1.0 hold a digest of CVAT's rows without the visibility that `occluded` gives them."""
    if gt.origin.format != "cvat" or not np.isin(gt.flags.get("visibility", 1), (0, 1)).all():
        return gt
    return replace(gt, flags={name: column for name, column in gt.flags.items() if name != "visibility"})


def _of_columns(gt: Rows, hashes: NDArray[np.uint64]) -> dict[str, str]:
    """A column that says nothing, such as flags that are all 1, has the digest of an absent one."""
    flags, labels, visibility = gt.score, gt.labels, gt.flags.get("visibility")
    attributes = {
        name: _of_column(hashes, column)
        for name, column in sorted(gt.flags.items())
        if name != "visibility" and column.dtype.kind in "biuf"
    }
    spoken = [f"{name}={digest}" for name, digest in attributes.items() if digest != _NOTHING]
    of_rows = f"{int(hashes.sum()):x}"
    return {
        "rows": of_rows,
        "classes": _NOTHING if labels is None else _of_column(hashes, name_hashes(labels, usual="1")),
        "rows-without-class": of_rows if labels is None else _of_column(hashes, labels.codes < 0),
        "flags": _NOTHING if flags is None else _of_column(hashes, flags == 0),
        "negative-flags": _NOTHING if flags is None else _of_column(hashes, flags < 0),
        "visibility": _NOTHING if visibility is None else _of_column(hashes, visibility, usual=1),
        "attributes": _of_texts(*spoken),
    }


def _of_video(gt: Rows) -> dict[str, str]:
    origin = gt.origin
    parts = {"frames": _of_frames(gt), "frame-rate": _of_numbers(origin.frame_rate or 0)}
    if origin.format == "sleap":
        parts[NEGATIVE_FRAMES] = _of_texts(*map(str, origin.facts.get(NEGATIVE_FRAMES, ())))
    if (drive := origin.facts.get(DRIVE)) is not None:
        parts["vehicle-path-and-racks"] = _of_bytes(
            b"".join((column + 0.0).astype("<f8").tobytes() for column in vars(drive).values())
        )
    if REGIONS in origin.facts:
        parts["region-of-interest"] = _of_bytes(origin.facts[REGIONS][origin.facts[CAMERA]].content)
    # Without a size, predictions that need one are refused; so its absence moves no score.
    if origin.image_size:
        parts[SIZE] = _of_numbers(*origin.image_size)
    return parts


def _of_frames(gt: Rows) -> str:
    """A stated length that adds no frame to those that the rows span changes nothing."""
    origin = gt.origin
    if FRAMES in origin.facts:
        return _of_bytes(origin.facts[FRAMES].astype("<i8").tobytes())
    first, last = gt.ends() or (1, 0)
    start = int(first != 0) if origin.first_frame is None else origin.first_frame
    if origin.length and (not len(gt) or (start <= first and last < start + origin.length)):
        first, last = start, start + origin.length - 1
    return _of_texts(str(first), str(last))


def _of_shapes(gt: Rows) -> dict[str, str]:
    shapes = gt.geometry
    if isinstance(shapes, Boxes):
        return {"box-layout": shapes.layout, _UNITS: "fractions" if gt.origin.normalised else "pixels"}
    if isinstance(shapes, Poses) and len(shapes.names) > 1:
        return {NODE_NAMES: _of_texts(*sorted(shapes.names)), "node-order": _of_texts(*shapes.names)}
    return {}


def _of_class_lists(gt: Rows) -> dict[str, str]:
    """Of TAO's lists, only the classes that are scored in this video count."""
    facts, none = gt.origin.facts, frozenset[str]()
    negative = facts.get(NEGATIVE, none) & facts.get(ANNOTATED, none)
    partial = facts.get(NOT_EXHAUSTIVE, none)
    if partial:
        partial &= negative.union(gt.labels.used() if gt.labels else ())
    if LISTING in facts:
        partial = frozenset(map(str, facts[LISTING].ignored))
    unseen: Rows | None = facts.get(NEVER_SEEN)
    return {
        "negative-classes": _of_texts(*sorted(negative)),
        "not-exhaustive-classes": _of_texts(*sorted(partial)),
        "listed-classes": _of_listed(facts.get(LISTED, none), facts.get(UNANNOTATED, ())),
        "tracks-in-no-frame": _of_texts(*(_of_columns(unseen, unseen.hashes()).values() if unseen else ())),
    }


# Every video of a file shares its list, which may hold 50,000 names.
@lru_cache(maxsize=4)
def _of_listed(listed: frozenset[str], unannotated: tuple[str, ...]) -> str:
    return _of_texts(*sorted(listed), "", *sorted(unannotated))


def _of_column(hashes: NDArray[np.uint64], column: NDArray[Any], usual: float = 0) -> str:
    """Each value is tied to its row. Rows with the usual value, or with NaN, add nothing."""
    if column.dtype == np.bool_:
        return f"{int(np.dot(hashes, column.astype(np.uint64))):x}" if column.any() else _NOTHING
    rows = np.flatnonzero((column != usual) & (column == column))
    mixed, values = hashes.take(rows), column.take(rows) + np.float64(0)  # -0.0 becomes 0.0
    _rows.stir(mixed, values.reshape(-1, 1).view(np.uint64))
    return f"{int(mixed.sum()):x}"


def _of_numbers(*numbers: float) -> str:
    return _of_texts(*(repr(float(number)) for number in numbers))


def _of_texts(*texts: str) -> str:
    return _of_bytes("\0".join(texts).encode(errors="backslashreplace")) if texts else _NOTHING


def _of_bytes(content: bytes) -> str:
    return blake2b(content, digest_size=8).hexdigest()
