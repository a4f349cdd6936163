"""Columns that belong to a node of a pose, such as nose_x, nose.x and x_nose."""

import re

_PARTS = r"[xyz]|score|conf|confidence|likelihood|prob|probability|visible|visibility|vis|v"
_AFTER = re.compile(rf"(?P<node>.+?)[._ :/-]+(?P<part>{_PARTS})", re.IGNORECASE)
_BEFORE = re.compile(rf"(?P<part>{_PARTS})[._ :/-]+(?P<node>.+)", re.IGNORECASE)


def node_column(name: str) -> tuple[str, str] | None:
    """The node, and which of its numbers the column holds.

    >>> node_column("left_ear.x"), node_column("Y_nose"), node_column("speed")
    (('left_ear', 'x'), ('nose', 'y'), None)
    """
    match = _AFTER.fullmatch(name.strip()) or _BEFORE.fullmatch(name.strip())
    return (match["node"], match["part"].lower()) if match else None
