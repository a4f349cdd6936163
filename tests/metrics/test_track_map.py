"""Track mAP against live TrackEval, and on cases with one cause each."""

from dataclasses import replace

import numpy as np
import pytest
from pycocotools import mask as coco
from support.oracle import TOLERANCE
from trackeval.metrics import TrackMAP

import trackscore as ts
from trackscore.tracks.api import tracks_of

ORACLE = TrackMAP({"PRINT_CONFIG": False})
BOX = [0, 0, 10, 10]


def random_tracks(rng):
    """True and predicted tracks as dicts, with rivals, tied scores, and sizes on the ends of the ranges."""
    gt, pred = [], []
    for label in rng.choice(["ant", "bee", "cow"], rng.integers(1, 8), p=[0.6, 0.3, 0.1]):
        frames = rng.integers(3) + np.sort(rng.choice(14, rng.choice([1, 3, 6, 10, 12]), replace=False))
        box = np.array([*rng.integers(4, 9, 2), *[rng.choice([20, 32, 40, 96, 100])] * 2])
        for _ in range(rng.choice([1, 1, 2])):
            boxes = {frame: box + rng.integers(2) * np.array([1, 0, 0, 0]) for frame in frames}
            gt.append({"label": label, "boxes": boxes, "crowd": rng.random() < 0.15})
        for _ in range(rng.integers(4)):
            kept = [frames[0], *frames[1:][rng.random(len(frames) - 1) < 0.9]]
            boxes = {frame: box + rng.integers(-2, 3, 4) * rng.integers(2) for frame in kept}
            guess = label if rng.random() < 0.9 else "doe"
            pred.append({"label": guess, "boxes": boxes, "score": rng.choice([0.1, 0.7, rng.random()])})
    return gt, pred


def shape(box, form):
    if form == "xywh":
        return box
    image = np.zeros((112, 112), dtype=np.uint8, order="F")
    image[box[1] : box[1] + box[3], box[0] : box[0] + box[2]] = 1
    image[box[1] : box[1] + box[0] % 3 * 4, box[0] : box[0] + 5] = 0
    return coco.encode(image)


def with_flags(tracks, flags):
    """The values are given in the order of the input's rows."""
    rows = tracks._rows
    columns = {name: np.array(values)[rows.source_line] for name, values in flags.items()}
    return tracks_of(replace(rows, flags=columns), ts.Tracks)


def our_side(tracks, form, partly_labelled):
    rows = [(-2 - at, track, *row) for at, track in enumerate(tracks) for row in track["boxes"].items()]
    side = ts.Tracks(
        frame=[frame for *_, frame, _ in rows],
        id=[row[0] for row in rows],
        label=[row[1]["label"] for row in rows],
        score=[row[1].get("score", 1) for row in rows],
        **{form: [shape(row[3], form) for row in rows]},
    )
    crowd = [row[1].get("crowd", False) for row in rows]
    return with_flags(side, {"crowd": crowd, "not-exhaustive": [partly_labelled] * len(rows)})


def their_data(gt, pred, label, form, partly_labelled):
    def score(track):
        return np.mean([track["score"]] * len(track["boxes"])) if form == "xywh" else track["score"]

    gt, pred = ([track for track in side if track["label"] == label] for side in (gt, pred))
    pred.sort(key=score, reverse=True)
    area = (lambda box: box[2] * box[3]) if form == "xywh" else coco.area
    data = {"iou_type": "bbox" if form == "xywh" else "mask", "not_exhaustively_labeled": partly_labelled}
    data |= {"gt_track_iscrowd": [track["crowd"] for track in gt], "dt_track_scores": list(map(score, pred))}
    for side, tracks in (("gt", gt), ("dt", pred)):
        shapes = [{frame: shape(box, form) for frame, box in track["boxes"].items()} for track in tracks]
        data[f"{side}_tracks"], data[f"{side}_track_ids"] = shapes, list(range(1, len(tracks) + 1))
        data[f"{side}_track_lengths"] = list(map(len, shapes))
        data[f"{side}_track_areas"] = [np.mean(list(map(area, each.values()))) for each in shapes]
    return data


