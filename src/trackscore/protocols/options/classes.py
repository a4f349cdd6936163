"""The options that keep, rename and merge classes."""

from typing import Any

from trackscore.protocols.options.declaration import Option

LISTED: tuple[Option[Any], ...] = ()
