"""Baselines whose ground truth names its own frames, or was given a size."""

import json

import pytest
from support.clocks import as_cvat, runners, shifted, written
from support.scenes import FRAME
from support.shared import CASES

import trackscore as ts

ROWS = runners(frames=30)
DROP = {"HOTA": "0%"}


def job(folder, first, last, reported):
    """A CVAT job of these frames, and a perfect tracker of the frames up to `reported`. All count from 0."""
    rows = shifted(ROWS, -1)
    xml = as_cvat(ROWS[(first <= rows[:, FRAME]) & (rows[:, FRAME] <= last)], last - first + 1)
    ends = f"<start_frame>{first}</start_frame><stop_frame>{last}</stop_frame>"
    pred = written(folder, rows, rows[rows[:, FRAME] <= reported])[1]
    (gt := folder / "job.xml").write_text(xml.replace("</size>", f"</size>{ends}").replace("task>", "job>"))
    return gt, pred


@pytest.mark.parametrize(
    ("first", "last", "reported", "signed"),
    [(0, 29, 29, "all"), (10, 29, 29, "covered"), (0, 19, 22, "covered")],
)
def test_the_signature_says_that_frames_were_left_out(tmp_path, first, last, reported, signed):
    sides = job(tmp_path, first, last, reported)
    assert f"|frames:{signed}|" in ts.evaluate(*sides).signature
    assert "|frames:all|" in ts.evaluate(*sides, frames="all").signature


def test_a_baseline_of_all_frames_is_not_one_of_the_jobs(tmp_path):
    sides = job(tmp_path, 0, 19, 22)
    covered, everything = ts.evaluate(*sides), ts.evaluate(*sides, frames="all")
    of_first_version = json.loads(everything.to_json())
    del of_first_version["protocol"]["frames"]
    for baseline in (everything, ts.Result.from_json(json.dumps(of_first_version))):
        with pytest.raises(ts.InputError, match="Run this with --frames all,"):
            ts.gate(covered, baseline=baseline, max_drop=DROP)
    with pytest.raises(ts.InputError, match="Run this without --frames,"):
        ts.gate(everything, baseline=covered, max_drop=DROP)


def test_runs_under_one_rule_compare_and_merge_wherever_they_end(tmp_path):
    sides = {name: job(tmp_path / name, 0, 19, reported) for name, reported in (("a", 19), ("b", 22))}
    within, beyond = (ts.evaluate(*each) for each in sides.values())
    assert within.signature != beyond.signature
    ts.gate(within, baseline=beyond, max_drop=DROP)
    ts.gate(beyond, baseline=within, max_drop=DROP)
    shards = [ts.evaluate({name: gt}, {name: pred}) for name, (gt, pred) in sides.items()]
    assert "|frames:covered|" in ts.merge(shards).signature


def test_fractions_at_a_size_are_the_ground_truth_that_they_convert_to(tmp_path):
    gt, pred = (CASES / "field" / "label-studio-export" / name for name in ("project.json", "pred.txt"))
    in_fractions = ts.evaluate(gt, pred, image_size="1280x800")
    ts.convert(gt, tmp_path / "gt.csv", image_size="1280x800")
    in_pixels = ts.evaluate(tmp_path / "gt.csv", pred)
    ts.gate(in_pixels, baseline=in_fractions, max_drop=DROP)
    ts.gate(in_fractions, baseline=in_pixels, max_drop=DROP)
    with pytest.raises(ts.InputError, match="differs in the rows"):
        ts.gate(ts.evaluate(gt, pred, image_size="1280x808"), baseline=in_pixels, max_drop=DROP)


def test_another_size_is_refused_with_the_baselines():
    gt = CASES / "field" / "label-studio-export" / "project.json"
    baseline = ts.evaluate(gt, gt, image_size="1280x800")
    ts.gate(ts.evaluate(gt, gt), baseline=baseline, max_drop=DROP)
    with pytest.raises(ts.InputError, match="Run this with --image-size 1280,800,"):
        ts.gate(ts.evaluate(gt, gt, image_size="640x400"), baseline=baseline, max_drop=DROP)
