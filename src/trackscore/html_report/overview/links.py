"""Links from the overview into the player, for the places that the file holds."""

from collections.abc import Mapping
from typing import Any

from trackscore.analysis.explanation.data import ExplanationData
from trackscore.html_report.addresses import address
from trackscore.html_report.scenes.staging import Stage


class Links:
    def __init__(self, stage: Stage, explanations: Mapping[str, ExplanationData]) -> None:
        self._views = {
            (part.sequence, part.label, tracker)
            for tracker, explanation in explanations.items()
            for part in explanation.parts
            if (part.sequence, part.label) in stage.scenes
        }
        self._by_class = len({label for _, label in stage.scenes}) > 1
        self._by_tracker = len(stage.trackers) > 1

    def to(
        self, sequence: str, label: str, tracker: str, beside: str | None = None, **place: Any
    ) -> str | None:
        """`place` is the rest of what `address` takes."""
        if (sequence, label, tracker) not in self._views:
            return None
        return address(
            sequence,
            label=label if self._by_class else None,
            tracker=tracker if self._by_tracker else None,
            beside=beside if (sequence, label, beside) in self._views else None,
            **place,
        )
