"""Editing an array after handing it over changes nothing, unless the caller asked to share it."""

import numpy as np
import pandas as pd
import pytest

import trackscore as ts

SHAPES = {"xywh": (4,), "xyxy": (4,), "cxcywh": (4,), "points": (2,), "keypoints": (3, 2), "boxes3d": (7,)}


def columns(form):
    shapes = np.arange(1.0, 1 + 2 * np.prod(SHAPES[form])).reshape(2, *SHAPES[form])
    given = {"frame": np.array([1, 2]), "id": np.array([1, 1]), "label": np.array([1, 1]), form: shapes}
    return given | {"score": np.ones(2), "visibility": np.ones(2), "ignore": np.array([False, True])}


@pytest.mark.parametrize("form", SHAPES)
def test_tracks(form):
    given = columns(form)
    tracks, expected = ts.Tracks(**given), ts.Tracks(**columns(form))
    for array in given.values():
        array[...] = 0
    for name in given.keys() - {"cxcywh"} | {"points"}:
        np.testing.assert_array_equal(getattr(tracks, name), getattr(expected, name))


def test_masks():
    image, counts = np.ones((2, 2), dtype=bool), [0, 4]
    tracks = ts.Tracks(frame=[1, 2], masks=[image, {"size": [2, 2], "counts": counts}])
    image[:], counts[:] = False, [4]
    assert tracks.masks == [{"size": [2, 2], "counts": b"04"}] * 2


def test_large_keypoints():
    keypoints = np.zeros((2**15 + 1, 2**9, 2))
    tracks = ts.Tracks(frame=np.arange(len(keypoints)), keypoints=keypoints)
    assert not np.may_share_memory(tracks.keypoints, keypoints)


@pytest.mark.parametrize("form", SHAPES)
def test_opting_out_also_with_read_only_arrays(form):
    given = columns(form)
    for array in given.values():
        array.flags.writeable = False
    tracks, copied = ts.Tracks(**given, copy=False), ts.Tracks(**given)
    assert np.shares_memory(tracks.score, given["score"])
    if form == "keypoints":
        assert np.shares_memory(tracks.keypoints, given[form])
    options = {"radius": 1} if form == "points" else {}
    assert ts.evaluate(tracks, tracks, **options).fields == ts.evaluate(copied, copied, **options).fields


@pytest.mark.parametrize("kind", ["array", "dict", "pandas"])
def test_tables(kind):
    rows = np.array([[1, 1, 0, 0, 9, 9, 1, 1, 1], [2, 1, 0, 0, 9, 9, 1, 1, 1]], dtype=float, order="F")
    names = ["frame", "id", "left", "top", "width", "height", "score", "class", "visibility"]
    tables = {
        "array": rows,
        "dict": dict(zip(names, rows.T, strict=True)),
        "pandas": pd.DataFrame(rows, columns=names, copy=False),
    }
    pred = rows.copy()
    scorer, tracks = ts.Scorer(tables[kind]), ts.Tracks.from_table(tables[kind])
    rows[:] = 0
    assert scorer(pred)["HOTA"] == ts.evaluate(tracks, pred)["HOTA"] == 1


@pytest.mark.parametrize(("options", "matches"), [({}, 1), ({"copy": False}, 0)])
def test_a_sequence(options, matches):
    ids, matrix = np.array([1]), np.ones((1, 1))
    seq = ts.MOTSequence([ids], [ids], [matrix], **options)
    ids[:], matrix[:] = 0, 0
    assert ts.clear_metrics(seq)["CLR_TP"] == seq.gt_ids[0][0] == seq.pred_ids[0][0] == matches


def test_a_generator_that_reuses_its_buffer():
    buffer = np.empty((1, 1))
    matrices = (np.add(value, 0, out=buffer) for value in (1.0, 0.0))
    assert ts.clear_metrics(ts.MOTSequence([[1], [1]], [[1], [1]], matrices))["CLR_TP"] == 1
