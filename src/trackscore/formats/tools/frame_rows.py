"""One side of a video as it arrives frame by frame: checking each frame, and joining them into rows."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import InputError
from trackscore.immutable import immutable
from trackscore.tracks.building import build_rows
from trackscore.tracks.columns import Columns, as_array
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.geometry.boxes import LAYOUTS, Boxes, Layout
from trackscore.tracks.geometry.masks import Masks
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.tracks.spare_columns import CLASS_NUMBERS, MASKS, POSES, spare_column
from trackscore.wording import listed, quoted

# The columns, and what stands in each for a frame that lacks it.
ABSENT = {
    "id": -1,
    "score": np.nan,
    "label": -1,
    "visibility": np.nan,
    "ignore": False,
    "node_scores": np.nan,
}
_NAMES = ("id", "label")


@immutable
class Frame:
    """A copy of a frame that has rows, since a tracker may reuse its buffers."""

    form: str
    shapes: NDArray[Any]
    columns: dict[str, NDArray[Any]]  # those of `ABSENT` that were given
    attributes: dict[str, NDArray[Any]] = field(default_factory=dict)
    skeleton: Skeleton | None = None
    class_names: list[Any] | None = None
    spare: dict[str, list[Any]] = field(default_factory=dict)  # each row's pose or mask, beside its box

    def traits(self) -> dict[str, str]:
        """What all frames of a side must share, in words."""
        if self.form in LAYOUTS:
            poses = self.spare.get(POSES)
            return {"shapes": "boxes"} | ({"number of keypoints": str(poses[0].shape)} if poses else {})
        if self.form in Masks.forms:
            return {"shapes": "masks of {} by {}".format(*self.shapes[0]["size"])}
        nodes = self.skeleton and self.skeleton.nodes
        named = f" with the nodes {listed(nodes, most=len(nodes))}" if nodes else ""
        return {"shapes": f"{self.form} of shape {self.shapes.shape[1:]}{named}"}


class FrameSeries:
    def __init__(self) -> None:
        self.frames: dict[int, Frame | None] = {}  # by number; None for an empty one
        self._traits: dict[str, str] = {}

    def checked(self, number: int, frame: Frame, origin: Origin, duplicates: Duplicates) -> Frame:
        """Refuses whatever `rows` would, so that one frame cannot spoil the others."""
        if not _is_surely_sound(frame):
            _built({number: frame}, origin, duplicates)
        for name, trait in frame.traits().items():
            if self._traits.get(name, trait) != trait:
                raise InputError(
                    f"{origin.name}: the frames differ in their {name}: {trait} here, and {self._traits[name]} before."
                )
        return frame

    def add(self, number: int, frame: Frame | None) -> None:
        self.frames[number] = frame
        if frame:
            self._traits |= frame.traits()

    def rows(self, origin: Origin, duplicates: Duplicates) -> Rows:
        frames = {number: frame for number in sorted(self.frames) if (frame := self.frames[number])}
        # Later messages name a row by its frame.
        places: list[str] = []
        for number, frame in frames.items():
            places += [f"frame {number}"] * len(frame.shapes)
        return _built(frames, replace(origin, places=tuple(places)), duplicates)


def copied(given: Any, name: str, origin: Origin) -> NDArray[Any]:
    if type(given) is np.ndarray:
        return given.copy()
    # NumPy lacks this type, which mixed precision gives.
    if str(getattr(given, "dtype", "")) == "torch.bfloat16":
        given = given.float()
    return as_array(given, name, origin, exact=True).copy()


def frame_number(given: Any, where: str) -> int:
    if type(given) is int and abs(given) < limits.FRAME:
        return given
    origin = Origin(where, places=("the frame's number",))
    number = as_array(given, "frame", origin).ravel()
    if len(number) != 1:
        raise InputError(f"{where}: a frame has one number, not {quoted(given)}.")
    return int(Columns(origin, np.zeros(1, dtype=np.int32)).frames(number)[0])


def _is_surely_sound(frame: Frame) -> bool:
    """A quick test that the usual frame of boxes passes, since building its rows takes several times as long."""
    shapes, rows = frame.shapes, len(frame.shapes)
    if (
        frame.form not in LAYOUTS
        or frame.attributes
        or shapes.shape != (rows, 4)
        or shapes.dtype.kind not in "iuf"
    ):
        return False
    for name, column in frame.columns.items():
        kind = column.dtype.kind
        if column.shape != (rows,) or kind not in ("b" if name == "ignore" else "iuf"):
            return False
        if kind == "f" and not (
            all(map(float.is_integer, column.astype(float).tolist()))
            if name in _NAMES
            else np.isfinite(column).all()
        ):
            return False
    ids = frame.columns.get("id")
    if frame.class_names and not all(type(name) is str and name[:1].isalpha() for name in frame.class_names):
        return False
    is_finite = float(shapes.min()) >= -limits.COORDINATE and float(shapes.max()) <= limits.COORDINATE
    return is_finite and (ids is None or len(set(ids.tolist())) == rows)


def _built(numbered: Mapping[int, Frame], origin: Origin, duplicates: Duplicates) -> Rows:
    frames = list(numbered.values())
    if not frames:
        return build_rows(origin, frame=[], ids=[], shapes=[], form="xyxy")
    form, shapes = _joined_shapes(frames)
    given = {name for frame in frames for name in frame.columns}
    columns = {
        name: _joined(frames, [each.columns.get(name) for each in frames], ABSENT[name]) for name in given
    }
    attributes = dict.fromkeys(name for frame in frames for name in frame.attributes)
    flags = {
        name: spare_column([item for frame in frames for item in frame.spare[name]])
        for name in (POSES, MASKS)
        if all(name in frame.spare for frame in frames)
    }
    label, score = columns.get("label"), columns.get("score")
    if names := _named_classes(frames):
        if label is not None and (label != -1).all():
            flags[CLASS_NUMBERS] = label.astype(object)
        label = spare_column(names)
    rows = build_rows(
        origin,
        frame=np.repeat(list(numbered), [len(frame.shapes) for frame in frames]),
        ids=columns.get("id"),
        shapes=shapes,
        form=form,
        skeleton=frames[0].skeleton,
        node_scores=columns.get("node_scores"),
        score=score,
        label=label,
        visibility=columns.get("visibility"),
        ignore=columns.get("ignore"),
        flags=flags,
        attributes={
            name: _joined(frames, [each.attributes.get(name) for each in frames], None) for name in attributes
        },
        duplicates=duplicates,
        copy=False,
    )
    return replace(rows, score=None) if rows.score is not None and np.isnan(rows.score).all() else rows


def _joined_shapes(frames: Sequence[Frame]) -> tuple[str, NDArray[Any]]:
    if len({frame.form for frame in frames}) == 1:
        return frames[0].form, _joined(frames, [frame.shapes for frame in frames], None)
    # Only boxes have several forms.
    boxes = (Boxes(frame.shapes.astype(np.float64), cast(Layout, frame.form)) for frame in frames)
    return "xyxy", np.concatenate([each.corners for each in boxes])


def _joined(frames: Sequence[Frame], columns: Sequence[NDArray[Any] | None], absent: Any) -> NDArray[Any]:
    cell = next(column.shape[1:] for column in columns if column is not None)
    filled = [
        np.full((len(frame.shapes), *cell), absent) if column is None else column
        for frame, column in zip(frames, columns, strict=True)
    ]
    if len(filled) == 1:
        return filled[0]
    # Among numbers of several kinds, large ids would be rounded to floats.
    is_mixed = len({column.dtype.kind for column in filled}) > 1
    return np.concatenate(filled, dtype=object if is_mixed else None)


def _named_classes(frames: Sequence[Frame]) -> list[Any] | None:
    """A frame without names, as when a tracker has rebuilt its detections, borrows those of the others."""
    if not any(frame.class_names for frame in frames):
        return None
    numbers = [
        frame.columns["label"].tolist() if "label" in frame.columns else [-1] * len(frame.shapes)
        for frame in frames
    ]
    known: dict[Any, Any] = {}
    for frame, of_frame in zip(frames, numbers, strict=True):
        known.update(zip(of_frame, frame.class_names or (), strict=False))
    known.pop(-1, None)
    return [
        name
        for frame, of_frame in zip(frames, numbers, strict=True)
        for name in frame.class_names or [known.get(number, number) for number in of_frame]
    ]
