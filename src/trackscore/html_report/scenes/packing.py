"""Data for the page as compressed text, which scripts/unpack.js reads when a sequence is opened."""

import base64
import json
import zlib
from typing import Any

import numpy as np


def packed(document: Any) -> str:
    """Base64 of deflated: the JSON's length, the JSON, then each array of 32-bit integers that it refers to."""
    columns = bytearray()

    def reference(column: Any) -> dict[str, list[int]]:
        start = len(columns)
        columns.extend(_byte_planes(column))
        return {"$column": [start, len(column)]}

    text = json.dumps(document, default=reference, separators=(",", ":"), allow_nan=False).encode()
    return base64.b64encode(zlib.compress(len(text).to_bytes(4, "little") + text + columns)).decode()


def _byte_planes(column: Any) -> bytes:
    """Neighbours differ little, so with the sign in the lowest bit the upper bytes are runs of zeros."""
    steps = np.diff(column.astype(np.int32), prepend=np.int32(0))
    unsigned = ((steps << 1) ^ (steps >> 31)).astype("<u4")
    return unsigned.view(np.uint8).reshape(-1, 4).T.tobytes()
