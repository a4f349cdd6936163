"""One pair of animals, saved as each tool saves arrays, must be read as the same rows."""

import json

import h5py
import numpy as np
import pytest
import xarray as xr

import trackscore as ts

NODES = ["head", "thorax", "tail"]
FRAMES = 12


def walk():
    """(frames, animals, nodes, 2). The first animal is out of sight in frames 0 and 5."""
    steps = np.arange(FRAMES)[:, None, None, None] * np.array([2.0, 1])
    poses = steps + np.array([[100, 50], [400, 300]])[:, None] + np.array([[0, 0], [10, 4], [20, 8]])
    poses[[0, 5], 0] = np.nan
    return poses


POSES = walk()
POINTS = POSES[:, :, 1]
FRAME, ANIMAL = np.nonzero(~np.isnan(POINTS[..., 0]))
TRUTH = ts.Tracks(frame=FRAME, id=ANIMAL, keypoints=POSES[FRAME, ANIMAL], nodes=NODES)


def assert_walk(tracks, ids=(0, 1)):
    order = np.lexsort((tracks.points[:, 0], tracks.frame))
    assert tracks.frame.tolist() == FRAME.tolist()
    assert tracks.id[order].tolist() == [ids[animal] for animal in ANIMAL]
    np.testing.assert_allclose(tracks.points[order], POINTS[FRAME, ANIMAL], atol=1e-3)


def is_perfect(pred, gt=TRUTH, **options):
    return ts.evaluate(gt, pred, radius=5, **options)["HOTA"] == pytest.approx(1)


@pytest.mark.parametrize(
    "array", [POSES, POINTS, POSES.tolist(), np.ma.masked_equal(np.nan_to_num(POINTS), 0)]
)
def test_arrays_in_memory(array):
    assert_walk(ts.Tracks.from_array(array))


def test_an_array_stands_for_tracks():
    assert is_perfect(POSES)
    assert is_perfect(POINTS)


def test_names_scores_and_the_first_frame():
    scores = np.broadcast_to([0.25, 0.5, 0.75], POSES.shape[:3])
    tracks = ts.Tracks.from_array(POSES, ids=["f", "m"], nodes=NODES, start=7, node_scores=scores)
    assert (tracks.frame[0], tracks.id[0], tracks.nodes, tracks.score[0]) == (7, "m", tuple(NODES), 0.5)


def test_unnamed_nodes_pair_by_place_only_if_the_counts_agree():
    assert is_perfect(POSES, similarity="distance", nodes=["tail"])
    with pytest.raises(ts.InputError, match=r"has 3 nodes and .* has 2"):
        ts.evaluate(TRUTH, POSES[:, :, :2], similarity="oks")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (POSES.transpose(1, 3, 2, 0), "must be frames x animals"),
        (POSES.transpose(0, 3, 2, 1), "only one of x and y"),
        (POSES.transpose(0, 2, 1, 3), "further apart than the animals"),
        (POSES.transpose(1, 0, 2, 3), "may be the frames"),
        (POINTS.transpose(1, 0, 2), "may be the frames"),
    ],
)
def test_other_orders_of_axes_are_refused(array, cause, tmp_path):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(ts.InputError, match=cause):
        ts.read(tmp_path / "a.npy")


def test_naming_the_animals_settles_a_doubt_about_axes(tmp_path):
    huddled = POSES.transpose(0, 2, 1, 3)
    np.savez(tmp_path / "a.npz", positions=huddled, ids=list("abc"))
    assert len(ts.read(tmp_path / "a.npz")) == len(ts.Tracks.from_array(huddled, ids=list("abc"))) == 36


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"ids": ["a"]}, "each of the 2 animals"),
        ({"nodes": ["a"]}, "3 nodes, but 1 names"),
        ({"score": [1, 2]}, r"score must have shape \(12, 2\)"),
        ({"start": 0.5}, "start must be a frame number"),
    ],
)
def test_details_that_do_not_fit_are_refused(more, cause):
    with pytest.raises(ts.InputError, match=cause):
        ts.Tracks.from_array(POSES, **more)


def test_numpy_files(tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(POSES, ">f4"))
    np.savez_compressed(tmp_path / "b.npz", POSES, nodes=NODES, ids=["f", "m"], node_scores=POSES[..., 0])
    np.savez(tmp_path / "c.npz", frame=FRAME, id=ANIMAL, x=TRUTH.points[:, 0], y=TRUTH.points[:, 1])
    np.save(tmp_path / "d.npy", [[1, 7, 0, 0, 4, 8]])
    assert_walk(ts.read(tmp_path / "a.npy"))
    assert_walk(ts.read(tmp_path / "b.npz"), "fm")
    assert ts.read(tmp_path / "b.npz").nodes == tuple(NODES)
    assert_walk(ts.read(tmp_path / "c.npz"))
    assert ts.read(tmp_path / "d.npy").xywh.tolist() == [[0, 0, 4, 8]]


