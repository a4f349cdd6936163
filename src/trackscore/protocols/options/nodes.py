"""The options on the nodes of poses."""

from typing import Any

from trackscore.protocols.options.declaration import Option

LISTED: tuple[Option[Any], ...] = ()
