"""Running many pieces of work: on our own threads, on a `concurrent.futures` executor, or on a Dask client."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, nullcontext
from dataclasses import field
from functools import partial
from numbers import Integral
from operator import length_hint
from typing import Any, TypeVar

from trackscore.errors import InputError
from trackscore.evaluation import dask_client
from trackscore.formats.files.progress import Progress, reporting_to
from trackscore.immutable import immutable_value

_T = TypeVar("_T")
_R = TypeVar("_R")

# Sending a task costs about as much as a small job, so jobs travel in batches; but in enough to keep workers busy.
_LARGEST_BATCH, _FEWEST_BATCHES = 32, 128
# A job that takes less than this is mostly Python, so threads would only fight over the GIL and take longer than one.
_QUICK_SECONDS = 0.0015
_MANY_JOBS, _TRIAL_SECONDS = 32, 0.03
# Seconds that quick jobs may be held up for, as by the garbage collector, and still count as quick.
_LONGEST_PAUSE = 0.25


@immutable_value
class Workers:
    jobs: int | None = None  # threads; None for every core that we may use
    executor: Any = None
    # With this, the calling thread only waits and reports, so that it also stays free to take a signal.
    progress: Progress | None = None
    _process: int = field(default_factory=os.getpid, init=False)

    def __post_init__(self) -> None:
        if self.jobs is not None and (not isinstance(self.jobs, Integral) or self.jobs < 1):
            raise InputError(f"--jobs must be a whole number from 1 up, not {self.jobs!r}.")
        if self.executor is not None and not callable(getattr(self.executor, "submit", None)):
            raise InputError(
                f"executor must be a concurrent.futures executor or a Dask client, not {self.executor!r}."
            )
        if self.executor is not None and self.jobs is not None:
            raise InputError(
                "--jobs sets our own threads; an executor or a --cluster has its own. Give only one."
            )
        if dask_client.is_dask_client(self.executor):
            dask_client.check_cluster(self.executor)

    def map(self, work: Callable[[_T], _R], items: Sequence[_T], doing: str) -> list[_R]:
        """Results in order. Of several errors the first in order is raised, however the work was timed."""
        if self.executor is None and self.progress is None and (len(items) < 2 or self._threads == 1):
            return list(map(work, items))
        if self.executor is None and len(items) == 1:
            # A count of one piece says nothing, so the piece itself reports.
            work = partial(_run_reporting, work, self.progress)
        results: list[_R] = []
        self._tell(doing, 0, len(items))
        with closing(self._batches(work, items, doing)) as batches:
            for batch in batches:
                results += batch
                self._tell(doing, len(results), len(items))
        return results

    @property
    def _threads(self) -> int:
        return self.jobs or (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )

    def _batches(
        self, work: Callable[[_T], _R], items: Sequence[_T], doing: str
    ) -> Generator[list[_R], None, None]:
        # An executor does not survive a fork. Our own threads serve, as the kernels and the parser release the GIL.
        given = self.executor if self._process == os.getpid() else None
        executor: Any = given or ThreadPoolExecutor(self._threads)
        size = 1 if given is None else max(1, min(_LARGEST_BATCH, len(items) // _FEWEST_BATCHES))
        on_dask = dask_client.is_dask_client(executor)
        futures: deque[Any] = deque()
        try:
            if given is None and self.jobs is None and len(items) >= _MANY_JOBS:
                first, items = _while_quick(executor, work, items, partial(self._tell, doing))
                futures.append(first)
            for start in range(0, len(items), size):
                batch = partial(_run_batch, work, items[start : start + size])
                futures.append(dask_client.submit(executor, batch) if on_dask else executor.submit(batch))
            with dask_client.naming_unfit_workers(executor) if on_dask else nullcontext():
                while futures:
                    yield _awaited(futures[0])
                    futures.popleft()
        finally:
            if on_dask and futures:
                executor.cancel(list(futures))
            for future in () if on_dask else futures:
                future.cancel()
            if given is None:
                executor.shutdown(wait=False)

    def _tell(self, doing: str, done: int, total: int) -> None:
        if self.progress:
            self.progress(doing, done, total)


def _while_quick(
    executor: Executor, work: Callable[[_T], _R], items: Sequence[_T], tell: Callable[[int, int], None]
) -> tuple[Future[list[_R]], list[_T]]:
    """One thread takes the items in turn, until they prove slow. Returns its results to come, and the other items."""
    waiting, done, checked_at, to_spare = iter(list(items)), 0, time.monotonic(), 0.0
    first = executor.submit(_run_batch, work, waiting)
    try:
        while to_spare >= 0 and not wait([first], _TRIAL_SECONDS).done:
            before, done = done, max(0, len(items) - length_hint(waiting) - 1)
            since, checked_at = checked_at, time.monotonic()
            gained = _QUICK_SECONDS * (done - before) - (checked_at - since)
            to_spare = min(to_spare + gained, _LONGEST_PAUSE)
            tell(done, len(items))
    finally:
        # A list's iterator is emptied in one step, so that the thread cannot take an item from among these.
        others = list(waiting)
    return first, others


def _awaited(future: Any) -> Any:
    # Polars' signal handler restarts an endless wait, which Ctrl-C would then never break.
    # Nor will result(timeout=) do: Dask fails if that runs out while the result is on its way.
    if not future.done():
        woken = threading.Event()
        future.add_done_callback(lambda _: woken.set())
        while not future.done():
            woken.wait(0.1)
            woken.clear()
    return future.result()


def _run_reporting(work: Callable[[_T], _R], progress: Progress | None, item: _T) -> _R:
    with reporting_to(progress):
        return work(item)


def _run_batch(work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
    return list(map(work, items))
