"""The options, applied to one input as it is converted."""

import pytest
from support.shared import CASES

import trackscore as ts


@pytest.mark.parametrize("options", [{"frames": "3-"}, {"region": "0,0,1000,900"}])
def test_a_filter_keeps_the_ignore_regions(tmp_path, options):
    gt, pred = (CASES / "field" / "detrac-xml" / name for name in ("MVI_90001.xml", "pred.txt"))
    ts.convert(gt, tmp_path / "gt.csv", **options)
    converted = ts.evaluate(tmp_path / "gt.csv", pred, protocol="detrac", **options)
    original = ts.evaluate(gt, pred, **options)
    assert [converted[name] for name in ("HOTA", "FP", "FN")] == [
        original[name] for name in ("HOTA", "FP", "FN")
    ]
