"""Converting a user's columns to arrays, and naming the place of the first bad value."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from trackscore import limits
from trackscore.arrays import Floats, Index, Ints, Mask
from trackscore.errors import InputError
from trackscore.immutable import immutable_value
from trackscore.tracks import _rows
from trackscore.tracks.names import Names, NotANameError
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted


def as_array(given: ArrayLike, name: str, origin: Origin, exact: bool = False) -> NDArray[Any]:
    if type(given) is np.ndarray:
        return given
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


@immutable_value
class Columns:
    """For columns with a value for each of `source_line`."""

    origin: Origin
    source_line: Index
    copy: bool = True  # false if nobody will change the given arrays

    def frames(self, given: NDArray[Any]) -> Ints:
        cause = "frame must be a whole number"
        if given.dtype.kind in "mM":
            raise InputError(f"{self.origin.name}: {cause}, not a time. Number the frames.")
        if given.dtype.kind not in "iuf":
            given = np.array(self._each(given, _exact_number, cause), dtype=object)
        if given.dtype.kind not in "iu":
            with np.errstate(invalid="ignore"):
                self.refuse(given % 1 != 0, given, cause)
        is_usual = given.dtype == np.int64 or not len(given)
        low, high = (
            _rows.extremes(given.astype(np.int64, copy=False)) if is_usual else (given.min(), given.max())
        )
        if not -limits.FRAME < int(low) <= int(high) < limits.FRAME:
            self.refuse(np.abs(given.astype(object)) >= limits.FRAME, given, "frame must lie within ±2^62")
        return given.astype(np.int64)

    def names(self, given: ArrayLike, name: str) -> Names:
        column = self._column(given, name, exact=True)
        try:
            return Names.of(column)
        except NotANameError as error:
            raise self.error(error.args[0], column, f"{name} must be a whole number or a word") from None

    def reals(self, given: ArrayLike, name: str) -> Floats:
        """Finite numbers, or NaN for unknown."""
        values = self.floats(self._column(given, name), name)
        self.refuse(np.isinf(values), values, f"{name} must be finite")
        return values

    def flags(self, given: ArrayLike, name: str) -> Mask:
        values = self.reals(given, name)
        is_true = values == 1
        self.refuse(~is_true & (np.abs(values) > 0), values, f"{name} must be true or false")
        return is_true

    def attribute(self, given: ArrayLike, name: str) -> NDArray[Any]:
        """A column of the user's own, as it is."""
        column = self._column(given, f"the attribute {quoted(name)}", exact=True)
        return self.held(column, column.dtype)

    def coordinates(
        self, given: ArrayLike, name: str, widths: tuple[int, ...], noun: str, gaps: bool = False
    ) -> Floats:
        """(rows, width) finite numbers; with `gaps`, a row may instead be all NaN. `noun` is as in "a box"."""
        array, rows = as_array(given, name, self.origin), len(self.source_line)
        shapes = [(rows, width) for width in widths]
        if array.shape not in shapes and (array.size or rows):
            raise InputError(
                f"{self.origin.name}: {name} must have shape {listed(shapes, last='or')}, but has {array.shape}."
            )
        values = self.floats(array if array.shape in shapes else array.reshape(shapes[0]), noun)
        if not _rows.all_within(values.reshape(-1), limits.COORDINATE):
            bad = ~np.isfinite(values).all(axis=1) & ~(gaps & np.isnan(values).all(axis=1))
            self.refuse(bad, values, f"{noun} must be finite, not NaN or infinite")
            too_far = (np.abs(values) > limits.COORDINATE).any(axis=1)
            self.refuse(too_far, values, f"{noun} must lie within ±{limits.COORDINATE:g}")
        return values

    def _column(self, given: ArrayLike, name: str, exact: bool = False) -> NDArray[Any]:
        column = as_array(given, name, self.origin, exact)
        if column.shape != self.source_line.shape:
            raise InputError(
                f"{self.origin.name}: {name} must have one value for each of the {len(self.source_line):,} rows, "
                f"but has shape {column.shape}."
            )
        return column

    def floats(self, given: NDArray[Any], name: str) -> Floats:
        cause = f"{name} must be numeric"
        if given.dtype.kind in "cmM":
            raise InputError(f"{self.origin.name}: {cause}, not {given.dtype}.")
        try:
            return self.held(given, np.float64)
        except (TypeError, ValueError, OverflowError):
            # Row by row, to name the first that fails.
            self._each(given, lambda row: np.array(row, dtype=np.float64), cause)
            raise InputError(f"{self.origin.name}: {cause}, with one number in each cell.") from None

    def held(self, given: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
        """The array to keep, laid out as the kernels need it."""
        return np.array(given, dtype, order="C") if self.copy else np.require(given, dtype, ["C", "A"])

    def _each(self, given: NDArray[Any], convert: Callable[[Any], Any], cause: str) -> list[Any]:
        converted = []
        for row, value in enumerate(given.tolist()):
            try:
                converted.append(convert(value))
            except (TypeError, ValueError, OverflowError):
                raise self.error(row, given, cause) from None
        return converted

    def refuse(self, bad: Mask | np.bool_, values: NDArray[Any], cause: str) -> None:
        if bad.any():
            raise self.error(int(bad.argmax()), values, cause)

    def error(self, row: int, values: NDArray[Any], cause: str) -> InputError:
        found = quoted(values[row : row + 1].tolist()[0])
        return InputError(f"{self.origin.at(int(self.source_line[row]))}: {cause}; found {found}.")


def _exact_number(value: Any) -> int | float:
    try:
        return int(str(value))
    except ValueError:
        return float(value)
