"""Finding the sequences in whatever was given as one side: a file, a folder, a zip, or objects in memory."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from trackscore.errors import InputError
from trackscore.formats.benchmarks.seqinfo import SEQINFO
from trackscore.formats.declaration import Format, Glance, Sequences
from trackscore.formats.discovery.detection import (
    format_of,
    format_of_object,
    is_recognised,
    not_a_file,
    object_claims,
    read_file,
    unread_format,
)
from trackscore.formats.discovery.folders import FolderSearch, Role, normal, sequence_name
from trackscore.formats.discovery.layouts import layouts
from trackscore.formats.discovery.sources import File, FileGroup, Loaded, Source
from trackscore.formats.discovery.videos import ProjectVideo, told_apart
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.formats.tables.choice import GivenColumns, parse_columns, refuse_unused_choice
from trackscore.formats.tables.memory import is_column
from trackscore.formats.tables.roles import role_of
from trackscore.formats.tables.table import only_sequence
from trackscore.formats.unread import ARCHIVE, BINARY, NWB, SPREADSHEET
from trackscore.immutable import immutable_value
from trackscore.tracks.api import Tracks, rows_in
from trackscore.tracks.building import no_rows
from trackscore.tracks.duplicates import Duplicates
from trackscore.tracks.labelled import labelled_frames
from trackscore.tracks.origin import Origin
from trackscore.tracks.rows import Rows
from trackscore.wording import UNNAMED_SEQUENCE, listed, natural_key, quoted


@immutable_value
class SequenceSources:
    """One side's sequences by name."""

    sources: dict[str, Source]
    where: str
    lone: bool = False  # a single sequence whose name is incidental
    # Every video that a project lists, by name, including those that hold nothing and so have no source.
    videos: dict[str, ProjectVideo] = field(default_factory=dict)

    def paths(self) -> list[Path]:
        return [path for source in self.sources.values() for path in source.paths()]


