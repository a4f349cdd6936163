"""NumPy's `.npy` and `.npz` files, and its arrays in memory: positions by frame and animal, or a plain table."""

import io
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.declaration import (
    TEXT_FILE,
    Children,
    Claim,
    FileType,
    FolderLayout,
    Format,
    Glance,
    InMemory,
    Sequences,
    always,
)
from trackscore.formats.files.hdf import texts
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.memory import read_table
from trackscore.immutable import immutable_value
from trackscore.tracks.dense import has_position_axes, users_array_rows
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted

NPZ_FILE = FileType((".npz",), often_unrelated=True)
_NPY_FILE = FileType((".npy",), (np.lib.format.MAGIC_PREFIX,), often_unrelated=True)
_POSITIONS = ("positions", "poses", "keypoints", "points", "tracks", "trajectories")
# The other arrays of an .npz that are read.
_DETAILS = ("ids", "nodes", "score", "node_scores")


@immutable_value
class StoredArray:
    """An array whose header alone has been read."""

    path: InputPath
    opener: Callable[[], IO[bytes]]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]

    @classmethod
    def of(cls, path: InputPath, opener: Callable[[], IO[bytes]]) -> "StoredArray":
        npy = np.lib.format
        with opener() as file:
            read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            shape, _, dtype = read(file)
        return cls(path, opener, shape, dtype)

    def load(self) -> NDArray[Any]:
        if self.dtype.hasobject:
            raise InputError(
                f"{self.path}: this holds a pickle, and code from a file is never run. If idtracker.ai wrote it, "
                "convert it with: idtrackerai_format FILE --formats h5. Otherwise save arrays of numbers or "
                "text alone, with numpy.save or numpy.savez."
            )
        size = math.prod(self.shape) * self.dtype.itemsize
        limits.refuse_past(limits.FILE_BYTES, size, "bytes in one array", str(self.path))
        with self.opener() as file:
            return np.lib.format.read_array(file, allow_pickle=False)


@contextmanager
def stored_arrays(path: InputPath) -> Iterator[dict[str, StoredArray]]:
    """By name. The one array of an `.npy` file is under ""."""
    with path.on_disk() as name, refusing(path, "a NumPy file"):
        if path.suffix == ".npy" or Glance(path).start.startswith(_NPY_FILE.openings):
            yield {"": StoredArray.of(path, partial(io.FileIO, name))}
            return
        with zipfile.ZipFile(name) as archive:
            members = [member for member in archive.namelist() if member.endswith(".npy")]
            yield {
                each.removesuffix(".npy"): StoredArray.of(path, partial(archive.open, each))
                for each in members
            }


def array_headers(path: InputPath) -> dict[str, StoredArray]:
    """For claims. A damaged file has none; it is refused only if it comes to be read."""
    with suppress(InputError), stored_arrays(path) as arrays:
        return arrays
    return {}


def _claim_file(glance: Glance) -> Claim:
    # Beside tracks there often lie embeddings, or images, which have a byte for each colour.
    arrays = array_headers(glance.path).values()
    has_positions = any(has_position_axes(each.shape) and each.dtype.itemsize > 1 for each in arrays)
    return Claim.LIKELY if has_positions else Claim.GENERAL


def _read_file(path: InputPath, options: ReadOptions) -> Sequences:
    with stored_arrays(path) as stored:
        if (name := _name_of_positions(stored, path)) is None:
            return _read_table({name: each.load() for name, each in stored.items()}, options, path)
        positions = stored[name].load()
        details = {key: stored[key].load() for key in _DETAILS if key in stored}
    origin = Origin(str(path), "frame", "numpy", first_frame=0, pictures_from_zero=True)
    rows = users_array_rows(
        origin,
        positions,
        ids=texts(details["ids"]) if "ids" in details else None,
        skeleton=Skeleton.of(texts(details["nodes"]) if "nodes" in details else None, (), origin.name),
        score=details.get("score"),
        node_scores=details.get("node_scores"),
    )
    return {"": rows}


def _name_of_positions(stored: dict[str, StoredArray], path: InputPath) -> str | None:
    """None for a table, which may have a column of poses."""
    if "frame" in stored:
        return None
    names = [name for name, each in stored.items() if len(each.shape) > 2 and name not in _DETAILS]
    names = [name for name in names if name in _POSITIONS] or names
    if len(names) > 1:
        raise InputError(
            f"{path}: the positions could be {listed(map(quoted, names), last='or')}. Save just one of them."
        )
    return names[0] if names else None


def _read_table(arrays: dict[str, NDArray[Any]], options: ReadOptions, path: InputPath) -> Sequences:
    table = next(iter(arrays.values())) if len(arrays) == 1 else arrays
    if isinstance(table, np.ndarray) and table.ndim == 2 and table.shape[1] in (2, 3):
        raise InputError(
            f"{path}: an array of shape {table.shape} names neither frames nor animals. If it holds one animal's "
            "position in each frame, save array[:, None]."
        )
    sequences = read_table(table, options, str(path))
    return {
        name: replace(rows, origin=replace(rows.origin, format="numpy")) for name, rows in sequences.items()
    }


def _claim_array(given: Any) -> Claim:
    return Claim.LIKELY if isinstance(given, np.ndarray) and has_position_axes(given.shape) else Claim.NONE


def _read_array(array: Any, options: ReadOptions, where: str) -> Sequences:
    return {"": users_array_rows(Origin(where, "frame", first_frame=0), array)}


def _is_beside_its_table(file: InputPath, beside: Children) -> bool:
    return file.name.endswith((".npy", ".npz")) and any(
        file.stem + each in beside for each in TEXT_FILE.suffixes
    )


NUMPY = Format(
    "numpy",
    "a NumPy array",
    file_types=(_NPY_FILE, NPZ_FILE),
    claim=_claim_file,
    read=_read_file,
    may_name_sequences=always,
    layout=FolderLayout(passes_over=_is_beside_its_table),
    in_memory=InMemory(_claim_array, _read_array),
)
