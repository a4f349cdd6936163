"""Finding the sequences in whatever was given as one side: a file, a folder, a zip, or objects in memory."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.files import Entry
from trackscore.formats.folders import Role, Search, normal, sequence_name
from trackscore.formats.memory import read_table
from trackscore.formats.reading import Reading
from trackscore.formats.roles import role_of
from trackscore.formats.sources import File, LabelFiles, Loaded, Source, read_file, reader_of
from trackscore.tracks.api import Tracks
from trackscore.tracks.origin import Origin
from trackscore.wording import listed, quoted


@dataclass(frozen=True)
class Found:
    """One side's sequences by name."""

    sources: dict[str, Source]
    where: str
    lone: bool = False  # a single sequence whose name is incidental

    def paths(self) -> list[Path]:
        return [path for source in self.sources.values() for path in source.paths()]


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def find_sequences(given: Any, reading: Reading, role: Role, wanted: str = "gt") -> Found:
    """`wanted` is the file to take from a MOTChallenge sequence's folder."""
    return _find(given, reading, role, Search(role, wanted))


def _find(given: Any, reading: Reading, role: str, search: Search) -> Found:
    """`role` names the side in messages."""
    if is_path(given):
        entry = Entry.at(given)
        return _in_folder(entry, search) if entry.is_folder else _in_file(entry, reading)
    if isinstance(given, Mapping) and not is_columns(given):
        if not given:
            raise InputError(f"The {role} holds no sequences.")
        sources = {
            normal(str(name)): _one(held, reading, f"{role} {name}", search) for name, held in given.items()
        }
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


def _one(given: Any, reading: Reading, role: str, search: Search) -> Source:
    found = _find(given, reading, role, search)
    if len(found.sources) > 1:
        raise InputError(
            f"{found.where} holds several sequences ({listed(found.sources)}) where one is expected."
        )
    return next(iter(found.sources.values()))


def _in_folder(folder: Entry, search: Search) -> Found:
    if sources := search.sequences(folder):
        (name, source), *others = sources.items()
        lone = not others and (name == sequence_name(folder) or isinstance(source, LabelFiles))
        return Found(sources, str(folder), lone)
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


def _in_file(entry: Entry, reading: Reading) -> Found:
    if _may_hold_sequences(entry, reading):
        sequences = read_file(entry, reading)
        if "" not in sequences:
            loaded: dict[str, Source] = {
                normal(name): Loaded(rows, entry.path) for name, rows in sequences.items()
            }
            return Found(loaded, str(entry), lone=len(loaded) == 1)
    in_sequence_folder = entry.stem in ("gt", "det") and entry.parent.name == entry.stem
    folder = entry.parent.parent if entry.parent.name in ("gt", "det") else entry.parent
    # Beside other sequences' files, a seqinfo.ini need not be about this one.
    described = entry.stem in ("gt", "det") or (folder != entry.parent and entry.stem.startswith("gt"))
    seqinfo = folder.child("seqinfo.ini") if described else None
    name = folder.name if in_sequence_folder or seqinfo else entry.stem
    return Found({normal(name): File(entry, seqinfo)}, str(entry), lone=True)


def _may_hold_sequences(entry: Entry, reading: Reading) -> bool:
    """A glance at the start of a file, so that most files need not be read until they are scored."""
    module, _ = reader_of(entry)
    if module == "parquet" or "sequence" in dict(reading.columns):
        return True
    return module != "cvat" and re.search(rb"(?i)seq|video|camera", entry.read(4096)) is not None
