"""Gates on classes and sequences."""

import pytest
from support.command import trackscore


def objects(label, count=1, frames=10, video="a", lane=0):
    return [
        f"{video},{frame},{lane + at + 1},{100 * (lane + at)},0,9,9,{label}\n"
        for at in range(count)
        for frame in range(1, frames + 1)
    ]


CARS, DOG, STRAY = objects("car", 99), objects("dog", lane=100), objects("cat", frames=1, lane=200)


@pytest.fixture
def gated(tmp_path):
    def run(gt, pred, *flags, before=None, options=("--by-class",)):
        for name, rows in (("gt", gt), ("new", pred), ("old", before or [])):
            (tmp_path / f"{name}.csv").write_text(
                "video,frame,id,left,top,width,height,class\n" + "".join(rows)
            )
        start = ("eval", tmp_path / "gt.csv", *options)
        if before:
            trackscore(*start, tmp_path / "old.csv", "-o", tmp_path / "main.json")
            flags += ("--baseline", tmp_path / "main.json")
        return trackscore(*start, tmp_path / "new.csv", *flags)

    return run


def outcomes(finished, key="class"):
    return {check[key]: check["passed"] for check in finished.json()["gates"]}


@pytest.mark.parametrize(
    ("before", "now", "rule", "expected"),
    [
        (CARS + DOG, CARS, "HOTA=1%", {"pooled": True, "class-mean": False}),
        (CARS + DOG, CARS, "pooled:HOTA=1%", {"pooled": True}),
        (CARS + DOG, CARS, "FN=10", {"pooled": True}),
        (CARS + DOG, CARS + DOG + STRAY, "HOTA=1%", {"pooled": True, "class-mean": True}),
        # The class-mean row rises from 44 to 50, as the stray class goes.
        (CARS + DOG[:3] + STRAY, CARS, "HOTA=1%", {"pooled": True, "class-mean": False}),
        (CARS + DOG, CARS + STRAY, "each-class:HOTA=1%", {"car": True, "dog": False}),
        (CARS + DOG, CARS + DOG + STRAY, "each-class:FP=0", {"car": True, "cat": False, "dog": True}),
        (CARS + STRAY, CARS, "each-class:FP=0", {"car": True, "cat": True, "dog": True}),
        (CARS, CARS + STRAY, "cat:FP=0", {"cat": False}),
    ],
)
def test_a_drop_by_class(gated, before, now, rule, expected):
    finished = gated(CARS + DOG, now, "--max-drop", rule, "--format", "json", before=before)
    assert (outcomes(finished), finished.status) == (expected, int(not all(expected.values())))


def test_a_class_without_ground_truth_is_passed_over_and_named(gated):
    finished = gated(CARS + DOG, CARS + DOG + STRAY, "--require", "each-class:HOTA>=40%", "--format", "json")
    assert (finished.status, outcomes(finished)) == (0, {"car": True, "dog": True})
    assert [(each["reason"], each["classes"]) for each in finished.json()["gates_passed_over"]] == [
        ("no ground truth", ["cat"])
    ]
    assert "skipped 1 class (no ground truth): cat." in finished.err


@pytest.mark.parametrize(
    ("rule", "before", "expected"),
    [
        ("each-class:ALTP@1=1%", CARS + DOG, {"car": True, "dog": False}),
        ("each-class:ALTP@1=1%", CARS, {"car": True}),
        ("ALTP@1=1%", CARS + DOG, {"pooled": True, "class-mean": False}),
        ("ALTP@1=1%", CARS, {"pooled": True, "class-mean": True}),
    ],
)
def test_a_value_that_became_undefined_for_lack_of_predictions_fails(gated, rule, before, expected):
    options = ("--by-class", "--metrics", "local:horizon=1")
    finished = gated(CARS + DOG, CARS, "--max-drop", rule, "--format", "json", before=before, options=options)
    assert outcomes(finished) == expected


def test_each_sequence_for_all_classes_or_one(gated):
    cars = CARS + objects("car", video="b")
    gt = cars + DOG + objects("dog", video="b", lane=5) + objects("car", video="c")
    pred = [row for row in gt if not (row.startswith("a") and "dog" in row)]
    for rule, expected in {
        "each-sequence:HOTA>=90%": {"a": True, "b": True, "c": True},
        "each-sequence:dog:HOTA>=90%": {"a": False, "b": True},
    }.items():
        assert outcomes(gated(gt, pred, "--require", rule, "--format", "json"), "sequence") == expected


@pytest.mark.parametrize("options", [(), ("--by-class",), ("--metrics", "vace")])
def test_a_sequence_that_loses_its_predictions_fails_any_drop(gated, options):
    gt = CARS + DOG + objects("car", frames=1, video="b")
    rule = "ATA=50%" if "vace" in options else "HOTA=50%"
    finished = gated(gt, CARS + DOG, "--max-drop", rule, before=gt, options=(*options, "--missing", "empty"))
    assert finished.status == 1
    assert "b still has predictions" in finished.out


def test_a_sequence_that_had_only_false_positives_may_lose_them(gated):
    gt, before = CARS + objects("car", video="b"), CARS + objects("car", video="b", lane=7)
    assert gated(gt, CARS, "--max-drop", "HOTA=0", before=before, options=("--missing", "empty")).status == 0


def test_hundreds_of_classes_show_only_the_worst(gated):
    gt = [row for at in range(200) for row in objects(f"c{at}", frames=2, lane=at)]
    flags = (gt, gt[:201], "--require", "each-class:DetRe>=90%", "--format")
    summary = gated(*flags, "markdown").out
    assert summary.count("**FAIL**") == 10
    assert "c100 DetRe" not in summary
    assert "failed in 100 of 200 classes" in summary
    assert len(outcomes(gated(*flags, "json"))) == 200


def test_a_gate_that_passes_everything_over_is_refused(gated):
    finished = gated(CARS, CARS + STRAY, "--require", "each-sequence:cat:HOTA>=40%")
    assert (finished.status, "cannot fail" in finished.err) == (2, True)
