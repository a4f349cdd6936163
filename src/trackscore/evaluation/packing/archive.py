"""Making a submission's zip, and checking what it holds before it is written."""

import io
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from trackscore.checks.submission.checking import check_contents
from trackscore.checks.submission.contents import Contents, Member, contents_of
from trackscore.checks.submission.problems import in_sentences
from trackscore.checks.submission.servers import Server, TextServer, server_named
from trackscore.errors import InputError, InputWarning
from trackscore.evaluation.lone_input import given_paths, unsilenced
from trackscore.formats.discovery.sequences import is_path
from trackscore.formats.files.paths import InputPath
from trackscore.formats.writing.places import names_folder
from trackscore.immutable import immutable_value
from trackscore.output_files import check_output
from trackscore.protocols.one_input import choices_for_one_input
from trackscore.protocols.options.general import MISSING
from trackscore.protocols.options.running import ALLOW, STRICT
from trackscore.wording import flag

_READABLE_FILE = 0o100644 << 16


@immutable_value
class Package:
    """Ready to be written."""

    files: dict[Path, bytes]  # the one zip
    server: Server
    size: str  # in words
    notes: list[str]  # what was done besides packing
    warnings: list[InputWarning]


def packed(source: Any, output: str, benchmark: str, to: str | None, options: Mapping[str, Any]) -> Package:
    server = server_named(benchmark)
    if to is not None:
        raise InputError("--to does not go with --for: the server decides the format.")
    path = _zip_path(output, server)
    check_output(path, given_paths(source))
    given = {name: value for name, value in options.items() if value is not None}
    if (missing := given.pop(MISSING.name, None)) not in (None, "error", "empty"):
        raise InputError(
            "--missing: with --for it may be error, or empty for empty files of training sequences."
        )
    choices = choices_for_one_input(given)
    changes = [name for name in given if name not in (STRICT.name, ALLOW.name)]

    if isinstance(server, TextServer):
        from trackscore.evaluation.packing.text_files import text_files

        made = text_files(
            source, server, choices, rewrite=bool(set(changes) - {"sequences"}), pad=missing == "empty"
        )
        check_output(path, [*made.inputs, *choices.files])
        where, members, said, notes = made.where, made.members, made.warnings, made.notes
    else:
        if changes or missing:
            raise InputError(
                f"{flag([*changes, MISSING.name][0])}: results for {server.title} are packed as they are."
            )
        member = _results_file(source, server)
        where, members, said, notes = member.shown, [member], [], []

    content = _zipped(members)
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = [replace(each, read=partial(archive.read, each.name)) for each in members]
    problems, warnings, size = check_contents(Contents(where, unpacked, path.name), server)
    if problems:
        lines = [
            f"Nothing was written, since the results break the rules of {server.title}:",
            *in_sentences(problems),
        ]
        raise InputError("\n".join(lines))
    return Package({path: content}, server, size, notes, unsilenced([*said, *warnings], choices.plan()))


def _zip_path(output: str, server: Server) -> Path:
    path, usual = Path(os.path.expanduser(output)), server.zip_name or f"{server.name}.zip"
    if names_folder(output):
        return path / usual
    if path.suffix.lower() != ".zip":
        raise InputError(f"-o {output}: the server takes a zip, so name one, such as {usual}.")
    return path


def _results_file(source: Any, server: Server) -> Member:
    from trackscore.checks.submission.nuscenes import result_files

    if not is_path(source):
        try:
            text = json.dumps(source, default=lambda array: array.tolist())
        except (AttributeError, TypeError, ValueError):
            raise InputError(
                f'{server.title} takes a JSON file, or a dict with "meta" and "results".'
            ) from None
        return Member("results.json", "the input", text.encode)
    contents = contents_of(InputPath.at(source))
    if len(files := result_files(contents)) != 1:
        raise InputError(f"{contents.where} holds {len(files)} JSON files. Give the one with the results.")
    return Member("results.json", files[0].shown, lambda: files[0].read().removeprefix(b"\xef\xbb\xbf"))


def _zipped(members: Sequence[Member]) -> bytes:
    """The same results always give the same bytes, since no file has a date."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in sorted(members, key=lambda each: each.name):
            entry = zipfile.ZipInfo(member.name)
            entry.external_attr = _READABLE_FILE
            archive.writestr(entry, member.read(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
