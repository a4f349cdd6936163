"""Listing and unpacking zips, as Finder, Windows and Python make them."""

import io
import os
import zipfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from trackscore import limits
from trackscore.errors import InputError

_NAME_IS_UTF8 = 0x800


def open_zip(path: Path) -> "Zip":
    """Cached, since a zip of label files is asked for each of its thousands of members in turn."""
    status = path.stat()
    # A forked child opens its own, since a thread of the parent may have held the archive's lock.
    return _cached(path, os.getpid(), os.path.abspath(path), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=8)
def _cached(path: Path, *_version: object) -> "Zip":
    return Zip(path)


class Zip:
    def __init__(self, path: Path) -> None:
        self._path, self._archive = path, zipfile.ZipFile(_Reopened(path))
        self._files: dict[str, zipfile.ZipInfo] = {}
        # For each folder, its children's full names and whether they are folders.
        self.folders: dict[str, dict[str, tuple[str, bool]]] = {}
        growth = sum(max(0, info.file_size - info.compress_size) for info in self._archive.infolist())
        limits.refuse_past(limits.ZIP_GROWTH, growth, "bytes gained by unpacking", str(path), "Unpack it.")
        for info in self._archive.infolist():
            self._add(info)

    def size(self, member: str) -> int:
        return self._files[member].file_size

    def read(self, member: str, most: int) -> bytes:
        info, where = self._files[member], f"{self._path}/{member}"
        limits.refuse_past(limits.UNPACKED_BYTES, info.file_size, "unpacked bytes", where, "Unpack the zip.")
        # Python unpacks the other methods with no bound on the output.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{where}: the zip uses a compression method other than deflate. Unpack it.")
        with self._archive.open(info) as file:
            # Asking for the declared size stops a member that understates it.
            return file.read(info.file_size if most < 0 else most)

    def _add(self, info: zipfile.ZipInfo) -> None:
        parts, is_folder = _parts(info), info.filename.endswith(("/", "\\"))
        limits.refuse_past(limits.DEPTH, len(parts), "nested folders", str(self._path))
        member = "/".join(parts)
        if not is_folder and self._files.setdefault(member, info) is not info:
            raise InputError(f"{self._path}: the zip holds {member} twice. Make it afresh.")
        while member:
            folder, _, name = member.rpartition("/")
            self.folders.setdefault(folder, {})[name] = (member, is_folder)
            member, is_folder = folder, True


def member_name(info: zipfile.ZipInfo) -> str:
    """The name by which `Zip.read` knows it."""
    return "/".join(_parts(info))


def _parts(info: zipfile.ZipInfo) -> list[str]:
    name = info.filename
    if not info.flag_bits & _NAME_IS_UTF8:
        # Finder writes UTF-8 names without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # PowerShell's Compress-Archive writes backslashes.
    return [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]


class _Reopened(io.RawIOBase):
    """A file that is open only during a read, so that a cached zip is neither locked nor shared by forks."""

    def __init__(self, path: Path) -> None:
        self._path, self._at = Path(os.path.abspath(path)), 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        base = self._path.stat().st_size if whence == os.SEEK_END else self._at * (whence == os.SEEK_CUR)
        self._at = max(0, base + offset)
        return self._at

    def readinto(self, buffer: Any, /) -> int:
        with self._path.open("rb") as file:
            file.seek(self._at)
            size = file.readinto(buffer)
        self._at += size
        return size
