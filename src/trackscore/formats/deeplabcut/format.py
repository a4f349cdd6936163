"""How DeepLabCut's tables are recognised, and how it names them in a project's folders."""

import re
from typing import Any

from trackscore.formats.declaration import (
    HDF5_FILE,
    TEXT_FILE,
    Children,
    Claim,
    FolderLayout,
    Format,
    Glance,
    InMemory,
    Sequences,
    always,
    marked_by,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.reasons import reason

UNIQUE_PARTS = reason("unique-parts", "of DeepLabCut's unique body parts")
LEVELS = ("bodyparts", "coords")  # of the columns
# DeepLabCut appends the model's name to the video's.
_MODEL = r"(?<=.)(?:DLC|DeepCut)_.*shuffle[0-9].*"
_claim_text = marked_by(rb'(?i)(?:\A|[\r\n])(?:\xef\xbb\xbf)?[ "]*(?:scorer|bodyparts)[ "]*[,;\t|]')


def _is_hdf(glance: Glance) -> bool:
    return glance.suffix in HDF5_FILE.suffixes or glance.is_hdf


def _claim_file(glance: Glance) -> Claim:
    return Claim.GENERAL if _is_hdf(glance) else _claim_text(glance)


def _claim_data_frame(given: Any) -> Claim:
    levels = getattr(getattr(given, "columns", ()), "names", ()) if hasattr(given, "iloc") else ()
    return Claim.CERTAIN if set(LEVELS) <= set(levels) else Claim.NONE


def _read_file(path: InputPath, options: ReadOptions) -> Sequences:
    if _is_hdf(Glance(path)):
        from trackscore.formats.deeplabcut.reader import read_hdf

        return read_hdf(path, options)
    from trackscore.formats.deeplabcut.text import read_csv

    return read_csv(path, options)


def _read_data_frame(table: Any, options: ReadOptions, where: str) -> Sequences:
    from trackscore.formats.deeplabcut.reader import read_data_frame

    return read_data_frame(table, options, where)


def _collected_data(folder_name: str, children: Children) -> list[InputPath]:
    return [file for name, file in children.items() if name.startswith("CollectedData_")]


def _is_twin(file: InputPath, beside: Children) -> bool:
    """DeepLabCut saves each table twice, and its CSV needs no extra."""
    return file.suffix == ".h5" and f"{file.stem}.csv" in beside


DEEPLABCUT = Format(
    "deeplabcut",
    "a DeepLabCut table",
    file_types=(TEXT_FILE, HDF5_FILE),
    claim=_claim_file,
    read=_read_file,
    may_name_sequences=always,
    layout=FolderLayout(
        sequence_files=_collected_data,
        passes_over=_is_twin,
        name_in_stem=lambda stem: re.sub(_MODEL, "", stem),
    ),
    in_memory=InMemory(_claim_data_frame, _read_data_frame),
)
