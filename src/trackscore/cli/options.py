"""The arguments and options that commands share, and help that lists options under headings.

Values are passed on as typed, so that the command line, Python and protocol files share one parser.
"""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeAlias

import click

from trackscore.protocols.options import OPTIONS
from trackscore.protocols.options.declaration import RUNNING
from trackscore.render.layout.grid import MOST_DIGITS, USUAL_DIGITS
from trackscore.wording import flag

Decorator: TypeAlias = Callable[[Callable[..., None]], Callable[..., None]]

OUTPUT, WHAT_TO_SHOW, TRACKING = "Output", "What to show", "Tracking"
FILE = click.Path(path_type=Path, readable=False)


class _Option(click.Option):
    def __init__(self, *arguments: Any, heading: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.heading = heading


class _Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "heading", RUNNING), []).append(record)
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=26)


def command(function: Callable[..., None]) -> click.Command:
    return click.command(cls=_Command)(function)


def option(
    flags: str, metavar: str | None, text: str, heading: str = WHAT_TO_SHOW, **settings: Any
) -> Decorator:
    """`flags` are its spellings, and then its parameter's name if that differs. A switch has no `metavar`."""
    if settings.get("multiple"):
        text += " May be repeated."
    if metavar is None:
        settings["is_flag"] = True
    return click.option(*flags.split(), cls=_Option, metavar=metavar, help=text, heading=heading, **settings)


def scoring_options(only: Collection[str] | None = None) -> Decorator:
    """A flag for each option in the table. The command is given None, or (), for one that was not typed."""
    flags = [
        option(flag(name), each.metavar, each.help, each.heading, multiple=each.repeatable, default=None)
        for name, each in OPTIONS.items()
        if only is None or name in only
    ]
    if only is None:
        text = "Run on this Dask scheduler, whose workers can see the same files. In Python: executor=."
        flags.append(option("--cluster", "ADDRESS", text, RUNNING))
        text = "Names for the trackers, in order: a,b. Default: the names of their files or folders."
        flags.append(option("--names", "LIST", text, OUTPUT))

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for add in reversed(flags):
            function = add(function)
        return function

    return decorate


def typed(options: dict[str, Any]) -> dict[str, Any]:
    """Only those of `scoring_options` that the user gave."""
    return {name: value for name, value in options.items() if value not in (None, ())}


gt_argument = click.argument("gt")
preds_argument = click.argument("preds", metavar="PRED...", nargs=-1, required=True)
output_option = option(
    "-o --output",
    "FILE",
    "Write to this file, in the format of its suffix. '-' is standard output.",
    OUTPUT,
    type=FILE,
    multiple=True,
)
digits_option = option(
    "--digits",
    "N",
    f"Decimals of the scores in tables. Default: {USUAL_DIGITS}. JSON and CSV are never rounded.",
    OUTPUT,
    type=click.IntRange(0, MOST_DIGITS),
    default=USUAL_DIGITS,
)
format_option = option("--format", "NAME", "table (default), json, csv, markdown or latex.", OUTPUT)
fields_option = option(
    "--fields",
    "LIST",
    "The columns: fields such as HOTA,MOTP,Frag, a family such as 'clear', or 'all'.",
    OUTPUT,
    default="",
)
top_option = option(
    "--top", "N", "The maximum number of rows in each table, or 0 for all.", type=click.IntRange(min=0)
)
window_option = option(
    "--window",
    "N",
    "The length of the frame ranges that are ranked. Default: 50 for most sequences.",
    type=int,
)
class_option = option("--class label", "NAME", "The class to show, where classes are scored separately.")
by_option = option(
    "--by",
    "LIST",
    "Split the errors by size, visibility, crowding, speed, gap, class or any column of the ground truth. "
    "Edges of bins may follow colons, as in size:0:50:100.",
    multiple=True,
)
groups_option = option(
    "--groups",
    "FILE",
    "A table with a row for each sequence. Its column 'group' names the video that a clip is from, for the "
    "significance test. Its other columns are conditions for --by.",
    type=FILE,
)
iou_threshold_option = option(
    "--iou-threshold",
    "X",
    "The minimum IoU at which a detection continues a track. Default: 0.3.",
    TRACKING,
    default="0.3",
)
max_misses_option = option(
    "--max-misses",
    "N",
    "End a track once it is missed in this many frames in a row. Default: 3.",
    TRACKING,
    default="3",
)
