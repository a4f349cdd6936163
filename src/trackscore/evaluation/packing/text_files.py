"""Choosing which of the user's results becomes each file that a server asks for."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from trackscore.checks.submission.contents import Member
from trackscore.checks.submission.lines import cut_into_lines
from trackscore.checks.submission.row_rules import row_faults
from trackscore.checks.submission.servers import TextServer
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.packing.rewriting import NEVER_TRUTH, Rewriter
from trackscore.evaluation.pairing import chosen_sequences
from trackscore.forks import require_polars
from trackscore.formats.discovery.sequences import SequenceSources, find_sequences
from trackscore.formats.discovery.sources import File, Source
from trackscore.immutable import immutable_value
from trackscore.protocols.choices import Choices
from trackscore.protocols.options.general import SEQUENCES
from trackscore.wording import counted, listed

_FAULTS_SHOWN = 5


@immutable_value
class TextFiles:
    where: str
    inputs: list[Path]
    members: list[Member]
    warnings: list[InputWarning]
    notes: list[str]


def text_files(source: Any, server: TextServer, choices: Choices, rewrite: bool, pad: bool) -> TextFiles:
    """A file that the server would take is packed byte for byte, unless `rewrite` says that options change it.

    With `pad`, training sequences without results get empty files.
    """
    require_polars("Packing a submission")
    plan = choices.plan()
    everything = find_sequences(source, plan.lone_read_options, "input")
    found = chosen_sequences(everything, plan[SEQUENCES])
    given_names = _by_meaning(found, server)
    rewriter, files, faults = Rewriter(server, choices, list(found.sources)), {}, []
    for meant, name in given_names.items():
        try:
            as_it_is = _as_it_is(found.sources[name], meant, server)
            files[meant] = as_it_is if as_it_is and not rewrite else rewriter.file(name, found.sources[name])
        except InputError as error:
            faults.append(str(error))
    if faults := list(dict.fromkeys(faults)):
        more = [f"{len(faults) - _FAULTS_SHOWN:,} more files have faults."] if faults[_FAULTS_SHOWN:] else []
        raise InputError("\n".join(["Nothing was written:", *faults[:_FAULTS_SHOWN], *more]))
    rewriter.refuse_unused_options()

    warnings, notes = rewriter.warnings(), rewriter.notes()
    if others := [name for name in found.sources if name not in given_names.values()]:
        message = f"These are left out, since {server.title}'s server has no such sequence: {listed(others)}."
        warnings.append(InputWarning("not-kept", message))
    if copies := _copies(files, server, found.where):
        notes.append(
            f"{counted(len(copies), 'file')} are copies under a detector's name, as is usual with your own "
            "detections. With public ones, give the results for each detector."
        )
    files = {name: file for name, file in (files | copies).items() if name in server.sequences}
    absent = [name for name, video in server.sequences.items() if video.is_training and name not in files]
    members = [replace(file, name=server.member(name)) for name, file in files.items()]
    if pad and absent:
        members += [Member(server.member(name), f"{name}.txt", bytes) for name in absent]
        notes.append(
            f"{counted(len(absent), 'training sequence')} got empty files. That the server takes them is unconfirmed."
        )
    return TextFiles(found.where, everything.paths(), members, warnings, notes)


def _by_meaning(found: SequenceSources, server: TextServer) -> dict[str, str]:
    """The input's name for each of the server's sequences or videos."""
    names: dict[str, str] = {}
    for name in found.sources:
        if (meant := server.meant_by(name)) and names.setdefault(meant, name) != name:
            raise InputError(
                f"{found.where}: both {names[meant]} and {name} stand for {meant}. Move one away."
            )
    if not names:
        raise InputError(
            f"{found.where} holds {listed(found.sources, most=3)}, but {server.title}'s server wants its test set: "
            f"{listed(server.sequences, most=2)}. Run your tracker on those videos, and name each file after its own."
        )
    return names


def _as_it_is(source: Source, meant: str, server: TextServer) -> Member | None:
    """None if it has to be rewritten."""
    if not isinstance(source, File):
        return None
    path = source.path
    if path.parent.name in ("gt", "label_02") or path.stem == "gt":
        raise InputError(f"{path} lies where a data set keeps its ground truth. {NEVER_TRUTH}")
    if path.suffix not in (".txt", ".csv"):
        return None
    content = path.read()
    lines, faults = cut_into_lines(content, str(path), server)
    faults += row_faults(lines, server.video_of(meant), server)
    if truth := next((fault for fault in faults if fault.code == "ground-truth"), None):
        raise InputError(f"{path}: {truth.cause}. {NEVER_TRUTH}")
    # Rewriting would keep those frames, and the check of the zip names them.
    is_fit = all(fault.code == "frame-range" for fault in faults)
    return Member(meant, str(path), lambda: content) if is_fit else None


def _copies(files: Mapping[str, Member], server: TextServer, where: str) -> dict[str, Member]:
    """A tracker with its own detector has one result for a video. One with public detections has three."""
    copies, lacking, differing = dict[str, Member](), [], None
    for video in server.videos if server.detectors else ():
        own = [files[name] for name in (video.name, *server.names_of(video)) if name in files]
        if len({file.read() for file in own}) > 1:
            differing = video.name
        if own:
            absent = [name for name in server.names_of(video) if name not in files]
            copies |= dict.fromkeys(absent, own[0])
            lacking += absent
    if lacking and differing:
        raise InputError(
            f"{where}: there are no results for {listed(lacking)}. Those of {differing} differ by detector, so no "
            "copy can stand in. Run your tracker on those detections too; or, if it has its own detector, keep "
            "one file for each video."
        )
    return copies
