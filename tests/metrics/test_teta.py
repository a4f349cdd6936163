import json

import numpy as np
import pytest
from support.golden import golden, golden_scene
from support.json_benchmarks import bdd_frames, tao_pair, write_pair
from support.shared import DATA, needs_shared
from support.teta_oracle import teta_counts

import trackscore as ts

GOLDEN = golden("teta")
CASES = [case for case in GOLDEN["results"] if case != "TUD-combined"]
MODES = ("exhaustive", "federated")
BDD = DATA / "bdd100k"


def rows_of(case):
    """Frame, id, box and class."""
    if given := GOLDEN["extra_inputs"].get(case):
        return [np.array(given[side], dtype=float) for side in ("gt", "pred")]
    scene = golden_scene(case)
    return scene.gt[:, :7], scene.pred[:, :7]


def tracks(rows):
    return ts.Tracks(frame=rows[:, 0], id=rows[:, 1], xywh=rows[:, 2:6], label=rows[:, 6])


def as_tao(folder, videos, frequencies=None):
    """The two files of videos given as their two sides' rows. Every frame from 1 to 200 is an image."""
    truth = {"videos": [], "images": [], "annotations": [], "tracks": []}
    truth["categories"] = [{"id": number, "name": str(number)} for number in range(1, 6)]
    for category, frequency in zip(truth["categories"], frequencies or "", strict=False):
        category["frequency"] = frequency
    results = []
    for video, (name, sides) in enumerate(videos.items(), 1):
        truth["videos"].append(
            {"id": video, "name": name, "neg_category_ids": [], "not_exhaustive_category_ids": []}
        )
        truth["images"] += [
            {"id": 1000 * video + n, "video_id": video, "frame_index": n} for n in range(1, 201)
        ]
        for rows, annotations in zip(sides, (truth["annotations"], results), strict=True):
            annotations += [
                {
                    "image_id": 1000 * video + int(frame),
                    "video_id": video,
                    "track_id": 1000 * video + int(track),
                }
                | {"bbox": box, "category_id": int(label), "score": 1 / (1 + at)}
                for at, (frame, track, *box, label) in enumerate(rows.tolist())
            ]
    for name, document in (("gt.json", truth), ("pred.json", results)):
        (folder / name).write_text(json.dumps(document))
    return folder / "gt.json", folder / "pred.json"


def scored(mode, videos, folder):
    if mode == "federated":
        return ts.evaluate(*as_tao(folder, videos), metrics="teta")
    gt, pred = ({name: tracks(sides[side]) for name, sides in videos.items()} for side in (0, 1))
    return ts.evaluate(gt, pred, protocol="plain", by_class=True, metrics="teta")


def assert_scores(result, expected):
    for name, value in expected.items():
        ours = "TETA_LocA" if name == "LocA" else name
        if name == "per_alpha":
            assert_scores(result, value)
        else:
            found = result.curves[ours] if np.ndim(value) else result[ours]
            assert found == pytest.approx(np.array(value), abs=1e-12), name


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("case", [*CASES, "TUD-combined"])
def test_the_reference_values(case, mode, tmp_path):
    names = CASES[:2] if case == "TUD-combined" else [case]
    result, expected = (
        scored(mode, {name: rows_of(name) for name in names}, tmp_path),
        GOLDEN["results"][case][mode],
    )
    for label, fields in expected["per_class"].items():
        assert_scores(result.classes[label], fields)
    if len(expected["per_class"]) > 1:
        assert_scores(result.classes["class-mean"], expected["class_average"])


def tied_rows(random, n_tracks, changing):
    """Boxes on a coarse grid, so that many overlaps are equal."""
    usual = random.integers(1, 5, n_tracks)

    def label(track):
        return random.integers(1, 6) if random.random() < changing else usual[track]

    return np.array(
        [
            [frame, track + 1, *random.integers([8, 2]) * 2, 6, 8, label(track)]
            for frame in range(1, 9)
            for track in random.permutation(n_tracks)
            if random.random() < 0.6
        ],
        dtype=float,
    )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(25))
