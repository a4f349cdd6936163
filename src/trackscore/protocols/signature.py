"""The signature: one line that names everything which can change a score."""

import zlib
from collections.abc import Sequence
from typing import Any

from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.protocol import Protocol
from trackscore.protocols.regions import Region
from trackscore.similarity.measure import Measure
from trackscore.version import VERSION
from trackscore.wording import exact

_LONGEST_REGION = 60

# These say how one tracker's files were read, so they may differ between results that are compared.
READING_KEYS = ("pred-boxes", "pred-offset", "pred-scale", "image", "missing")


def signature(protocol: Protocol, measure: Measure) -> str:
    """
    >>> from trackscore.similarity.boxes import BoxIoU
    >>> signature(Protocol("mot17"), BoxIoU()).split("|")[1:5]
    ['protocol:mot17', 'sim:iou', 'thr:0.5', 'alphas:0.05..0.95/19']
    """
    benchmark = BENCHMARKS[protocol.benchmark]
    parts = {
        "trackscore": VERSION,
        "protocol": protocol.benchmark,
        "sim": measure.name,
        **measure.scale(),
        "thr": exact(protocol.threshold),
        "alphas": "0.05..0.95/19",
        "classes": benchmark.label or ("each" if protocol.by_class or benchmark.categories else "all"),
        "frames": str(protocol.frames or ("labelled" if benchmark.labelled_only else "all")),
        "score": "all" if protocol.min_score is None else exact(protocol.min_score),
        "vis": "all" if protocol.min_visibility is None else exact(protocol.min_visibility),
        "region": _regions(protocol.region) or "all",
        "ignore": _regions(protocol.ignore_region) or "none",
        "dup": protocol.duplicates,
        "ids": protocol.identities,
        "combine": "pooled",
    }
    parts |= _parameters(protocol)
    if protocol.gt_boxes not in (None, "xywh"):
        parts["gt-boxes"] = str(protocol.gt_boxes)
    reading = (
        protocol.pred_boxes != "xywh" and protocol.pred_boxes,
        protocol.pred_frame_offset,
        protocol.pred_scale,
        protocol.image_size,
        protocol.missing != "error" and protocol.missing,
    )
    parts |= {key: option_text(value) for key, value in zip(READING_KEYS, reading, strict=True) if value}
    return "|".join(f"{key}:{value.replace('|', '%7C')}" for key, value in parts.items())


def signature_parts(text: str) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in text.split("|"))


def option_text(value: Any) -> str:
    """A value as it would be typed after its flag."""
    if isinstance(value, tuple):
        return ",".join(map(exact, value[:1] if value[0] == value[1] else value))
    return exact(value) if isinstance(value, float) else str(value)


def describe(protocol: Protocol, measure: Measure, reason: str | None) -> dict[str, Any]:
    """The protocol as it stands in JSON. `reason` says why `auto` picked it."""
    official = BENCHMARKS[protocol.benchmark].similarity in (None, measure.name)
    return {
        "name": protocol.benchmark,
        "auto": reason,
        "file": protocol.file,
        "metrics": list(protocol.metrics),
        "parameters": _parameters(protocol),
        "similarity": measure.name,
        "match": measure.match_rule(protocol.threshold)
        + ("" if official else " (not the official protocol)"),
        "identities": protocol.identities,
        "by_class": protocol.by_class,
        "threshold": protocol.threshold,
        "region": [[list(corner) for corner in region.corners] for region in protocol.region],
        "ignore_region": [[list(corner) for corner in region.corners] for region in protocol.ignore_region],
    }


def _parameters(protocol: Protocol) -> dict[str, str]:
    settings: dict[str, list[str]] = {}
    for family in protocol.families():
        if family.settings():
            settings.setdefault(family.name, []).append(family.settings())
    return {name: ",".join(each) for name, each in settings.items()}


def _regions(regions: Sequence[Region]) -> str:
    text = ";".join(sorted(map(str, regions)))
    return text if len(text) <= _LONGEST_REGION else f"{len(regions)}#{zlib.crc32(text.encode()):08x}"
