"""DeepLabCut appends its scorer's name to the video's."""

import pandas as pd
import pytest

import trackscore as ts


@pytest.mark.parametrize("suffixes", [[".csv"], [".h5"], [".csv", ".h5"]])
@pytest.mark.parametrize(
    ("scorer", "ending"),
    [
        ("superanimal_quadruped_hrnet_w32_fasterrcnn_resnet50_fpn_v2", "_{}"),
        ("superanimal_topviewmouse_snapshot-hrnet_w32-004_snapshot-fasterrcnn-004", "_{}_filtered"),
        ("DLC_snapshot-200000", "{}"),
        ("DLC_fmpose3d_animals", "_{}"),
        ("DLC_ma_supertopview5k", "{}_el"),
        ("our (own) model", "_{}"),
    ],
)
def test_files_pair_with_their_videos(scorer, ending, suffixes, tmp_path):
    columns = pd.MultiIndex.from_product(
        [[scorer], ["nose"], ["x", "y"]], names=["scorer", "bodyparts", "coords"]
    )
    gt = {}
    for video, x in (("day_1", 0.0), ("day_10", 500.0)):
        gt[video] = table = pd.DataFrame([[x, 1.0], [x, 2.0]], columns=columns)
        stem = video + ending.format(scorer)
        if ".csv" in suffixes:
            table.to_csv(tmp_path / f"{stem}.csv")
        if ".h5" in suffixes:
            table.to_hdf(tmp_path / f"{stem}.h5", key="df_with_missing", format="table")
    assert ts.evaluate(gt, tmp_path)["HOTA"] == 1