def test_tied_scenes_equal_the_definition(seed, mode, tmp_path):
    random = np.random.default_rng(seed)
    videos = {
        name: (tied_rows(random, 2 + seed % 11, 0), tied_rows(random, 2 + seed % 7, 0.3)) for name in "ab"
    }
    classes = np.unique(np.concatenate([gt[:, 6] for gt, _ in videos.values()])).astype(int)
    result = scored(mode, videos, tmp_path)
    expected = [teta_counts(*sides, classes, mode == "exhaustive") for sides in videos.values()]
    for label in classes:
        a, b = ({name: np.array(value) for name, value in each[label].items()} for each in expected)
        both = {name: a[name] + b[name] for name in a}
        both["AssocA"] = (a["AssocA"] * a["Loc_TP"] + b["AssocA"] * b["Loc_TP"]) / np.maximum(
            1, both["Loc_TP"]
        )
        assert_scores(result.classes[str(label)], both)


def test_false_labels_can_be_added_and_the_choice_is_signed():
    sides = [tracks(rows) for rows in rows_of("lost_class")]
    official, added = (
        ts.evaluate(*sides, by_class=True, metrics=each) for each in ("teta", "teta:cls_fp=added")
    )
    assert [each.classes["2"].curves["Cls_FP"][0] for each in (official, added)] == [2, 4]
    assert "cls_fp=overwritten" in official.signature
    assert "cls_fp=added" in added.signature


def test_frames_without_ground_truth_can_count():
    sides = [tracks(rows) for rows in rows_of("overhang")]
    assert ts.evaluate(*sides, metrics="teta")["TETA"] == 1
    assert ts.evaluate(*sides, metrics="teta:empty_frames=kept")["AssocA"] < 1


def test_a_wrong_parameter_is_refused():
    with pytest.raises(ts.InputError, match="labels of teta must be exhaustive or federated"):
        ts.evaluate(*map(tracks, rows_of("swap")), metrics="teta:labels=some")


def test_both_localisation_accuracies_stand_in_one_result():
    result = ts.evaluate(*map(tracks, rows_of("TUD-Campus")), metrics="hota,teta")
    assert result["LocA"] == ts.evaluate(*map(tracks, rows_of("TUD-Campus")))["LocA"] != result["TETA_LocA"]


def vocabulary_videos():
    random = np.random.default_rng(3)
    return {name: (tied_rows(random, 4, 0), tied_rows(random, 5, 0.3)) for name in "abc"}


def test_base_and_novel_are_means_over_their_classes(tmp_path):
    files = as_tao(tmp_path, vocabulary_videos(), "frcrr")
    result = ts.evaluate(*files, metrics="teta")
    for group, members in (("base", "13"), ("novel", "24")):
        assert result.classes[group]["TETA"] == pytest.approx(
            np.mean([result.classes[n]["TETA"] for n in members])
        )
    assert "novel" not in ts.evaluate(*files).classes


def test_shards_merge_with_their_groups(tmp_path):
    files = as_tao(tmp_path, vocabulary_videos(), "frcrr")
    shards = [ts.evaluate(*files, metrics="teta", sequences=names).to_json() for names in (["a"], ["b", "c"])]
    merged, whole = (
        ts.merge([ts.Result.from_json(each) for each in shards]),
        ts.evaluate(*files, metrics="teta"),
    )
    assert list(merged.classes) == list(whole.classes)
    for label in whole.classes:
        assert merged.classes[label].fields == pytest.approx(whole.classes[label].fields, abs=1e-12)


def test_the_other_metrics_of_tao_are_unchanged_beside_it(tmp_path):
    files = as_tao(tmp_path, vocabulary_videos())
    alone, beside = ts.evaluate(*files), ts.evaluate(*files, metrics="hota,clear,identity,track-map,teta")
    for label, row in alone.classes.items():
        assert row.fields.items() <= beside.classes[label].fields.items()


