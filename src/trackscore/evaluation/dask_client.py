"""Sending work through a Dask client, to machines that may lack trackscore or have another version."""

import os
import pickle
import pkgutil
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from typing import Any

from trackscore.errors import InputError, RunError
from trackscore.version import VERSION

# Any Python can be asked for this.
_VERSION_QUERY = (pkgutil.resolve_name, "trackscore.version:VERSION")
_REMEDY = f"Install trackscore {VERSION} on every machine of the cluster, and start Dask there again."


def is_dask_client(executor: Any) -> bool:
    return not isinstance(executor, Executor) and hasattr(executor, "scatter")


def check_cluster(client: Any) -> None:
    """Refuse a scheduler or a worker that does not have our version."""
    try:
        on_scheduler = client.run_on_scheduler(*_VERSION_QUERY)
    except ImportError as error:
        on_scheduler = error
    _check_version(f"The Dask scheduler at {client.scheduler.address}", on_scheduler)
    for address, answer in client.run(*_VERSION_QUERY, on_error="return").items():
        _check_version(f"The Dask worker at {address}", answer)


def submit(client: Any, work: Callable[[], Any]) -> Any:
    """Dask hangs on a task that a worker cannot unpickle. So unpickling is the task, and can fail like any other."""
    from distributed.protocol.pickle import dumps

    # Under a key of its own choice, Dask would reuse the result of an earlier task on a file since changed.
    return client.submit(
        pickle.loads, pickle.dumps(_Parcel(dumps(work))), key=f"trackscore-{os.urandom(16).hex()}"
    )


@contextmanager
def naming_unfit_workers(client: Any) -> Iterator[None]:
    """Around the wait for results, during which a worker may join."""
    try:
        yield
    except (InputError, CancelledError):
        raise
    except Exception as error:
        if client.status == "running":
            check_cluster(client)
        if isinstance(error, ImportError):
            raise RunError(f"A Dask worker lacks a package that the jobs need: {error}.") from None
        raise


class _Parcel:
    """Unpickling it does the work, and gives the result."""

    def __init__(self, work: bytes) -> None:
        self._work = work

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_on_worker, (VERSION, self._work)


def _run_on_worker(wanted: str, work: bytes) -> Any:
    if wanted != VERSION:
        raise RunError(
            f"A Dask worker has trackscore {VERSION}, not {wanted}. Install {wanted} on every machine of the "
            "cluster, and start Dask there again."
        )
    return pickle.loads(work)()


def _check_version(machine: str, answer: str | Exception) -> None:
    # Any other exception is from a worker that is leaving, whose jobs Dask gives to the others.
    if isinstance(answer, ImportError):
        raise RunError(f"{machine} does not have trackscore. {_REMEDY}") from None
    if isinstance(answer, str) and answer != VERSION:
        raise RunError(f"{machine} has trackscore {answer}, not {VERSION}. {_REMEDY}") from None
