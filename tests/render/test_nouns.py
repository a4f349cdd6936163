"""Sentences speak of whatever was scored."""

import re

import pytest
from support.command import trackscore

import trackscore as ts
from trackscore.metrics.catalogue import declared_fields


@pytest.fixture
def points(tmp_path):
    (tmp_path / "gt.csv").write_text("frame,id,x,y\n1,1,0,0\n2,1,0,0\n3,1,0,0\n")
    (tmp_path / "pred.csv").write_text("frame,id,x,y,score\n1,7,0,0,1\n2,8,0,0,1\n3,8,90,0,1\n")
    return tmp_path / "gt.csv", tmp_path / "pred.csv", "--radius", 5


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (("explain", "--show", "all"), "switches) / true points"),
        (("explain", "--show", "repairs"), "add missed points"),
        (("explain", "--object", "9"), "among the scored points"),
        (("explain", "--pair", "1,9"), "among its scored points"),
        (("sweep", "--cutoffs", "0.5"), "of the points alone"),
    ],
)
def test_points_are_never_called_boxes(points, arguments, phrase):
    command, *flags = arguments
    finished = trackscore(command, *points, *flags)
    printed = " ".join((finished.out + finished.err).split())
    assert phrase in printed
    assert not re.search(r"\bbox", printed, re.IGNORECASE)


def test_without_predictions_the_ground_truth_gives_the_noun(tmp_path):
    (tmp_path / "empty.txt").touch()
    gt = ts.Tracks(frame=[1, 2], id=[1, 1], points=[[0, 0]] * 2)
    with pytest.warns(ts.InputWarning):
        explanation = ts.explain(gt, tmp_path / "empty.txt", radius=5)
    assert "2 of 2 true points" in " ".join(repr(explanation).split())


def test_no_field_assumes_boxes():
    assert [field.name for field in declared_fields() if "box" in field.meaning.lower()] == []
