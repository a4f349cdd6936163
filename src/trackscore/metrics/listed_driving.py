"""More lines of the table of families."""

from typing import Any

from trackscore.metrics.family import Family

FAMILIES: tuple[type[Family[Any]], ...] = ()
