"""Faults of timing are called by their own names, and clean files in any order raise nothing."""

import numpy as np
import pytest
from support.clocks import backwards, renumbered, resampled, runners, shifted, with_new_ids, written
from support.remedies import evaluated, hotas, messages, remedies
from support.scenes import FRAME, ID, Scene, grid_scene, walking_scene, write_benchmark
from support.shared import DATA, needs_shared, tud_files
from support.small import codes

import trackscore as ts

GT = runners(frames=120)


def said(folder, gt, pred, *flags):
    return messages(evaluated(*written(folder, gt, pred), *flags))


@pytest.mark.parametrize(
    ("gt", "pred", "code", "flags"),
    [
        (GT, resampled(GT, 2), "frame-rate", "--pred-frame-scale 2"),
        (GT, resampled(GT, 7), "frame-rate", "--pred-frame-scale 7"),
        (GT, resampled(GT, 30 / 25), "frame-rate", "--pred-frame-scale 30/25"),
        (GT, resampled(GT, 25 / 30), "frame-rate", "--pred-frame-scale 25/30"),
        (GT, resampled(GT, 3, skip=2), "frame-rate", "--pred-frame-scale 3 --pred-frame-offset 2"),
        (GT, resampled(GT, 2, start=0), "frame-rate", "--pred-frame-scale 2 --pred-frame-offset 1"),
        (shifted(GT, -1), resampled(GT, 2), "frame-rate", "--pred-frame-scale 2 --pred-frame-offset -1"),
        (shifted(GT, -1), resampled(GT, 2, start=0), "frame-rate", "--pred-frame-scale 2"),
        (resampled(GT, 3), GT, "frame-rate", "--pred-frame-scale 1/3"),
        (resampled(GT, 2), GT[GT[:, FRAME] % 2 == 1], "frame-rate", "--pred-frame-scale 1/2"),
        (GT, GT[GT[:, FRAME] % 2 == 1], "partial-coverage", "--frames 1-/2"),
        (GT, GT[GT[:, FRAME] % 3 == 0], "partial-coverage", "--frames 3-/3"),
        (shifted(GT, -1), shifted(GT[GT[:, FRAME] % 7 == 1], -1), "partial-coverage", "--frames 0-/7"),
        (GT, backwards(GT), "frames-reversed", "--pred-frame-scale -1 --pred-frame-offset 119"),
        (GT, shifted(backwards(GT), -1), "frames-reversed", "--pred-frame-scale -1 --pred-frame-offset 120"),
        (GT, GT[GT[:, FRAME] <= 114], "stopped-early", "--frames 1-114"),
        (GT, GT[GT[:, FRAME] <= 60], "stopped-early", "--frames 1-60"),
        (GT[GT[:, ID] == 1], GT[(GT[:, ID] == 1) & (GT[:, FRAME] <= 100)], "stopped-early", "--frames 1-100"),
    ],
)
def test_a_perfect_tracker_scores_perfectly_with_the_advised_flags(tmp_path, gt, pred, code, flags):
    [(found, message)] = said(tmp_path, gt, pred)
    [remedy] = remedies(message)
    assert (found, " ".join(remedy.flags), remedy.hota) == (code, flags, 1)
    after = evaluated(*written(tmp_path, gt, pred), *remedy.flags)
    assert (set(hotas(after).values()), messages(after)) == ({1}, [])


@pytest.mark.parametrize(
    ("pred", "given"),
    [
        (resampled(GT, 30 / 25), "--pred-frame-scale 25/30"),
        (resampled(GT, 3, skip=2), "--pred-frame-scale 3"),
        (resampled(GT, 2), "--pred-frame-offset 5"),
        (GT, "--pred-frame-scale 2"),
    ],
)
def test_a_wrong_scale_or_offset_is_corrected(tmp_path, pred, given):
    [(_, message)] = said(tmp_path, GT, pred, *given.split())
    after = evaluated(*written(tmp_path, GT, pred), *given.split(), *remedies(message)[0].flags)
    assert set(hotas(after).values()) == {1}


