"""What a Parquet file's footer says that must be known before Polars reads it: sizes, and columns of objects."""

import io
import struct
from base64 import b64encode
from collections import Counter
from typing import Any

# The footer is in Thrift's compact encoding. These are its types, and the numbers of Parquet's fields.
_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _STRUCT = 1, 2, 3, 7, 8, 12
_INTEGERS, _LISTS = (4, 5, 6), (9, 10)
_ROW_GROUPS, _CHUNKS, _METADATA, _PATH, _VALUES, _UNPACKED = 4, 1, 3, 3, 5, 6
_BYTES_A_VALUE = 8
_OBJECT_TYPES = (b"_POLARS_PYTHON_OBJECT", b"POLARS_EXTENSION_TYPE")


def unpacked_sizes(content: bytes) -> Counter[str]:
    """Bytes by top-level column. Raises ValueError if there is no sound footer."""
    sizes: Counter[str] = Counter()
    footer = io.BytesIO(_footer(content))
    try:
        if content[-4:] != b"PAR1":
            raise ValueError
        for group in _value(footer, _STRUCT)[_ROW_GROUPS]:
            for chunk in (chunk[_METADATA] for chunk in group[_CHUNKS]):
                # A run of equal values takes almost no bytes even when unpacked.
                sizes[chunk[_PATH][0].decode()] += max(chunk[_UNPACKED], _BYTES_A_VALUE * chunk[_VALUES])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError, struct.error):
        raise ValueError("its footer is missing or damaged") from None
    return sizes


def claims_objects(content: bytes) -> bool:
    """Whether a column has one of the types whose bytes Polars takes for addresses in memory."""
    footer = _footer(content)
    # The Arrow schema is in base64, where a name has three spellings, depending on its offset.
    tails = (name[skipped:] for name in _OBJECT_TYPES for skipped in range(3))
    return any(tail in footer or b64encode(tail[: len(tail) // 3 * 3]) in footer for tail in tails)


def _footer(content: bytes) -> bytes:
    return content[-8 - int.from_bytes(content[-8:-4], "little") : -8]


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind in _INTEGERS:
        zigzag = _varint(stream)
        return (zigzag >> 1) ^ -(zigzag & 1)
    if kind in (_TRUE, _FALSE, _BYTE):
        return stream.read(1)[0]
    if kind == _BINARY:
        return stream.read(_varint(stream))
    if kind == _DOUBLE:
        return struct.unpack("<d", stream.read(8))[0]
    if kind in _LISTS:
        size, kind = divmod(stream.read(1)[0], 16)
        return [_value(stream, kind) for _ in range(_varint(stream) if size == 15 else size)]
    if kind != _STRUCT:
        raise ValueError
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _value(stream, _INTEGERS[0])
        # A field's type is also its value if that is true or false.
        fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else _value(stream, kind)
    return fields


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    raise ValueError
