"""How SLEAP's projects and analysis files are recognised, and sleap-io's `Labels`."""

from typing import Any

from trackscore.formats.declaration import (
    HDF5_FILE,
    Children,
    Claim,
    FileType,
    FolderLayout,
    Format,
    Glance,
    InMemory,
    Sequences,
)
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.reasons import reason

SUPERSEDED = reason("superseded", "replaced by a user's instance")
_PROJECT_FILE = FileType((".slp",), HDF5_FILE.openings)


def _claim_file(glance: Glance) -> Claim:
    is_project = glance.suffix in _PROJECT_FILE.suffixes or "videos_json" in glance.hdf_names
    return Claim.CERTAIN if is_project else Claim.NONE


def _claim_labels(given: Any) -> Claim:
    return Claim.CERTAIN if hasattr(given, "labeled_frames") and hasattr(given, "videos") else Claim.NONE


def _read_file(path: InputPath, options: ReadOptions) -> Sequences:
    from trackscore.formats.sleap.reader import read_sleap

    return read_sleap(path, options)


def _read_labels(labels: Any, options: ReadOptions, where: str) -> Sequences:
    from trackscore.formats.sleap.reader import read_project

    return read_project(labels, options, where)


def _claim_analysis(glance: Glance) -> Claim:
    return Claim.CERTAIN if {"tracks", "node_names"} <= glance.hdf_names else Claim.NONE


def _read_analysis(path: InputPath, options: ReadOptions) -> Sequences:
    from trackscore.formats.sleap.analysis import read_analysis

    return read_analysis(path)


def _is_beside_a_project(file: InputPath, beside: Children) -> bool:
    """SLEAP exports an analysis beside its project."""
    return file.name.lower().endswith(".analysis.h5") and any(
        each.suffix == ".slp" for each in beside.values()
    )


SLEAP = Format(
    "sleap",
    "a SLEAP project",
    file_types=(_PROJECT_FILE,),
    claim=_claim_file,
    read=_read_file,
    by_video=True,
    in_memory=InMemory(_claim_labels, _read_labels),
)
SLEAP_ANALYSIS = Format(
    "sleap-analysis",
    "a SLEAP analysis file",
    file_types=(HDF5_FILE,),
    claim=_claim_analysis,
    read=_read_analysis,
    by_video=True,
    layout=FolderLayout(passes_over=_is_beside_a_project),
)
