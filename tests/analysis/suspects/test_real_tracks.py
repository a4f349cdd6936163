"""On real trackers' output."""

import pytest
from support.shared import DATA, needs_shared

import trackscore as ts

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("folder", "tracker", "targets"),
    [("mot17-halfval", "BoostTrack", {1: 0.45, 3: 0.75}), ("sportsmot", "POSE-TRACK", {1: 0.70, 3: 0.96})],
)
def test_the_switches_are_found(folder, tracker, targets):
    tracks = DATA / folder / "trackers" / tracker
    switches = ts.explain(DATA / folder / "gt", tracks).events.filter(kind="switch")
    suspects = ts.check(tracks).suspects.select("sequence", "track", "frame")
    for budget, target in targets.items():
        listed = suspects.head(budget * switches.height).rows()
        near = {(sequence, track, frame + off) for sequence, track, frame in listed for off in range(-10, 11)}
        found = sum(
            any((sequence, track, frame) in near for track in both)
            for sequence, frame, *both in switches.select("sequence", "frame", "previous", "pred").rows()
        )
        assert found >= target * switches.height


def test_the_strays_of_two_flies_are_joined_to_them():
    checked = ts.check(DATA / "sleap/centered_pair_predictions.slp")
    assert (checked.tracks.height, checked.joins.height) == (27, 22)
    assert set(checked.joins["identity"]) == {"1", "2"}
    assert set(checked.suspects["track"]) >= {str(track) for track in range(3, 28)}
