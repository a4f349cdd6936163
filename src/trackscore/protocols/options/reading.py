"""The options that readers are given."""

from typing import Any

from trackscore.formats.discovery.detection import readable_formats
from trackscore.formats.tables.choice import ColumnChoice, parse_columns
from trackscore.protocols.options import values
from trackscore.protocols.options.declaration import HOW_TO_READ, Option
from trackscore.tracks import duplicates
from trackscore.wording import flag


def _format_name(given: Any) -> str:
    names = readable_formats()
    name = given.strip().lower() if isinstance(given, str) else None
    if name is None or name not in names:
        raise values.BadValueError(f"one of {', '.join(names)}", given)
    return name


def _format_option(side: str, help: str) -> Option[str | None]:
    return Option(
        f"{side}_format",
        "NAME",
        help,
        parse=_format_name,
        default=None,
        heading=HOW_TO_READ,
        key=f"{side}-format",
        may_differ=True,
    )


def _columns_option(name: str, help: str) -> Option[ColumnChoice]:
    return Option(
        name,
        "MAP",
        help,
        parse=lambda given: parse_columns(given, flag(name)),
        default=ColumnChoice(),
        heading=HOW_TO_READ,
        key=name.replace("_", "-"),
        signed=lambda plan: str(plan.values[name]),
        may_differ=True,
    )


GT_FORMAT = _format_option(
    "gt",
    f"The ground truth's format, if it is not detected: {', '.join(readable_formats())}.",
)
PRED_FORMAT = _format_option("pred", "The predictions' format, named as for --gt-format.")
COLUMNS = _columns_option(
    "columns",
    "Say which column is which: by name ('frame=t,id=animal'), or in order with '_' for one to skip "
    "('frame,_,id,left,top,width,height').",
)
GT_COLUMNS = _columns_option("gt_columns", "As --columns, for the ground truth alone.")
PRED_COLUMNS = _columns_option("pred_columns", "As --columns, for the predictions alone.")
DUPLICATES: Option[duplicates.Duplicates] = Option(
    "duplicates",
    "RULE",
    "What to do if an id is in a frame twice: 'error' (default) or 'keep-best' (keep the highest confidence).",
    parse=values.one_of(*duplicates.DUPLICATES),
    default="error",
    heading=HOW_TO_READ,
    key="dup",
    always_signed=True,
)
