"""Files and folders, on disk or inside a zip, behind one small picklable type."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath

from trackscore import limits
from trackscore.errors import InputError
from trackscore.wording import natural_key

_CHUNK = 2**24


@dataclass(frozen=True)
class Entry:
    path: Path
    member: str | None = None  # inside the zip at `path`; "" is its top
    is_folder: bool = False
    piped: bytes | None = field(default=None, repr=False)  # a pipe can be read only once

    @classmethod
    def at(cls, given: str | os.PathLike[str]) -> "Entry":
        """The entry for a path that a user gave."""
        if not os.fspath(given):
            raise InputError("A path is empty.")
        path = Path(os.path.expanduser(given))
        with _naming(path):
            if path.is_dir():
                return cls(path, is_folder=True)
            if not path.is_file():
                return cls(path, piped=cls(path).read())
        return cls(path, "", is_folder=True) if path.suffix.lower() == ".zip" else cls(path)

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        if self.member:
            return PurePosixPath(self.member).name
        # Not resolve(): a link is known by its own name.
        path = Path(os.path.abspath(self.path))
        return path.name if self.member is None else path.stem

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else PurePosixPath(self.name).stem

    @property
    def suffix(self) -> str:
        return "" if self.is_folder else PurePosixPath(self.name).suffix.lower()

    @property
    def parent(self) -> "Entry":
        if self.member:
            return replace(self, member=self.member.rpartition("/")[0], is_folder=True)
        return Entry(Path(os.path.abspath(self.path)).parent, is_folder=True)

    def children(self) -> dict[str, "Entry"]:
        """What a folder holds, by name in natural order, without the litter of operating systems."""
        with _naming(self):
            if self.member is None:
                with os.scandir(self.path) as found:
                    held = {e.name: Entry(self.path / e.name, is_folder=e.is_dir()) for e in found}
            else:
                status = self.path.stat()
                names = _zip_tree(self.path, status.st_mtime_ns, status.st_size).get(self.member, {})
                held = {name: Entry(self.path, *found) for name, found in names.items()}
        wanted = [name for name in held if not name.startswith((".", "~$", "__MACOSX"))]
        return {name: held[name] for name in sorted(wanted, key=natural_key)}

    def child(self, name: str) -> "Entry | None":
        """One file in a folder that may be huge or unlistable."""
        if self.member is not None:
            return self.children().get(name)
        return Entry(self.path / name) if os.path.isfile(self.path / name) else None

    def read(self, most: int = -1) -> bytes:
        """The content, or its first bytes."""
        if self.piped is not None:
            return self.piped if most < 0 else self.piped[:most]
        with _naming(self):
            if self.member is not None:
                return self._unpack(most)
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                limits.refuse_past(limits.FILE_BYTES, size, "bytes", str(self))
                if size or most >= 0:
                    return file.read(most)
                # A pipe does not tell its size.
                content = bytearray()
                while chunk := file.read(_CHUNK):
                    content += chunk
                    limits.refuse_past(limits.UNPACKED_BYTES, len(content), "piped bytes", str(self))
                return bytes(content)

    def text(self) -> str:
        return decode(self.read(), str(self))

    def _unpack(self, most: int) -> bytes:
        with zipfile.ZipFile(self.path) as archive:
            info = next(info for info in archive.infolist() if _member_name(info) == self.member)
            limits.refuse_past(limits.UNPACKED_BYTES, info.file_size, "unpacked bytes", str(self))
            with archive.open(info) as file:
                # Asking for the declared size stops a member that understates it.
                return file.read(info.file_size if most < 0 else most)


def decode(content: bytes, where: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{where}, line {line}: this is not UTF-8 text. If it is text in another encoding, such as "
            "UTF-16 or Windows-1252, save it as UTF-8."
        ) from None


@contextmanager
def _naming(where: object) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{where}: there is no such file or folder.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{where}: cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{where}: the zip is damaged, encrypted or not a zip: {error}.") from None


@lru_cache(maxsize=8)
def _zip_tree(path: Path, *_version: int) -> dict[str, dict[str, tuple[str, bool]]]:
    """For each folder in a zip, its children's full names and whether they are folders."""
    tree: dict[str, dict[str, tuple[str, bool]]] = {}
    with zipfile.ZipFile(path) as archive:
        for info in archive.infolist():
            member, is_folder = _member_name(info), info.filename.endswith(("/", "\\"))
            while member:
                folder, _, name = member.rpartition("/")
                if not is_folder and name in tree.get(folder, {}):
                    raise InputError(f"{path}: the zip holds {member} twice. Make it afresh.")
                tree.setdefault(folder, {})[name] = (member, is_folder)
                member, is_folder = folder, True
    return tree


def _member_name(info: zipfile.ZipInfo) -> str:
    # PowerShell's Compress-Archive writes backslashes.
    return "/".join(part for part in info.filename.replace("\\", "/").split("/") if part not in ("", "."))
