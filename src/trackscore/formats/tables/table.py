"""From a table whose columns have roles to `Rows`, whatever the table was read from."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.arrays import Index
from trackscore.errors import InputError
from trackscore.formats.declaration import Glance
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.positions import BOX_3D, POINT
from trackscore.formats.tables.roles import box_roles, role_of
from trackscore.tracks.building import build_rows, no_rows
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, natural_key, quoted

# Columns of these roles may hold words, or integers that a float cannot.
EXACT_ROLES = ("frame", "id", "class", "sequence")


@dataclass(frozen=True, eq=False)
class Table:
    origin: Origin
    columns: Mapping[str, NDArray[Any]]  # by role
    source_line: Index

    @classmethod
    def of(
        cls,
        origin: Origin,
        roles: Mapping[str, int],
        column: Callable[[str, int], NDArray[Any]],
        source_line: Index,
        roles_by_position: bool,
    ) -> "Table":
        """Fetch each role's column. `roles_by_position` says that roles come from places, not from names."""
        columns = {role: column(role, at) for role, at in roles.items()}
        if roles_by_position and "class" in columns and not _could_be_classes(columns):
            # MOT15 keeps world coordinates where later benchmarks keep class and visibility.
            columns = {
                role: values for role, values in columns.items() if role not in ("class", "visibility")
            }
        return cls(origin, columns, source_line)

    @classmethod
    def empty(cls, origin: Origin) -> "Table":
        return cls(origin, {}, np.empty(0, dtype=np.int32))

    def sequences(self, duplicates: Duplicates) -> dict[str, Rows]:
        """The rows of each sequence. Without a column that tells sequences apart there is one, named ""."""
        if not len(self.source_line):
            return {"": no_rows(self.origin)}
        if "sequence" not in self.columns:
            return {"": self.rows(duplicates)}
        names: dict[str, int] = {}
        group = np.array([names.setdefault(str(v), len(names)) for v in self.columns["sequence"].tolist()])
        limits.refuse_past(limits.SEQUENCES, len(names), "sequences", self.origin.name)
        members = np.split(np.argsort(group, kind="stable"), np.bincount(group).cumsum()[:-1])
        sequences = {}
        for name, rows in sorted(zip(names, members, strict=True), key=lambda p: natural_key(p[0])):
            if name in ("", "None", "nan", "<NA>"):
                raise InputError(
                    f"{self.origin.at(int(self.source_line[rows[0]]))}: the sequence has no name."
                )
            columns = {role: values[rows] for role, values in self.columns.items()}
            sequences[name] = replace(self, columns=columns, source_line=self.source_line[rows]).rows(
                duplicates
            )
        return sequences

    def rows(self, duplicates: Duplicates) -> Rows:
        form, roles = self._shape()
        parts = [self.columns[role] for role in roles]
        if len(parts) > 1 and any(part.ndim != 1 for part in parts):
            raise InputError(f"{self.origin.name}: {listed(roles)} must each hold one number in a row.")
        return build_rows(
            self.origin,
            frame=self.columns["frame"],
            ids=self.columns.get("id"),
            shapes=np.column_stack(parts) if len(parts) > 1 else self._unpacked(parts[0]),
            form=form,
            score=self.columns.get("score"),
            label=self.columns.get("class"),
            visibility=self.columns.get("visibility"),
            ignore=self.columns.get("ignore"),
            source_line=self.source_line,
            duplicates=duplicates,
        )

    def _shape(self) -> tuple[str, tuple[str, ...]]:
        if "yaw" in self.columns:
            return "boxes3d", BOX_3D
        points = tuple(role for role in POINT if role in self.columns)
        return box_roles(dict.fromkeys(self.columns, 0)) or ("points", points)

    def _unpacked(self, boxes: NDArray[Any]) -> Any:
        """A column that holds a whole box in each cell."""
        if boxes.ndim != 1:
            return boxes
        # A list saved to CSV comes back as its text.
        cells = [b.strip("[]() ").replace(",", " ").split() if isinstance(b, str) else b for b in boxes]
        for row, cell in enumerate(cells):
            if not isinstance(cell, list | tuple | np.ndarray) or len(cell) != 4:
                where = self.origin.at(int(self.source_line[row]))
                raise InputError(f"{where}: a box must be four numbers; found {quoted(boxes[row])}.")
        return np.fromiter(chain.from_iterable(cells), dtype=object).reshape(-1, 4)


def only_sequence(sequences: Mapping[str, Rows]) -> Rows:
    first, *others = sequences.values()
    if others:
        raise InputError(
            f"{first.origin.name} holds several sequences ({listed(sequences)}) where one is expected. "
            "Score it on its own, as the whole ground truth or the whole prediction."
        )
    return first


def _could_be_classes(columns: Mapping[str, NDArray[Any]]) -> bool:
    classes = columns["class"]
    if classes.dtype.kind == "f":
        return not (np.floor(classes) < classes).any()
    return classes.dtype.kind != "O" or not any(map(_is_fraction, set(map(str, classes.tolist()))))


def _is_fraction(text: str) -> bool:
    try:
        return float(text) % 1 > 0
    except ValueError:
        return False


def may_have_sequence_column(glance: Glance, options: ReadOptions) -> bool:
    """Judged by the start of the file, so that most tables need not be read until they are scored."""
    return (
        "sequence" in (*dict(options.columns), *map(role_of, options.column_order))
        or re.search(rb"(?i)seq|video|camera", glance.start) is not None
    )
