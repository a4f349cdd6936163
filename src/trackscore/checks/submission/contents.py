"""The files of a submission, under the exact names by which a server would look for them."""

import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from trackscore.formats.files.paths import InputPath
from trackscore.formats.files.zips import member_name
from trackscore.immutable import immutable_value

_DEEPEST_FOLDER = 3  # looked into; results may lie beside a whole data set


@immutable_value
class Member:
    name: str  # from the top of the zip or folder
    shown: str  # in messages
    read: Callable[[], bytes]
    # For a file that was made from another: the place there of one of its lines.
    source_of_line: Callable[[int], str] | None = None

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name.replace("\\", "/"))

    @property
    def folder(self) -> str:
        return "/".join(self.path.parts[:-1])

    @property
    def is_litter(self) -> bool:
        """What an operating system or an editor adds unasked."""
        return any(part.startswith((".", "~$", "__MACOSX")) for part in self.path.parts)

    def at(self, line: int) -> str:
        return self.source_of_line(line) if self.source_of_line else f"{self.shown}, line {line}"


@immutable_value
class Contents:
    where: str
    members: list[Member]
    zip_name: str | None  # None if it is still to be packed


def contents_of(path: InputPath) -> Contents:
    if path.member is not None:
        return Contents(str(path), list(_in_zip(path)), path.path.name)
    if path.is_folder:
        return Contents(str(path), list(_in_folder(path, "", _DEEPEST_FOLDER)), None)
    return Contents(str(path), [Member(path.name, str(path), path.read)], None)


def _in_zip(path: InputPath) -> Iterator[Member]:
    # This refuses a zip that is damaged or past a limit. But it also tidies the names, which a server does not.
    path.children()
    with zipfile.ZipFile(path.path) as archive:
        entries = archive.infolist()
    for entry in entries:
        if not entry.filename.endswith(("/", "\\")):
            file = InputPath(path.path, member_name(entry))
            yield Member(entry.orig_filename.removeprefix("./"), str(file), file.read)


def _in_folder(folder: InputPath, prefix: str, depth: int) -> Iterator[Member]:
    for name, child in folder.children().items():
        if not child.is_folder:
            # Reading a pipe or a device might never end.
            if child.path.is_file():
                yield Member(prefix + name, str(child), child.read)
        elif depth:
            yield from _in_folder(child, f"{prefix}{name}/", depth - 1)
