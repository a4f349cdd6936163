"""Writing CVAT's "for video" XML, version 1.1.

CVAT's importer keeps only keyframes, and carries a box on until the next one. So every box is a keyframe, and each
gap or end of a track gets a box that is `outside`.
"""

import math
import re
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from html import escape

import numpy as np

from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.formats.benchmarks.clips import COVERED
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.formats.writing.numbering import as_range
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import exact, quoted

_NO_CLASS = "object"
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# The type, default and values of the attributes that CVAT's own MOT format uses. Any other is text.
_KINDS = {"ignored": ("checkbox", "false", "false"), "visibility": ("number", "1", "0\n1\n0.01")}


def _write(sequences: Mapping[str, Rows], losses: Losses) -> bytes:
    ((name, rows),) = sequences.items()
    names = [*(rows.labels.texts() if rows.labels else ()), _NO_CLASS]
    codes = np.full(len(rows), -1) if rows.labels is None else rows.labels.codes.astype(np.int64)
    losses.add(
        f"CVAT needs a class, so rows without one get {quoted(_NO_CLASS)}", np.count_nonzero(codes < 0)
    )
    labels = {code: _text(names[code], rows) for code in np.unique(codes).tolist()}
    attributes = _attributes(rows)
    covered = as_range(rows.origin.facts[COVERED]) if COVERED in rows.origin.facts else None
    video = covered or range(max(rows.origin.length or 0, int(rows.frame.max(initial=-1)) + 1))
    size = len(video)
    lines = ['<?xml version="1.0" encoding="utf-8"?>', "<annotations>", "  <version>1.1</version>"]
    lines.extend(_meta(name, rows, covered, size, list(dict.fromkeys(labels.values())), list(attributes)))
    occluded = (rows.flags.get("visibility", np.ones(len(rows))) == 0).tolist()
    frames, corners = rows.frame.tolist(), rows.boxes.corners.tolist()
    for track in _tracks(rows, codes, losses):
        label = labels[codes[track[0]]]
        lines.append(f'  <track id="{rows.ids.text(track[0])}" label="{label}" source="file">')
        for row, following in zip(track, [*track[1:], None], strict=True):
            held = "".join(
                f'<attribute name="{title}">{cells[row]}</attribute>'
                for title, cells in attributes.items()
                if cells[row] is not None
            )
            lines.append(_box(frames[row], corners[row], held, occluded[row], outside=False))
            if (after := frames[row] + video.step) < (video.stop if following is None else frames[following]):
                lines.append(_box(after, corners[row], held, occluded[row], outside=True))
        lines.append("  </track>")
    return "\n".join([*lines, "</annotations>\n"]).encode()


def _box(frame: int, corners: list[float], attributes: str, occluded: bool, outside: bool) -> str:
    left, top, right, bottom = map(exact, corners)
    return (
        f'    <box frame="{frame}" keyframe="1" outside="{outside:d}" occluded="{occluded:d}" '
        f'xtl="{left}" ytl="{top}" xbr="{right}" ybr="{bottom}" z_order="0">{attributes}</box>'
    )


def _meta(
    name: str, rows: Rows, covered: range | None, size: int, labels: list[str], attributes: list[str]
) -> Iterator[str]:
    yield "  <meta>\n    <task>"
    yield f"      <name>{_text(name, rows)}</name>\n      <size>{size}</size>\n      <mode>interpolation</mode>"
    # Predictions outside this range are not scored, so it is stated only where the input states it.
    if covered:
        yield f"      <start_frame>{covered[0]}</start_frame>\n      <stop_frame>{covered[-1]}</stop_frame>"
        yield f"      <frame_filter>{f'step={covered.step}' if covered.step > 1 else ''}</frame_filter>"
    yield "      <labels>"
    for label in labels:
        yield f"        <label>\n          <name>{label}</name>\n          <type>rectangle</type>"
        yield "          <attributes>"
        for title in attributes:
            kind, default, values = _KINDS.get(title, ("text", "", ""))
            yield (
                f"            <attribute><name>{title}</name><mutable>True</mutable><input_type>{kind}</input_type>"
                f"<default_value>{default}</default_value><values>{values}</values></attribute>"
            )
        yield "          </attributes>\n        </label>"
    yield "      </labels>"
    if rows.origin.image_size:
        width, height = map(round, rows.origin.image_size)
        yield f"      <original_size><width>{width}</width><height>{height}</height></original_size>"
    yield "    </task>\n  </meta>"


