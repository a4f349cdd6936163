"""Finding the sequences in whatever was given as one side: a file, a folder, a zip, or objects in memory."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.catalogue import Format, format_of, read_file
from trackscore.formats.discovery.folders import Role, Search, file_sequence_name, normal, sequence_name
from trackscore.formats.discovery.sources import File, LabelFiles, Loaded, Source
from trackscore.formats.discovery.videos import ProjectVideo, told_apart
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.sleap.reader import read_project
from trackscore.formats.tables.memory import read_table
from trackscore.formats.tables.roles import role_of
from trackscore.tracks.api import Tracks, rows_in
from trackscore.tracks.building import no_rows
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import listed, natural_key, quoted


@dataclass(frozen=True)
class SequenceSources:
    """One side's sequences by name."""

    sources: dict[str, Source]
    where: str
    lone: bool = False  # a single sequence whose name is incidental
    # Of SLEAP projects, by name: every video listed, including those that hold nothing and so have no source.
    videos: dict[str, ProjectVideo] = field(default_factory=dict)

    def paths(self) -> list[Path]:
        return [path for source in self.sources.values() for path in source.paths()]


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def is_project(given: Any) -> bool:
    """Whether this is sleap-io's `Labels`."""
    return hasattr(given, "labeled_frames") and hasattr(given, "videos")


def find_sequences(given: Any, reading: ReadOptions, role: Role, wanted: str = "gt") -> SequenceSources:
    """`wanted` is the file to take from a MOTChallenge sequence's folder."""
    return _find(given, reading, role, Search(role, wanted))


def _find(given: Any, reading: ReadOptions, role: str, search: Search) -> SequenceSources:
    """`role` names the side in messages."""
    if isinstance(given, SequenceSources):
        return given
    if is_path(given):
        entry = InputPath.at(given)
        return _in_folder(entry, search, reading) if entry.is_folder else _in_file(entry, reading)
    if is_project(given):
        return _in_projects([(None, read_project(given, reading, role))], {}, f"the {role}")
    if isinstance(given, Mapping) and not is_columns(given, reading):
        if not given:
            raise InputError(f"The {role} holds no sequences.")
        sources = {
            normal(str(name)): _one(held, reading, f"{role} {name}", search) for name, held in given.items()
        }
        if len(sources) < len(given):
            raise InputError(f"The {role} has sequences whose names are the same as text.")
        return SequenceSources(sources, f"the {role}")
    if isinstance(given, Tracks):
        rows = rows_in(given)
        rows = (
            replace(rows, origin=replace(rows.origin, name=role)) if rows.origin.format == "memory" else rows
        )
        return SequenceSources({"sequence": Loaded(rows)}, f"the {role}", lone=True)
    sequences = read_table(given, reading, Origin(role))
    return SequenceSources(
        {name or "sequence": Loaded(rows) for name, rows in sequences.items()},
        f"the {role}",
        len(sequences) == 1,
    )


def is_columns(given: Mapping[Any, Any], reading: ReadOptions) -> bool:
    """Whether a dict is a table, and not sequences or trackers by name."""
    chosen = dict(reading.columns).get("frame")
    return any(
        (name == chosen or role_of(str(name)) == "frame") and not isinstance(held, Tracks)
        for name, held in given.items()
    )


def _one(given: Any, reading: ReadOptions, role: str, search: Search) -> Source:
    found = _find(given, reading, role, search)
    if len(found.sources) > 1:
        raise InputError(
            f"{found.where} holds several sequences ({listed(found.sources)}) where one is expected."
        )
    return next(iter(found.sources.values()))


