"""How DeepLabCut's tables are recognised, and how it names them in a project's folders."""

import re
from collections.abc import Sequence
from typing import Any

from trackscore.formats.declaration import (
    HDF5_FILE,
    TEXT_FILE,
    Children,
    Claim,
    FileGroups,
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
from trackscore.formats.tables.table import only_sequence
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

UNIQUE_PARTS = reason("unique-parts", "of DeepLabCut's unique body parts")
LEVELS = ("bodyparts", "coords")  # of the columns
# DeepLabCut appends the model's name to the video's.
_MODEL = r"(?<=.)(?:(?:DLC|DeepCut)_.*shuffle[0-9]|DLC_snapshot-[0-9]|_superanimal_[a-z]+_).*"
_SCORER = rb'(?i)\A(?:\xef\xbb\xbf)?[ "]*scorer[ ",;\t|]+([^",;\t|\r\n]+)'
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


def _named_after_scorers(children: Children) -> tuple[Claim, dict[str, list[InputPath]]]:
    """A model of any other name shows in the table as its scorer, so the video is what comes before that."""
    videos: dict[str, list[InputPath]] = {}
    for file in children.values():
        if file.suffix not in (".csv", ".h5") or _is_twin(file, children):
            continue
        is_known = re.search(_MODEL, file.stem) or file.stem.startswith("CollectedData_")
        scorer = "" if is_known or not re.search("[_.-]", file.stem) else _scorer(file)
        named = scorer and re.match(rf"(.+?)(?:[_.-]|(?=DLC)){re.escape(scorer)}(?:_|$)", file.stem)
        if not named or named[1] in videos:
            return Claim.NONE, {}
        videos[named[1]] = [file]
    return Claim.LIKELY, videos


def _scorer(file: InputPath) -> str:
    if file.suffix == ".csv":
        scorer = re.match(_SCORER, Glance(file).start)
        return scorer[1].decode(errors="replace").strip() if scorer else ""
    from trackscore.formats.deeplabcut.reader import scorer_of_hdf

    return scorer_of_hdf(file)


def _read_only_file(files: Sequence[InputPath], options: ReadOptions) -> Rows:
    return only_sequence(_read_file(files[0], options))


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
        groups=FileGroups(_named_after_scorers, _read_only_file),
    ),
    in_memory=InMemory(_claim_data_frame, _read_data_frame),
)
