"""What a user may say about how files are to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from trackscore.tracks.duplicates import Duplicates


@dataclass(frozen=True)
class Reading:
    columns: tuple[tuple[str, str], ...] = ()  # (role, the user's name for its column)
    duplicates: Duplicates = "error"
    prefers_masks: bool = False  # from a file that holds both masks and other shapes
    prefers_3d: bool = False  # from a file that holds both 2D and 3D boxes
    # For predictions that mean nothing without their ground truth's file: the `Origin.facts` of its first sequence.
    truth: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