def test_tao_s_cap_on_an_image_does_not_apply(tmp_path):
    gt = np.array([[1, 1, 0, 0, 9, 9, 1]], dtype=float)
    pred = np.array([[1, n, 0 if n == 301 else 50, 0, 9, 9, 1] for n in range(1, 302)], dtype=float)
    result = ts.evaluate(*as_tao(tmp_path, {"a": (gt, pred)}), metrics="hota,teta")
    assert (result["HOTA"], result["TETA"]) == (0, 1)


@needs_shared
@pytest.mark.parametrize(
    ("variant", "options"),
    [
        (None, {"protocol": "bdd100k-teta"}),
        ("additive_cls_fp", {"protocol": "bdd100k-teta", "metrics": "teta:cls_fp=added"}),
        ("trackeval_boxes_and_distractors", {"metrics": "teta"}),
    ],
)
def test_bdd100k_s_official_values(variant, options):
    expected = json.loads((BDD / "expected-teta.json").read_text())
    result = ts.evaluate(BDD / "gt", BDD / "trackers" / "qdtrack", **options)
    ours = {"AVERAGE": "class-mean", "OVERALL": "pooled"} | {
        name: name.upper() for name in ("human", "vehicle", "bike")
    }
    for name, fields in (expected["variants"][variant] if variant else expected)["combined"].items():
        assert_scores(result.classes[ours.get(name, name)], fields)


@pytest.mark.parametrize("mode", ["federated", "bdd100k"])
def test_a_chosen_class_keeps_the_score_that_it_has_among_all(mode, tmp_path):
    rng = np.random.default_rng(0)
    sides = tao_pair(rng) if mode == "federated" else (bdd_frames(rng, "a", each) for each in (True, False))
    gt, pred = write_pair(tmp_path, *sides)
    whole = ts.evaluate(gt, pred, metrics="teta")
    labels = ["car", "rider"] if mode == "bdd100k" else list(whole.classes)[:3]
    assert any(whole.classes[label]["Cls_FN"] for label in labels)
    for label in labels:
        chosen = ts.evaluate(gt, pred, metrics="teta", classes=[label])
        assert (chosen["TETA"], chosen["Cls_FP"]) == (
            whole.classes[label]["TETA"],
            whole.classes[label]["Cls_FP"],
        )


def test_the_notes_name_the_protocol_of_bdd100k_s_published_teta(tmp_path):
    rng = np.random.default_rng(0)
    sides = write_pair(tmp_path, *(bdd_frames(rng, "a", each) for each in (True, False)))
    [note] = ts.evaluate(*sides, metrics="teta").protocol["notes"]
    assert note == "This TETA is not the published one, which --protocol bdd100k-teta gives."
    assert "notes" not in ts.evaluate(*sides, protocol="bdd100k-teta").protocol


def test_classes_that_are_not_told_apart_draw_a_warning():
    sides = [tracks(rows) for rows in rows_of("classes")]
    codes = [
        {each.code for each in ts.evaluate(*sides, **options).warnings} & {"classes-not-judged"}
        for options in ({"metrics": "teta"}, {"metrics": "teta", "by_class": True}, {})
    ]
    assert codes == [{"classes-not-judged"}, set(), set()]


def test_bdd100k_s_ignored_labels_count_but_its_crowds_do_not(tmp_path):
    def label(number, **attributes):
        box = {"x1": 20 * number, "y1": 0, "x2": 20 * number + 9, "y2": 9}
        return {"id": number, "category": "car", "box2d": box, "attributes": attributes}

    truth = [label(1), label(2, ignored=True), label(3, crowd=True), label(4, crowd=True, ignored=True)]
    for name, labels in (("gt", truth), ("pred", truth[:1])):
        (tmp_path / f"{name}.json").write_text(
            json.dumps([{"videoName": "v", "frameIndex": 0, "labels": labels}])
        )
    results = (
        ts.evaluate(tmp_path / "gt.json", tmp_path / "pred.json", protocol=each)
        for each in ("bdd100k", "bdd100k-teta")
    )
    assert [each.classes["car"]["GT_Dets"] for each in results] == [1, 2]
