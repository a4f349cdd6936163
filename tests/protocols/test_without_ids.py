"""A side without ids serves for the metrics that need none."""

import pytest
from support.small import codes, tracks

import trackscore as ts

ROWS = [(frame, lane, 100 * lane) for frame in range(1, 9) for lane in range(3)]
WITH, WITHOUT = tracks(*ROWS), tracks(*((frame, -1, left) for frame, _, left in ROWS))
FEWER = tracks(*ROWS[:-1])


@pytest.mark.parametrize(
    ("metrics", "field"),
    [("detection", "Det_Recall"), ("ospa:c=0.5:p=1", "OSPA"), ("gospa:c=0.5:p=1", "GOSPA")],
)
def test_the_score_is_that_with_ids(metrics, field):
    result = ts.evaluate(WITHOUT, FEWER, metrics=metrics)
    assert result[field] == ts.evaluate(WITH, FEWER, metrics=metrics)[field]
    assert 0 < result[field] < 1
    assert (result["GT_IDs"], result["IDs"], codes(result)) == (0, 3, [])


def test_raw_detections_can_be_scored():
    result = ts.evaluate(WITH, WITHOUT, metrics="detection")
    assert (result["Det_TP"], codes(result)) == (24, [])


@pytest.mark.parametrize(
    "options", [{}, {"metrics": "detection,hota"}, {"metrics": "detection", "identities": "named"}]
)
def test_other_metrics_say_what_the_ground_truth_lacks(options):
    with pytest.raises(ts.InputError, match=r"no row of the ground truth has an id.*--metrics detection"):
        ts.evaluate(WITHOUT, WITH, **options)
