"""Links from the overview into the player, for the places that the file holds."""

from typing import Any

from trackscore.html_report.addresses import address
from trackscore.html_report.scenes.staging import Stage


class Links:
    def __init__(self, stage: Stage) -> None:
        self._scenes = stage.scenes
        self._by_class = len({label for _, label in stage.scenes}) > 1
        self._by_tracker = len(stage.trackers) > 1

    def to(self, sequence: str, label: str, tracker: str, **place: Any) -> str | None:
        """`place` is the rest of what `address` takes."""
        if (sequence, label) not in self._scenes:
            return None
        return address(
            sequence,
            label=label if self._by_class else None,
            tracker=tracker if self._by_tracker else None,
            **place,
        )
