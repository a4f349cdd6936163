"""The choices that hold for a whole run."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    data: Path = Path("../shared/data")
    repeats: int = 3
    time_cap: float = 120  # seconds, per process
    memory_cap: float = 8  # GiB per process
