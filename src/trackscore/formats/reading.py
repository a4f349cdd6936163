"""What a user may say about how files are to be read."""

from dataclasses import dataclass

from trackscore.tracks.duplicates import Duplicates


@dataclass(frozen=True)
class Reading:
    columns: tuple[tuple[str, str], ...] = ()  # (role, the user's name for its column)
    duplicates: Duplicates = "error"
    prefers_masks: bool = False  # from a file that holds both masks and other shapes
