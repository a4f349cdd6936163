"""Which file each sequence is written to."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from trackscore.errors import InputError
from trackscore.formats.discovery.sequences import SequenceSources
from trackscore.formats.writing.declaration import Target
from trackscore.output_files import check_output
from trackscore.wording import quoted

_LONGEST_NAME = 240  # in bytes; file systems allow 255, with the suffix


def files_for(
    found: SequenceSources, output: str, target: Target, inputs: Collection[Path], choosing: str = ""
) -> dict[Path, list[str]]:
    """The names of the sequences in each file. `output` is as typed, since a final slash asks for a folder.

    `choosing` is what must follow a folder's name, on the command line, to get this target.
    """
    path, names = Path(os.path.expanduser(output)), list(found.sources)
    if names_folder(output) or not (found.lone or path.suffix or output == "-"):
        _refuse_unfit_names(names, found.where)
        files = {path / f"{name}{target.suffixes[0]}": [name] for name in names}
    elif target.several or len(names) == 1:
        files = {path: names}
    else:
        raise InputError(
            f"{found.where} holds {len(names):,} sequences, but a file of {target.described} holds one. Name a "
            f"folder for them, as in -o {'out' if output == '-' else path.with_suffix('')}{os.sep}{choosing}, "
            "or pick one with --sequences."
        )
    for file in files if output != "-" else ():
        check_output(file, inputs)
    return files


def names_folder(output: str) -> bool:
    return output != "-" and (output.endswith(("/", os.sep)) or os.path.isdir(os.path.expanduser(output)))


def _refuse_unfit_names(names: Iterable[str], where: str) -> None:
    remedy = "Pick it with --sequences, and name its file with -o."
    spellings: dict[str, str] = {}
    for name in names:
        # A name that starts with a dot would be hidden, and so never read back.
        unfit = name[:1] in ("", ".") or Path(name).name != name or "\\" in name or not name.isprintable()
        if unfit or len(name.encode(errors="replace")) > _LONGEST_NAME:
            raise InputError(f"{where}: the sequence {quoted(name)} cannot be the name of a file. {remedy}")
        if (first := spellings.setdefault(name.casefold(), name)) != name:
            raise InputError(
                f"{where}: the sequence {quoted(name)} would share a file with {quoted(first)} on macOS and "
                f"Windows. {remedy}"
            )