def _attributes(rows: Rows) -> dict[str, list[str | None]]:
    """Each row's text, or None where it is unknown, by the attribute's name."""
    columns: dict[str, list[str | None]] = {}
    if "ignore" in rows.flags:
        columns["ignored"] = ["true" if each else "false" for each in rows.flags["ignore"].tolist()]
    if "visibility" in rows.flags:
        known = rows.flags["visibility"] >= 0
        # A box's own mark `occluded` serves for 0 and 1.
        if not np.isin(rows.flags["visibility"][known], (0, 1)).all():
            digits = (np.format_float_positional(each, trim="-") for each in rows.flags["visibility"])
            columns["visibility"] = [text if has else None for text, has in zip(digits, known, strict=True)]
    for title, column in rows.attributes.items():
        while title in (*_KINDS, "occluded") or title in columns:
            title += "_attribute"
        cells = column.tolist()
        columns[_text(title, rows)] = [_cell(cell, rows) for cell in cells]
    return columns


def _cell(value: object, rows: Rows) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return str(value).lower() if isinstance(value, bool) else _text(str(value), rows)


def _tracks(rows: Rows, classes: Ints, losses: Losses) -> list[list[int]]:
    """The rows of each <track>, which has one class. A row without an id is a track of its own."""
    if not len(rows):
        return []
    ids = rows.ids.codes.astype(np.int64)
    keys = np.where(ids < 0, -1 - np.arange(len(rows)), ids * (classes.max() + 2) + classes + 1)
    distinct, track = np.unique(keys, return_inverse=True)
    losses.add(
        "An id with several classes is written once for each, and CVAT makes separate tracks of those",
        np.count_nonzero(distinct >= 0) - len(rows.ids.used()),
        "further track",
    )
    members = np.split(np.argsort(track, kind="stable"), np.bincount(track).cumsum()[:-1])
    return [members[each].tolist() for each in _in_order_of_rows(rows.frame, track, losses)]


def _in_order_of_rows(frame: Ints, track: Ints, losses: Losses) -> list[int]:
    """An order of the tracks that keeps the order of rows in every frame, if there is one."""
    count = int(track.max()) + 1
    neighbours = frame[1:] == frame[:-1]
    before, after = track[:-1][neighbours], track[1:][neighbours]
    if (before < after).all():
        return list(range(count))
    order = TopologicalSorter[int](dict.fromkeys(range(count), ()))
    for pair in np.unique(after * count + before).tolist():
        order.add(*divmod(pair, count))
    try:
        return list(order.static_order())
    except CycleError:
        losses.add(
            "The order of rows within a frame is not kept",
            len(np.unique(frame[1:][neighbours][before > after])),
            "frame",
            "It matters only where two matches tie exactly.",
        )
        return list(range(count))


def _text(text: str, rows: Rows) -> str:
    if _NOT_IN_XML.search(text):
        raise InputError(
            f"{rows.origin.name}: XML cannot hold the control character in {quoted(text)}. Rename it, or write "
            "Parquet."
        )
    # A parser turns these into spaces within a tag, unless they are written as numbers.
    return re.sub(r"[\t\n\r]", lambda match: f"&#{ord(match[0])};", escape(text))


CVAT = Target(
    "cvat",
    "CVAT's XML",
    suffixes=(".xml",),
    read_as="cvat",
    write=_write,
    shapes=(Boxes.kind,),
    holds=frozenset(
        {
            "class",
            "visibility",
            "ignore",
            "attributes",
            "rule columns",
            "length",
            "range of frames",
            "image size",
        }
    ),
    first_frame=0,
)
