"""J&F: TrackEval's at the edges, and the invariants that the families of boxes are held to."""

import numpy as np
import pytest
import trackeval
from support.benchmark_files import label_images, write_images
from support.benchmark_oracle import assert_benchmark_parity
from support.drop_in import assert_same_results, in_place, script
from support.oracle import assert_same_fields
from support.scenes import walking_scene

import trackscore as ts
from trackscore.compat import trackeval as drop_in

GT, PRED = (label_images(np.random.default_rng(seed), 6, 4, 0) for seed in (0, 1))


def tracks(images, rename=lambda track: track, shift=0):
    rows = [(frame, track) for frame, image in enumerate(images) for track in np.unique(image)[1:].tolist()]
    return ts.Tracks(
        frame=[frame + shift for frame, _ in rows],
        id=[rename(track) for _, track in rows],
        masks=[images[frame] == track for frame, track in rows],
    )


def score(gt, pred, **options):
    fields = ts.evaluate(gt, pred, metrics="jf", **options).fields
    return {name: value for name, value in fields.items() if name[0] in "JF" and name != "Frames"}


def noise(root, frames, shape):
    """Specks touch every edge of the image."""
    rng = np.random.default_rng(frames)
    for side in ("gt", "pred"):
        values = rng.choice([1, 2, 255], (frames, *shape))
        write_images(
            root / side / "video", values * (rng.random(values.shape) < (0.3 if shape[0] < 99 else 0.02))
        )
    return root / "gt", root / "pred"


@pytest.mark.parametrize(("frames", "shape"), [(1, (9, 7)), (3, (1, 30)), (5, (150, 200)), (255, (4, 4))])
def test_noise_against_trackeval(tmp_path, frames, shape):
    folders = noise(tmp_path, frames, shape)
    assert_benchmark_parity(ts.evaluate(*folders), "davis", *folders)


@pytest.mark.parametrize("frames", [256, 300])
def test_the_drop_in_keeps_trackevals_wrapped_quarters(tmp_path, frames):
    config = in_place(*noise(tmp_path, frames, (4, 4)))
    ours, theirs = (
        script(each, "DAVIS", config, ["JAndF"], tmp_path / "out")[0] for each in (drop_in, trackeval)
    )
    assert_same_results(ours, theirs)


@pytest.mark.parametrize(
    ("frames", "found", "decay"), [(256, 128, 1), (300, 250, 50 / 76), (1000, 800, 200 / 251)]
)
def test_decay_in_long_sequences(frames, found, decay):
    """The last quarter starts at the last frame of the third."""
    images = np.zeros((frames, 4, 4), dtype=int)
    images[:, 1:3, 1:3] = 1
    fields = score(tracks(images), tracks(images[:found]))
    assert fields["J-Decay"] == fields["F-Decay"] == pytest.approx(decay)


def test_perfect_input():
    fields = score(tracks(GT), tracks(GT))
    assert fields == {name: int("Decay" not in name) for name in fields}


def test_without_predictions_only_frames_that_lack_the_object_score(tmp_path):
    folders = write_images(tmp_path / "gt", GT), write_images(tmp_path / "pred", 0 * GT)
    absent = np.mean([[track not in image for image in GT] for track in range(1, 5)])
    assert score(*folders)["J&F"] == pytest.approx(absent)


def test_renamed_ids_and_shifted_frames():
    moved = (tracks(images, lambda track: 10**15 - 7 * track, 10**12) for images in (GT, PRED))
    assert_same_fields(score(*moved), score(tracks(GT), tracks(PRED)))


def test_exchanged_sides_with_as_many_tracks():
    assert_same_fields(score(tracks(PRED), tracks(GT)), score(tracks(GT), tracks(PRED)))


def test_named_identities_are_not_paired_afresh():
    swapped = tracks(GT, lambda track: 5 - track)
    assert score(tracks(GT), swapped, identities="named")["J&F"] < 0.2
    assert score(tracks(GT), tracks(GT), identities="named")["J&F"] == score(tracks(GT), swapped)["J&F"] == 1


def test_global_identities(tmp_path):
    for name in ("a", "b"):
        write_images(tmp_path / name, np.where(GT == 4, 255, GT))
    assert score(tmp_path, tmp_path, identities="global")["J&F"] == 1


def test_boxes_are_refused():
    with pytest.raises(ts.InputError, match="jf needs masks"):
        score(*walking_scene(0).tracks())
