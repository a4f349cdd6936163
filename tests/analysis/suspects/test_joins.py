"""Proposed joins."""

import numpy as np
from support.arena import apart, renamed, tracks_of, walk

import trackscore as ts


def joins(tracks, **options):
    return ts.check(tracks, **options).joins.select("track", "joins", "identity", "kind").rows()


def test_a_chain_keeps_its_first_id():
    rows = renamed(renamed(apart(), {"a": "c", "b": "d"}, 30), {"c": "e"}, 60)
    assert joins(tracks_of(rows)) == [
        ("c", "a", "a", "continues"),
        ("d", "b", "b", "continues"),
        ("e", "c", "a", "continues"),
    ]


def test_one_end_is_continued_once():
    rows = walk("a", (0, 0), frames=range(30)) + walk("b", (0, 0), frames=range(30, 60))
    assert joins(tracks_of(rows + walk("c", (0, 2), frames=range(30, 60)))) == [("b", "a", "a", "continues")]


def test_tracks_that_share_a_frame_or_differ_in_class_are_not_joined():
    before = walk("a", (0, 0), frames=range(30))
    assert joins(tracks_of(before + walk("b", (0, 0), frames=range(29, 60)))) == []
    rows = before + walk("b", (0, 0), frames=range(30, 60))
    assert joins(tracks_of(rows, label=["cat"] * 30 + ["dog"] * 30)) == []


def test_the_number_of_animals_joins_by_elimination():
    rows = (
        walk("a", (0, 0))
        + walk("b", (0, 100), frames=range(1, 30))
        + walk("c", (900, 900), frames=range(40, 81))
    )
    assert joins(tracks_of(rows)) == []
    assert joins(tracks_of(rows), animals=2) == [("c", "b", "b", "fills-in")]
    assert joins(tracks_of(rows), animals=3) == []


def test_a_stray_part_joins_the_pose_that_lacks_it():
    body = np.array([[0.0, 0], [10, 0], [20, 0], [30, 10]])
    poses = np.full((40, 3, 4, 2), np.nan)
    poses[:, 0], poses[:, 1] = body, body + np.array([0, 12])
    # Nearer to the other animal, which is whole.
    poses[20, 2, 3], poses[20, 0, 3] = poses[20, 0, 3], np.nan
    assert joins(ts.Tracks.from_array(poses)) == [("2", "0", "0", "part-of")]
