"""Where rows came from."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any

from trackscore.immutable import immutable_value


@immutable_value
class Origin:
    """Where rows came from, for messages, and what came with them."""

    name: str
    unit: str = "row"  # what `Rows.source_line` counts
    format: str = "memory"
    length: int | None = None  # in frames
    frame_rate: float | None = None
    image_size: tuple[float, float] | None = None
    title: str = ""  # the sequence's own name for itself
    first_frame: int | None = None  # of a format that always counts from the same number
    # Frame 0 is the video's first picture, though the labels may begin anywhere and so do not show it.
    pictures_from_zero: bool = False
    # What else a benchmark's rules need to know of the sequence.
    facts: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    header: tuple[str, ...] = field(default=(), repr=False)  # the names of a table's columns
    normalised: bool = False  # the boxes are fractions of the image
    skipped: tuple[tuple[str, int], ...] = ()  # rows that were not read: the reason, and how many
    # For rows gathered from many places: `Rows.source_line` then indexes this.
    places: tuple[str, ...] = field(default=(), repr=False)

    def at(self, *places: int) -> str:
        """
        >>> Origin("gt.txt", "line").at(3, 9)
        'gt.txt, lines 3 and 9'
        """
        if self.places:
            return f"{self.name}, {' and '.join(dict.fromkeys(self.places[place] for place in places))}"
        return f"{self.name}, {self.unit}{'s' * (len(places) > 1)} {' and '.join(map(str, places))}"
