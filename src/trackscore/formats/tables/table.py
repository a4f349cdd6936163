"""From a table whose columns have roles to `Rows`, whatever the table was read from."""

import re
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index, Mask
from trackscore.errors import InputError
from trackscore.formats.declaration import Glance
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.cell_boxes import unpacked
from trackscore.formats.tables.positions import BOX_3D, MASK, POINT
from trackscore.formats.tables.roles import box_roles, role_of
from trackscore.immutable import immutable
from trackscore.tracks.building import build_rows, no_rows
from trackscore.tracks.columns import Columns
from trackscore.tracks.duplicates import Duplicates, settle_duplicates
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows, first_repeat
from trackscore.tracks.spare_columns import POSES
from trackscore.wording import listed, natural_key

# Columns of these roles may hold words, or integers that a float cannot.
EXACT_ROLES = ("frame", "id", "class", "node", "sequence", "camera", "rle")
# Beside the roles, a table of poses has these columns: (rows, nodes, 2 or 3) and (rows, nodes).
KEYPOINTS, NODE_SCORES = "keypoints", "node_scores"


@immutable
class Table:
    origin: Origin
    columns: Mapping[str, NDArray[Any]]  # by role
    source_line: Index
    # Given a sequence that has an id twice in a frame, it refuses it if a misread column is the cause.
    refuse_misread: Callable[[Rows], None] = lambda rows: None
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    nodes: tuple[str, ...] = ()
    left_out: tuple[str, Mask] | None = None  # a reason, and the rows that are only counted under it
    is_private: bool = False  # nobody else holds the arrays, so rows may keep them without a copy

    @classmethod
    def empty(cls, origin: Origin) -> "Table":
        return cls(origin, {}, np.empty(0, dtype=np.int32))

    @property
    def checked(self) -> Columns:
        return Columns(self.origin, self.source_line, copy=False)

    def take(self, rows: NDArray[Any]) -> "Table":
        return replace(
            self,
            columns={role: values[rows] for role, values in self.columns.items()},
            source_line=self.source_line[rows],
            attributes={name: values[rows] for name, values in self.attributes.items()},
            left_out=self.left_out and (self.left_out[0], self.left_out[1][rows]),
        )

    def with_whole_boxes(self) -> "Table":
        """With the boxes' four columns as one, so that the four can be freed before the rows are built."""
        box = box_roles(dict.fromkeys(self.columns, 0))
        if box is None or len(box[1]) == 1 or {KEYPOINTS, "rle", "yaw"} & self.columns.keys():
            return self
        boxes, form = self._shapes()
        others = {role: column for role, column in self.columns.items() if role not in box[1]}
        return replace(self, columns=others | {form: boxes})

    def sequences(self, duplicates: Duplicates) -> dict[str, Rows]:
        """The rows of each sequence. Without a column that tells sequences apart there is one, named ""."""
        if not len(self.source_line):
            return {"": no_rows(self.origin)}
        if "sequence" not in self.columns:
            return {"": self._rows(duplicates)}
        names: dict[str, int] = {}
        group = np.array([names.setdefault(str(v), len(names)) for v in self.columns["sequence"].tolist()])
        limits.refuse_past(limits.SEQUENCES, len(names), "sequences", self.origin.name)
        members = np.split(np.argsort(group, kind="stable"), np.bincount(group).cumsum()[:-1])
        sequences = {}
        for name, rows in sorted(zip(names, members, strict=True), key=lambda p: natural_key(p[0])):
            if is_nameless(name):
                raise InputError(
                    f"{self.origin.at(int(self.source_line[rows[0]]))}: the sequence has no name."
                )
            sequences[name] = self.take(rows)._rows(duplicates)  # noqa: SLF001
        return sequences

    def _rows(self, duplicates: Duplicates) -> Rows:
        if self.left_out and self.left_out[1].any():
            why, rows = self.left_out
            origin = replace(self.origin, skipped=(*self.origin.skipped, (why, int(rows.sum()))))
            return replace(self.take(~rows), origin=origin)._rows(duplicates)  # noqa: SLF001
        shapes, form = self._shapes()
        built = build_rows(
            self.origin,
            frame=self.columns["frame"],
            ids=self.columns.get("id"),
            shapes=shapes,
            form=form,
            skeleton=Skeleton.of(self.nodes, (), self.origin.name) if self.nodes else None,
            node_scores=self.columns.get(NODE_SCORES),
            score=self.columns.get("score"),
            label=self.columns.get("class"),
            visibility=self.columns.get("visibility"),
            ignore=self.columns.get("ignore"),
            flags={POSES: self.columns[POSES]} if POSES in self.columns else None,
            attributes=self.attributes,
            source_line=self.source_line,
            duplicates="allow",
            copy=not self.is_private,
        )
        if duplicates == "allow" or first_repeat(built.frame, built.ids) is None:
            return built
        self.refuse_misread(built)
        return settle_duplicates(built, duplicates)

    def _shapes(self) -> tuple[Any, str]:
        """With their form."""
        if KEYPOINTS in self.columns:
            return self.columns[KEYPOINTS], KEYPOINTS
        if "rle" in self.columns:
            return self._masks(), "masks"
        points = tuple(role for role in POINT if role in self.columns)
        box = box_roles(dict.fromkeys(self.columns, 0))
        form, roles = ("boxes3d", BOX_3D) if "yaw" in self.columns else box or ("points", points)
        parts = [self.columns[role] for role in roles]
        if len(parts) == 1:
            return unpacked(parts[0], form, self.checked)
        if any(part.ndim != 1 for part in parts):
            raise InputError(f"{self.origin.name}: {listed(roles)} must each hold one number in a row.")
        return np.column_stack(parts), form

    def _masks(self) -> list[dict[str, Any]]:
        sizes = np.column_stack([self.checked.reals(self.columns[role], role) for role in MASK[1:]])
        self.checked.refuse((sizes % 1 != 0).any(axis=1), sizes, "the image's size must be two whole numbers")
        return [
            {"size": list(map(int, size)), "counts": counts}
            for size, counts in zip(sizes.tolist(), self.columns["rle"].tolist(), strict=True)
        ]


def is_nameless(sequence: str) -> bool:
    return sequence in ("", "None", "nan", "<NA>")


def only_sequence(sequences: Mapping[str, Rows]) -> Rows:
    first, *others = sequences.values()
    if others:
        raise InputError(
            f"{first.origin.name} holds several sequences ({listed(sequences)}) where one is expected. "
            "Score it on its own, as the whole ground truth or the whole prediction."
        )
    return first


def may_have_sequence_column(glance: Glance, options: ReadOptions) -> bool:
    """Judged by the start of the file, so that most tables need not be read until they are scored."""
    roles = {*dict(options.columns), *map(role_of, options.column_order)}
    return bool({"sequence", "camera"} & roles or re.search(rb"(?i)seq|video|cam", glance.start))
