"""More lines of the table of formats."""

from trackscore.formats.declaration import Format

FORMATS: tuple[Format, ...] = ()
