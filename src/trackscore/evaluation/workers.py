"""Running many pieces of work on threads. The kernels and the parser release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Integral
from typing import TypeAlias, TypeVar

from trackscore.errors import InputError

_T = TypeVar("_T")
_R = TypeVar("_R")

# Told what is being done, how many pieces are finished, and how many there are.
Progress: TypeAlias = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # None for every core that we may use
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and (not isinstance(self.jobs, Integral) or self.jobs < 1):
            raise InputError(f"--jobs must be a whole number from 1 up, not {self.jobs!r}.")

    def map(self, work: Callable[[_T], _R], items: Sequence[_T], doing: str) -> list[_R]:
        """Results in order. Of several errors the first in order is raised, however the threads were timed."""
        threads = min(self.jobs or _cores(), len(items))
        pool = ThreadPoolExecutor(threads) if threads > 1 else None
        results: list[_R] = []
        try:
            self._tell(doing, 0, len(items))
            for result in pool.map(work, items) if pool else map(work, items):
                results.append(result)
                self._tell(doing, len(results), len(items))
        finally:
            if pool:
                pool.shutdown(wait=False, cancel_futures=True)
        return results

    def _tell(self, doing: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(doing, done, total)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
