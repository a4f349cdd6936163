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
    gib: float | None = None

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool:
        return ours.seconds < self.seconds and (self.gib is None or ours.peak_bytes < self.gib * GIB)

    def __str__(self) -> str:
        return f"{self.seconds:g} s" + (f", {self.gib:g} GiB" if self.gib else "")


@dataclass(frozen=True)
class AtMost:
    """So many times another's time and, where both are known and `memory` is set, its memory."""

    times: float
    other: str
    memory: bool = False

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool:
        other = outcomes[self.other]
        if not isinstance(other, Measurement) or ours.seconds > self.times * other.seconds:
            return False
        return not self.memory or ours.peak_bytes <= self.times * other.peak_bytes

    def __str__(self) -> str:
        return f"at most {self.times:g}x {self.other}"


@dataclass(frozen=True)
class InMemory:
    """So many GiB; or, if another is named, so many times its peak."""

    most: float
    other: str | None = None

    def met(self, ours: Measurement, outcomes: Outcomes) -> bool:
        if self.other is None:
            return ours.peak_bytes <= self.most * GIB
        other = outcomes[self.other]
        return isinstance(other, Measurement) and ours.peak_bytes <= self.most * other.peak_bytes

    def __str__(self) -> str:
        return (
            f"{self.most:g} GiB" if self.other is None else f"at most {self.most:g}x the memory {self.other}"
        )
