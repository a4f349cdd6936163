"""What it takes to declare a benchmark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Any, NamedTuple

from trackscore.arrays import Mask
from trackscore.formats.cameras.regions import RegionImage
from trackscore.immutable import immutable_value
from trackscore.protocols.rules.context import Rule
from trackscore.tracks.rows import Rows

if TYPE_CHECKING:
    from trackscore.protocols.profile import GtProfile


@immutable_value
class Category:
    """A class that is scored apart from the others."""

    name: str
    labels: frozenset[str]  # that its rows bear, on either side
    distractors: frozenset[str] = frozenset()  # labels of other ground truth that its rules need to see
    rules: tuple[Rule, ...] = ()  # applied before the benchmark's


@immutable_value
class Evidence:
    """How `auto` knows a benchmark whose files are in a format that anyone may use."""

    title: str  # for messages
    sequence_names: str | None  # a pattern; None where names do not settle it
    classes: frozenset[str]  # every row of its ground truth has one of these
    # For sequences that have lost their names: a reason, if the rows show what a user's own data would not.
    in_rows: Callable[[Sequence["GtProfile"]], str | None] | None = None


class CameraRows(NamedTuple):
    pred: Rows
    counted: Mask  # those of them that the user's filters leave
    region: RegionImage | None


@immutable_value
class Benchmark:
    name: str
    summary: str  # its rules, in a sentence or two
    rules: tuple[Rule, ...] = ()
    label: str | None = None  # the name of its one class, if it scores every row as that
    # Its classes, or a way to find them from the two sides. Without either, classes are left to the user.
    categories: Sequence[Category] | Callable[[Rows, Rows], Sequence[Category]] = ()
    # Where those are found and the files number them: the name that each label is reported under.
    class_names: Mapping[str, str] = field(default_factory=dict)
    # If each video has only some of its classes: all of them, from the ground truth of one. `View.ALL_CLASSES` then
    # holds every row as it was given.
    vocabulary: Callable[[Rows], frozenset[str]] | None = None
    pred_distractors: frozenset[str] = (
        frozenset()
    )  # labels of predictions that it reads, even under --classes
    # Further rows of the result, each pooling some classes.
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Further rows, each the mean over some classes: the one that a class counts in, given a video's ground truth.
    mean_of: Callable[[Rows, str], str | None] | None = None
    mean_needs: str | None = None  # a family without which those rows are left out
    # Further rows, each scoring the ground truth of some classes against every prediction, whatever its class.
    class_blind: Callable[[Rows], Sequence[Category]] | None = None
    final: str | None = None  # one of those, whose geometric mean with the class mean is the row "final"
    # Values of any options, as they would stand in a protocol file. The user's own override them.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Further similarities that it is published with, each with the threshold that is then the default.
    threshold_by_similarity: Mapping[str, float] = field(default_factory=dict)
    # The sequences that are scored unless the user chooses, if the ground truth has them all.
    split: tuple[str, ...] = ()
    # Parameters that a family takes unless the user gives others, written as for --metrics.
    metric_defaults: tuple[str, ...] = ()
    # By the ground truth's kind of shape, the default similarity where it is not the usual one.
    similarities: Mapping[str, str] = field(default_factory=dict)
    headline: tuple[str, ...] = ()  # fields that its tables lead with, where they are computed
    formats: tuple[str, ...] = ()  # `auto` picks it for ground truth of these formats
    text_format: str | None = None  # in which either side's text without a header is read, if it fits
    unit: float | None = None  # both sides' coordinates are multiplied by it, to give metres
    evidence: Evidence | None = None
    labelled_only: bool = False  # frames without ground truth were never looked at, and are left out
    column_major: bool = False  # how TrackEval's matrices end up; see `Graph`
    digest_parts: tuple[str, ...] = ()  # parts of the ground truth that only its rules read; see digest.py
    notes: tuple[str, ...] = ()  # sentences for below a table of its scores
    half_val: bool = False  # only the second half of each video is scored
    quirks: tuple[str, ...] = ()  # of its own evaluator, which are kept; the signature names them
    # As `prepare`, for what must see every class, even where --classes keeps only some.
    before_class_choice: Callable[[Rows, Rows], tuple[Rows, Rows]] | None = None
    # Marks each camera's predictions for the rules, given those of all cameras. They may repeat an id in a frame.
    across_cameras: Callable[[Mapping[str, CameraRows]], dict[str, Rows]] | None = None
    # What must happen to the whole sequence, before its classes are told apart.
    prepare: Callable[[Rows, Rows], tuple[Rows, Rows]] | None = None
    # The two sides in `View.UNFILTERED`, if they are not as the rules leave them.
    unfiltered: Callable[[Rows, Rows], tuple[Rows, Rows]] | None = None
