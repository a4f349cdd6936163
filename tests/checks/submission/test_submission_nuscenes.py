"""Results for nuScenes, checked without its tables."""

import json

import pytest
from support.submissions import as_json, as_zip, box, nuscenes_results, token

from trackscore.checks.submission.checking import check_submission


def checked(tmp_path, document):
    return check_submission(as_json(tmp_path / "results.json", document), "nuscenes", {})


def test_a_file_its_folder_and_its_zip_pass(tmp_path):
    file = as_json(tmp_path / "results.json", nuscenes_results())
    for source in (file, tmp_path, as_zip(tmp_path / "a.zip", {"any.json": file.read_text()})):
        verdict = check_submission(source, "nuscenes", {})
        assert (verdict.problems, verdict.warnings, verdict.size) == ([], [], "30 boxes in 6,008 samples")


def test_all_is_said_at_once(tmp_path):
    samples = nuscenes_results(velocity=[0])["results"]
    samples[token(1)] = [box(1, tracking_id=str(number)) for number in range(501)]
    samples[token(2)] = [box(2), box(2, tracking_name="barrier")]
    samples[token(3)] = [box(3, translation=[float("nan"), 0, 0], tracking_score=None)]
    samples[token(4)] = None
    del samples[token(5)]
    problems = checked(tmp_path, {"results": samples}).problems
    assert [(each.code, each.count) for each in problems] == [
        ("field", 25),
        ("too-many-boxes", 1),
        ("repeated-id", 1),
        *[("field", 1)] * 3,
        ("meta", 1),
        ("samples", 1),
        ("class", 1),
    ]
    assert f'sample {token(0)}, box number 1: expected 2 numbers as "velocity"' in problems[0].message
    assert "6,007 samples, but the test set has 6,008" in problems[-2].message


def test_the_validation_set_is_named(tmp_path):
    document = nuscenes_results()
    document["results"] |= {token(number): [] for number in range(6008, 6019)}
    (problem,) = checked(tmp_path, document).problems
    assert "the size of val" in problem.message


@pytest.mark.parametrize(
    ("names", "text", "code"),
    [
        (["run/a.json"], None, "layout"),
        (["a.json", "b.json"], None, "layout"),
        (["a.txt"], None, "layout"),
        (["a.json"], '{"meta": {}, "resu', "unreadable"),
        (["a.json"], "[]", "unreadable"),
    ],
)
def test_zips_that_are_refused(tmp_path, names, text, code):
    path = as_zip(tmp_path / "a.zip", dict.fromkeys(names, text or json.dumps(nuscenes_results())))
    assert [each.code for each in check_submission(path, "nuscenes", {}).problems] == [code]


@pytest.mark.parametrize(
    ("document", "code"),
    [
        (nuscenes_results(translation=[10, 20, 0]), "vehicle-coordinates"),
        (nuscenes_results(tracking_score=1), "constant-score"),
        (nuscenes_results() | {"meta": {}}, "submission"),
    ],
)
def test_warnings(tmp_path, document, code):
    verdict = checked(tmp_path, document)
    assert (verdict.problems, [each.code for each in verdict.warnings]) == ([], [code])
