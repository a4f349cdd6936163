"""Writing MOTChallenge text."""

from collections.abc import Mapping

import numpy as np

from trackscore.arrays import Floats
from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.writing.cells import delimited, table_of
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.rows import Rows
from trackscore.wording import quoted

_USUAL_DECIMALS = 6


def mot_text(rows: Rows) -> str:
    """Ten columns, with every number in the fewest digits that read back exactly."""
    require_polars("Writing MOTChallenge text")
    if rows.geometry.kind != Boxes.kind:
        raise InputError(
            f"MOTChallenge text holds only boxes, but {rows.origin.name} holds {rows.geometry.kind}."
        )
    ignored = rows.flags.get("ignore")
    if ignored is not None and ignored.any():
        raise InputError(
            "MOTChallenge text has no column for ignore=, so those rows would lose their meaning."
        )
    absent = np.full(len(rows), -1)
    columns = [
        rows.frame,
        rows.ids.column(),
        *_xywh(rows.boxes).T,
        np.ones(len(rows)) if rows.score is None else rows.score,
        absent if rows.labels is None else rows.labels.column(),
        # Other tools take no empty cell, and write -1 for unknown.
        np.nan_to_num(rows.flags.get("visibility", absent), nan=-1),
        absent,
    ]
    return delimited(table_of({str(at): column for at, column in enumerate(columns)}), header=False)


def _xywh(boxes: Boxes) -> Floats:
    """With sizes that give the same far corner when a reader adds them, which a plain difference may not."""
    if boxes.layout != "xyxy":
        return boxes.xywh
    near, far = boxes.values[:, :2], boxes.values[:, 2:]
    sizes = plain = far - near
    # The last that fits is kept.
    for size in (
        np.nextafter(plain, -np.inf),
        np.nextafter(plain, np.inf),
        plain,
        plain.round(_USUAL_DECIMALS),
    ):
        sizes = np.where(near + size == far, size, sizes)
    return np.hstack([near, sizes])


def _write(sequences: Mapping[str, Rows], losses: Losses) -> bytes:
    (rows,) = sequences.values()
    moved = (Boxes(_xywh(rows.boxes), "xywh").corners != rows.boxes.corners).any(axis=1)
    losses.add("A right or bottom edge changes in its last binary digits, as it becomes a size", moved.sum())
    if rows.labels is not None and not rows.labels.are_integers:
        if broken := next((name for name in rows.labels.used() if len(name.splitlines()) > 1), None):
            raise InputError(
                f"{rows.origin.name}: MOTChallenge text cannot hold the line break in the class {quoted(broken)}. "
                "Write CSV or Parquet."
            )
        losses.add(
            "Classes are written as words, which other tools may not read",
            np.count_nonzero(rows.labels.codes >= 0),
            advice="To number them, list them all in --classes NAME=1,NAME=2.",
        )
    return mot_text(rows).encode()


MOT = Target(
    "mot",
    "MOTChallenge text",
    suffixes=(".txt",),
    read_as="text",
    write=_write,
    shapes=(Boxes.kind,),
    holds=frozenset({"score", "class", "visibility"}),
    first_frame=1,
)
