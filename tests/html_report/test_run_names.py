"""Labels for runs with long names."""

import pytest

from trackscore.html_report.budget import short_name
from trackscore.html_report.run_names import relabelled, run_labels

STEM = "bytetrack_yolox_x_mot17_ablation_1440x800"


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["BoostTrack", "BoostTrack_post_gbi"], ["BoostTrack", "BoostTrack_post_gbi"]),
        ([f"{STEM}_seed_1", f"{STEM}_seed_12"], ["bytetrack…seed_1", "bytetrack…seed_12"]),
        ([f"{STEM}_reid_best", f"{STEM}_iou_best"], ["bytetrack…reid…", "bytetrack…iou…"]),
        ([STEM, f"{STEM}_reid"], ["bytetrack…", "bytetrack…reid"]),
        ([f"{STEM}/lr=1,wd=2", f"{STEM}/lr=2,wd=1"], ["bytetrack…lr=1,wd=2", "bytetrack…lr=2,wd=1"]),
        (["x" * 90 + "1", "x" * 90 + "2"], [f"{'x' * 14}…{'x' * 28}{end}" for end in "12"]),
        ([f"{'x' * 50}{at}{'x' * 50}" for at in "ab"], [f"{'x' * 14}…{'x' * 29} ({at})" for at in "12"]),
    ],
)
def test_labels_keep_what_differs(names, labels):
    assert list(run_labels(names).values()) == labels


def test_a_name_that_starts_another_is_not_replaced_inside_it():
    labels = run_labels([f"{STEM}_seed1", f"{STEM}_seed12"])
    assert (
        relabelled(f"{STEM}_seed12 beats {STEM}_seed1.", labels) == "bytetrack…seed12 beats bytetrack…seed1."
    )


def test_any_long_name_keeps_its_end_and_stays_distinct():
    names = [f"{'x' * 100}{middle}{'x' * 100}{end}" for middle in "ab" for end in "12"]
    assert [short_name(name)[-1] for name in names] == list("1212")
    assert len(set(map(short_name, names))) == 4
    assert {len(short_name(name)) for name in names} == {80}
