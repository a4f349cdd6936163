"""A format takes one module and one line of the table."""

from dataclasses import replace

import pytest
from extending.toy_format import TOY
from support.command import trackscore

import trackscore as ts
from trackscore.formats import catalogue
from trackscore.formats.declaration import TEXT_FILE, Format, marked_by

ONE_ANT = "frame 1: ant at 0 0 10 10\nframe 2: ant at 1 0 10 10\n"
TWO_ANTS = "frame 1: ant at 0 0 10 10\nframe 2: other at 1 0 10 10\n"


@pytest.fixture
def add(monkeypatch):
    return lambda format: monkeypatch.setattr(catalogue, "FORMATS", (*catalogue.FORMATS, format))


@pytest.fixture
def sides(tmp_path, add):
    add(TOY)
    files = {
        "study/observed/nest/diary.toy": ONE_ANT,
        "study/observed/nest/weather.csv": "dry",
        "study/observed/trail/diary.toy": ONE_ANT,
        "study/budget.csv": "ants,3",
        "run/nest-monday.toy": TWO_ANTS,
        "run/nest-draft.toy": "to be written",
        "run/trail.txt": ONE_ANT,
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    return tmp_path / "study", tmp_path / "run"


def test_python_scores_its_folders(sides):
    result = ts.evaluate(*sides, jobs=1)
    assert (result["CLR_TP"], result["IDSW"], result["IDF1"]) == (4, 1, 0.75)
    assert not result.warnings


def test_the_command_scores_its_folders_and_takes_its_name(sides):
    result = trackscore("eval", *sides, "--gt-format", "toy", "--jobs", 1, "--format", "json").json()
    assert [row["fields"]["IDSW"] for row in result["results"]] == [1, 0, 1]
    assert "gt-format:toy" in result["signature"]


def test_a_tie_is_refused_until_the_format_is_named(sides, add):
    add(replace(TOY, name="rival", described="a rival's diary"))
    with pytest.raises(
        ts.InputError, match=r"could be a rival's diary or a toy diary.*--gt-format: rival or toy"
    ):
        ts.evaluate(*sides, jobs=1)
    with pytest.raises(ts.InputError, match="--pred-format: rival or toy"):
        ts.evaluate(*sides, gt_format="toy", jobs=1)
    assert ts.evaluate(*sides, gt_format="toy", pred_format="toy", jobs=1)["IDF1"] == 0.75


def test_a_format_that_is_only_recognised_is_named_with_its_remedy(tmp_path, add):
    add(
        Format("poem", "a poem", file_types=(TEXT_FILE,), claim=marked_by(b"^O ant"), remedy="export a diary")
    )
    (path := tmp_path / "a.txt").write_text("O ant, 1, 2, 3, 4, 5")
    with pytest.raises(ts.InputError, match=r"a\.txt: this is a poem; export a diary\."):
        ts.read(path)
    with pytest.raises(ts.InputError, match="must be one of"):
        ts.evaluate(path, path, gt_format="poem")
