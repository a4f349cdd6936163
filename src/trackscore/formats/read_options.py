"""What a user may say about how files are to be read."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from trackscore.immutable import immutable_value
from trackscore.tracks.duplicates import Duplicates

# Among `Origin.facts`: a kind of shape that the file holds too, and that `ReadOptions.shapes` would have read.
UNREAD_SHAPES = "unread-shapes"


@immutable_value
class ReadOptions:
    columns: tuple[tuple[str, str], ...] = ()  # (role, the user's name for its column)
    duplicates: Duplicates = "error"
    shapes: str | None = None  # the kind to take from a file that holds several, such as boxes and masks
    format: str | None = None  # by its name in the table of formats; None to tell it from the input
    text_format: str | None = None  # the benchmark's own, for text without a header that fits it
    format_option: str = "--gt-format"  # the flag that names this side's format, for messages
    column_order: tuple[str, ...] = ()  # names that stand in for a table's header
    columns_option: str = "--columns"  # the flag that names this side's columns, for messages
    is_truth: bool = False  # where a flag and a score both stand, ground truth takes the flag
    # For predictions that mean nothing without their ground truth's file: the `Origin.facts` of its first sequence.
    truth: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def format_as_typed(self) -> str:
        return f"{self.format_option} {self.format}"
