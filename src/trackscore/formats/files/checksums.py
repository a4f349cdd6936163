"""Checksums of every file that a reader opens, side files included, to tell later whether any has changed."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

Checksums: TypeAlias = dict[str, bytes]  # by the file's name in messages

_RECORD: ContextVar[Checksums | None] = ContextVar("checksums", default=None)


@contextmanager
def recording() -> Iterator[Checksums]:
    """Of what this thread reads meanwhile."""
    checksums: Checksums = {}
    token = _RECORD.set(checksums)
    try:
        yield checksums
    finally:
        _RECORD.reset(token)


def note_read(name: str, content: bytes | Path) -> None:
    """A path stands for a file that another library reads."""
    if (checksums := _RECORD.get()) is None:
        return
    if isinstance(content, Path):
        with content.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256")
    else:
        checksum = hashlib.sha256(content)
    # A file may be read more than once: its start, and then all of it.
    checksum.update(checksums.get(name, b""))
    checksums[name] = checksum.digest()
