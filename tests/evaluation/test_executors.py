import multiprocessing
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from distributed import Client, Future, LocalCluster
from support.command import trackscore
from support.scenes import TWO_PLAYERS, Scene, walking_scene, write_benchmark

import trackscore as ts
from trackscore.formats.discovery import sources


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options, silence_logs=50) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Relative paths, from a folder that the workers did not start in. The second tracker raises warnings."""
    monkeypatch.chdir(tmp_path)
    scenes = {f"s{seed}": walking_scene(seed, frames=20) for seed in range(4)}
    gt, first = write_benchmark(Path("one"), scenes)
    early = {name: Scene(s.gt, s.pred - ([1] + [0] * 8), s.length) for name, s in scenes.items()}
    _, second = write_benchmark(Path("two"), early)
    (second / "s1.txt").write_text("")
    return gt, first, second


class Pickling(ThreadPoolExecutor):
    """Sends work and results through pickle, as between processes, and notes the size of each result."""

    sizes = ()

    def submit(self, work):
        def run(sent):
            returned = pickle.dumps(pickle.loads(sent)())
            self.sizes += (len(returned),)
            return pickle.loads(returned)

        return super().submit(run, pickle.dumps(work))


def everything(files, **options):
    sweep = ts.sweep(*files, cutoffs=[0.3, 0.6], **options)
    return [each.to_json() for each in (ts.evaluate(*files, **options), ts.compare(*files, **options), sweep)]


def test_a_dask_client_gives_the_local_results(client, files):
    assert everything(files, executor=client) == everything(files)


def test_a_result_is_never_fetched_from_dask_against_a_deadline(client, files, monkeypatch):
    """One that runs out midway raises UnboundLocalError inside Dask."""
    fetch, deadlines = Future.result, set()
    monkeypatch.setattr(
        Future, "result", lambda future, timeout=None: deadlines.add(timeout) or fetch(future)
    )
    ts.evaluate(*files, executor=client)
    assert deadlines == {None}


def test_a_process_pool_gives_the_local_results(files):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert everything(files, executor=pool) == everything(files)


def test_the_command(client, files):
    local, remote = (
        trackscore("eval", *files, *flags) for flags in ((), ("--cluster", client.scheduler.address))
    )
    assert (remote, "frame-offset" in local.err) == (local, True)


def test_a_file_changed_between_runs_is_read_again(client, files):
    gt, pred, _ = files
    before = ts.evaluate(gt, pred, executor=client)["GT_Dets"]
    (gt / "s0" / "gt" / "gt.txt").write_text("1,1,0,0,9,9\n")
    assert ts.evaluate(gt, pred, executor=client)["GT_Dets"] == before - 159


def test_a_bad_files_message_reaches_the_user(client, files):
    (files[1] / "s2.txt").write_text("1,1,0,0,9,9\n2,1,0,x,9,9\n")
    finished = trackscore("eval", *files, "--cluster", client.scheduler.address)
    assert (finished.status, finished.err) == (2, trackscore("eval", *files).err)
    assert "one/tracker/s2.txt, line 2" in finished.err


def test_a_worker_killed_midway_changes_nothing(client, files, tmp_path):
    killed = tmp_path / "killed"

    def overlap(true, predicted):
        if multiprocessing.parent_process() and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return abs(true[:, None, 0] - predicted[:, 0]) < 10

    remote = ts.evaluate(*files, similarity=overlap, executor=client)
    assert killed.exists()
    assert remote == ts.evaluate(*files, similarity=overlap)


def test_an_unreachable_scheduler():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        finished = trackscore(
            "eval", *TWO_PLAYERS, "--cluster", f"tcp://127.0.0.1:{unheard.getsockname()[1]}"
        )
    assert (finished.status, "no Dask scheduler answers" in finished.err) == (2, True)


def test_a_worker_reads_each_ground_truth_once(files, monkeypatch):
    read, names = sources.read_file, []
    monkeypatch.setattr(sources, "read_file", lambda entry, how: names.append(entry.name) or read(entry, how))
    with Pickling(2) as executor:
        ts.evaluate(*files, files[1], executor=executor)
    assert names.count("gt.txt") == 4


@pytest.mark.parametrize("run", [ts.evaluate, ts.compare])
def test_what_returns_to_the_driver_does_not_grow_with_the_boxes(tmp_path, run):
    def largest(frames):
        gt, _ = walking_scene(0, frames=frames).write(tmp_path)
        with Pickling(1) as executor:
            run(gt, gt, gt, executor=executor)
        return max(executor.sizes)

    assert largest(20_000) < 1.1 * largest(2_000)


@pytest.mark.parametrize(
    "options", [{"executor": "tcp://127.0.0.1:1"}, {"executor": ThreadPoolExecutor(1), "jobs": 2}]
)
def test_a_bad_executor(options):
    with pytest.raises(ts.InputError, match="executor"):
        ts.evaluate(*TWO_PLAYERS, **options)


def test_ctrl_c_stops_a_job_midway_and_leaves_no_output(tmp_path):
    code = (
        "import time, trackscore.evaluation.jobs as jobs; from trackscore.cli.launch import launch;"
        "jobs.Job.run = lambda job: print('working', flush=True) or time.sleep(30); launch()"
    )
    command = [sys.executable, "-c", code, "eval", *TWO_PLAYERS, "-o", tmp_path / "out.json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.readline()
        time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        _, err = run.communicate(timeout=20)
    assert (run.returncode, b"Traceback" in err, list(tmp_path.iterdir())) == (130, False, [])
