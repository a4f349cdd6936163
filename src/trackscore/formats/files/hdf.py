"""Opening HDF5 files, as DeepLabCut and SLEAP write, so that they read no other file and load no plug-in."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from trackscore import limits
from trackscore.errors import InputError, needing_extra
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.wording import quoted

# zlib, shuffle, checksum, szip, n-bit, scale-offset and LZF. For any other, HDF5 would search for a plug-in.
_BUILT_IN_FILTERS = (1, 2, 3, 4, 5, 6, 32000)
_PLUG_INS = {305: "lzo", 307: "bzip2", 32001: "blosc", 32004: "lz4", 32015: "zstd", 32026: "blosc2"}


@contextmanager
def open_hdf(
    hdf_path: InputPath, kind: str, is_read: Callable[[str], bool] = lambda _: True
) -> Iterator[Any]:
    """An `h5py.File` that has passed the checks. `is_read` says, by name, which data sets will be unpacked."""
    with needing_extra("poses", f"Reading {kind}"):
        import h5py  # type: ignore[import-untyped]
    with hdf_path.on_disk() as path, refusing(hdf_path, kind), h5py.File(path, "r") as file:
        links: dict[str, Any] = {}
        file.visititems_links(links.__setitem__)
        # Before any link is followed, since one inside the file may lead through one that leaves it.
        for name, link in links.items():
            if isinstance(link, h5py.ExternalLink):
                raise _points_outside(hdf_path, name, "a link to another file")
        unpacked = 0
        for name in ("/", *links):
            if (node := file.get(name)) is None:
                continue
            for attribute in node.attrs:
                _refuse_raw_objects(node.attrs.get_id(attribute).dtype, hdf_path, name)
            if isinstance(node, h5py.Dataset):
                _refuse_outside_storage(node, hdf_path, name)
                _refuse_raw_objects(node.dtype, hdf_path, name)
                if is_read(name):
                    _refuse_plug_ins(node, hdf_path)
                    unpacked += node.dtype.itemsize * max(node.size or 0, math.prod(node.chunks or ()))
        gained = unpacked - Path(path).stat().st_size
        advice = "Save it without compression, or in parts."
        limits.refuse_past(limits.UNPACKED_BYTES, gained, "bytes gained by unpacking", str(hdf_path), advice)
        yield file


def top_level_names(hdf_path: InputPath) -> frozenset[str]:
    with open_hdf(hdf_path, "an HDF5 file", is_read=lambda _: False) as file:
        return frozenset(file)


def texts(stored: Any) -> list[str]:
    """The names in a data set or an attribute, be it a list or a single one."""
    return [each.decode() if isinstance(each, bytes) else str(each) for each in np.ravel(stored).tolist()]


def _refuse_outside_storage(dataset: Any, hdf_path: InputPath, name: str) -> None:
    if dataset.is_virtual:
        raise _points_outside(hdf_path, name, "a virtual data set, made of parts of other files")
    if dataset.external:
        raise _points_outside(hdf_path, name, "stored in another file")


def _points_outside(hdf_path: InputPath, name: str, what: str) -> InputError:
    return InputError(
        f"{hdf_path}: {quoted(name)} is {what}, and only the file that you name is read. "
        "Save a file that holds its own data."
    )


def _refuse_raw_objects(dtype: np.dtype[Any], hdf_path: InputPath, name: str) -> None:
    """A file can label its bytes with any NumPy type, and so have them taken for addresses in memory."""
    marks: Mapping[str, Any] = dtype.metadata or {}
    if marks.get("h5py_opaque") and dtype.hasobject:
        raise InputError(f"{hdf_path}: {quoted(name)} claims to hold Python objects, which are never loaded.")
    parts = [dtype[field] for field in dtype.names or ()]
    for part in (*parts, dtype.subdtype and dtype.base, marks.get("vlen")):
        if isinstance(part, np.dtype):
            _refuse_raw_objects(part, hdf_path, name)


def _refuse_plug_ins(dataset: Any, hdf_path: InputPath) -> None:
    properties = dataset.id.get_create_plist()
    for code, *_ in map(properties.get_filter, range(properties.get_nfilters())):
        if code not in _BUILT_IN_FILTERS:
            raise InputError(
                f"{hdf_path}: this is compressed with {_PLUG_INS.get(code, f'filter {code}')}, which needs a plug-in. "
                'Save it again without compression or with zlib: in pandas, to_hdf(..., complib="zlib").'
            )
