"""The options that readers are given."""

from trackscore.formats.tables.roles import parse_columns
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks import duplicates

COLUMNS: Option[tuple[tuple[str, str], ...]] = Option(
    "columns",
    "MAP",
    "Columns with unusual names, as in frame=t,id=animal.",
    parse=parse_columns,
    default=(),
    heading=HOW_TO_READ,
    key="columns",
    signed=lambda plan: ",".join(f"{role}={name}" for role, name in plan[COLUMNS]),
    may_differ=True,
)
DUPLICATES: Option[duplicates.Duplicates] = Option(
    "duplicates",
    "RULE",
    "For an id twice in a frame: error (default), or keep-best to keep the row with the highest score.",
    parse=values.one_of(*duplicates.DUPLICATES),
    default="error",
    heading=HOW_TO_READ,
    key="dup",
    always_signed=True,
)
