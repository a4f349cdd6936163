"""Two spellings by which a file that `convert` wrote gives back what its format has no place for.

A column or attribute called rule:NAME holds what a protocol's rules read, such as KITTI's occlusion. And in
delimited text, an apostrophe guards words that a spreadsheet would run as a formula, or a reader take for none.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from trackscore.formats.benchmarks.bdd import INCLUSIVE, with_far_corners_moved
from trackscore.tracks.columns import Columns
from trackscore.tracks.geometry.boxes import Boxes
from trackscore.tracks.geometry.poses import Poses
from trackscore.tracks.names import Names
from trackscore.tracks.rows import Rows

RULE_PREFIX = "rule:"
GROWN = "grown"  # the rule column of boxes whose inclusive corners have been moved out by a pixel
# Also behind apostrophes of the user's own, so that exactly one can be taken off. Polars reads this pattern too.
NEEDS_GUARD = r"('*(?:\s*[=+\-@#]|(?i:na|n/a|<na>|nan|null|none)$))"
_GUARDED = re.compile(f"^'{NEEDS_GUARD}")
_SWITCHES = ("region", "crowd")


def as_before_writing(sequences: Mapping[str, Rows]) -> dict[str, Rows]:
    restored = {}
    for name, rows in sequences.items():
        is_text = rows.origin.format == "text"
        plain = _unguarded(rows) if is_text else rows
        restored[_plain(name) if is_text else name] = _with_rules(_with_inclusive_corners(plain))
    return restored


def _with_inclusive_corners(rows: Rows) -> Rows:
    """It holds for the whole file, since a box that was added later is drawn as the grown ones are."""
    attributes = dict(rows.attributes)
    if attributes.pop(RULE_PREFIX + GROWN, None) is None or not isinstance(rows.geometry, Boxes):
        return rows
    origin = replace(rows.origin, facts={**rows.origin.facts, INCLUSIVE: True})
    return with_far_corners_moved(replace(rows, origin=origin, attributes=attributes), -1)


def _with_rules(rows: Rows) -> Rows:
    titles = [title for title in rows.attributes if title.startswith(RULE_PREFIX)]
    if not titles:
        return rows
    attributes, flags, columns = (
        dict(rows.attributes),
        dict(rows.flags),
        Columns(rows.origin, rows.source_line),
    )
    for title in titles:
        name = title.removeprefix(RULE_PREFIX)
        check = columns.flags if name in (*_SWITCHES, "ignore") else columns.reals
        flags[name] = check(attributes.pop(title), title)
    return replace(rows, score=flags.pop("score", rows.score), flags=flags, attributes=attributes)


def _unguarded(rows: Rows) -> Rows:
    shapes = rows.geometry
    if isinstance(shapes, Poses):
        shapes = replace(shapes, skeleton=replace(shapes.skeleton, nodes=tuple(map(_plain, shapes.names))))
    attributes = {_plain(title): column for title, column in rows.attributes.items()}
    for title, column in attributes.items():
        if column.dtype == object and any(str(cell).startswith("'") for cell in column):
            attributes[title] = np.array(
                [_plain(cell) if isinstance(cell, str) else cell for cell in column], object
            )
    ids, labels = _plain_names(rows.ids), rows.labels and _plain_names(rows.labels)
    return replace(rows, ids=ids, labels=labels, geometry=shapes, attributes=attributes)


def _plain_names(names: Names) -> Names:
    if names.are_integers or not any(map(_GUARDED.match, names.texts())):
        return names
    plain = np.array([*map(_plain, names.texts()), ""], dtype=object)
    return Names.of(plain).take(names.codes.astype(np.int64))


def _plain(text: str) -> str:
    """
    >>> _plain("'=1+1"), _plain("''=a"), _plain("'NA"), _plain("'tis")
    ('=1+1', "'=a", 'NA', "'tis")
    """
    return text[1:] if _GUARDED.match(text) else text
