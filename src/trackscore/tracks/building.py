"""The one place where columns are validated and become `Rows`, whether from a file or from memory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from trackscore import limits
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.tracks.duplicates import Duplicates, settle_duplicates
from trackscore.tracks.geometry import Boxes, Layout
from trackscore.tracks.names import Names, NotANameError
from trackscore.tracks.rows import Origin, Rows
from trackscore.wording import quoted


def build_rows(
    origin: Origin,
    *,
    frame: ArrayLike,
    ids: ArrayLike | None,
    boxes: ArrayLike,
    layout: Layout = "xywh",
    score: ArrayLike | None = None,
    label: ArrayLike | None = None,
    visibility: ArrayLike | None = None,
    ignore: ArrayLike | None = None,
    place: Index | None = None,
    duplicates: Duplicates = "error",
) -> Rows:
    """Check the columns and sort them by frame. The result shares no memory with them.

    `ids=None` makes every row untracked. `place` gives each row's line; by default rows count from 0.
    """
    given = as_array(frame, "frame", origin, exact=True)
    if given.ndim != 1:
        raise InputError(f"{origin.name}: frame must have one value per row, but has shape {given.shape}.")
    limits.refuse_past(limits.ROWS, len(given), "rows", origin.name)
    columns = _Columns(origin, np.arange(len(given), dtype=np.int32) if place is None else place)
    frames = columns.frames(given)
    labels = None if label is None else columns.names(label, "class")
    attributes: dict[str, NDArray[Any]] = {}
    if visibility is not None:
        attributes["visibility"] = columns.reals(visibility, "visibility")
    if ignore is not None:
        attributes["ignore"] = columns.flags(ignore, "ignore")
    rows = Rows(
        frame=frames,
        ids=columns.names(np.full(len(frames), -1) if ids is None else ids, "id"),
        geometry=Boxes(columns.boxes(boxes, layout), layout),
        place=columns.place,
        origin=origin,
        score=None if score is None else columns.reals(score, "score"),
        labels=labels if labels is not None and len(labels.values) else None,
        attributes=attributes,
    )
    return settle_duplicates(_in_frame_order(rows), duplicates)


def no_rows(origin: Origin) -> Rows:
    return build_rows(origin, frame=[], ids=[], boxes=[])


def _in_frame_order(rows: Rows) -> Rows:
    frame = rows.frame
    if (frame[1:] >= frame[:-1]).all():
        return rows
    elapsed = frame - frame.min()
    # NumPy's stable sort is a linear radix sort for 16-bit keys.
    return rows.take(np.argsort(elapsed.astype(np.uint16) if elapsed.max() < 2**16 else frame, kind="stable"))


def as_array(given: ArrayLike, name: str, origin: Origin, exact: bool = False) -> NDArray[Any]:
    try:
        # NumPy would pad every string to the length of the longest.
        if isinstance(given, list) and given and isinstance(given[0], str):
            return np.fromiter(given, dtype=object, count=len(given))
        # A tensor may be on a GPU, or carry gradients.
        for method in ("detach", "cpu"):
            given = getattr(given, method)() if hasattr(given, method) else given
        array = np.asarray(given)
        # A list that mixes huge integers with other numbers would be rounded to floats.
        if exact and isinstance(given, list | tuple) and array.dtype.kind == "f":
            return np.array(given, dtype=object) if (np.abs(array) >= 2**53).any() else array
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{origin.name}: {name} cannot be made into an array: {error}") from None
    return array


@dataclass(frozen=True)
class _Columns:
    """Converts columns of one length, naming the place of the first bad value."""

    origin: Origin
    place: Index

    def frames(self, given: NDArray[Any]) -> Ints:
        cause = "frame must be a whole number"
        if given.dtype.kind in "mM":
            raise InputError(f"{self.origin.name}: {cause}, not a time. Number the frames.")
        if given.dtype.kind not in "iuf":
            given = np.array(self._each(given, _exact_number, cause), dtype=object)
        if given.dtype.kind not in "iu":
            with np.errstate(invalid="ignore"):
                self._refuse(given % 1 != 0, given, cause)
        if len(given) and not -limits.FRAME < int(given.min()) <= int(given.max()) < limits.FRAME:
            self._refuse(np.abs(given.astype(object)) >= limits.FRAME, given, "frame must lie within ±2^62")
        return given.astype(np.int64)

    def names(self, given: ArrayLike, name: str) -> Names:
        column = self._column(given, name, exact=True)
        try:
            return Names.of(column)
        except NotANameError as error:
            raise self._error(error.args[0], column, f"{name} must be a whole number or a word") from None

    def reals(self, given: ArrayLike, name: str) -> Floats:
        """Finite numbers, or NaN for unknown."""
        values = self._floats(self._column(given, name), name)
        self._refuse(np.isinf(values), values, f"{name} must be finite")
        return values

    def flags(self, given: ArrayLike, name: str) -> Mask:
        values = self.reals(given, name)
        self._refuse(~np.isin(values, (0, 1)) & ~np.isnan(values), values, f"{name} must be true or false")
        return values == 1

    def boxes(self, given: ArrayLike, layout: Layout) -> Floats:
        array, shape = as_array(given, layout, self.origin), (len(self.place), 4)
        if array.shape != shape and (array.size or shape[0]):
            raise InputError(f"{self.origin.name}: {layout} must have shape {shape}, but has {array.shape}.")
        values = self._floats(array.reshape(shape), "a box")
        if len(values) and not -limits.COORDINATE <= values.min() <= values.max() <= limits.COORDINATE:
            self._refuse(
                ~np.isfinite(values).all(axis=1), values, "a box must be finite, not NaN or infinite"
            )
            too_far = (np.abs(values) > limits.COORDINATE).any(axis=1)
            self._refuse(too_far, values, f"a box must lie within ±{limits.COORDINATE:g}")
        return values

    def _column(self, given: ArrayLike, name: str, exact: bool = False) -> NDArray[Any]:
        column = as_array(given, name, self.origin, exact)
        if column.shape != self.place.shape:
            raise InputError(
                f"{self.origin.name}: {name} must have one value for each of the {len(self.place):,} rows, "
                f"but has shape {column.shape}."
            )
        return column

    def _floats(self, given: NDArray[Any], name: str) -> Floats:
        cause = f"{name} must be numeric"
        if given.dtype.kind in "cmM":
            raise InputError(f"{self.origin.name}: {cause}, not {given.dtype}.")
        try:
            return np.array(given, dtype=np.float64, order="C")
        except (TypeError, ValueError, OverflowError):
            # Row by row, to name the first that fails.
            self._each(given, lambda row: np.array(row, dtype=np.float64), cause)
            raise InputError(f"{self.origin.name}: {cause}, with one number in each cell.") from None

    def _each(self, given: NDArray[Any], convert: Callable[[Any], Any], cause: str) -> list[Any]:
        converted = []
        for row, value in enumerate(given.tolist()):
            try:
                converted.append(convert(value))
            except (TypeError, ValueError, OverflowError):
                raise self._error(row, given, cause) from None
        return converted

    def _refuse(self, bad: Mask | np.bool_, values: NDArray[Any], cause: str) -> None:
        if bad.any():
            raise self._error(int(bad.argmax()), values, cause)

    def _error(self, row: int, values: NDArray[Any], cause: str) -> InputError:
        found = quoted(values[row : row + 1].tolist()[0])
        return InputError(f"{self.origin.at(int(self.place[row]))}: {cause}; found {found}.")


def _exact_number(value: Any) -> int | float:
    try:
        return int(str(value))
    except ValueError:
        return float(value)
