"""Files and folders, on disk or inside a zip, behind one small picklable type."""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.files.checksums import note_read
from trackscore.formats.files.progress import report
from trackscore.formats.files.zips import open_zip
from trackscore.immutable import immutable_value
from trackscore.wording import natural_key

_CHUNK = 2**24
BLOCK_BYTES = 2**23


@immutable_value
class InputPath:
    path: Path
    member: str | None = None  # inside the zip at `path`; "" is its top
    is_folder: bool = False
    piped: bytes | None = field(default=None, repr=False)  # a pipe can be read only once
    shown: str = field(default="", compare=False)  # the path as given, if `path` has since been made absolute

    @classmethod
    def at(cls, given: str | os.PathLike[str]) -> "InputPath":
        """A path as a user gave it."""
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
        path = self.shown or str(self.path)
        return f"{path}/{self.member}" if self.member else path

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process has another working directory.
        return InputPath, (
            self.path.absolute(),
            self.member,
            self.is_folder,
            self.piped,
            self.shown or str(self.path),
        )

    @property
    def name(self) -> str:
        if self.member:
            return PurePosixPath(self.member).name
        if self.member is None and not self.is_folder:
            return self.path.name
        # Not resolve(): a link is known by its own name.
        path = Path(os.path.abspath(self.path))
        return path.name if self.member is None else path.stem

    @property
    def stem(self) -> str:
        return self.name if self.is_folder else self._name_as_path.stem

    @property
    def suffix(self) -> str:
        return "" if self.is_folder else self._name_as_path.suffix.lower()

    @property
    def _name_as_path(self) -> PurePath:
        return self.path if self.member is None else PurePosixPath(self.name)

    @property
    def parent(self) -> "InputPath":
        if self.member:
            return replace(self, member=self.member.rpartition("/")[0], is_folder=True)
        return InputPath(Path(os.path.abspath(self.path)).parent, is_folder=True)

    def children(self) -> dict[str, "InputPath"]:
        """What a folder holds, by name in natural order, without the litter of operating systems."""
        with _naming(self):
            if self.member is None:
                with os.scandir(self.path) as scanned:
                    held = {e.name: InputPath(self.path / e.name, is_folder=e.is_dir()) for e in scanned}
            else:
                names = open_zip(self.path).folders.get(self.member, {})
                held = {name: InputPath(self.path, *member) for name, member in names.items()}
        wanted = [name for name in held if not name.startswith((".", "~$", "__MACOSX"))]
        return {name: held[name] for name in sorted(wanted, key=natural_key)}

    def child(self, name: str) -> "InputPath | None":
        """One file in a folder that may be huge or unlistable."""
        if self.member is not None:
            return self.children().get(name)
        return InputPath(self.path / name) if os.path.isfile(self.path / name) else None

    def read(self, most: int = -1) -> bytes:
        """The content, or its first bytes."""
        content = self._content(most)
        note_read(str(self), content)
        return content

    def size(self) -> int:
        """In bytes, unpacked."""
        if self.piped is not None:
            return len(self.piped)
        with _naming(self):
            return self.path.stat().st_size if self.member is None else open_zip(self.path).size(self.member)

    def blocks(self, doing: str = "") -> Iterator[bytes]:
        """The content, cut anywhere. A progress bar shows `doing`, and how many megabytes have been dealt with."""
        size, done = self.size(), 0
        self.refuse_past(limits.STREAMED_BYTES, size)
        is_plain = self.member is None and self.piped is None
        with _naming(self), self.path.open("rb") if is_plain else io.BytesIO(self._content(-1)) as file:
            while block := file.read(BLOCK_BYTES):
                if doing and size > BLOCK_BYTES:
                    report(f"{doing}, in MB", done // 10**6, size // 10**6)
                note_read(str(self), block)
                yield block
                done += len(block)

    def refuse_past(self, limit: int, size: int) -> None:
        if size > limit:
            advice = limits.SPLIT_THE_FILE if self.suffix == ".json" else limits.SPLIT_THE_SEQUENCE
            limits.refuse_past(limit, size, "bytes", str(self), advice)

    def _content(self, most: int) -> bytes:
        if self.piped is not None:
            return self.piped if most < 0 else self.piped[:most]
        with _naming(self):
            if self.member is not None:
                return open_zip(self.path).read(self.member, most)
            with self.path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                self.refuse_past(limits.FILE_BYTES if most < 0 else limits.STREAMED_BYTES, size)
                if size or most >= 0:
                    return file.read(most)
                # A pipe does not tell its size.
                content = io.BytesIO()
                while content.write(file.read(_CHUNK)):
                    advice = "Save it to a file, and name that."
                    limits.refuse_past(
                        limits.UNPACKED_BYTES, content.tell(), "piped bytes", str(self), advice
                    )
                return content.getvalue()

    def text(self) -> str:
        return decode(self.read(), str(self))

    @contextmanager
    def on_disk(self) -> Iterator[str]:
        """A path for a library that opens files itself. It is absolute, and so never taken for a URL."""
        if self.member is None and self.piped is None:
            with _naming(self):
                note_read(str(self), self.path)
            yield os.path.abspath(self.path)
            return
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            copy = Path(folder, f"copy{self.suffix}")
            copy.write_bytes(self.read())
            yield str(copy)


@contextmanager
def refusing(input_path: InputPath, kind: str) -> Iterator[None]:
    """Around another library's reader, which may raise anything at a file that is not what it expects."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
        raise InputError(f"{input_path}: this cannot be read as {kind}: {cause}") from error


def decode(content: bytes, where: str, first_line: int = 1) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + first_line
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
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OverflowError, RuntimeError) as error:
        raise InputError(f"{where}: the zip is damaged, encrypted or not a zip: {error}.") from None