def _in_folder(folder: InputPath, search: Search, reading: ReadOptions) -> SequenceSources:
    if sources := search.sequences(folder):
        files = {
            name: s.entry for name, s in sources.items() if isinstance(s, File) and s.entry.suffix == ".slp"
        }
        if files:
            projects = ((entry.path, read_file(entry, reading)) for entry in files.values())
            return _in_projects(projects, {n: s for n, s in sources.items() if n not in files}, str(folder))
        (name, source), *others = sources.items()
        if not others and (found := _in_only_json(name, source, reading)):
            return found
        lone = not others and (name == sequence_name(folder) or isinstance(source, LabelFiles))
        return SequenceSources(sources, str(folder), lone)
    if search.wanted != "det" and Search("input", "det").sequences(folder):
        raise InputError(
            f"{folder} holds only raw detections (det/det.txt), not tracks. Run a tracker on them."
        )
    children = folder.children()
    if parts := [name for name, c in children.items() if c.is_folder and search.sequences(c, depth=3)]:
        raise InputError(
            f"{folder} holds several sets of sequences: {listed(parts)}. Give the folder of each one that "
            f"you mean, such as {children[parts[0]]}."
        )
    raise InputError(
        f"{folder}: found no sequences. Expected <sequence>.txt or <sequence>/{search.wanted}/{search.wanted}.txt; "
        f"the folder holds {listed(map(quoted, children)) or 'nothing'}."
    )


def _in_only_json(name: str, source: Source, reading: ReadOptions) -> SequenceSources | None:
    """TAO and YouTube-VIS keep all their videos in one file, alone in its folder."""
    if not (isinstance(source, File) and source.entry.suffix == ".json" and format_of(source.entry).many):
        return None
    found = _in_file(source.entry, reading)
    if not all(isinstance(each, Loaded) for each in found.sources.values()):
        return None
    return replace(found, lone=found.lone and name not in found.sources)


def _in_projects(
    projects: Iterable[tuple[Path | None, dict[str, Rows]]], others: dict[str, Source], where: str
) -> SequenceSources:
    """SLEAP projects, whose sequences are named after their videos, beside any other sequences."""
    held: dict[str, Loaded] = {}
    for file, sequences in projects:
        for path, rows in ((normal(path), rows) for path, rows in sequences.items()):
            if path in held and len(held[path].rows) and len(rows):
                raise InputError(
                    f"Both {held[path].rows.origin.name} and {rows.origin.name} are of the video {path}. "
                    "Move one away, or give the file that you mean."
                )
            if path not in held or len(rows):
                held[path] = Loaded(rows, file)
    videos = told_apart(held)
    named: dict[str, Source] = {
        videos[path].name: source for path, source in held.items() if len(source.rows)
    }
    if twice := named.keys() & others.keys():
        raise InputError(
            f"{where}: a SLEAP project and another file both hold {listed(twice)}. Move one away."
        )
    sources = dict(sorted((named | others).items(), key=lambda item: natural_key(item[0])))
    if not sources:
        # A project that holds nothing is an empty file.
        empty = Loaded(no_rows(Origin(where, format="sleap")))
        sources = {video.name: held[path] for path, video in videos.items()} or {"sequence": empty}
    return SequenceSources(
        sources, where, len(sources) == 1, {video.name: video for video in videos.values()}
    )


def _in_file(entry: InputPath, reading: ReadOptions) -> SequenceSources:
    format = format_of(entry)
    if format.by_video:
        return _in_projects([(entry.path, read_file(entry, reading))], {}, str(entry))
    if _may_hold_sequences(entry, format, reading):
        sequences = read_file(entry, reading)
        if "" in sequences and format.stem_has_video:
            sequences = {file_sequence_name(entry): sequences[""]}
        if "" not in sequences:
            loaded: dict[str, Source] = {
                normal(name): Loaded(rows, entry.path) for name, rows in sequences.items()
            }
            return SequenceSources(loaded, str(entry), lone=len(loaded) == 1)
    in_sequence_folder = entry.stem in ("gt", "det") and entry.parent.name == entry.stem
    folder = entry.parent.parent if entry.parent.name in ("gt", "det") else entry.parent
    # Beside other sequences' files, a seqinfo.ini need not be about this one.
    described = entry.stem in ("gt", "det") or (folder != entry.parent and entry.stem.startswith("gt"))
    seqinfo = folder.child("seqinfo.ini") if described else None
    name = folder.name if in_sequence_folder or seqinfo else entry.stem
    return SequenceSources({normal(name): File(entry, seqinfo)}, str(entry), lone=True)


def _may_hold_sequences(entry: InputPath, format: Format, reading: ReadOptions) -> bool:
    """A glance at the start of a table, so that most files need not be read until they are scored."""
    if format.many or format.mark or entry.suffix == ".xml":
        return format.many
    return (
        "sequence" in dict(reading.columns)
        or re.search(rb"(?i)seq|video|camera", entry.read(4096)) is not None
    )