def assert_equal(ours, theirs):
    expected = {name: np.where(theirs[name] == -1, np.nan, theirs[name]) for name in ORACLE.fields}
    for name, curve in (expected | {"TrackmAP": expected["AP_all"]}).items():
        np.testing.assert_allclose(ours.curves[name], curve, rtol=0, atol=TOLERANCE, err_msg=name)
        assert (ours[name] is None) == np.isnan(curve).all()
    at_two = np.array([ours["TrackAP50"], ours["TrackAP75"]], dtype=float)
    np.testing.assert_allclose(at_two, expected["AP_all"][[0, 5]], rtol=0, atol=TOLERANCE)


@pytest.mark.parametrize("form", ["xywh", "masks"])
@pytest.mark.parametrize("seed", range(8))
def test_equals_trackeval_by_sequence_combined_and_over_classes(seed, form):
    rng = np.random.default_rng(seed)
    scenes = {name: random_tracks(rng) for name in "abc"}
    sides = ({n: our_side(scene[side], form, n == "b") for n, scene in scenes.items()} for side in (0, 1))
    result = ts.evaluate(*sides, protocol="plain", metrics=["track-map"], by_class=True)
    by_class = {}
    for label, ours in result.select(class_kind="class").classes.items():
        theirs = {n: ORACLE.eval_sequence(their_data(*s, label, form, n == "b")) for n, s in scenes.items()}
        for name, sequence in ours.sequences.items():
            assert_equal(sequence, ORACLE.combine_sequences({name: theirs[name]}))
        by_class[label] = ORACLE.combine_sequences(theirs)
        assert_equal(ours, by_class[label])
    assert_equal(result.classes["class-mean"], ORACLE.combine_classes_class_averaged(by_class))


def boxes(ids, frames=None, **columns):
    return ts.Tracks(frame=frames or [1] * len(ids), id=ids, xywh=[BOX] * len(ids), **columns)


def score(gt, pred, **options):
    return ts.evaluate(gt, pred, metrics=["track-map"], **options)


def test_a_track_with_id_0_claims_its_object_like_any_other():
    assert score(boxes([1]), boxes([0, 1], score=[0.9, 0.8]))["AR_all"] == 1


def test_a_track_ranks_by_its_mean_score():
    pred = boxes([1, 1, 2, 2], [1, 2, 5, 6], score=[0.9, 0.1, 0.6, 0.6])
    assert score(boxes([1, 1], [1, 2]), pred)["TrackmAP"] == 0.5


def test_the_pooled_row_ranks_all_classes_together():
    pred = boxes([1, 2], score=[0.5, 0.9], label=["ant", "bee"])
    classes = score(boxes([1], label=["ant"]), pred, by_class=True).classes
    found = {name: each["TrackmAP"] for name, each in classes.items()}
    assert found == {"ant": 1, "bee": None, "pooled": 0.5, "class-mean": 1}


def test_a_stated_area_chooses_the_range_but_leaves_the_iou():
    result = score(with_flags(boxes([1]), {"area": [1e4]}), boxes([1], score=[1]))
    assert [result[f"AP_area_{size}"] for size in "sml"] == [None, None, 1]


def test_empty_masks_are_left_out_of_the_mean_area():
    masks = [np.ones((40, 40), dtype=bool), np.zeros((40, 40), dtype=bool)]
    both = ts.Tracks(frame=[1, 2], id=[1, 1], masks=masks, score=[1, 1])
    assert [score(both, both)[f"AP_area_{size}"] for size in "sml"] == [None, 1, None]


def test_no_predictions_need_no_scores():
    assert score(boxes([1]), boxes([]))["TrackmAP"] == 0


@pytest.mark.parametrize("scores", [None, [0.5, np.nan]])
def test_tracks_without_scores_get_a_remedy(scores):
    with pytest.raises(ts.InputError, match="Give every row a confidence"):
        score(boxes([1]), boxes([1, 2], score=scores))


def test_other_geometries_and_similarities_are_refused():
    points = ts.Tracks(frame=[1], id=[1], points=[[0, 0]], score=[1])
    with pytest.raises(ts.InputError, match=r"needs boxes or masks, but .* holds points"):
        score(points, points, radius=1)
    with pytest.raises(ts.InputError, match="Leave out --similarity and --radius"):
        score(boxes([1]), boxes([1], score=[1]), radius=1)
