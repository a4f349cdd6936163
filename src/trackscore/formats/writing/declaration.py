"""What it takes to declare a format that can be written, and how a writer says what it did not keep."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import SupportsInt

from trackscore.immutable import immutable
from trackscore.tracks.rows import Rows
from trackscore.wording import counted


@dataclass
class Losses:
    """What a conversion does not keep, added up over its sequences."""

    _counts: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def add(self, what: str, count: SupportsInt, noun: str = "row", advice: str = "") -> None:
        """`what` is a sentence without its full stop. Nothing is noted for a count of 0."""
        if int(count):
            self._counts[what, noun, advice] += int(count)

    def sentences(self) -> list[str]:
        """
        >>> losses = Losses()
        >>> losses.add("Scores are left out", 2), losses.add("Scores are left out", 3)
        (None, None)
        >>> losses.sentences()
        ['Scores are left out (5 rows).']
        """
        return [
            f"{what} ({counted(count, noun)}). {advice}".rstrip()
            for (what, noun, advice), count in self._counts.items()
        ]


@immutable
class Target:
    name: str  # as --to takes it
    described: str  # begins a sentence
    _: KW_ONLY
    suffixes: tuple[str, ...]  # the first is the one that it gives to files
    read_as: str  # the `Origin.format` of what is read back
    # One file from sequences by name, which have been fitted to this target. One without a name comes under "".
    write: Callable[[Mapping[str, Rows], Losses], bytes]
    shapes: tuple[str, ...]  # the kinds of geometry that it holds
    # Which it holds of a row's score, class, visibility, ignore, attributes, rule columns and words as ids;
    # class names beside their numbers; and of a video's length, frame rate, image size, range of frames and
    # negative frames.
    holds: frozenset[str]
    first_frame: int | None = None  # None if it has no numbering of its own
    several: bool = False  # one file may hold several sequences
    is_text: bool = True
