"""What it takes to declare a benchmark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from trackscore.protocols.rules import Rule
from trackscore.tracks.rows import Rows


@dataclass(frozen=True)
class Category:
    """A class that is scored apart from the others."""

    name: str
    labels: frozenset[str]  # that its rows bear, on either side
    distractors: frozenset[str] = frozenset()  # labels of other ground truth that its rules need to see
    rules: tuple[Rule, ...] = ()  # applied before the benchmark's


@dataclass(frozen=True)
class Benchmark:
    name: str
    summary: str  # its rules, in a sentence or two
    rules: tuple[Rule, ...] = ()
    label: str | None = None  # the name of its one class, if it scores every row as that
    # Its classes, or a way to find them from the two sides. Without either, classes are left to the user.
    categories: Sequence[Category] | Callable[[Rows, Rows], Sequence[Category]] = ()
    groups: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # further rows, each pooling some classes
    formats: tuple[str, ...] = ()  # `auto` picks it for ground truth of these formats
    metrics: tuple[str, ...] = ()  # computed unasked, beside the usual ones
    similarity: str | None = None  # the official one, if its files can be scored by others too
    labelled_only: bool = False  # frames without ground truth were never looked at, and are left out
    column_major: bool = False  # how TrackEval's matrices end up; see `Graph`
    # What must happen to the whole sequence, before its classes are told apart.
    prepare: Callable[[Rows, Rows], tuple[Rows, Rows]] | None = None
    # The two sides as Track mAP sees them, if that is not as the rules leave them.
    whole_tracks: Callable[[Rows, Rows], tuple[Rows, Rows]] | None = None
