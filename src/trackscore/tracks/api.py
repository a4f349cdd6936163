"""`Tracks`, the public face of one side of one sequence."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore.arrays import Floats, Ints, Mask
from trackscore.errors import InputError
from trackscore.tracks.building import build_rows
from trackscore.tracks.dense import users_array_rows
from trackscore.tracks.duplicates import DUPLICATES, DuplicatesOption
from trackscore.tracks.geometry.catalogue import geometries_by_form
from trackscore.tracks.geometry.poses import Poses, Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import counted, listed

_Array = TypeVar("_Array", bound=NDArray[Any])
_Tracks = TypeVar("_Tracks", bound="Tracks")
_ORIGIN = Origin("Tracks")


class Tracks:
    """One side of one sequence: ground truth, or one tracker's output. Immutable.

    Every argument has one entry per row. Rows are held in frame order, and keep their order within a frame.
    Give their shapes as exactly one of `xywh`, `xyxy`, `cxcywh`, `points`, `keypoints`, `masks` and `boxes3d`.

    Args:
        frame: any integers.
        id: integers or words, unique within a frame and class. None or -1 marks an untracked row.
        xywh, xyxy, cxcywh: (rows, 4) boxes.
        points: (rows, 2 or 3). A row of NaN is left out.
        keypoints: (rows, nodes, 2 or 3), with NaN for a missing node. A row without any node is left out.
        nodes: the names of the keypoints' nodes, by which two sides are matched; without them, by position.
        skeleton: pairs of nodes, by name or position, for the report to join with lines.
        node_scores: (rows, nodes) the confidence in each node, for `min_node_score`.
        masks: COCO RLE dicts, or (height, width) arrays that are true inside.
        boxes3d: (rows, 7) centre x, y and z; length, width and height; and yaw in radians about z, which is up.
        score: confidences. In ground truth this is MOTChallenge's flag: exactly 0 sets a row aside.
        label: classes, as integers or words.
        visibility: the visible fraction of each ground-truth box.
        ignore: true for ground truth that a tracker may report or miss without effect.
        attributes: further columns of your own, by name. They change no score.
        duplicates: "keep-best" keeps the highest score where an id is twice in a frame.
        copy: false saves memory by using arrays where they lie, if possible. Do not change them afterwards.

    >>> Tracks(frame=[1, 2], id=["ant", "ant"], xywh=[[0, 0, 10, 10], [2, 0, 10, 10]])
    <Tracks: 2 boxes, 1 track, frames 1-2>
    """

    __slots__ = ("_rows",)

    def __init__(
        self,
        *,
        frame: ArrayLike,
        id: ArrayLike | None = None,
        xywh: ArrayLike | None = None,
        xyxy: ArrayLike | None = None,
        cxcywh: ArrayLike | None = None,
        points: ArrayLike | None = None,
        keypoints: ArrayLike | None = None,
        nodes: Sequence[str] | None = None,
        skeleton: Iterable[Sequence[str | int]] = (),
        node_scores: ArrayLike | None = None,
        masks: Iterable[Any] | None = None,
        boxes3d: ArrayLike | None = None,
        score: ArrayLike | None = None,
        label: ArrayLike | None = None,
        visibility: ArrayLike | None = None,
        ignore: ArrayLike | None = None,
        attributes: Mapping[str, ArrayLike] | None = None,
        duplicates: DuplicatesOption = "error",
        copy: bool = True,
        **other_shapes: Any,
    ) -> None:
        if other_shapes and (unknown := other_shapes.keys() - geometries_by_form().keys()):
            raise TypeError(f"Tracks has no argument {min(unknown)!r}.")
        forms: dict[str, Any] = {"xywh": xywh, "xyxy": xyxy, "cxcywh": cxcywh, "points": points}
        forms |= {"keypoints": keypoints, "masks": masks, "boxes3d": boxes3d, **other_shapes}
        given = [form for form, shapes in forms.items() if shapes is not None]
        if len(given) != 1:
            raise InputError(f"Tracks: give exactly one of {listed(f'{form}=' for form in forms)}.")
        if nodes is not None and keypoints is None:
            raise InputError("Tracks: nodes= names the nodes of keypoints=.")
        if node_scores is not None and keypoints is None:
            raise InputError("Tracks: node_scores= scores the nodes of keypoints=.")
        self._rows = build_rows(
            _ORIGIN,
            frame=frame,
            ids=id,
            shapes=forms[given[0]],
            form=given[0],
            skeleton=Skeleton.of(nodes, skeleton, "Tracks"),
            node_scores=node_scores,
            score=score,
            label=label,
            visibility=visibility,
            ignore=ignore,
            attributes=_by_name(attributes),
            duplicates=_checked(duplicates),
            copy=copy,
        )

    @classmethod
    def from_table(
        cls,
        table: Any,
        *,
        columns: str | Mapping[str, str] | None = None,
        duplicates: DuplicatesOption = "error",
    ) -> Self:
        """From a pandas or Polars frame, a dict of columns, a list of dicts, or rows in MOTChallenge's order.

        Columns are found by their usual names; `columns={"frame": "t"}` names the others.

        >>> Tracks.from_table({"frame": [1], "track_id": [7], "x1": [0], "y1": [0], "x2": [4], "y2": [8]}).xywh
        array([[0., 0., 4., 8.]])
        """
        from trackscore.formats.discovery.sequences import read_one_table

        return tracks_of(read_one_table(table, columns, _checked(duplicates)), cls)

    @classmethod
    def from_array(
        cls,
        array: ArrayLike,
        *,
        ids: Sequence[str | int] | None = None,
        nodes: Sequence[str] | None = None,
        skeleton: Iterable[Sequence[str | int]] = (),
        start: int = 0,
        score: ArrayLike | None = None,
        node_scores: ArrayLike | None = None,
    ) -> Self:
        """From (frames, animals, 2 or 3) points or (frames, animals, nodes, 2 or 3) poses, with NaN for the absent.

        Args:
            ids: a name for each animal; by default they count from 0.
            nodes, skeleton: as for `Tracks`.
            start: the number of the first frame.
            score: (frames, animals) confidences; by default the mean of `node_scores`.
            node_scores: (frames, animals, nodes) confidences.

        >>> Tracks.from_array([[[0, 0], [50, 50]], [[1, 0], [np.nan, np.nan]]], ids=["ant", "bee"])
        <Tracks: 3 points, 2 tracks, frames 0-1>
        """
        # Another start may be where a clip begins, and so does not say how the video's frames are counted.
        origin = Origin("Tracks.from_array", "frame", first_frame=None if start else 0)
        rows = users_array_rows(
            origin,
            array,
            start=start,
            ids=ids,
            skeleton=Skeleton.of(nodes, skeleton, origin.name),
            score=score,
            node_scores=node_scores,
        )
        return tracks_of(rows, cls)

    @classmethod
    def from_frames(
        cls,
        frames: Iterable[Any] | Mapping[int, Any],
        *,
        start: int = 1,
        duplicates: DuplicatesOption = "error",
    ) -> Self:
        """From an item for each frame: supervision `Detections`, Ultralytics `Results`, None if it is empty, or a
        dict of arrays or tensors under the names that `Tracks` takes.

        Frames are numbered from `start`, or by the keys of a dict. Rows without ids are untracked.

        >>> Tracks.from_frames([{"id": [7], "points": [[0, 0]]}, None, {"id": [7], "points": [[2, 0]]}])
        <Tracks: 2 points, 1 track, frames 1-3>
        """
        from trackscore.formats.tools.frames import read_frames

        return tracks_of(read_frames(frames, start, _checked(duplicates)), cls)

    def to_mot(self, path: str | os.PathLike[str] | None = None) -> str:
        """The rows as MOTChallenge text, which is also written to `path` if one is given.

        >>> Tracks(frame=[1], id=[7], xyxy=[[0, 0, 4, 8.5]]).to_mot()
        '1,7,0,0,4,8.5,1,-1,-1,-1\\n'
        """
        from trackscore.formats.writing.mot import mot_text
        from trackscore.output_files import write_atomically

        text = mot_text(self._rows)
        if path is not None:
            write_atomically(Path(path), text)
        return text

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        span = f", frames {self.frame[0]}-{self.frame[-1]}" if len(self) else ""
        tracks = counted(len(self._rows.ids.used()), "track")
        return f"<Tracks: {counted(len(self), self._rows.geometry.noun, self._rows.geometry.kind)}, {tracks}{span}>"

    @property
    def frame(self) -> Ints:
        return _read_only(self._rows.frame)

    @property
    def id(self) -> NDArray[Any]:
        """int64, or strings if any id is a word; -1 for an untracked row."""
        return _read_only(self._rows.ids.column())

    @property
    def xywh(self) -> Floats:
        return _read_only(self._rows.boxes.xywh)

    @property
    def xyxy(self) -> Floats:
        return _read_only(self._rows.boxes.corners)

    @property
    def points(self) -> Floats:
        """For any geometry, the positions that distances are measured between."""
        return _read_only(self._rows.geometry.centres)

    @property
    def keypoints(self) -> NDArray[Any]:
        return self._shapes("poses")

    @property
    def nodes(self) -> tuple[str, ...] | None:
        geometry = self._rows.geometry
        return geometry.skeleton.nodes if isinstance(geometry, Poses) else None

    @property
    def masks(self) -> list[dict[str, Any]]:
        """As COCO RLE."""
        return [dict(mask) for mask in self._shapes("masks")]

    @property
    def boxes3d(self) -> Floats:
        return self._shapes("3D boxes")

    def _shapes(self, kind: str) -> NDArray[Any]:
        if self._rows.geometry.kind != kind:
            raise InputError(f"{self._rows.origin.name} holds {self._rows.geometry.kind}, not {kind}.")
        return _read_only(self._rows.geometry.given())

    @property
    def score(self) -> Floats | None:
        return None if self._rows.score is None else _read_only(self._rows.score)

    @property
    def label(self) -> NDArray[Any] | None:
        return None if self._rows.labels is None else _read_only(self._rows.labels.column())

    @property
    def visibility(self) -> Floats | None:
        column = self._rows.flags.get("visibility")
        return None if column is None else _read_only(column)

    @property
    def ignore(self) -> Mask:
        return _read_only(self._rows.flags.get("ignore", np.zeros(len(self), dtype=np.bool_)))

    @property
    def attributes(self) -> dict[str, NDArray[Any]]:
        return {name: _read_only(column) for name, column in self._rows.attributes.items()}


# The package's own ways in and out are here, since every public member is a promise to users.


def tracks_of(rows: Rows, cls: type[_Tracks]) -> _Tracks:
    tracks = object.__new__(cls)
    tracks._rows = rows
    return tracks


def rows_in(tracks: Tracks) -> Rows:
    return tracks._rows  # noqa: SLF001


def _by_name(attributes: Mapping[str, ArrayLike] | None) -> dict[str, ArrayLike]:
    if not (attributes is None or hasattr(attributes, "items")):
        raise InputError("Tracks: attributes must be a dict of columns by name, as in {'team': teams}.")
    return {} if attributes is None else {str(name): column for name, column in attributes.items()}


def _checked(duplicates: DuplicatesOption) -> DuplicatesOption:
    if duplicates not in DUPLICATES:
        raise InputError(f"Tracks: duplicates must be 'error' or 'keep-best', not {duplicates!r}.")
    return duplicates


def _read_only(array: _Array) -> _Array:
    view = array.view()
    view.flags.writeable = False
    return view
