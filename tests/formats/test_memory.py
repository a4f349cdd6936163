"""Data frames, arrays and per-frame detections, and 64-bit ids on every path."""

from types import SimpleNamespace

import motmetrics
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import supervision as sv
from support.shared import tud_files

import trackscore as ts

TABLES = {
    "pandas": lambda t: t,
    "pandas index": lambda t: t.set_index(["frame", "id"]),
    "pandas nullable": lambda t: t.convert_dtypes(),
    "pandas text": lambda t: t.astype(str),
    "pandas unnamed": lambda t: pd.DataFrame(t.to_numpy()),
    "Polars": pl.from_pandas,
    "Polars lazy": lambda t: pl.from_pandas(t).lazy(),
    "Arrow": pa.Table.from_pandas,
    "dict": lambda t: t.to_dict("list"),
    "records": lambda t: t.to_dict("records"),
    "structured array": lambda t: t.to_records(),
    "array": lambda t: t.to_numpy(),
    "lists": lambda t: t.to_numpy().tolist(),
}


class Tensor:
    """Like torch's, it yields its values only once it is off the GPU."""

    def __init__(self, values, on_gpu=True):
        self.values, self.on_gpu = np.array(values, dtype=np.float32), on_gpu

    def cpu(self):
        return Tensor(self.values, on_gpu=False)

    def __array__(self, dtype=None, copy=None):
        if self.on_gpu:
            raise TypeError("Use Tensor.cpu() first.")
        return self.values


def detections(table):
    for _, rows in table.groupby("frame"):
        corners = rows[["left", "top", "width", "height"]].to_numpy(copy=True)
        corners[:, 2:] += corners[:, :2]
        yield sv.Detections(corners, confidence=rows["score"].to_numpy(), tracker_id=rows["id"].to_numpy())


@pytest.mark.parametrize("kind", TABLES)
def test_table(kind, table, is_clean):
    assert is_clean(ts.Tracks.from_table(TABLES[kind](table)))


def test_supervision(table, is_clean):
    assert is_clean(ts.Tracks.from_frames([*detections(table), sv.Detections.empty(), None]))


@pytest.mark.parametrize(("sink", "name"), [(sv.CSVSink, "out.csv"), (sv.JSONSink, "out.json")])
def test_supervision_sinks(sink, name, table, tmp_path, is_clean):
    with sink(str(tmp_path / name)) as opened:
        for frame, each in enumerate(detections(table), start=1):
            opened.append(each, {"frame_index": frame})
    assert is_clean(ts.read(tmp_path / name))


def test_ultralytics_results():
    def result(ids):
        boxes = SimpleNamespace(xyxy=Tensor([[0, 0, 4, 8]]), id=ids, conf=Tensor([0.5]), cls=Tensor([2]))
        return SimpleNamespace(boxes=boxes)

    tracks = ts.Tracks.from_frames([result(None), [result(Tensor([7]))]])
    assert (tracks.frame.tolist(), tracks.id.tolist(), tracks.label.tolist()) == ([1, 2], [-1, 7], [2, 2])


def test_motmetrics_frames_score_as_their_files():
    files = tud_files("TUD-Stadtmitte")
    assert ts.evaluate(*map(motmetrics.io.loadtxt, files))["HOTA"] == pytest.approx(
        ts.evaluate(*files)["HOTA"]
    )


@pytest.mark.parametrize("large", [2**53 + 1, 2**63 - 2, 2**64 - 3])
@pytest.mark.parametrize("last", [3, None])
def test_large_ids_lose_nothing(large, last, read, write, tmp_path):
    ids, box = (
        [large, large + 1, last],
        {"frame": [1] * 3, "x": [0.5] * 3, "y": [0] * 3, "w": [4] * 3, "h": [8] * 3},
    )
    plain = [each or -1 for each in ids]
    frame = pl.DataFrame(box | {"id": pl.Series(ids, dtype=pl.UInt64)})
    frame.write_parquet(tmp_path / "ids.parquet")
    nullable = pd.Series(ids, dtype="UInt64")
    write("labels/v_1.txt", "".join(f"0 0.5 0.5 0.1 0.1 {each or ''}\n" for each in ids))
    paths = {
        "text": read("".join(f"1,{each},0.5,0,4,8\n" for each in plain)),
        "text with points": read("".join(f"1,{each}.0,0.5,0,4,8\n" for each in plain)),
        "csv": read(frame.write_csv()),
        "json": read(frame.write_ndjson(), "ids.jsonl"),
        "parquet": ts.read(tmp_path / "ids.parquet"),
        "labels": ts.read(tmp_path / "labels", image_size="9x9"),
        "Polars": ts.Tracks.from_table(frame),
        "Arrow": ts.Tracks.from_table(frame.to_arrow()),
        "pandas": ts.Tracks.from_table(pd.DataFrame(box | {"id": nullable})),
        "records": ts.Tracks.from_table(frame.to_dicts()),
        "rows": ts.Tracks.from_table([[1, each, 0.5, 0, 4, 8] for each in plain]),
        "frames": ts.Tracks.from_frames([SimpleNamespace(xyxy=np.ones((3, 4)), tracker_id=plain)]),
        "written": read(ts.Tracks.from_table(frame).to_mot()),
    }
    found = {path: list(map(int, tracks.id)) for path, tracks in paths.items()}
    assert found == dict.fromkeys(paths, plain)