def test_a_stride_scores_alike_whether_or_not_it_is_renumbered():
    scene = walking_scene(0)
    kept = scene.pred[scene.pred[:, FRAME] % 3 == 1]
    true_numbers, own_numbers = (
        ts.evaluate(*Scene(scene.gt, pred, 0).tracks(), **options)
        for pred, options in (
            (kept, {"frames": "1-/3"}),
            (renumbered(kept, kept[:, FRAME] // 3 + 1), {"pred_frame_scale": 3}),
        )
    )
    assert true_numbers.fields == own_numbers.fields
    assert "|frames:1-/3|" in true_numbers.signature


def test_a_crop_keeps_the_stride(tmp_path):
    pred = GT[(GT[:, FRAME] % 3 == 0) & (GT[:, FRAME] <= 60)]
    [(_, message)] = said(tmp_path, GT, pred, "--frames", "3-/3")
    assert [(each.flags[1], each.hota) for each in remedies(message)] == [("3-60/3", 1)]


@pytest.mark.parametrize("frames", ["-9/2", "1-9/0", range(9, 1, -1)])
def test_a_step_needs_a_start_and_goes_forwards(frames):
    with pytest.raises(ts.InputError, match="FIRST-LAST/STEP"):
        ts.evaluate(*walking_scene(0).tracks(), frames=frames)


def test_a_tracker_that_loses_its_objects_one_by_one_has_not_stopped(tmp_path):
    fading = GT[(GT[:, FRAME] <= 95 + 5 * GT[:, ID]) & ((GT[:, FRAME] < 40) | (GT[:, FRAME] > 44))]
    assert said(tmp_path, GT, fading) == []


@pytest.mark.parametrize("length", [118, 60])
def test_frames_past_the_stated_length(tmp_path, length):
    folders = write_benchmark(tmp_path, {"yard": Scene(GT[GT[:, FRAME] <= length], GT, length)})
    [(code, message)] = messages(evaluated(*folders))
    assert (code, "seqLength" in message) == ("past-last-frame", True)
    assert set(hotas(evaluated(*folders, *remedies(message)[0].flags)).values()) == {1}


def by_id(rows):
    return rows[np.lexsort((rows[:, FRAME], rows[:, ID]))]


@pytest.mark.parametrize(
    ("first", "second"),
    [(GT, GT), (GT[:40], GT), (GT, GT[:40]), (by_id(GT), by_id(GT)), (GT[::4], GT[::4])],
)
def test_an_appended_run_is_named_with_its_line(tmp_path, first, second):
    gt = GT[np.isin(GT[:, ID], first[:, ID])]
    [(code, message)] = said(tmp_path, gt, np.vstack([first, with_new_ids(second)]))
    assert (code, f"line {len(first) + 1}:" in message) == ("appended-run", True)


def test_an_appended_run_with_the_same_ids_is_refused(tmp_path):
    [(code, message)] = said(tmp_path, GT, np.vstack([GT, GT]))
    assert (code, f"line {len(GT) + 1}:" in message, "appended" in message) == (None, True, True)


@pytest.mark.parametrize("duplicates", [0, 0.3])
@pytest.mark.parametrize(
    "order",
    [
        by_id,
        lambda rows: rows[::-1],
        np.random.default_rng(0).permutation,
        lambda rows: rows[np.argsort(rows[:, ID] % 2, kind="stable")],
        lambda rows: np.roll(rows, len(rows) // 2, axis=0),
    ],
)
def test_the_order_of_rows_is_no_second_run(tmp_path, order, duplicates):
    for seed in range(6):
        scene = walking_scene(seed, objects=1 + 2 * seed, duplicates=duplicates)
        assert "appended-run" not in dict(said(tmp_path, scene.gt, order(scene.pred)))


def test_an_offset_hides_nothing_matches_only_if_it_cures_it(tmp_path):
    tiny = GT * [1, 1, 1, 1, 0.3, 0.3, 1, 1, 1]
    assert list(dict(said(tmp_path, GT, shifted(GT, 500)))) == ["frame-offset"]
    assert list(dict(said(tmp_path, GT, shifted(tiny, 1)))) == ["frame-offset", "nothing-matches"]


def test_a_poor_score_is_not_reported_beside_its_cause(tmp_path):
    assert list(dict(said(tmp_path, GT, GT[GT[:, FRAME] <= 8]))) == ["stopped-early"]


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (lambda rows: resampled(rows, 2), "frame-rate"),
        (lambda rows: resampled(rows, 30 / 25), "frame-rate"),
        (backwards, "frames-reversed"),
        (lambda rows: rows[rows[:, FRAME] <= 150], "stopped-early"),
        (lambda rows: np.vstack([rows, with_new_ids(rows)]), "appended-run"),
    ],
)
def test_faults_in_a_real_run(tmp_path, fault, code):
    gt, pred = (np.loadtxt(path, delimiter=",")[:, :7] for path in tud_files("TUD-Stadtmitte"))
    assert list(dict(said(tmp_path, gt, fault(pred)))) == [code]


def test_random_boxes_fit_no_other_clock():
    found = {code for seed in range(40) for code in codes(ts.evaluate(*grid_scene(seed).tracks()))}
    assert not found & {"frame-rate", "frames-reversed"}


def test_frames_that_are_times_do_not_overflow(tmp_path):
    late = renumbered(GT, GT[:, FRAME] * 10**13)
    assert "frame-rate" not in dict(said(tmp_path, late, GT))


@needs_shared
@pytest.mark.parametrize(
    ("benchmark", "label"),
    [("kitti", "car"), ("kitti", "pedestrian"), ("bdd100k", "pedestrian"), ("bdd100k", "truck")],
)
def test_one_class_of_a_real_run_raises_no_alarm_about_time(benchmark, label):
    result = ts.evaluate(
        DATA / benchmark / "gt", sorted((DATA / benchmark / "trackers").iterdir()), classes=label
    )
    assert set(codes(result)) <= {"empty-prediction", "empty-ground-truth", "nothing-matches", "poor-score"}
