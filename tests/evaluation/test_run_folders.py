"""A folder of trackers or of seeds, and what runs are called."""

import shutil

import pytest
from support.command import trackscore

import trackscore as ts


def rows(frames):
    return "".join(f"{frame},1,0,0,10,10,1,-1,-1,-1\n" for frame in range(1, frames + 1))


@pytest.fixture(autouse=True)
def lay(tmp_path, monkeypatch):
    """Writes files that find so many of the four frames of the ground truth."""
    monkeypatch.chdir(tmp_path)

    def write(*paths, frames=4):
        for path in map(tmp_path.joinpath, paths):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(rows(frames))

    write("gt/a.txt", "gt/b.txt", "gt.txt")
    return write


def found(gt, *preds, **options):
    return {name: each["CLR_TP"] for name, each in ts.evaluate(gt, *preds, **options).trackers.items()}


@pytest.mark.parametrize("below", ["", "data/"])
def test_each_tracker_is_scored_as_if_given_alone(lay, below):
    lay(f"runs/sort/{below}a.txt", f"runs/sort/{below}b.txt", frames=3)
    lay("runs/byte/a.txt", "runs/byte/b.txt", "runs/logs/train.txt", "runs/README.txt", "runs/scores.csv")
    assert found("gt", "runs") == found("gt", "runs/byte", "runs/sort") == {"byte": 8, "sort": 6}
    assert (
        trackscore("compare", "gt", "runs", "--format", "json").json()["comparisons"][0]["baseline"] == "byte"
    )
    refused = trackscore("explain", "gt", "runs")
    assert (refused.status, "byte" in refused.err) == (2, True)


def test_variants_of_seeds(lay):
    for frames, run in enumerate(["base/seed2", "base/seed10", "ours/seed3", "sort"], start=1):
        lay(f"runs/{run}/a.txt", f"runs/{run}/b.txt", frames=frames)
    assert list(found("gt", "runs").items()) == [
        ("base/seed2", 2),
        ("base/seed10", 4),
        ("ours/seed3", 6),
        ("sort", 8),
    ]
    assert found("gt", {"mine": "runs/base"}) == {"mine/seed2": 2, "mine/seed10": 4}


def test_zips_and_files_that_name_their_sequences(lay, tmp_path):
    lay("sort/a.txt", "sort/b.txt", frames=3)
    shutil.make_archive("runs/sort", "zip", "sort")
    table = "sequence,frame,id,left,top,width,height\na,1,1,0,0,10,10\nb,1,1,0,0,10,10\n"
    (tmp_path / "runs/byte.csv").write_text(table)
    assert found("gt", "runs", allow="poor-score") == {"byte": 2, "sort": 6}


def test_a_zip_of_trackers(lay):
    lay("runs/x/a.txt", "runs/x/b.txt", frames=3), lay("runs/y/a.txt", "runs/y/b.txt")
    assert found("gt", shutil.make_archive("all", "zip", ".", "runs")) == {"runs/x": 6, "runs/y": 8}


def test_the_ground_truth_is_no_tracker(lay):
    lay(*(f"all/{run}/{name}.txt" for run in ("truth", "x", "y") for name in "ab"))
    assert list(found("all/truth", "all")) == ["x", "y"]


@pytest.mark.parametrize(
    "files",
    [
        ["p/a/a.txt", "p/b/b.txt"],
        ["p/a/gt/gt.txt", "p/b/gt/gt.txt"],
        ["p/a.txt", "p/b.txt", "p/old/a.txt", "p/older/a.txt"],
    ],
)
def test_a_folder_of_sequences_is_one_tracker(lay, files):
    lay(*files)
    assert found("gt", "p") == {"p": 8}


@pytest.mark.parametrize(
    ("gt", "files", "message"),
    [
        ("gt", ["p/train/a.txt", "p/val/b.txt"], "several sets of sequences"),
        ("gt", ["p/seed1.txt", "p/seed2.txt"], "Nothing pairs"),
        ("gt.txt", ["p/yard.txt", "p/hall.txt"], r"give each, as in p/\*"),
        ("gt.txt", ["p/run1.txt", "p/run2.txt"], "Nothing pairs"),
        ("gt.txt", ["p/yard/tracks.txt", "p/hall/tracks.txt"], "several sets of sequences"),
    ],
)
def test_what_could_be_other_videos_is_refused(lay, gt, files, message):
    lay(*files)
    with pytest.raises(ts.InputError, match=message):
        ts.evaluate(gt, "p")


def test_runs_on_one_video(lay):
    lay("p/seed1.txt", "p/seed2/tracks.txt", "p/seed3.txt", "trackers/sort.txt", "trackers/byte.txt")
    assert list(found("gt.txt", "p")) == ["seed1", "seed2", "seed3"]
    assert list(found("gt.txt", "trackers")) == ["byte", "sort"]


def test_a_run_that_failed_is_not_passed_over(lay, tmp_path):
    lay(*(f"runs/ours/seed{seed}/{name}.txt" for seed in (1, 2) for name in "ab"), "runs/sort/a.txt")
    with pytest.raises(ts.InputError, match="sort has no predictions for 1 sequence"):
        ts.evaluate("gt", "runs")
    (tmp_path / "runs/ours/seed3").mkdir()
    for folder in ("runs", "runs/ours"):
        with pytest.raises(ts.InputError, match="seed3 has no predictions"):
            ts.evaluate("gt", folder)


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("r/base/seed1 r/ours/seed2", "base/seed1 ours/seed2"),
        ("base/seed1 base/seed2 ours/seed1", "base/seed1 base/seed2 ours/seed1"),
        ("base/run_1/out ours/run_2/out", "base/run_1/out ours/run_2/out"),
        ("base/out/0 ours/out/1", "base/out/0 ours/out/1"),
        ("ours/seed1 ours/seed2", "seed1 seed2"),
        ("r/ours/seed2", "ours/seed2"),
        ("seed2", "seed2"),
        ("x/sort y/byte", "sort byte"),
    ],
)
def test_names_keep_the_variant(lay, paths, names):
    files = [f"{path}.txt" for path in paths.split()]
    lay(*files)
    assert list(found("gt.txt", *files)) == names.split()


def test_names_that_are_given(lay):
    lay("x.txt", frames=3), lay("y.txt")
    scoring = ("gt.txt", "x.txt", "y.txt", "--format", "json", "--names")
    results = trackscore("eval", *scoring, r"Old\, slow, New").json()["results"]
    assert {row["tracker"]: row["fields"]["CLR_TP"] for row in results} == {"Old, slow": 3, "New": 4}
    assert trackscore("compare", *scoring, "a,b").json()["trackers"][0]["tracker"] == "b"
    for names, message in {"a": "1 name for 2 trackers: x and y", "a,a": "'a' twice", "a,": "empty"}.items():
        refused = trackscore("eval", *scoring, names)
        assert (refused.status, message in refused.err) == (2, True)