def test_in_a_folder_only_arrays_of_positions_are_sequences(tmp_path):
    for name in ("mon", "tue"):
        np.save(tmp_path / f"{name}.npy", POSES)
    np.save(tmp_path / "embeddings.npy", np.zeros((5, 128)))
    np.save(tmp_path / "background.npy", np.zeros((8, 8, 3), np.uint8))
    (tmp_path / "damaged.npz").write_text("no zip")
    assert is_perfect(tmp_path, {"mon": TRUTH, "tue": TRUTH}, strict=True)


def idtrackerai(folder, form, stem="trajectories", rate=30, points=POINTS):
    folder.mkdir(parents=True, exist_ok=True)
    attributes = {"frames_per_second": rate, "identities_labels": ["f", "m"]}
    if form == "npy":
        np.save(folder / f"{stem}.npy", {"trajectories": points, **attributes})
        return folder / f"{stem}.npy"
    if form == "h5":
        with h5py.File(folder / f"{stem}.h5", "w") as file:
            file.update(trajectories=points, id_probabilities=np.ones((FRAMES, 2, 1)))
            file.attrs.update(attributes)
        return folder / f"{stem}.h5"
    (folder := folder / f"{stem}_csv").mkdir()
    (folder / "attributes.json").write_text(json.dumps(attributes))
    (folder / "areas.csv").write_text("mean, median, standard_deviation\n1.0, 1.0, 0.0\n")
    table = np.column_stack([np.arange(FRAMES) / rate, points.reshape(FRAMES, -1)])
    header = "time,x1,y1,x2,y2" if table.shape[1] == 5 else "time,trajectories1,trajectories2"
    if form == "untimed":
        table, header = table[:, 1:], header[5:]
    np.savetxt(folder / "trajectories.csv", table, "%.3f", ",", header=header, comments="")
    return folder / "trajectories.csv"


@pytest.mark.parametrize(("form", "rate"), [("h5", 30), ("csv", 29.97), ("csv", 3000), ("untimed", 30)])
def test_idtrackerai_at_every_level_of_a_session(form, rate, tmp_path):
    file = idtrackerai(tmp_path / "session_tank" / "trajectories", form, rate=rate)
    for given in (file, *(folder for folder in file.parents if folder.is_relative_to(tmp_path))):
        assert_walk(ts.read(given), "fm")


def test_idtrackerai_sessions_pair_with_their_videos(tmp_path):
    idtrackerai(tmp_path / "session_mon" / "trajectories", "h5")
    idtrackerai(tmp_path / "session_tue" / "trajectories", "csv", "without_gaps")
    idtrackerai(tmp_path / "session_tue" / "trajectories", "csv", "with_gaps", points=POINTS + 99)
    assert is_perfect(tmp_path, {"mon": TRUTH, "tue": TRUTH})


def test_idtrackerai_result_beside_a_validated_one_is_refused(tmp_path):
    for stem in ("without_gaps", "validated"):
        idtrackerai(tmp_path / "trajectories", "h5", stem)
    with pytest.raises(ts.InputError, match="Give the file that you mean"):
        ts.read(tmp_path)


def test_idtrackerai_of_one_animal(tmp_path):
    assert (
        ts.read(idtrackerai(tmp_path, "csv", points=POINTS[:, 1:])).points.tolist() == POINTS[:, 1].tolist()
    )


def test_idtrackerai_rows_that_were_cut_out_keep_their_frames(tmp_path):
    file = idtrackerai(tmp_path, "csv")
    lines = file.read_text().splitlines(keepends=True)
    file.write_text("".join(lines[:1] + lines[7:]))
    assert ts.read(file).frame[0] == 6
    (file.parent / "attributes.json").unlink()
    with pytest.raises(ts.InputError, match="the frames are unknown"):
        ts.read(file)


def test_a_pickled_array_is_named_with_its_way_out(tmp_path):
    for given in (idtrackerai(tmp_path / "trajectories", "npy"), tmp_path):
        with pytest.raises(ts.InputError, match=r"holds a pickle.*idtrackerai_format"):
            ts.read(given)


def movement(ending="", rate=29.97):
    axes = ("time", "space", f"keypoint{ending}", f"individual{ending}")
    return xr.Dataset(
        {
            "position": (axes, POSES.transpose(0, 3, 2, 1)),
            "confidence": ((axes[0], *axes[2:]), np.full((FRAMES, 3, 2), 0.5)),
        },
        dict(zip(axes, (np.arange(FRAMES) / (rate or 1), ["x", "y"], NODES, ["f", "m"]), strict=True)),
        {"fps": rate, "time_unit": "seconds"} if rate else {"time_unit": "frames"},
    )


