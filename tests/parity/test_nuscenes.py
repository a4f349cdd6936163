"""The nuscenes protocol against what nuscenes-devkit 1.2.0 wrote, on real and on generated data."""

import json

import pytest
from support.devkit import assert_as_devkit
from support.drives import busy
from support.golden import golden
from support.shared import DATA, needs_shared

import trackscore as ts
from trackscore.formats.nuscenes.splits import official_splits
from trackscore.render.devkit_files import metrics_summary

MINI = DATA / "nuscenes-mini-val"


@needs_shared
@pytest.mark.parametrize(
    "run",
    ["probabilistic", "probabilistic.motmetrics-1.1.3", "generated-awkward", "generated-centerpoint-greedy"],
)
def test_mini_val(run):
    tracker, _, release = run.partition(".motmetrics-")
    options = {"metrics": f"amota:motmetrics={release}"} if release else {}
    result = ts.evaluate(MINI / "gt", MINI / "trackers" / tracker, strict=True, **options)
    summary, details = (
        json.loads((MINI / "expected" / f"{run}{end}").read_text()) for end in (".json", ".details.json")
    )
    assert_as_devkit(result, summary, details)
    assert json.loads(metrics_summary(result, {}, 0))["cfg"] == summary["cfg"]


@needs_shared
def test_the_splits():
    wanted = json.loads((MINI / "splits.json").read_text())
    assert official_splits() == {name: frozenset(scenes) for name, scenes in wanted.items()}


@pytest.mark.parametrize("seed", golden("nuscenes")["results"])
def test_generated_drives(seed, tmp_path):
    result = ts.evaluate(*busy(int(seed)).write(tmp_path))
    assert {"in-rack", "gt-in-rack", "out-of-range", "gt-no-points"} <= result.classes[
        "pooled"
    ].set_aside.keys()
    assert_as_devkit(result, **golden("nuscenes")["results"][seed])
