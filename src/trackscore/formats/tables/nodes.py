"""Columns that belong to a node of a pose, such as nose_x, nose.x and x_nose."""

import re
from collections.abc import Sequence
from typing import TypeAlias

# By node, and then by part: the place of its column. The parts are x, y, z, score and visible.
NodeColumns: TypeAlias = dict[str, dict[str, int]]

_PARTS = {
    **{axis: axis for axis in "xyz"},
    **dict.fromkeys(("score", "conf", "confidence", "likelihood", "prob", "probability", "p", "c"), "score"),
    **dict.fromkeys(("visible", "visibility", "vis", "v"), "visible"),
}
_PART = f"(?P<part>{'|'.join(_PARTS)})"
_PATTERNS = (
    rf"(?is)(?P<node>.+?)[._ :/-]+{_PART}(?: ?[(\[]\w+[)\]])?",
    rf"(?is){_PART}[._ :/-]+(?P<node>.+)",
    r"(?P<node>.*[a-z0-9])(?P<part>[XYZ])",
    r"(?i)(?P<part>[xyz])(?P<node>[0-9]+)",
)
# Words that stand beside x and y for the whole object's position, and for what is no position at all.
_POSITION = r"(?i)pos|position|loc|location|coords?|coordinates?|world|ground|px|pixels?|img|image|m|cm|mm|um"
_NO_POSITION = (
    r"(?i)(?:.*[._ ])?(?:v|vel|velocity|speed|a|acc|accel|acceleration|d|delta|diff|disp|displacement|size|scale"
    r"|std|var|sigma|err|error|ep|offset|dir|direction|rot|rotation|min|max|bb|bbox|box)"
)


def node_column(name: str) -> tuple[str, str] | None:
    """The node, and which of its numbers the column holds.

    >>> node_column("left_ear.x"), node_column("Y_nose"), node_column("speed")
    (('left_ear', 'x'), ('nose', 'y'), None)
    """
    matches = [match for pattern in _PATTERNS if (match := re.fullmatch(pattern, name.strip()))]
    # In x_c the node is c.
    match = next((each for each in matches if each["part"] in "xyzXYZ"), matches[0] if matches else None)
    return (match["node"], _PARTS[match["part"].lower()]) if match else None


def pairs_in(header: Sequence[str]) -> NodeColumns:
    """All that has both an x and a y."""
    pairs: NodeColumns = {}
    for at, name in enumerate(header):
        if found := node_column(name):
            pairs.setdefault(found[0], {}).setdefault(found[1], at)
    return {name: parts for name, parts in pairs.items() if "x" in parts and "y" in parts}


def nodes_among(pairs: NodeColumns) -> NodeColumns:
    # Where the nodes are lettered, a and d are two of them.
    lettered = "b" in pairs or "B" in pairs
    return {
        name: parts
        for name, parts in pairs.items()
        if (lettered and len(name) == 1)
        or not any(re.fullmatch(each, name) for each in (_POSITION, _NO_POSITION))
    }


def positions_among(pairs: NodeColumns) -> NodeColumns:
    return {name: parts for name, parts in pairs.items() if re.fullmatch(_POSITION, name)}
