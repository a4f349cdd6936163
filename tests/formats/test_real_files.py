"""Other people's files, as they were published."""

import pandas as pd
import pytest
from support.shared import DATA, needs_shared, tud_files

import trackscore as ts


@pytest.mark.parametrize("options", [{}, {"header": False}, {"sep": " "}, {"sep": ";", "decimal": ","}])
def test_saved_again_by_pandas(options, tmp_path):
    files = tud_files("TUD-Stadtmitte")
    for file in files:
        pd.read_csv(file, header=None).to_csv(tmp_path / file.name, **options)
    assert ts.evaluate(*(tmp_path / file.name for file in files))["HOTA"] == ts.evaluate(*files)["HOTA"]


@needs_shared
def test_cvat_counts_frames_from_0():
    folder = DATA / "cvat" / "aicity-s03-c010"
    files = folder / "annotations.xml", folder / "trackers" / "mtsc_tc_mask_rcnn.txt"
    assert ts.evaluate(*files).fields == ts.evaluate(*files, pred_frame_offset=-1).fields
    result = ts.evaluate(*files, pred_frame_offset=0)
    assert [warning.code for warning in result.warnings] == ["frame-offset"]
    assert "--pred-frame-offset -1" in result.warnings[0].message


@needs_shared
def test_visdrone_result():
    assert len(ts.read(DATA / "format-fixtures/visdrone-result-only/uav0000370_00001_v.txt")) == 867


@needs_shared
def test_dancetrack_result_with_repeated_ids():
    folder = DATA / "broken" / "dancetrack-duplicate-ids"
    with pytest.raises(ts.InputError, match="lines 1 and 3614: id '0' is on two boxes in frame 1"):
        ts.evaluate(folder, folder)
    assert ts.evaluate(folder, folder, duplicates="keep-best")["Dets"] == 7810 - 11
