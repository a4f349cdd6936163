"""Jobs per second on threads and on a local Dask cluster: `python -m benchmarks.cluster`."""

import os
import tempfile
import time
from pathlib import Path

from distributed import Client, LocalCluster

import trackscore as ts
from benchmarks.workloads import folders
from benchmarks.workloads.synthetic import walkers

SEQUENCES, TRACKERS, FRAMES, BOXES = 20, 100, 500, 20


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as root:
        files = folders.write(walkers(frames=FRAMES, boxes=BOXES), Path(root))
        gt = {str(name): files.gt for name in range(SEQUENCES)}
        trackers = {f"run {number}": dict.fromkeys(gt, files.pred) for number in range(TRACKERS)}
        print(f"{SEQUENCES * TRACKERS:,} jobs of {FRAMES} frames x {BOXES} boxes, each reading its own file")
        print(f"{cores} threads: {_jobs_per_second(gt, trackers):.0f} a second")
        options = {
            "n_workers": cores,
            "threads_per_worker": 1,
            "host": "127.0.0.1",
            "dashboard_address": None,
        }
        with LocalCluster(**options) as cluster, Client(cluster) as client:
            print(f"{cores} Dask workers: {_jobs_per_second(gt, trackers, executor=client):.0f} a second")


def _jobs_per_second(gt: dict, trackers: dict, **options: object) -> float:
    start = time.perf_counter()
    ts.evaluate(gt, trackers, **options)
    return SEQUENCES * TRACKERS / (time.perf_counter() - start)


if __name__ == "__main__":
    main()
