"""Finding the sequences in whatever was given as one side: a file, a folder, a zip, or objects in memory."""

import os
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.memory import read_table
from trackscore.formats.reading import Reading
from trackscore.formats.roles import role_of
from trackscore.formats.sources import READERS, File, LabelFiles, Loaded, Source, read_file
from trackscore.formats.ultralytics import label_files
from trackscore.tracks.api import Tracks
from trackscore.tracks.rows import Origin
from trackscore.wording import listed, quoted

# What lies beside sequences in real folders: notes, label lists, and the output of scoring.
_NOT_A_SEQUENCE = re.compile(
    r"readme.*|licen[cs]e.*|notes?|labels|classes|log|.*seqmap.*|.*_(?:summary|detailed)", re.IGNORECASE
)
_DEEPEST = 4


@dataclass(frozen=True)
class Found:
    """One side's sequences by name."""

    sources: dict[str, Source]
    where: str
    lone: bool = False  # a single sequence whose name is incidental


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def find_sequences(given: Any, reading: Reading, role: str, wanted: str = "gt") -> Found:
    """`role` names the side in messages. `wanted` is the file to take from a MOTChallenge sequence's folder."""
    if is_path(given):
        return _at_path(Entry.at(given), reading, wanted)
    if isinstance(given, Mapping) and not is_columns(given):
        if not given:
            raise InputError(f"The {role} holds no sequences.")
        sources = {str(name): _one(held, reading, f"{role} {name}", wanted) for name, held in given.items()}
        if len(sources) < len(given):
            raise InputError(f"The {role} has sequences whose names are the same as text.")
        return Found(sources, f"the {role}")
    if isinstance(given, Tracks):
        rows = given._rows
        rows = (
            replace(rows, origin=replace(rows.origin, name=role)) if rows.origin.format == "memory" else rows
        )
        return Found({"sequence": Loaded(rows)}, f"the {role}", lone=True)
    sequences = read_table(given, reading, Origin(role))
    return Found(
        {name or "sequence": Loaded(rows) for name, rows in sequences.items()},
        f"the {role}",
        len(sequences) == 1,
    )


def is_columns(given: Mapping[Any, Any]) -> bool:
    return any(role_of(str(name)) == "frame" and not isinstance(held, Tracks) for name, held in given.items())


def _one(given: Any, reading: Reading, role: str, wanted: str) -> Source:
    found = find_sequences(given, reading, role, wanted)
    if len(found.sources) > 1:
        raise InputError(
            f"{found.where} holds several sequences ({listed(found.sources)}) where one is expected."
        )
    return next(iter(found.sources.values()))


def _at_path(entry: Entry, reading: Reading, wanted: str) -> Found:
    if entry.is_folder:
        sources = _in_folder(entry, wanted)
        if not sources and wanted != "det" and _in_folder(entry, "det"):
            raise InputError(
                f"{entry} holds only raw detections (det/det.txt), not tracks. Run a tracker on them."
            )
        if not sources:
            raise InputError(
                f"{entry}: found no sequences. Expected <sequence>.txt or <sequence>/{wanted}/{wanted}.txt; "
                f"the folder holds {listed(map(quoted, entry.children())) or 'nothing'}."
            )
        return Found(sources, str(entry), lone=list(sources) == [_sequence_folder(entry).name])
    if _may_hold_sequences(entry, reading):
        sequences = read_file(entry, reading)
        if "" not in sequences:
            loaded: dict[str, Source] = {name: Loaded(rows, entry.path) for name, rows in sequences.items()}
            return Found(loaded, str(entry), lone=len(loaded) == 1)
    in_sequence_folder = entry.stem in ("gt", "det") and entry.parent.name == entry.stem
    folder = entry.parent.parent if entry.parent.name in ("gt", "det") else entry.parent
    # Beside other sequences' files, a seqinfo.ini need not be about this one.
    described = entry.stem in ("gt", "det") or (folder != entry.parent and entry.stem.startswith("gt"))
    seqinfo = folder.child("seqinfo.ini") if described else None
    name = folder.name if in_sequence_folder or seqinfo else entry.stem
    return Found({_normal(name): File(entry, seqinfo)}, str(entry), lone=True)


def _may_hold_sequences(entry: Entry, reading: Reading) -> bool:
    """A glance at the start of a file, so that most files need not be read until they are scored."""
    if entry.suffix in (".parquet", ".pq") or "sequence" in dict(reading.columns):
        return True
    return entry.suffix != ".xml" and re.search(rb"(?i)seq|video|camera", entry.read(4096)) is not None


def _sequence_folder(folder: Entry) -> Entry:
    return folder.parent if folder.name in ("gt", "det", "labels") else folder


def _in_folder(folder: Entry, wanted: str, depth: int = 0) -> dict[str, Source]:
    children = folder.children()
    if source := _own_sequence(folder, children, wanted):
        return {_normal(_sequence_folder(folder).name): source}
    for inner in ("data", "labels"):
        descends = inner in children and children[inner].is_folder and depth < _DEEPEST
        if descends and (sources := _in_folder(children[inner], wanted, depth + 1)):
            return sources
    if videos := label_files(children):
        name = _sequence_folder(folder).name
        return {_normal(video) or name: LabelFiles(tuple(files)) for video, files in videos.items()}
    sources = _side_by_side(folder, children, wanted)
    folders = [child for child in children.values() if child.is_folder and "seqmap" not in child.name]
    if not sources and len(folders) == 1 and depth < _DEEPEST:
        return _in_folder(folders[0], wanted, depth + 1)
    return sources


def _own_sequence(folder: Entry, children: Mapping[str, Entry], wanted: str) -> Source | None:
    """The source, if this is the folder of one sequence."""
    seqinfo = children.get("seqinfo.ini")
    if wanted in children and children[wanted].is_folder:
        if file := children[wanted].child(f"{wanted}.txt"):
            return File(file, seqinfo)
    elif file := children.get(f"{wanted}.txt"):
        return File(file, seqinfo or _sequence_folder(folder).child("seqinfo.ini"))
    # CVAT's zips hold just this.
    return File(children["annotations.xml"]) if "annotations.xml" in children else None


def _side_by_side(folder: Entry, children: Mapping[str, Entry], wanted: str) -> dict[str, Source]:
    sources: dict[str, Source] = {}
    given_by: dict[str, str] = {}
    for child in children.values():
        source = _named_after(child, wanted)
        if source is None:
            continue
        name = _normal(child.stem)
        if name in sources:
            raise InputError(
                f"{folder}: both {given_by[name]} and {child.name} could be the sequence {name}. Move one away."
            )
        sources[name], given_by[name] = source, child.name
    return sources


def _named_after(child: Entry, wanted: str) -> Source | None:
    if not child.is_folder:
        # A .json beside sequences is far more often settings or scores than boxes.
        is_data = child.suffix in READERS and child.suffix != ".json"
        return File(child) if is_data and not _NOT_A_SEQUENCE.fullmatch(child.stem) else None
    if child.name in ("img1", "gt", "det", "seqmaps"):
        return None
    held = child.children()
    if source := _own_sequence(child, held, wanted):
        return source
    if file := held.get(f"{child.name}.txt"):
        return File(file)
    videos = label_files(held["labels"].children() if "labels" in held and held["labels"].is_folder else held)
    return LabelFiles(tuple(*videos.values())) if len(videos) == 1 else None


def _normal(name: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name)
