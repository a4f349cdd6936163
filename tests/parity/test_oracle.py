"""The comparison that every parity test rests on must be able to fail."""

import numpy as np
import pytest
from support import oracle
from support.scenes import grid_scene

import trackscore as ts


@pytest.mark.parametrize("ours", [{"HOTA": 0.5}, {"HOTA": [0.5, 0.5 + 2e-9]}, {"HOTA": [0.5, np.nan]}, {}])
def test_a_small_difference_is_caught(ours):
    with pytest.raises(AssertionError, match="HOTA"):
        oracle.assert_same_fields(ours, {"HOTA": np.array([0.5, 0.5])})


def test_the_wrong_protocol_is_caught(tmp_path):
    files = grid_scene(0, objects=10, distractors=True).write(tmp_path)
    with pytest.raises(AssertionError, match="'Dets'"):
        oracle.assert_parity(ts.evaluate(*files, protocol="mot17"), oracle.score_files(*files, "mot20"))
