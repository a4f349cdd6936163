"""A JSON document too large to hold as Python objects, parsed in pieces that each have the shape of the whole."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from trackscore import limits
from trackscore.formats.files.json_document import BYTE_ORDER_MARK, Place, parsed, refuse_faulty_start
from trackscore.formats.files.paths import InputPath

_PIECE_BYTES, _LARGEST_PIECE = 2**18, 2**25


class Joints(NamedTuple):
    """Where a document may be cut, and what makes each piece a document again."""

    comma: re.Pattern[bytes]  # its first group is the comma
    opening: bytes
    closing: bytes


BETWEEN_OBJECTS = Joints(re.compile(rb"\}\s*(,)\s*\{"), b"[", b"]")  # of a list


def read_pieces(path: InputPath, joints: Joints, noun: str) -> Iterator[Any]:
    """`noun` names the file in a progress bar.

    A cut inside a string, or at another depth, leaves a piece that does not parse; a longer one is then tried.
    """
    import jiter

    blocks = path.blocks(f"Reading {noun}")
    held, size, opening, place = b"", _PIECE_BYTES, b"", Place()
    for number, block in enumerate(blocks):
        held, start = held + (block if number else block.removeprefix(BYTE_ORDER_MARK)), 0
        while joint := joints.comma.search(held, start + size):
            piece = b"".join([opening, held[start : joint.start(1)], joints.closing])
            try:
                whole = jiter.from_json(piece, allow_inf_nan=True, cache_mode="keys")
            except ValueError:
                size = 2 * (joint.end(1) - start)
            else:
                yield whole
                start, size, opening = joint.end(1), _PIECE_BYTES, joints.opening
        held, place = held[start:], place.after(held[:start])
        if len(held) > _LARGEST_PIECE:
            refuse_faulty_start(opening + held, str(path), place.before(opening))
            path.refuse_past(limits.FILE_BYTES, path.size())
            break
    yield parsed(b"".join([opening, held, *blocks]), str(path), place.before(opening))
