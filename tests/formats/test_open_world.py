"""What BURST's and RobMOTS's readers refuse, and what the command shows of the open world."""

import json

import numpy as np
import pytest
from support.command import trackscore
from support.json_benchmarks import write_pair
from support.open_world import burst_pair, open_world_pair, write_robmots

import trackscore as ts


def first_mask(sequence):
    return next(mask for masks in sequence["segmentations"] for mask in masks.values())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda each: each["segmentations"].pop(), r'sequence number 1: "segmentations" has 11 entries'),
        (
            lambda each: each["annotated_image_paths"].__setitem__(0, "cover.jpg"),
            "must end in its frame's number",
        ),
        (
            lambda each: each["segmentations"].__setitem__(0, []),
            "sequence number 1, frame number 1: this must be",
        ),
        (
            lambda each: each["segmentations"][0].update({"9": "abc"}),
            "frame0001.jpg, track 9: expected an object",
        ),
        (
            lambda each: first_mask(each).pop("rle"),
            r'val-LaSOT-clip0, frame0001.jpg, track \d+: "rle" must be text',
        ),
        (lambda each: first_mask(each).update(rle="11"), "mask number 1: a mask's counts must add up"),
        (lambda each: first_mask(each).update(category_id=[1]), "a category's id must be a whole number"),
        (lambda each: each.pop("dataset"), '"dataset" must be'),
    ],
)
def test_damaged_burst_results_are_refused(tmp_path, damage, message):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    damage(pred["sequences"][0])
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(*write_pair(tmp_path, gt, pred))


def test_burst_results_of_other_videos_are_refused(tmp_path):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    with pytest.raises(ts.InputError, match="its \"split\" is 'test', but the ground truth's is 'val'"):
        ts.evaluate(*write_pair(tmp_path, gt, pred | {"split": "test"}))
    others = [each | {"dataset": "BDD"} for each in pred["sequences"]]
    with pytest.raises(ts.InputError, match="the ground truth has no val-BDD-clip0, nor any other"):
        ts.evaluate(*write_pair(tmp_path, gt, {"sequences": others}))


def test_burst_s_sides_the_wrong_way_round_are_refused(tmp_path):
    gt, pred = write_pair(tmp_path, *burst_pair(np.random.default_rng(0), whole=True))
    with pytest.raises(ts.InputError, match="Check that the ground truth is given first"):
        ts.evaluate(pred, gt)


def test_burst_results_for_more_videos_are_named(tmp_path):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    expected = ts.evaluate(*write_pair(tmp_path, gt, pred))
    pred["sequences"].append(pred["sequences"][0] | {"seq_name": "extra"})
    result = ts.evaluate(*write_pair(tmp_path, gt, pred))
    assert result.classes["pooled"].fields == expected.classes["pooled"].fields
    assert [each.code for each in result.warnings if "val-LaSOT-extra" in each.message] == [
        "unpaired-prediction"
    ]


def test_a_video_that_burst_s_results_lack_is_missed_with_a_warning_unless_it_is_skipped(tmp_path):
    sides = write_pair(tmp_path, *burst_pair(np.random.default_rng(0)))
    official, skipping = ts.evaluate(*sides), ts.evaluate(*sides, missing="skip")
    assert [len(each.sequences) for each in (official, skipping)] == [4, 3]
    assert ("empty-prediction", "val-LaSOT-clip1") in {
        (each.code, each.sequence) for each in official.warnings
    }


def test_burst_s_category_ids_may_have_a_point(tmp_path):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    expected = ts.evaluate(*write_pair(tmp_path, gt, pred))
    for each in pred["sequences"]:
        each["track_category_ids"] = {track: float(n) for track, n in each["track_category_ids"].items()}
    assert ts.evaluate(*write_pair(tmp_path, gt, pred)).flat() == expected.flat()


def test_burst_is_recognised_with_its_masks_first(tmp_path):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    expected = ts.evaluate(*write_pair(tmp_path, gt, pred))
    pred["sequences"] = [dict(reversed(each.items())) for each in pred["sequences"]]
    assert ts.evaluate(*write_pair(tmp_path, gt, pred)).flat() == expected.flat()


def test_burst_is_recognised_with_its_categories_first(tmp_path):
    gt, pred = burst_pair(np.random.default_rng(0), whole=True)
    expected = ts.evaluate(*write_pair(tmp_path, gt, pred))
    unused = [{"id": number, "name": f"thing{number}", "synset": "thing.n.01"} for number in range(2, 200)]
    gt["categories"] += unused
    result = ts.evaluate(*write_pair(tmp_path, json.loads(json.dumps(gt, sort_keys=True)), pred))
    assert result.classes["pooled"].fields == expected.classes["pooled"].fields


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("clsmap.txt", "person car", "clsmap.txt: expected the numbers of COCO's classes"),
        ("seqmap.txt", "a 6", "seqmap.txt, line 1: expected a name, a length"),
        (
            "seqmap.txt",
            "a 2 120 128\nb 5 120 128\nc 3 120 128",
            r"a.txt, line \d+: frame \d is outside the sequence",
        ),
        (
            "seqmap.txt",
            "a 6 120 128",
            "b.txt: the robmots protocol needs a seqmap.txt that lists this sequence",
        ),
    ],
)
def test_damaged_robmots_side_files_are_refused(tmp_path, file, text, message):
    gt, pred = write_robmots(tmp_path, np.random.default_rng(0), "ovis")
    (gt / file).write_text(text)
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(gt, pred)


def test_robmots_masks_may_not_overlap(tmp_path):
    gt, pred = write_robmots(tmp_path, np.random.default_rng(0), "tao")
    frame, _, rest = (lines := (pred / "a.txt").read_text()).splitlines()[0].split(" ", 2)
    (pred / "a.txt").write_text(f"{frame} 99 {rest}\n{lines}")
    with pytest.raises(ts.InputError, match=r"lines 1 and 2: two masks .* RobMOTS allows no overlap"):
        ts.evaluate(gt, pred)


def test_the_open_world_s_table_leads_with_owta_and_draws_no_warning_of_classes(tmp_path):
    gt, pred = write_pair(tmp_path, *open_world_pair(np.random.default_rng(0)))
    finished = trackscore("eval", gt, pred, "--protocol", "tao-ow")
    assert finished.out.split()[:4] == ["Class", "OWTA", "DetRe", "AssA"]
    assert "other-classes" not in finished.err
    over_cap = ts.evaluate(gt, pred, protocol="tao-ow").set_aside["over-cap"]
    assert f"{over_cap} rows over the cap" in " ".join(finished.out.split())
