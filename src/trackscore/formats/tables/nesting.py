"""Names for the values that a record, or a data frame's struct, nests in objects."""

from functools import lru_cache
from typing import Any, TypeAlias

from trackscore.formats.tables.nodes import node_column
from trackscore.formats.tables.table import KEYPOINTS

# Each field's name, with the keys of the object that it holds; none if it holds a value.
Fields: TypeAlias = tuple[tuple[Any, tuple[Any, ...]], ...]


@lru_cache(maxsize=64)
def unnested(fields: Fields) -> list[tuple[Any, int, Any]]:
    """Each column's name, its field's place, and its key there; None for a field that stays whole.

    A key stands for itself, as Ultralytics' x1 does within box. Where several objects have an x, those that are
    mere points keep their own names too.

    >>> [name for name, _, _ in unnested((("id", ()), ("box", ("x1", "y1")), ("a", ("x", "y")), ("b", ("x", "y"))))]
    ['id', 'x1', 'y1', 'a.x', 'a.y', 'b.x', 'b.y']
    """
    with_x = sum("x" in keys or name == "x" for name, keys in fields if name != KEYPOINTS)
    columns: list[tuple[Any, int, Any]] = []
    for at, (name, keys) in enumerate(fields):
        if not keys or (name == KEYPOINTS and "x" in keys):
            columns.append((name, at, None))
        elif with_x > 1 and all(node_column(f"node.{key}") for key in keys):
            columns += [(f"{name}.{key}", at, key) for key in keys]
        else:
            columns += [(key, at, key) for key in keys]
    return columns
