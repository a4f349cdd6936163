"""How long work, deep inside a reader or a job, tells the progress bar where it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

# Told what is being done, how many pieces are finished, and how many there are.
Progress: TypeAlias = Callable[[str, int, int], None]

_LISTENER: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def reporting_to(progress: Progress | None) -> Iterator[None]:
    """It is told what this thread reports meanwhile."""
    token = _LISTENER.set(progress)
    try:
        yield
    finally:
        _LISTENER.reset(token)


def report(doing: str, done: int, total: int) -> None:
    if progress := _LISTENER.get():
        progress(doing, done, total)
