"""What one program did with one piece of work."""

from collections.abc import Mapping
from dataclasses import dataclass

MIB = 2**20
GIB = 2**30


@dataclass(frozen=True)
class Measurement:
    seconds: float
    scores: Mapping[str, float]  # combined over sequences, under TrackEval's names; empty if not compared
    peak_bytes: int | None = None  # known only for a whole process


@dataclass(frozen=True)
class Failure:
    cause: str


# By program. The first is the one on trial, and ratios are taken against it.
Outcomes = dict[str, Measurement | Failure]
