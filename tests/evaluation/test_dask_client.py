"""Real schedulers and workers on loopback, some of which lack trackscore or have another version."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from distributed import Client, LocalCluster
from support.command import trackscore
from support.scenes import TWO_PLAYERS

import trackscore as ts
from trackscore.evaluation.scoring import Evaluation, ground_truth

ABSENT = "import sys; sys.modules['trackscore'] = None"
OTHER = "import trackscore.version; trackscore.version.VERSION = '0.0.9'"
OLDER = f"{OTHER}; import sys; sys.modules['trackscore.evaluation.dask_client'] = None"
SERVE = """
import asyncio, distributed
async def serve():
    async with distributed.{}, host="127.0.0.1", dashboard_address="127.0.0.1:0") as server:
        print(server.address, flush=True)
        await server.finished()
asyncio.run(serve())
"""


@contextmanager
def serving(fault, server):
    command = [sys.executable, "-c", fault + SERVE.format(server)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.fixture
def client():
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.mark.parametrize(
    ("fault", "said"),
    [(ABSENT, "does not have trackscore"), (OTHER, "has trackscore 0.0.9"), (OLDER, "has trackscore 0.0.9")],
    ids=["absent", "other", "older"],
)
def test_an_unfit_worker_is_refused_whenever_it_joins(client, fault, said):
    begun = ground_truth(TWO_PLAYERS[0], executor=client)
    with serving(fault, f"Worker({client.scheduler.address!r}") as address:
        finished = trackscore("eval", *TWO_PLAYERS, "--cluster", client.scheduler.address)
        assert (finished.status, f"worker at {address} {said}" in finished.err) == (2, True)
        with pytest.raises(ts.InputError, match=said):
            ts.evaluate(*TWO_PLAYERS, executor=client)
        with pytest.raises(ts.InputError, match=said):
            Evaluation.of(begun, TWO_PLAYERS[1:]).score()


def test_a_worker_without_a_dependency(client, tmp_path):
    (needs_polars := tmp_path / "pred.txt").write_text("1;1;0;0;5;5\n")
    with serving("import sys; sys.modules['polars'] = None", f"Worker({client.scheduler.address!r}"):
        finished = trackscore("eval", TWO_PLAYERS[0], needs_polars, "--cluster", client.scheduler.address)
    assert (finished.status, "lacks a package" in finished.err, "polars" in finished.err) == (2, True, True)


def test_a_scheduler_without_trackscore():
    with serving(ABSENT, "Scheduler(port=0") as address:
        finished = trackscore("eval", *TWO_PLAYERS, "--cluster", address)
    assert (finished.status, f"scheduler at {address} does not have trackscore" in finished.err) == (2, True)
