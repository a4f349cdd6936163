"""What it takes to declare an option. Flags, keywords, protocol files, the signature and the docs derive from it."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, field
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from trackscore.arrays import Mask
from trackscore.immutable import immutable, immutable_value
from trackscore.tracks.rows import Rows
from trackscore.wording import exact

if TYPE_CHECKING:
    from trackscore.protocols.plan import Plan

T = TypeVar("T", covariant=True)

# From the ground truth and the predictions of one video to both as they are to be scored. It may refuse them.
Adjust: TypeAlias = Callable[[Rows, Rows, "Plan"], tuple[Rows, Rows]]

# The headings of --help.
WHAT_TO_SCORE, WHAT_MATCHES, HOW_TO_READ, RUNNING = (
    "What to score",
    "What counts as a match",
    "How to read the input",
    "Running",
)


@immutable_value
class Filter:
    """Sets rows aside, each judged by itself, before any similarity is computed."""

    reason: str
    # Given some rows of one side and the video's whole ground truth: the rows to drop, or None for none.
    drops: Callable[[Rows, Rows, "Plan"], Mask | None]
    on_gt: bool = True  # as well as on the predictions


def option_text(value: Any) -> str:
    """A value as it would be typed after its flag.

    >>> option_text((1920.0, 1080.0)), option_text((2.0, 2.0)), option_text(0.5)
    ('1920,1080', '2', '0.5')
    """
    if isinstance(value, tuple):
        return ",".join(map(option_text, value[:1] if len(value) == 2 and value[0] == value[1] else value))
    return exact(value) if isinstance(value, float) else str(value)


@immutable
class Option(Generic[T]):
    name: str  # the keyword; the flag has hyphens for its underscores
    metavar: str | None  # None for a switch
    help: str
    _: KW_ONLY
    parse: Callable[[Any], T]  # from text, TOML or Python; raises `BadValueError`
    default: T
    heading: str = WHAT_TO_SCORE
    repeatable: bool = False
    in_files: bool = True  # whether a protocol file may hold it
    implies: Mapping[str, Any] = field(default_factory=dict)  # defaults that giving it changes

    # Its key in the signature; None if it cannot change a score.
    key: str | None = None
    # Its value there, or None to leave the key out. By default, the value as typed, unless it is the default.
    signed: Callable[["Plan"], str | None] | None = None
    always_signed: bool = False
    may_differ: bool = False  # between results that are compared, since it only says how files are read

    adjust: Adjust | None = None  # applied to every video, in the order of the table of options
    filter: Filter | None = None
