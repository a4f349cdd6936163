"""A JSON document too large to hold as Python objects, parsed in pieces that each have the shape of the whole."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from trackscore.formats.files.json_document import read_document
from trackscore.formats.files.paths import InputPath

_PIECE_BYTES, _LARGEST_PIECE = 2**18, 2**25
_Progress: TypeAlias = Callable[[str, int, int], None]
_PROGRESS: ContextVar[_Progress | None] = ContextVar("progress", default=None)


class Joints(NamedTuple):
    """Where a document may be cut, and what makes each piece a document again."""

    comma: re.Pattern[bytes]  # its first group is the comma
    opening: bytes
    closing: bytes


BETWEEN_OBJECTS = Joints(re.compile(rb"\}\s*(,)\s*\{"), b"[", b"]")  # of a list


@contextmanager
def reporting_to(progress: _Progress | None) -> Iterator[None]:
    """It is told how many megabytes of a file this thread has parsed."""
    token = _PROGRESS.set(progress)
    try:
        yield
    finally:
        _PROGRESS.reset(token)


def read_pieces(path: InputPath, joints: Joints, noun: str) -> Iterator[Any]:
    """`noun` names the file in a progress bar.

    A cut inside a string, or at another depth, leaves a piece that does not parse; a longer one is then tried.
    """
    import jiter

    content, start, size, opening = path.read(), 0, _PIECE_BYTES, b""
    while (joint := joints.comma.search(content, start + size)) and joint.end() - start < _LARGEST_PIECE:
        piece = b"".join([opening, content[start : joint.start(1)], joints.closing])
        try:
            parsed = jiter.from_json(
                piece.removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=True, cache_mode="keys"
            )
        except ValueError:
            size *= 2
        else:
            yield parsed
            start, size, opening = joint.end(1), _PIECE_BYTES, joints.opening
            if progress := _PROGRESS.get():
                progress(f"Reading {noun}, in MB", start // 10**6, len(content) // 10**6)
    try:
        rest = read_document(replace(path, piped=opening + content[start:]))
    except ValueError:
        rest = read_document(replace(path, piped=_blanked(content, start, opening)))
    yield rest


def _blanked(content: bytes, start: int, opening: bytes) -> bytes:
    """With white space for all that was read, so that a fault keeps its line and column."""
    lines, column = content.count(b"\n", 0, start), start - content.rfind(b"\n", 0, start) - 1
    return b"".join(
        [(opening + b"\n" * lines).ljust(column + bool(lines) * (len(opening) + lines)), content[start:]]
    )
