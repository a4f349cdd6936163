"""Writing CSV and Parquet, with columns named as the readers of tables know them."""

import io
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.tables.hints import HINTS
from trackscore.formats.tables.nodes import node_column
from trackscore.formats.tables.roles import role_of
from trackscore.formats.tables.rotated import may_show_rotation
from trackscore.formats.tables.tools import is_trackmate
from trackscore.formats.writing.cells import delimited, table_of
from trackscore.formats.writing.declaration import Losses, Target
from trackscore.formats.written_columns import RULE_PREFIX
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.boxes3d import Boxes3D
from trackscore.tracks.geometry.declaration import Geometry
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.points import Points
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

if TYPE_CHECKING:
    import polars as pl

_BOX_COLUMNS = {
    "xywh": ("left", "top", "width", "height"),
    "xyxy": ("left", "top", "right", "bottom"),
    "cxcywh": ("cx", "cy", "width", "height"),
}
_SOLID_COLUMNS = ("x", "y", "z", "length", "width", "height", "yaw")
_LEADING = ("sequence", "frame", "id", "class", "score", "visibility", "ignore")
_RLE = "rle"


def _table(sequences: Mapping[str, Rows], losses: Losses) -> "pl.DataFrame":
    require_polars("Writing a table")
    import polars as pl

    held = {name: rows for name, rows in sequences.items() if len(rows)}
    if len(sequences) > 1:
        losses.add(
            f"A sequence without rows is left out: {listed(name for name in sequences if name not in held)}",
            len(sequences) - len(held),
            "sequence",
            "Score predictions with --missing empty, or write a folder.",
        )
    held = held or dict([next(iter(sequences.items()))])
    shapes = {name: shape_columns(rows.geometry) for name, rows in held.items()}
    first = next(iter(held))
    for name, rows in held.items():
        if _placing(shapes[name]) != _placing(shapes[first]):
            raise InputError(
                f"{rows.origin.name}: its columns ({listed(shapes[name])}) are not those of the sequence {first} "
                f"({listed(shapes[first])}), so one table cannot hold both. Write a folder: end -o with a slash."
            )
        if isinstance(rows.geometry, Poses):
            losses.add("The skeleton's edges are left out", bool(rows.geometry.skeleton.edges), "sequence")
    if (
        isinstance(held[first].geometry, Points)
        and len({key for rows in held.values() for key in rows.attributes}) > 1
    ):
        # Beside two columns of unknown meaning, a bare x and y could be the corner of a box.
        shapes = {name: {f"position_{axis}": each[axis] for axis in each} for name, each in shapes.items()}
    parts = [table_of(_columns(name, rows, shapes[name])) for name, rows in held.items()]
    table = pl.concat(parts, how="diagonal_relaxed")
    order = dict.fromkeys([*(name for name in _LEADING if name in table.columns), *table.columns])
    return pl.DataFrame([table.get_column(name) for name in order])


def _placing(columns: Iterable[str]) -> set[str]:
    """Poses may have scores for their nodes in one sequence and not in another."""
    return {name for name in columns if not name.endswith("_score")}


def _columns(sequence: str, rows: Rows, shapes: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any] | Names]:
    name = (
        Names(np.zeros(len(rows), dtype=np.int32), np.array([sequence], dtype=object)) if sequence else None
    )
    leading = (name, rows.frame, rows.ids, rows.labels, rows.score, *map(rows.flags.get, _LEADING[-2:]))
    columns = {role: column for role, column in zip(_LEADING, leading, strict=True) if column is not None}
    columns |= shapes
    for title, column in rows.attributes.items():
        # Under such a name it would be read as part of the row, and change the score.
        if not title.startswith(RULE_PREFIX) and _would_be_read(title, rows, shapes):
            title += "_attribute"
        while title in columns:
            title += "_attribute"
        columns[title] = column
    return columns


def _would_be_read(title: str, rows: Rows, shapes: Iterable[str]) -> bool:
    """The names of numbered classes are meant to be: the column called class still gives the numbers."""
    if rows.labels is not None and title == getattr(rows.origin.facts.get(HINTS), "class_names", None):
        return False
    is_angle = isinstance(rows.geometry, Boxes) and may_show_rotation(title)
    return bool(role_of(title) or node_column(title) or is_angle or is_trackmate(["frame", *shapes, title]))


def shape_columns(shapes: Geometry) -> dict[str, NDArray[Any]]:
    if isinstance(shapes, Boxes):
        return dict(zip(_BOX_COLUMNS[shapes.layout], shapes.values.T, strict=True))
    if isinstance(shapes, Poses):
        columns: dict[str, NDArray[Any]] = {}
        for at, node in enumerate(shapes.names):
            columns |= {
                f"{node}_{axis}": each for axis, each in zip("xyz", shapes.values[:, at].T, strict=False)
            }
            if shapes.node_scores is not None:
                columns[f"{node}_score"] = shapes.node_scores[:, at]
        return columns
    if isinstance(shapes, Masks):
        counts = np.array([text.decode() for text in shapes.counts], dtype=object)
        return {_RLE: counts, "image_height": shapes.sizes[:, 0], "image_width": shapes.sizes[:, 1]}
    return dict(zip(_SOLID_COLUMNS, shapes.given().T, strict=False))


def _csv(sequences: Mapping[str, Rows], losses: Losses) -> bytes:
    return delimited(_table(sequences, losses), header=True, verbatim=(_RLE,)).encode()


def _parquet(sequences: Mapping[str, Rows], losses: Losses) -> bytes:
    file = io.BytesIO()
    _table(sequences, losses).write_parquet(file)
    return file.getvalue()


_SHAPES = (Boxes.kind, Points.kind, Poses.kind, Masks.kind, Boxes3D.kind)
_HOLDS = frozenset(
    {"score", "class", "class names", "visibility", "ignore", "attributes", "rule columns", "words as ids"}
)

CSV = Target(
    "csv", "CSV", suffixes=(".csv",), read_as="text", write=_csv, shapes=_SHAPES, holds=_HOLDS, several=True
)
PARQUET = Target(
    "parquet",
    "Parquet",
    suffixes=(".parquet", ".pq"),
    read_as="parquet",
    write=_parquet,
    shapes=_SHAPES,
    holds=_HOLDS,
    several=True,
    is_text=False,
)
