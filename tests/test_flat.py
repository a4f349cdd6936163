import re

import pytest
from support.results import EVERY_BOX_FAMILY, classed_sides

import trackscore as ts

AWKWARD = ["a b", "a_b", "a/b", "A_b", "..", "&", "HOTA", "pooled", "class-mean", "猫", "x" * 300, "x" * 301]


def awkward():
    count = len(AWKWARD)
    gt = ts.Tracks(
        frame=[1] * count, id=range(count), xywh=[[0, 0, 9, 9]] * count, label=AWKWARD, score=[1] * count
    )
    return ts.evaluate(
        gt, {"ours (v2)": gt, "ours: v2": gt}, by_class=True, metrics="hota,local:horizon=1.5s", fps=2
    )


def test_keys_name_only_what_there_are_several_of():
    gt, pred = classed_sides()
    one = ts.evaluate(gt, pred, by_class=True)
    flat = one.flat("val/")
    assert flat["val/HOTA"] == one.classes["pooled"]["HOTA"]
    assert flat["val/traffic_light/HOTA_0"] == one.classes["traffic light"]["HOTA(0)"]
    assert flat["val/class-mean/IDF1"] == one.classes["class-mean"]["IDF1"]
    assert ts.evaluate(gt, {"a": pred, "b": gt}).flat()["b/MOTA"] == 1
    assert one.select(label="car", sequence="yard").flat()["Frames"] == 10


def test_every_defined_value_is_a_plain_number():
    result = ts.evaluate(*classed_sides(), metrics=EVERY_BOX_FAMILY)
    defined = [value for value in result.fields.values() if value is not None]
    assert list(result.flat().values()) == defined != list(result.fields.values())
    assert {type(value) for value in defined} == {int, float}


def test_no_names_collide():
    result = awkward()
    flat = result.flat("val/")
    rows = 2 * (len(AWKWARD) + 2)
    assert len({key.casefold() for key in flat}) == rows * len(
        result.trackers["ours: v2"].classes["a b"].fields
    )
    assert all(re.fullmatch(r"[\w-]+(/[\w-]+)+", key) for key in flat)


def test_mlflow_stores_them_all(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_DISABLE_TELEMETRY", "true")
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    from mlflow import MlflowClient
    from mlflow.entities import Metric
    from mlflow.exceptions import MlflowException

    client = MlflowClient(tmp_path.as_uri())
    run = client.create_run(client.create_experiment("tracking")).info.run_id
    with pytest.raises(MlflowException, match=r"HOTA\(0\)"):
        client.log_metric(run, "HOTA(0)", 1)
    flat = awkward().flat("val/") | ts.evaluate(*classed_sides(), metrics=EVERY_BOX_FAMILY).flat("test/")
    client.log_batch(run, [Metric(key, value, 0, 0) for key, value in flat.items()])
    assert client.get_run(run).data.metrics == flat
