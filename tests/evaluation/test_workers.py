"""By default, many quick jobs stay on one thread. The clock is a stand-in, so no test depends on speed."""

import threading
import time
from types import SimpleNamespace

import pytest

from trackscore.evaluation import workers
from trackscore.evaluation.workers import Workers

ITEMS = list(range(200))


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(Workers, "_threads", 2)


def test_quick_jobs_run_in_order_on_one_thread(monkeypatch):
    monkeypatch.setattr(workers, "time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr(workers, "_TRIAL_SECONDS", 0.001)
    told = []

    def work(item):
        time.sleep(0.0001)
        return item, threading.get_ident()

    items, threads = zip(
        *Workers(progress=lambda *each: told.append(each)).map(work, ITEMS, "Scoring"), strict=True
    )
    assert (list(items), len(set(threads))) == (ITEMS, 1)
    assert told == sorted(told)
    assert told[-1] == ("Scoring", 200, 200)


@pytest.mark.parametrize("slow", [0, 150])
def test_a_slow_job_brings_in_the_other_threads(slow):
    """It ends only once a later job has run."""
    later_has_run = threading.Event()

    def work(item):
        if item > slow:
            later_has_run.set()
        return item if item != slow or later_has_run.wait(60) else None

    assert Workers().map(work, ITEMS, "Scoring") == ITEMS


def test_the_first_error_is_raised():
    def work(item):
        if item >= 50:
            raise ValueError(item)

    with pytest.raises(ValueError, match=r"^50$"):
        Workers().map(work, ITEMS, "Scoring")
