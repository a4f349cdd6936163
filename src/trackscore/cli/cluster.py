"""Connecting to a Dask scheduler, for `--cluster`."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from trackscore.errors import InputError, needing_extra
from trackscore.wording import quoted

_PATIENCE = 5  # seconds


@contextmanager
def connected(address: str | None, tell: Callable[[str], None]) -> Iterator[Any]:
    """A client, or None without an address."""
    if address is None:
        yield None
        return
    with needing_extra("cluster", "--cluster"):
        from distributed import Client, KilledWorker
    # Dask starts a cluster of its own for an empty address.
    if ":" not in address.rpartition("://")[2]:
        raise InputError(
            f"--cluster must be a scheduler's address, such as tcp://10.0.0.5:8786, not {quoted(address)}."
        )
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--cluster: no Dask scheduler answers at {address}: {str(error).rstrip('.')}."
        ) from None
    with client:
        if not client.nthreads():
            tell(f"The scheduler at {address} has no workers yet. Waiting for one.")
        try:
            yield client
        except KilledWorker:
            raise InputError(
                f"--cluster: workers at {address} keep dying on one job. They may lack the memory."
            ) from None
        except CancelledError:
            raise InputError(
                f"--cluster: the scheduler at {address} was lost, or dropped the work."
            ) from None