@pytest.mark.parametrize("engine", ["h5netcdf", "scipy", None])
@pytest.mark.parametrize(
    "data",
    [movement(), movement("s", None), movement().transpose().isel(space=[1, 0])],
    ids=["new", "old", "turned"],
)
def test_movement(data, engine, tmp_path):
    if engine:
        packed = {"dtype": "int16", "scale_factor": 0.5, "_FillValue": -9}
        data.to_netcdf(tmp_path / "a.nc", engine=engine, encoding={"position": packed})
    tracks = ts.read(tmp_path / "a.nc" if engine else data)
    assert_walk(tracks, "fm")
    assert tracks.nodes == tuple(NODES)
    assert ts.evaluate(TRUTH, tracks, min_node_score=0.6)["CLR_TP"] == 0


@pytest.mark.parametrize("engine", ["h5netcdf", "scipy"])
def test_parts_of_a_movement_data_set(engine, tmp_path):
    assert_walk(ts.read(movement().position.mean("keypoint", keep_attrs=True).assign_attrs(fps=29.97)), "fm")
    movement().isel(time=slice(4, None, 2)).sel(individual="m", keypoint="tail").to_netcdf(
        tmp_path / "a.nc", engine=engine
    )
    tracks = ts.read(tmp_path / "a.nc")
    assert (tracks.frame.tolist(), tracks.id[0], tracks.points[0].tolist()) == (
        [4, 6, 8, 10],
        "m",
        [428, 312],
    )


def test_movement_boxes():
    data = movement().sel(keypoint="thorax", drop=True)
    tracks = ts.read(data.assign(shape=data.position * 0 + xr.DataArray([4, 8], dims="space")))
    assert tracks.xywh[0].tolist() == [408, 300, 4, 8]


def test_movement_times_and_views_are_not_guessed():
    with pytest.raises(ts.InputError, match="do not fall on frames"):
        ts.read(movement().position)
    views = movement().expand_dims(view=["top", "side"])
    with pytest.raises(ts.InputError, match=r"ds.isel\(view=0\)"):
        ts.read(views)
    assert_walk(ts.read(views.isel(view=0)), "fm")


def trex(folder, suffix, video="tank", names=("fish0", "fish1"), scale=0.05):
    folder.mkdir(exist_ok=True)
    for animal, name in enumerate(names):
        centre, head = (np.nan_to_num(POSES[:, animal, node] * scale, nan=np.inf) for node in (1, 0))
        fields = {"frame": np.arange(FRAMES), "missing": np.isinf(centre[:, 0]), "blobid": np.arange(FRAMES)}
        centre[0] = np.where(fields["missing"][0], 1, centre[0])  # as if interpolated
        unit = " (cm)" if suffix == "csv" else ""
        for axis, letter in enumerate("XY"):
            fields |= {f"{letter}{unit}": head[:, axis], f"{letter}#wcentroid{unit}": centre[:, axis]}
        path = folder / f"{video}_{name}.{suffix}"
        if suffix == "csv":
            np.savetxt(
                path, np.column_stack(list(fields.values())), "%g", ",", header=",".join(fields), comments=""
            )
        else:
            np.savez(path, cm_per_pixel=[scale], id=[animal], **{k: np.float32(v) for k, v in fields.items()})
        np.savez(folder / f"{video}_posture_{name}.npz", frames=[0], midline_points=np.zeros((1, 5, 2)))
    return folder


def test_trex_arrays_come_in_pixels_and_without_what_is_marked_missing(tmp_path):
    trex(tmp_path / "data", "csv")
    trex(tmp_path / "data", "npz")
    assert_walk(ts.read(tmp_path))
    assert ts.evaluate(TRUTH, tmp_path, radius=5).set_aside == {"marked-missing": 1}


def test_trex_tables_stay_in_centimetres(tmp_path):
    trex(tmp_path, "csv", "mon_top", ("id0", "id1"))
    trex(tmp_path, "csv", "tue", ("Ada", "Bo"))
    gt = {"mon_top": TRUTH, "tue": TRUTH}
    assert "in centimetres" in str([each.message for each in ts.evaluate(gt, tmp_path, radius=5).warnings])
    assert is_perfect(tmp_path, gt, pred_scale=20)
    assert ts.read(tmp_path / "tue_Bo.csv").id.tolist() == ["Bo"] * FRAMES


def test_a_table_with_ids_is_not_taken_for_trex(tmp_path):
    (tmp_path / "a_1.csv").write_text("frame,id,X,Y,missing\n0,4,1,1,0\n0,5,9,9,0\n")
    assert ts.read(tmp_path)["a_1"].id.tolist() == [4, 5]
