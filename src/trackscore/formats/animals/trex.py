"""TRex's exports: a CSV or `.npz` file for each animal, named <video>_<animal>."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore.errors import InputError
from trackscore.formats.animals.numpy_files import NPZ_FILE, array_headers, stored_arrays
from trackscore.formats.declaration import Children, Claim, FileGroups, FileType, FolderLayout, Format, Glance
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.roles import role_of
from trackscore.tracks.building import build_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

IN_CENTIMETRES = "in-centimetres"  # a key of `Origin.facts`
_MISSING = reason("marked-missing", "that TRex marks as missing")
_HEADER = r'(?m)^(?:.*[,;\t|])?[ "]*X(?:#[a-z]+)?(?: \([a-z]+\))?[ "]*[,;\t|].*'
_UNIT = r" \([^)]*\)"
# The body's centre if it was exported. Plain X and Y are the head.
_SOURCES = ("#wcentroid", "#centroid", "#pcentroid", "", "#head")


def _claim_file(glance: Glance) -> Claim:
    names: Collection[str]
    if glance.suffix == ".npz":
        names = arrays = array_headers(glance.path)
        has_many = "id" in arrays and arrays["id"].shape > (1,)
    else:
        header = b"X" in glance.start and re.search(
            _HEADER, glance.start.decode("utf-8-sig", errors="replace")
        )
        names = [name.strip(' "\r') for name in re.split(r"[,;\t|]", header[0])] if header else []
        has_many = any(role_of(name) == "id" for name in names if name not in ("blobid", "tracklet_id"))
    has_marks = any(name == "missing" or name.startswith(("X#", "X (cm)")) for name in names)
    is_ours = (
        "frame" in names and has_marks and _source([re.sub(_UNIT, "", name) for name in names]) is not None
    )
    return Claim.CERTAIN if is_ours and not has_many else Claim.NONE


def _source(names: Collection[str]) -> str | None:
    return next((each for each in _SOURCES if f"X{each}" in names and f"Y{each}" in names), None)


def _find(children: Children) -> tuple[Claim, dict[str, list[InputPath]]]:
    """Postures and statistics lie in the same folder, under like names. One file of each kind is looked at."""
    is_ours: dict[str, bool] = {}
    videos: dict[str, dict[str, InputPath]] = {}
    # An animal's .npz replaces its CSV, since only that gives the scale.
    for suffix in (".csv", ".npz"):
        for name, file in children.items():
            if name.endswith(suffix) and "_" in name and not file.is_folder:
                kind = file.stem.rstrip("0123456789") + suffix
                if kind not in is_ours:
                    is_ours[kind] = bool(_claim_file(Glance(file)))
                if is_ours[kind]:
                    video, _, animal = file.stem.rpartition("_")
                    videos.setdefault(video, {})[animal] = file
    return Claim.CERTAIN, {video: list(files.values()) for video, files in videos.items()}


def _read_animals(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    animals = [_read_npz(file) if file.suffix == ".npz" else _read_csv(file) for file in files]
    if len({in_pixels for _, in_pixels in animals}) > 1:
        raise InputError(
            f"{files[0].parent}: some animals' files give the scale in pixels and some do not, so they come from "
            "different exports. Keep the files of one."
        )
    table = np.concatenate([columns for columns, _ in animals])
    file_of_row = np.repeat(np.arange(len(files), dtype=np.int32), [len(columns) for columns, _ in animals])
    # TRex writes inf where it has no position, and may fill such a gap while it marks the animal as missing.
    placed, missing = np.isfinite(table[:, 1:3]).all(axis=1), table[:, 3] > 0
    kept, filled = placed & ~missing, int((placed & missing).sum())
    origin = Origin(
        str(files[0].parent),
        format="trex",
        first_frame=0,
        pictures_from_zero=True,
        skipped=((_MISSING, filled),) if filled else (),
        facts={} if animals[0][1] else {IN_CENTIMETRES: True},
        places=tuple(file.name for file in files),
    )
    return build_rows(
        origin,
        frame=table[kept, 0],
        ids=_ids(files)[file_of_row[kept]],
        shapes=table[kept, 1:3],
        form="points",
        source_line=file_of_row[kept],
        duplicates=options.duplicates,
    )


def _ids(files: Sequence[InputPath]) -> NDArray[Any]:
    """The numbers in fish0 or id0, or else the names that the user gave the animals."""
    names = [file.stem.rpartition("_")[2] for file in files]
    numbers = [re.sub(r"^(?:fish|id)(?=[0-9]+$)", "", name) for name in names]
    if len(set(numbers)) < len(numbers):
        raise InputError(
            f"{files[0].parent}: one animal has two files, as fish0 and id0, so they come from different exports. "
            "Keep the files of one."
        )
    return np.array(numbers, dtype=object)


def _read_npz(path: InputPath) -> tuple[NDArray[Any], bool]:
    """The columns, and whether they are known to be in pixels."""
    with stored_arrays(path) as stored:
        columns = _columns(stored, lambda name: stored[name].load(), path)
        scale = stored["cm_per_pixel"].load().item() if "cm_per_pixel" in stored else 0
    if scale > 0:
        columns[:, 1:3] /= scale
    return columns, scale > 0


def _read_csv(path: InputPath) -> tuple[NDArray[Any], bool]:
    from trackscore.formats.animals.number_table import read_number_table

    header, cells = read_number_table(path, _HEADER, "frame,X (cm),Y (cm)")
    names = [re.sub(_UNIT, "", name) for name in header]

    def column(name: str) -> NDArray[Any]:
        role = {"frame": "frame number", "missing": "ignore"}.get(name, "coordinate")
        return cells.column(role, names.index(name))

    return _columns(names, column, path), False


def _columns(names: Collection[str], column: Callable[[str], NDArray[Any]], path: InputPath) -> NDArray[Any]:
    """(rows, 4): the frame, x, y, and whether the animal is missing."""
    if (source := _source(names)) is None or "frame" not in names:
        raise InputError(
            f"{path}: TRex's export needs the fields frame, X and Y. Add them to its output_fields."
        )
    frame = column("frame")
    missing = column("missing") if "missing" in names else np.zeros(len(frame))
    return np.stack([frame, column(f"X{source}"), column(f"Y{source}"), missing], axis=1, dtype=np.float64)


TREX = Format(
    "trex",
    "TRex's export of an animal",
    file_types=(FileType((".csv",)), NPZ_FILE),
    claim=_claim_file,
    read=lambda path, options: {"": _read_animals([path], options)},
    layout=FolderLayout(run_folders=("data",), groups=FileGroups(_find, _read_animals)),
)