def is_path(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def is_known_object(given: Any) -> bool:
    """Whether a format recognises this as another library's object, and not just as a table."""
    return is_recognised(object_claims(given))


def find_sequences(given: Any, options: ReadOptions, role: Role, wanted: str = "gt") -> SequenceSources:
    """`wanted` is the file to take from a sequence's folder: "gt" or "det"."""
    return _find(given, role, FolderSearch(role, wanted, options))


def read_one_table(table: Any, columns: GivenColumns | None, duplicates: Duplicates) -> Rows:
    choice = parse_columns(columns or {})
    options = ReadOptions(choice.named, duplicates, column_order=choice.order)
    rows = only_sequence(_read_object(table, options, "Tracks.from_table")[1])
    if len(rows):
        refuse_unused_choice(choice, [rows.origin.header], options.columns_option)
    return rows


def _find(given: Any, role: str, search: FolderSearch) -> SequenceSources:
    """`role` names the side in messages."""
    options, where = search.options, f"the {role}"
    if isinstance(given, Tracks):
        return SequenceSources({UNNAMED_SEQUENCE: _in_memory(given, role, options)}, where, lone=True)
    if isinstance(given, SequenceSources):
        return given
    if is_path(given) or isinstance(given, InputPath):
        path = given if isinstance(given, InputPath) else InputPath.at(given)
        return _in_folder(path, search) if path.is_folder else _in_file(path, options)
    if isinstance(given, Mapping) and not is_columns(given, options) and not is_known_object(given):
        if not given:
            raise InputError(f"The {role} holds no sequences.")
        sources = {normal(str(name)): _one(held, f"{role} {name}", search) for name, held in given.items()}
        if len(sources) < len(given):
            raise InputError(f"The {role} has sequences whose names are the same as text.")
        return SequenceSources(sources, where)
    format, sequences = _read_object(given, options, role)
    if format.by_video:
        return _in_projects(format, [(None, sequences)], {}, where)
    return SequenceSources(
        {name or UNNAMED_SEQUENCE: Loaded(rows) for name, rows in sequences.items()},
        where,
        len(sequences) == 1,
    )


def _read_object(given: Any, options: ReadOptions, where: str) -> tuple[Format, Sequences]:
    format = format_of_object(given, options, where)
    assert format.in_memory is not None
    return format, format.in_memory.read(given, options, where)


def is_columns(given: Mapping[Any, Any], options: ReadOptions) -> bool:
    """Whether a dict is a table, and not sequences or trackers by name."""
    if options.column_order and given and any(map(is_column, given.values())):
        return True
    chosen = dict(options.columns).get("frame", "").lower()
    return any(
        not isinstance(held, Tracks)
        and ((chosen and str(name).lower() == chosen) or role_of(str(name)) == "frame")
        for name, held in given.items()
    )


def _in_memory(tracks: Tracks, role: str, options: ReadOptions) -> Loaded:
    if options.format:
        raise not_a_file(role, options)
    rows = rows_in(tracks)
    return Loaded(
        replace(rows, origin=replace(rows.origin, name=role)) if rows.origin.format == "memory" else rows
    )


def _one(given: Any, role: str, search: FolderSearch) -> Source:
    if isinstance(given, Tracks):
        return _in_memory(given, role, search.options)
    side = _find(given, role, search)
    if len(side.sources) > 1:
        raise InputError(
            f"{side.where} holds several sequences ({listed(side.sources)}) where one is expected."
        )
    return next(iter(side.sources.values()))


def _in_folder(folder: InputPath, search: FolderSearch) -> SequenceSources:
    options = search.options
    if sources := search.sequences(folder):
        if not options.format and all(
            isinstance(s, File) and unread_format(s.path) for s in sources.values()
        ):
            # Each file would pass for a sequence, and the cause be lost among names that do not pair.
            next(iter(sources.values())).load(options)
        if projects := _projects_among(sources, options):
            format = min((format for _, format in projects.values()), key=lambda format: format.name)
            contents = ((path.path, read_file(path, options)) for path, _ in projects.values())
            others = {name: source for name, source in sources.items() if name not in projects}
            return _in_projects(format, contents, others, str(folder))
        name, source = next(iter(sources.items()))
        if len(sources) == 1 and (side := _in_only_file(name, source, options)):
            return side
        lone = len(sources) == 1 and (name == sequence_name(folder) or isinstance(source, FileGroup))
        return SequenceSources(sources, str(folder), lone)
    if options.format and FolderSearch(search.role, search.wanted, replace(options, format=None)).sequences(
        folder
    ):
        raise InputError(
            f"{folder} holds sequences, but none that {options.format_as_typed} reads. Try without that option."
        )
    if search.wanted != "det" and FolderSearch("input", "det", options).sequences(folder):
        raise InputError(
            f"{folder} holds only raw detections (det/det.txt), not tracks. Run a tracker on them."
        )
    children = folder.children()
    parts = [name for name, c in children.items() if c.is_folder and search.sequences(c, depth=3)]
    if len(parts) == 1:
        raise InputError(
            f"{folder} holds several folders, and sequences only in {parts[0]}. If you mean those, give "
            f"{children[parts[0]]}."
        )
    if parts:
        raise InputError(
            f"{folder} holds several sets of sequences: {listed(parts)}. Give the folder of each one that "
            f"you mean, such as {children[parts[0]]}."
        )
    wanted, suffix = search.wanted, layouts(options.format).usual_suffix
    run = layouts().numbered_run(folder.parent if folder.name in layouts().sequence_folders else folder)
    raise InputError(
        f"{folder}: found no sequences. Expected <sequence>{suffix} or <sequence>/{wanted}/{wanted}{suffix}; "
        f"the folder holds {listed(map(quoted, children)) or 'nothing'}."
        + (f" {run.if_empty}" if run else _on_unread_file(children.values()))
    )


def _on_unread_file(files: Iterable[InputPath]) -> str:
    """Of the formats whose suffix keeps a folder's search from looking at them, those that may hold tracks."""
    for file in files:
        for format in (SPREADSHEET, BINARY, NWB, ARCHIVE):
            if file.suffix in set(format.suffixes) - layouts().all_suffixes:
                return f" {quoted(file.name)} is {format.described}; {format.remedy}."
    return ""


def _projects_among(sources: dict[str, Source], options: ReadOptions) -> dict[str, tuple[InputPath, Format]]:
    """The files whose sequences are named after videos. Only those with such a format's suffix are opened."""
    suffixes = layouts(options.format).video_suffixes
    files = {name: s.path for name, s in sources.items() if isinstance(s, File) and s.path.suffix in suffixes}
    formats = {name: format_of(Glance(path), options) for name, path in files.items()}
    return {name: (files[name], format) for name, format in formats.items() if format.by_video}


def _in_only_file(name: str, source: Source, options: ReadOptions) -> SequenceSources | None:
    """The sequences of a file that is alone in its folder, if its format keeps them all in one."""
    if not (isinstance(source, File) and format_of(Glance(source.path), options).layout.one_file_for_all):
        return None
    side = _in_file(source.path, options)
    if not all(isinstance(each, Loaded) for each in side.sources.values()):
        return None
    return replace(side, lone=side.lone and name not in side.sources)


def _in_projects(
    format: Format, projects: Iterable[tuple[Path | None, Sequences]], others: dict[str, Source], where: str
) -> SequenceSources:
    """Projects, whose sequences are named after their videos, beside any other sequences."""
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
        videos[path].name: source for path, source in held.items() if len(labelled_frames(source.rows))
    }
    if twice := named.keys() & others.keys():
        raise InputError(
            f"{where}: {format.described} and another file both hold {listed(twice)}. Move one away."
        )
    sources = dict(sorted((named | others).items(), key=lambda item: natural_key(item[0])))
    if not sources:
        # A project that holds nothing is an empty file.
        empty = Loaded(no_rows(Origin(where, format=format.name)))
        sources = {video.name: held[path] for path, video in videos.items()} or {UNNAMED_SEQUENCE: empty}
    return SequenceSources(
        sources, where, len(sources) == 1, {video.name: video for video in videos.values()}
    )


def _in_file(path: InputPath, options: ReadOptions) -> SequenceSources:
    glance = Glance(path)
    format = format_of(glance, options)
    if format.by_video:
        return _in_projects(format, [(path.path, read_file(path, options))], {}, str(path))
    # A file that cannot be read is refused here, before any work is done.
    if format.read is None or format.may_name_sequences(glance, options):
        sequences = read_file(path, options)
        if "" in sequences and format.layout.name_in_stem:
            sequences = {format.layout.name_in_stem(path.stem): sequences[""]}
        if "" not in sequences:
            loaded: dict[str, Source] = {
                normal(name): Loaded(rows, path.path) for name, rows in sequences.items()
            }
            return SequenceSources(loaded, str(path), lone=len(loaded) == 1)
    in_sequence_folder = path.stem in ("gt", "det") and path.parent.name == path.stem
    folder = path.parent.parent if path.parent.name in ("gt", "det") else path.parent
    # Beside other sequences' files, a seqinfo.ini need not be about this one.
    described = path.stem in ("gt", "det") or (folder != path.parent and path.stem.startswith("gt"))
    seqinfo = folder.child(SEQINFO) if described else None
    name = folder.name if in_sequence_folder or seqinfo else path.stem
    return SequenceSources({normal(name): File(path, seqinfo)}, str(path), lone=True)
