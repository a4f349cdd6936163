import os
import subprocess
import sys

import pytest
from support.scenes import TWO_PLAYERS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shows a process's threads.")

# Each case has an interpreter to itself, since what counts is whether Polars has run.
PRELUDE = """
import multiprocessing, os, signal, sys
GT, PRED = sys.argv[1:]
ROWS = {"frame": [1, 2], "id": [1, 1], "left": [0, 0], "top": [0, 0], "width": [9, 9], "height": [9, 9]}
WORDS = "words.txt"  # unlike GT and PRED, it holds more than numbers
with open(WORDS, "w") as file:
    file.write("frame,id,left,top,width,height\\n1,ant,0,0,9,9\\n")

def forked(*expressions):
    for expression in expressions:
        if not os.fork():
            signal.alarm(20)
            try:
                import trackscore as ts
                eval(expression, globals() | {"ts": ts})
                print("works", flush=True)
            except Exception as error:
                print("spawn" if "spawn" in str(error) else type(error).__name__, flush=True)
            os._exit(0)
        if os.wait()[1]:
            print("hangs", flush=True)
"""


@pytest.fixture
def printed(tmp_path):
    return lambda code: output_of(code, tmp_path)


def output_of(code, folder):
    command = [sys.executable, "-c", PRELUDE + code, *map(os.path.abspath, TWO_PLAYERS)]
    finished = subprocess.run(command, capture_output=True, text=True, timeout=200, cwd=folder, check=False)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.split()


def test_after_scoring_files_a_child_works_or_names_spawn(printed):
    expected = {
        "ts.evaluate(GT, PRED)": "works",
        "ts.evaluate(GT, WORDS)": "spawn",
        "ts.read(WORDS)": "spawn",
        "ts.explain(ROWS, ROWS)": "spawn",
        "ts.compare(ROWS, tracks, tracks)": "spawn",
        "ts.sweep(scored, scored).table": "spawn",
        "ts.report(ROWS, ROWS, 'report.html')": "spawn",
        "result.to_polars()": "spawn",
        "tracks.to_mot()": "spawn",
        "why.events": "spawn",
        "repr(change)": "spawn",
        "ts.evaluate(pl.LazyFrame(ROWS), ROWS)": "spawn",
        "why.result['HOTA']": "works",
        "repr(swept)": "works",
        "repr(ts.evaluate(ROWS, ROWS))": "works",
        "ts.evaluate(ROWS, ROWS).to_json()": "works",
        "ts.evaluate(frame, pd.DataFrame(ROWS))": "works",
        "ts.evaluate({'a': tracks, 'b': tracks}, {'a': ROWS, 'b': ROWS}, jobs=2)": "works",
        "ts.evaluate(ROWS, 'rows.jsonl')": "works",
        "ts.track(tracks)": "works",
        "scorer(np.array([[1, 1, 0, 0, 9, 9]]))": "works",
        "threaded(tracks)": "works",
        "pickle.loads(pickle.dumps(scorer))(tracks)": "works",
    }
    code = f"""
import pickle, numpy as np, pandas as pd, polars as pl, trackscore as ts
from concurrent.futures import ThreadPoolExecutor
scorer, tracks, scored = ts.Scorer(GT), ts.read(PRED), ROWS | {{"score": [1, 1]}}
threaded = ts.Scorer(GT, executor=ThreadPoolExecutor(1))
result, why, change = scorer(PRED), ts.explain(GT, PRED), ts.compare(GT, PRED, GT)
frame, swept = pl.concat([pl.DataFrame(ROWS)[:1], pl.DataFrame(ROWS)[1:]]), ts.sweep(scored, scored)
swept.table, frame.write_ndjson("rows.jsonl")
forked(*{list(expected)})
"""
    assert dict(zip(expected, printed(code), strict=True)) == expected


@pytest.mark.parametrize("first", ["", "import trackscore"])
def test_what_counts_is_whether_anyone_has_run_polars(first, printed):
    code = f"""{first}
import polars as pl
forked("ts.explain(GT, PRED).events")
pl.read_csv(b"a,b\\n1,2\\n")
forked("ts.evaluate(GT, WORDS)", "ts.evaluate(ROWS, ROWS)")
"""
    assert printed(code) == ["works", "spawn", "works"]


def test_a_query_that_was_only_planned_counts_too(printed):
    code = """
import polars as pl, trackscore
pl.LazyFrame(ROWS).explain()
forked("ts.explain(GT, PRED).events")
"""
    # Which it is depends on the version of Polars.
    assert printed(code) in (["spawn"], ["works"])


def test_locks_held_at_the_fork_are_free_in_the_child(printed):
    code = """
import pickle, trackscore as ts
from trackscore.evaluation import cached_source
scorer, unread = ts.Scorer(ROWS), cached_source.CachedSource(cached_source.Loaded(None), None)
with cached_source._RECENT_LOCK, scorer._gt.sources["sequence"]._lock:
    forked("scorer(ROWS)", "pickle.loads(pickle.dumps(unread))")
"""
    assert printed(code) == ["works", "works"]


def test_a_forking_pool_as_the_executor(printed):
    code = """
import trackscore as ts
from concurrent.futures import ProcessPoolExecutor
def score(*sides):
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            print(ts.evaluate(*sides, executor=pool) == ts.evaluate(*sides), flush=True)
        except RuntimeError as error:
            print("spawn" if "spawn" in str(error) else error, flush=True)
score(GT, WORDS), score(GT, WORDS), score(GT, PRED), score(ROWS, ROWS)
"""
    assert printed(code) == ["True", "spawn", "True", "True"]
