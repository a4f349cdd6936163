"""DeepLabCut's tables, as pandas saves them."""

import numpy as np
import pandas as pd
import pytest

import trackscore as ts

LEVELS = ["scorer", "individuals", "bodyparts", "coords"]


@pytest.fixture
def poses():
    """Two mice and a landmark. In frame 1 the first has no tail, and in frame 2 the second is absent."""
    parts = [(mouse, part) for mouse in ("m1", "m2") for part in ("nose", "tail")] + [("single", "corner")]
    columns = [("DLC_net", *part, axis) for part in parts for axis in ("x", "y", "likelihood")]
    values = np.arange(45.0).reshape(3, 15) + 0.5
    values[:, 2::3] = [0.5, 1, 0.25, 0.25, 1]
    values[1, 3:6], values[2, 6:12] = np.nan, -1
    return pd.DataFrame(values, columns=pd.MultiIndex.from_tuples(columns, names=LEVELS))


@pytest.mark.parametrize("way", ["csv", "semicolons", "h5", "memory"])
def test_predictions(poses, way, tmp_path):
    path = tmp_path / ("poses.h5" if way == "h5" else "poses.csv")
    if way == "h5":
        poses.to_hdf(path, key="df_with_missing", format="table")
    else:
        poses.to_csv(path, **({"sep": ";", "decimal": ","} if way == "semicolons" else {}))
    tracks = ts.Tracks.from_table(poses) if way == "memory" else ts.read(path)
    assert (tracks.frame.tolist(), tracks.id.tolist()) == ([0, 0, 1, 1, 2], ["m1", "m2", "m1", "m2", "m1"])
    assert (tracks.nodes, tracks.score.tolist()) == (("nose", "tail"), [0.75, 0.25, 0.5, 0.25, 0.75])
    np.testing.assert_array_equal(tracks.keypoints[2], [[15.5, 16.5], [np.nan, np.nan]])


def test_unique_body_parts_are_counted(poses):
    assert ts.evaluate(poses, poses).set_aside["unique-parts"] == 3


def test_single_animal(poses, read):
    assert read(poses.xs("m1", axis=1, level="individuals").to_csv()).id.tolist() == ["animal"] * 3


@pytest.mark.parametrize("layout", ["/", "\\", "columns"])
@pytest.mark.parametrize("suffix", [".csv", ".h5"])
def test_labelled_images(poses, layout, suffix, tmp_path):
    images = [("labeled-data", video, f"img{n:03}.png") for video, n in (("v1", 7), ("v1", 40), ("v2", 7))]
    poses.index = pd.MultiIndex.from_tuples(images) if layout == "columns" else list(map(layout.join, images))
    path = tmp_path / f"CollectedData_me{suffix}"
    poses.to_csv(path) if suffix == ".csv" else poses.to_hdf(path, key="df")
    assert {name: each.frame.tolist() for name, each in ts.read(path).items()} == {
        "v1": [7, 7, 40, 40],
        "v2": [7],
    }


def test_the_folders_of_a_project(poses, write, tmp_path):
    labelled = poses.set_axis([f"labeled-data/v1/img{n}.png" for n in range(3)])
    write("labeled-data/v1/CollectedData_me.csv", labelled.to_csv())
    output = write("videos/v1DLC_resnet50_miceMay1shuffle1_500_el.csv", poses.to_csv())
    poses.to_hdf(output.with_suffix(".h5"), key="df")
    result = ts.evaluate(tmp_path / "labeled-data", tmp_path / "videos")
    assert (list(result.sequences), result["HOTA"]) == (["v1"], 1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-12], "line 7: the row has 1. columns, but the headings have 16"),
        (lambda text: text.replace("15.5", "oops"), r"line 6: coordinate \(column 2\) must be a number"),
        (lambda text: text.replace("m2", "m1"), "two columns give x of 'nose' of 'm1'"),
        (lambda text: text.replace("\n0,", "\nleft.png,"), "line 5: an image's name must end in its frame"),
        (lambda text: text.replace("coords", "axes"), "needs rows that start with bodyparts and coords"),
    ],
)
def test_refusals(poses, read, spoil, message):
    with pytest.raises(ts.InputError, match=message):
        read(spoil(poses.to_csv(lineterminator="\n")))


def test_another_hdf_file(table, tmp_path, read):
    table.to_hdf(tmp_path / "boxes.h5", key="df")
    with pytest.raises(ts.InputError, match="not a DeepLabCut table"):
        ts.read(tmp_path / "boxes.h5")
    with pytest.raises(ts.InputError, match="cannot be read as a DeepLabCut table"):
        read("words", "words.h5")
