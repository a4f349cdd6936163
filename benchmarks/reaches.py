"""What a row must show to pass."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from benchmarks.measurement import GIB, Measurement, Outcomes


class Reach(Protocol):
    """Its `str` goes in the table."""

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool: ...


@dataclass(frozen=True)
class FasterThan:
    ratios: Mapping[str, float]

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool:
        return all(
            isinstance(peer := outcomes[name], Measurement) and peer.seconds >= ratio * ours.seconds
            for name, ratio in self.ratios.items()
        )

    def __str__(self) -> str:
        return ", ".join(f"{ratio:g}x {name}" for name, ratio in self.ratios.items())


@dataclass(frozen=True)
class Within:
    seconds: float
    gib: float

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool:
        assert ours.peak_bytes is not None
        return ours.seconds < self.seconds and ours.peak_bytes < self.gib * GIB

    def __str__(self) -> str:
        return f"{self.seconds:g} s, {self.gib:g} GiB"
