"""What a forked process must know: the threads of its parent, and so Polars' thread pool, are not in it."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock, get_native_id
from typing import TYPE_CHECKING

_THREADS = Path("/proc/self/task")
_FORKED_WITHOUT_EXEC = 0x40  # among a Linux process's flags
_NAMING_SECONDS = 1.0


def require_polars(purpose: str) -> None:
    """Call this before Polars is used, which would otherwise wait for ever on threads that are gone."""
    if _pool_is_lost:
        # Not an InputError, which callers take for one bad file or setting, and pass over.
        raise RuntimeError(
            f"{purpose} needs Polars, which hangs in a process that was forked after Polars had run. Start "
            'processes with spawn: multiprocessing.get_context("spawn"), or multiprocessing_context="spawn" '
            "for a DataLoader. Or read the files before the fork: evaluate and Scorer work here on Tracks, "
            "arrays and pandas frames."
        )


class BuiltOnPolars:
    """For an object that makes its tables on demand, and so may be asked for one after a fork."""

    # A type checker would take this to mean that any attribute exists.
    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> object:
            if _pool_is_lost and not name.startswith("__") and name not in ("result", "warnings"):
                require_polars(f"This {type(self).__name__}")
            return super().__getattribute__(name)


class ProcessLock:
    """A lock that is free in a forked child, even if a thread of the parent held it."""

    def __init__(self) -> None:
        self._by_process: dict[int, Lock] = {}

    def __enter__(self) -> None:
        self._by_process.setdefault(os.getpid(), Lock()).acquire()

    def __exit__(self, *_error: object) -> None:
        self._by_process[os.getpid()].release()


def _pool_has_started() -> bool:
    """Whoever started it. Only Linux shows the threads; elsewhere, to have imported Polars must count."""
    if "polars" not in sys.modules:
        return False
    if not _THREADS.is_dir():
        return True
    pool = re.escape(os.environ.get("POLARS_THREAD_NAME", "polars")).encode()
    deadline = time.monotonic() + _NAMING_SECONDS
    while True:
        threads = list(_other_threads())
        # Planning a lazy query starts only Tokio's threads, whose loss is as fatal.
        if any(re.match(pool + rb"-\d|tokio-", name) for name, _ in threads):
            return True
        # A thread names itself, so one that has only just started may yet turn out to be of the pool.
        if not any(is_starting for _, is_starting in threads) or time.monotonic() > deadline:
            return False
        time.sleep(0.001)


def _other_threads() -> Iterator[tuple[bytes, bool]]:
    """Each one's name, and whether it is ready to run but has had no time on a processor."""
    for thread in _THREADS.iterdir():
        # A thread may end while we look.
        with suppress(OSError):
            name, _, rest = (thread / "stat").read_bytes().partition(b"(")[2].rpartition(b")")
            if rest and thread.name != str(get_native_id()):
                fields = rest.split()
                state, user_time, system_time = fields[0], int(fields[11]), int(fields[12])
                yield name, state in (b"R", b"D") and not user_time + system_time


def _lost_before_import() -> bool:
    """For a child that imports trackscore only after the fork: a pool that was inherited starts no threads."""
    if "polars" not in sys.modules or not _THREADS.is_dir():
        return False
    flags = int(Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6])
    if not flags & _FORKED_WITHOUT_EXEC or _pool_has_started():
        return False
    threads = set(_THREADS.iterdir())
    sys.modules["polars"].thread_pool_size()
    return threads.issuperset(_THREADS.iterdir())


def _before_fork() -> None:
    global _child_loses_pool
    _child_loses_pool = _pool_is_lost or _pool_has_started()


def _in_child() -> None:
    global _pool_is_lost
    _pool_is_lost = _child_loses_pool


_pool_is_lost = _child_loses_pool = _lost_before_import()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
