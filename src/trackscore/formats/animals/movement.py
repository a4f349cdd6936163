"""movement's data sets of poses or boxes: as netCDF files, or as xarray's objects."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Ints
from trackscore.errors import InputError
from trackscore.formats.declaration import HDF5_FILE, Claim, FileType, Format, Glance, InMemory, Sequences
from trackscore.formats.files.hdf import open_hdf, texts
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.dense import dense_rows
from trackscore.tracks.geometry.poses import Skeleton
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, quoted

_NETCDF_FILE = FileType((".nc", ".nc4"), (b"CDF\1", b"CDF\2"))
_AXES = ("time", "individual", "keypoint", "space")
_PLURALS = {"individuals": "individual", "keypoints": "keypoint"}  # as earlier versions spell them
_WANTED = ("position", "shape", "confidence", *_AXES, *_PLURALS)
_KIND = "a movement data set"
_OFF_A_FRAME = 0.1  # as a part of one


class _Variable(NamedTuple):
    axes: tuple[str, ...]
    values: NDArray[Any]


def _claim_file(glance: Glance) -> Claim:
    is_ours = glance.suffix in _NETCDF_FILE.suffixes or {"position", "space"} <= glance.hdf_names
    return Claim.CERTAIN if is_ours or glance.start.startswith(_NETCDF_FILE.openings) else Claim.NONE


def _claim_object(given: Any) -> Claim:
    is_xarray = hasattr(type(given), "coords") and hasattr(type(given), "dims")
    return Claim.CERTAIN if is_xarray else Claim.NONE


def _read_file(path: InputPath, options: ReadOptions) -> Sequences:
    return {"": _read_hdf(path) if Glance(path).is_hdf else _read_classic(path)}


def _read_hdf(path: InputPath) -> Rows:
    with open_hdf(path, _KIND) as file:
        variables = {}
        for name in _WANTED:
            # An axis without labels is stored as a stand-in that says so in its NAME.
            if name in file and b"not a netCDF variable" not in bytes(file[name].attrs.get("NAME", b"")):
                stored = file[name]
                axes = tuple(scales[0].name.rpartition("/")[2] for scales in stored.dims if len(scales))
                variables[name] = _Variable(axes, _decoded(np.asarray(stored[()]), stored.attrs))
        return _rows(variables, file.attrs, str(path))


def _read_classic(path: InputPath) -> Rows:
    """xarray writes netCDF 3 where only SciPy is installed."""
    from scipy.io import netcdf_file  # type: ignore[import-untyped]

    with path.on_disk() as name, refusing(path, _KIND), netcdf_file(name, mmap=False) as file:
        variables = {
            name: _Variable(stored.dimensions, _decoded(stored.data, vars(stored)))
            for name, stored in file.variables.items()
            if name in _WANTED
        }
        return _rows(variables, vars(file), str(path))


def _decoded(values: NDArray[Any], attributes: Mapping[str, Any]) -> NDArray[Any]:
    """netCDF may store names letter by letter, and numbers packed, with a stand-in for those that are missing."""
    if values.dtype == "S1" and values.ndim:
        return np.ascontiguousarray(values).view(f"S{values.shape[-1]}")[..., 0]
    if values.dtype.kind not in "iuf" or not {"_FillValue", "scale_factor", "add_offset"} & set(attributes):
        return values
    values = np.where(values == attributes.get("_FillValue", np.nan), np.nan, values)
    return np.asarray(values * attributes.get("scale_factor", 1) + attributes.get("add_offset", 0))


def _read_object(given: Any, options: ReadOptions, where: str) -> Sequences:
    held = dict(given.variables) if hasattr(given, "data_vars") else {**given.coords, "position": given}
    variables = {name: _Variable(each.dims, each.values) for name, each in held.items() if name in _WANTED}
    return {"": _rows(variables, given.attrs, where)}


def _rows(stored: dict[str, _Variable], attributes: Mapping[str, Any], where: str) -> Rows:
    variables = {
        _PLURALS.get(name, name): _Variable(tuple(_PLURALS.get(axis, axis) for axis in axes), values)
        for name, (axes, values) in stored.items()
    }
    if "position" not in variables or not {"time", "space"} <= set(variables["position"].axes):
        raise InputError(
            f"{where}: this is not {_KIND}, which has a variable 'position' over time and space."
        )
    labels = {axis: texts(variables[axis].values) for axis in _AXES[1:] if axis in variables}
    shapes, is_boxes = _in_our_order(variables["position"], where), "shape" in variables
    space = np.argsort(labels.get("space", range(shapes.shape[-1])))
    shapes = shapes[..., space]
    if is_boxes:
        shapes = np.concatenate([shapes, _in_our_order(variables["shape"], where)[..., space]], axis=-1)
    confidence = _in_our_order(variables["confidence"], where) if "confidence" in variables else None
    rate = float(np.ravel(attributes.get("fps") or 0)[0])
    in_seconds = texts(attributes.get("time_unit", "seconds" if rate else "frames")) == ["seconds"]
    times = variables["time"].values if "time" in variables else None
    return dense_rows(
        # Boxes keep the frame numbers of the file that they were loaded from.
        Origin(where, "frame", "movement", frame_rate=rate or None, first_frame=None if is_boxes else 0),
        shapes,
        frames=None if times is None else _frames(times, rate if in_seconds else 1, where),
        ids=labels.get("individual"),
        skeleton=Skeleton.of(labels.get("keypoint"), (), where),
        score=confidence if confidence is not None and confidence.ndim == 2 else None,
        node_scores=confidence
        if confidence is not None and confidence.ndim == 3 and shapes.ndim == 4
        else None,
        form="cxcywh" if is_boxes else None,
    )


def _in_our_order(variable: _Variable, where: str) -> NDArray[Any]:
    """Selecting one individual takes its axis away, which is put back."""
    axes, values = variable
    if others := [axis for axis in axes if axis not in _AXES]:
        raise InputError(
            f"{where}: the data set also has the dimension {listed(map(quoted, others))}. "
            f"Choose one part of it, as in ds.isel({others[0]}=0)."
        )
    values = values.transpose([axes.index(axis) for axis in _AXES if axis in axes])
    return values if "individual" in axes else values[:, None]


def _frames(times: NDArray[Any], rate: float, where: str) -> Ints:
    if times.dtype.kind in "iuf" and rate:
        frames = times * np.float64(rate)
        if (np.abs(frames - np.rint(frames)) < _OFF_A_FRAME).all():
            return np.rint(frames).astype(np.int64)
    raise InputError(
        f"{where}: the times do not fall on frames. Set ds.attrs['fps'] to the video's frame rate, or put frame "
        "numbers in ds['time'] and set ds.attrs['time_unit'] to 'frames'."
    )


MOVEMENT = Format(
    "movement",
    _KIND,
    file_types=(_NETCDF_FILE, HDF5_FILE),
    claim=_claim_file,
    read=_read_file,
    in_memory=InMemory(_claim_object, _read_object),
)
