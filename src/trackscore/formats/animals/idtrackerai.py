"""idtracker.ai's trajectories: as HDF5 or CSV, alone or in the folder of a session."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.arrays import Floats, Ints
from trackscore.errors import InputError
from trackscore.formats.animals.numpy_files import stored_arrays
from trackscore.formats.declaration import (
    HDF5_FILE,
    TEXT_FILE,
    Children,
    Claim,
    FileGroups,
    FolderLayout,
    Format,
    Glance,
)
from trackscore.formats.files.hdf import open_hdf, texts
from trackscore.formats.files.paths import InputPath, refusing
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.dense import dense_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import listed

# The columns of a single animal are called trajectories1 and trajectories2.
_HEADER = (
    r'(?im)^\W*(?:(time|seconds)[ ",;\t|]+)?'
    r'(?:trajectories1[ ",;\t|]+trajectories2|x1[ ",;\t|]+y1(?:[ ",;\t|]+[xy][0-9]+)*)[ ",;\t|\r]*(?:$|[xy][0-9]*\Z)'
)
# What its versions call the results, the most finished first.
_STEMS = (
    "trajectories",
    "without_gaps",
    "trajectories_wo_gaps",
    "with_gaps",
    "trajectories_wo_identification",
)
_VALIDATED = ("validated", "trajectories_validated")
_SESSION = "session_"
_ATTRIBUTES = "attributes.json"
_TIME_ROUNDING = 0.0011  # in seconds


def _claim_file(glance: Glance) -> Claim:
    if glance.is_hdf:
        names = glance.hdf_names
        return (
            Claim.CERTAIN if "trajectories" in names and names & {"id_probabilities", "areas"} else Claim.NONE
        )
    if b"y1" not in glance.start.lower() and b"trajectories2" not in glance.start:
        return Claim.NONE
    header = re.search(_HEADER, glance.start.decode("utf-8-sig", errors="replace"))
    # Without a time, x1,y1,x2,y2 may as well be a box.
    return Claim.CERTAIN if header and (header[1] or "trajectories" in glance.path.stem) else Claim.NONE


def _find(children: Children) -> tuple[Claim, dict[str, list[InputPath]]]:
    """In a folder of sessions, a session, its folder of trajectories, or the folder of CSV files in that."""
    folder = next((child.parent for child in children.values()), None)
    if folder is None:
        return Claim.NONE, {}
    sessions = [child for name, child in children.items() if name.startswith(_SESSION) and child.is_folder]
    results = {each.name.removeprefix(_SESSION): _result(each, each.children()) for each in sessions}
    if not any(results.values()):
        name = folder.name.removeprefix(_SESSION) if folder.name.startswith(_SESSION) else ""
        results = {name: _result(folder, children)}
    return Claim.CERTAIN, {name: [file] for name, file in results.items() if file}


def _result(folder: InputPath, children: Children) -> InputPath | None:
    if _ATTRIBUTES in children and "trajectories.csv" in children:
        return _if_ours(children["trajectories.csv"])
    if (inner := children.get("trajectories")) and inner.is_folder:
        folder, children = inner, inner.children()
    if folder.name != "trajectories":
        return None
    tracked, validated = (_first_among(stems, children) for stems in (_STEMS, _VALIDATED))
    if tracked and validated:
        raise InputError(
            f"{folder} holds both the tracker's result and a validated one: {listed([tracked, validated])}. "
            "Give the file that you mean."
        )
    return tracked or validated


def _first_among(stems: Sequence[str], children: Children) -> InputPath | None:
    for stem in stems:
        tables = children.get(f"{stem}_csv")
        for file in (children.get(f"{stem}.h5"), tables and tables.child("trajectories.csv")):
            if file and _if_ours(file):
                return file
        if f"{stem}.npy" in children and _is_pickled(children[f"{stem}.npy"]):
            return children[f"{stem}.npy"]
    return None


def _if_ours(file: InputPath) -> InputPath | None:
    return file if _claim_file(Glance(file)) else None


def _is_pickled(file: InputPath) -> bool:
    return b"'|O'" in Glance(file).start


def _read_result(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    [path] = files
    if path.suffix == ".npy":
        with stored_arrays(path) as stored:
            return _rows(path, stored[""].load(), None, {})
    return _read_hdf(path) if Glance(path).is_hdf else _read_csv(path)


def _read_hdf(path: InputPath) -> Rows:
    with open_hdf(path, "idtracker.ai's trajectories") as file:
        return _rows(path, file["trajectories"][()], None, file.attrs)


def _read_csv(path: InputPath) -> Rows:
    from trackscore.formats.animals.number_table import read_number_table

    names, cells = read_number_table(path, _HEADER, "time,x1,y1,x2,y2")
    first = int(names[0].lower() in ("time", "seconds"))
    if (len(names) - first) % 2:
        raise InputError(f"{path}: the last column, {names[-1]}, has no partner. Each animal needs x and y.")
    columns = [cells.column("coordinate", at) for at in range(first, len(names))]
    positions = np.stack(columns, axis=1).reshape(len(cells.lines), len(columns) // 2, 2)
    side_file = path.parent.child(_ATTRIBUTES)
    with refusing(side_file or path, "idtracker.ai's attributes"):
        attributes = dict(json.loads(side_file.text())) if side_file else {}
        rate = float(attributes.get("frames_per_second") or 0)
    frames = _frames(cells.column("time", 0), rate, path) if first else cells.lines - cells.lines[:1]
    return _rows(path, positions, frames, attributes)


def _frames(times: Floats, rate: float, path: InputPath) -> Ints:
    """A row is a frame, unless the times show that rows were taken out."""
    rows = np.arange(len(times))
    step = 1 / rate if rate else times[-1:].sum() / max(len(times) - 1, 1)
    # Times are rounded, and at high rates do not tell neighbouring frames apart.
    if (np.abs(times - rows * step) <= _TIME_ROUNDING).all():
        return rows
    if not rate or not np.isfinite(times).all():
        raise InputError(
            f"{path}: the times do not rise evenly from 0, so the frames are unknown. Give the whole file, or "
            f"keep its {_ATTRIBUTES} beside it."
        )
    return np.rint(times * rate).astype(np.int64)


def _rows(path: InputPath, positions: NDArray[Any], frames: Any, attributes: Mapping[str, Any]) -> Rows:
    labels = texts(attributes.get("identities_labels", ()))
    animals = positions.shape[1]
    size = attributes.get("width"), attributes.get("height")
    origin = Origin(
        str(path),
        "frame",
        "idtrackerai",
        frame_rate=float(attributes.get("frames_per_second") or 0) or None,
        image_size=(float(size[0]), float(size[1])) if size[0] and size[1] else None,
        first_frame=0,
        pictures_from_zero=True,
    )
    ids = labels if len(set(labels)) == len(labels) == animals else range(1, animals + 1)
    return dense_rows(origin, positions, frames=frames, ids=ids)


IDTRACKERAI = Format(
    "idtrackerai",
    "idtracker.ai's trajectories",
    file_types=(TEXT_FILE, HDF5_FILE),
    claim=_claim_file,
    read=lambda path, options: {"": _read_result([path], options)},
    layout=FolderLayout(groups=FileGroups(_find, _read_result)),
)
