"""A data frame as pandas stores it in HDF5, in the "fixed" or the "table" layout, read with h5py alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from trackscore import limits
from trackscore.errors import InputError
from trackscore.formats.deeplabcut.pickled_data import is_scalar, plain_data
from trackscore.immutable import immutable_value
from trackscore.wording import listed, quoted

Label = tuple[str, ...]  # of a row or a column: one text for each level

_INDEX_KINDS = ("integer", "float", "string", "object")


@immutable_value
class StoredFrame:
    levels: list[Any]  # the names of the levels of the columns' labels
    labels: list[Label]
    columns: list[NDArray[Any]]
    index: list[Label]


def stored_frame(file: Any, where: str) -> StoredFrame | None:
    """The file's one data frame, if its columns have several levels."""
    keys: list[str] = []
    file.visititems(lambda name, node: keys.append(name) if "pandas_type" in node.attrs else None)
    if len(keys) > 1:
        raise InputError(
            f"{where}: this holds several tables, {listed(map(quoted, keys))}. Save one to a file of its own."
        )
    group = file[keys[0]] if keys else file
    layout = _attribute(group, "pandas_type")
    if layout == "frame" and _attribute(group, "axis0_variety") == "multi":
        return _fixed(group, where)
    if layout == "frame_table" and _attribute(group, "table_type") == "appendable_frame":
        return _table(group, where)
    return None


def _fixed(group: Any, where: str) -> StoredFrame:
    labels, index = _axis(group, "axis0", where), _axis(group, "axis1", where)
    blocks = [
        (_axis(group, f"block{at}_items", where), _array(group[f"block{at}_values"]))
        for at in range(_attribute(group, "nblocks"))
    ]
    levels = [
        _attribute(group[f"axis0_level{at}"], "name") for at in range(_attribute(group, "axis0_nlevels"))
    ]
    return StoredFrame(levels, labels, _columns(labels, blocks, len(index)), index)


def _axis(group: Any, name: str, where: str) -> list[Label]:
    def texts(node: Any) -> list[str]:
        limits.refuse_past(limits.ROWS, node.size, "rows", where)
        return _texts(_array(node), _attribute(node, "kind"), group)

    if _attribute(group, f"{name}_variety") != "multi":
        return [(text,) for text in texts(group[name])]
    levels = []
    for at in range(_attribute(group, f"{name}_nlevels")):
        codes = group[f"{name}_label{at}"]
        limits.refuse_past(limits.ROWS, codes.size, "rows", where)
        # The code -1 stands for a missing label.
        names = [*texts(group[f"{name}_level{at}"]), "nan"]
        levels.append([names[code] for code in _array(codes).tolist()])
    return list(zip(*levels, strict=True))


def _array(node: Any) -> NDArray[Any]:
    """With the frame's rows along the first axis."""
    # HDF5 has no empty arrays for pandas, which writes one cell and notes the true shape.
    if "shape" in node.attrs:
        return np.empty(0)
    values = plain_data(node[0].tobytes()) if _attribute(node, "PSEUDOATOM") == "object" else node[()]
    return values if _attribute(node, "transposed") else values.T


def _table(group: Any, where: str) -> StoredFrame | None:
    levels = _attribute(group, "info").get(1, {}).get("names", [])
    if len(levels) < 2:
        return None
    table = group["table"]
    limits.refuse_past(limits.ROWS, table.size, "rows", where)
    records = table[()]
    [(_, labels)] = _attribute(group, "non_index_axes")
    labels = _labels(labels, len(levels))
    blocks = [
        (_labels(_attribute(table, f"{name}_kind"), len(levels)), records[name])
        for name in dict.fromkeys(map(_text, _attribute(group, "values_cols")))
    ]
    index: list[Label] = [
        (text,) for text in _texts(records["index"], _attribute(table, "index_kind"), group)
    ]
    return StoredFrame(list(map(_text, levels)), labels, _columns(labels, blocks, len(index)), index)


def _columns(labels: list[Label], blocks: list[tuple[list[Label], NDArray[Any]]], rows: int) -> list[Any]:
    """pandas keeps the columns of each type together in a block."""
    by_label: dict[Label, NDArray[Any]] = {}
    for items, values in blocks:
        by_label.update(zip(items, values.reshape(rows, len(items)).T, strict=True))
    return [by_label[label] for label in labels]


def _labels(pickled: list[Any], levels: int) -> list[Label]:
    # A pickle can repeat one long label many times at no cost.
    if len(pickled) * levels > limits.ROWS or any(len(label) != levels for label in pickled):
        raise ValueError("its columns' labels are damaged.")
    return [tuple(map(_text, label)) for label in pickled]


def _texts(values: NDArray[Any], kind: str, group: Any) -> list[str]:
    if kind not in _INDEX_KINDS:
        raise ValueError("its labels must be frame numbers or text. Number the frames.")
    if values.dtype.kind != "S":
        return list(map(_text, values.tolist()))
    encoding = _attribute(group, "encoding") or "utf-8"
    return [value.decode(encoding) for value in values.tolist()]


def _text(value: Any) -> str:
    if not is_scalar(value):
        raise ValueError("a label is neither text nor a number.")
    return str(value)


def _attribute(node: Any, name: str) -> Any:
    """PyTables stores text and numbers as they are, and pickles anything else."""
    import h5py  # type: ignore[import-untyped]

    if name not in node.attrs:
        return None
    stored = node.attrs.get_id(name)
    if stored.get_type().get_class() == h5py.h5t.BITFIELD:
        # PyTables' booleans, which h5py cannot always convert.
        bits = np.zeros(stored.shape, dtype=stored.dtype)
        stored.read(bits, mtype=stored.get_type())
        return bool(bits)
    value = node.attrs[name]
    if not isinstance(value, bytes):
        return value
    is_pickled = value == b"N." or (value.endswith(b".") and b"\n" in value)
    return plain_data(value) if is_pickled else value.decode()
