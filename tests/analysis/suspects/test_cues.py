"""Each kind of suspect, on tracks with only that fault."""

import numpy as np
import pytest
from support.arena import GEOMETRIES, apart, crossing, renamed, tracks_of, walk

import trackscore as ts

EXCHANGED = {"a": "b", "b": "a"}


def found(rows, geometry="xywh", animals=None, **how):
    suspects = ts.check(tracks_of(rows, geometry, **how), animals=animals).suspects
    return suspects.select("kind", "frame", "track", "other").rows()


def reasons(rows, geometry="xywh", **options):
    return ts.check(tracks_of(rows, geometry), **options).suspects["reason"].to_list()


def without(rows, track, frames):
    return [row for row in rows if row[1] != track or row[0] not in frames]


FAULTS = {
    "none": (apart(), []),
    "none at a crossing": (crossing(), []),
    "join": (renamed(without(apart(), "a", range(38, 41)), {"a": "c"}, 40), [("join", 41, "c", "a")]),
    "trade of places": (renamed(apart(), EXCHANGED, 40), [("swap", 40, "a", "b")]),
    "jump": (without(apart(), "a", [40]) + walk("a", (10, 60), frames=[40]), [("jump", 40, "a", None)]),
    "gap": (without(apart(), "a", range(30, 40)), [("gap", 40, "a", None)]),
    "duplicate": (apart() + walk("c", (10, 20), frames=range(30, 50)), [("duplicate", 30, "c", "a")]),
    "flicker": (apart() + walk("c", (10, 60), frames=[40, 41]), [("flicker", 40, "c", None)]),
}


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_the_only_suspect(fault, geometry):
    rows, expected = FAULTS[fault]
    assert found(rows, geometry) == expected


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_two_that_meet_and_leave_with_each_others_motion(geometry):
    rows = renamed(crossing(), EXCHANGED, 40)
    [(kind, frame, *tracks)] = found(rows, geometry)
    assert (kind, tracks) == ("swap", ["a", "b"])
    assert abs(frame - 40) <= 2
    assert reasons(rows, geometry)[0].endswith("leave with each other's motion.")


@pytest.mark.parametrize(("geometry", "shape"), [("xywh", "size"), ("keypoints", "pose")])
def test_two_that_meet_and_leave_with_each_others_shape(geometry, shape):
    """Both turn back, so that motion speaks against a swap less than shape speaks for one."""
    rows = [
        (frame, track, 60 + side * abs(frame - 40), 60, np.interp(frame, [36, 44], sizes))
        for track, side, sizes in (("a", 1, [10, 20]), ("b", -1, [20, 10]))
        for frame in range(1, 81)
    ]
    assert f"each other's motion and {shape}." in reasons(rows, geometry)[0]


@pytest.mark.parametrize("geometry", ["xywh", "points", "keypoints", "boxes3d"])
@pytest.mark.parametrize(("unit", "stride"), [(1e-9, 1), (1e4, 1), (1, 33_000_000)])
def test_units_and_frame_numbers_change_nothing(geometry, unit, stride):
    for rows, expected in FAULTS.values():
        moved = [(kind, stride * frame, *tracks) for kind, frame, *tracks in expected]
        assert found(rows, geometry, unit=unit, stride=stride) == moved


def test_reasons_state_what_happened():
    assert {fault: reasons(rows) for fault, (rows, expected) in FAULTS.items() if expected} == {
        "join": ["Track c starts near where track a ended in frame 37."],
        "trade of places": ["Tracks a and b trade places."],
        "jump": ["Track a jumps by 4.0 times its size."],
        "gap": ["Track a returns after a gap of 10 frames."],
        "duplicate": ["Track c lies on top of track a in frames 30 to 49."],
        "flicker": ["Track c lasts only 2 frames."],
    }
    assert reasons(without(apart(), "a", [30, 32, 34])) == [
        "Track a vanishes and returns 3 times in frames 29 to 35."
    ]


def test_a_return_in_another_tracks_place_outranks_a_plain_one():
    rows = without(apart(), "a", range(20, 30)) + walk("c", (10, 60), frames=range(1, 50))
    rows = renamed(
        without(rows, "b", range(50, 81)) + walk("d", (10, 60), frames=range(55, 81)), {"d": "b"}, 1
    )
    assert found(rows) == [("gap", 55, "b", "c"), ("gap", 30, "a", None)]


def test_a_jolt_of_the_camera_is_no_jump():
    rows = [row for at in range(6) for row in walk(at, (10, 40 * at))]
    assert found([(frame, id, x + 50 * (frame > 40), y, size) for frame, id, x, y, size in rows]) == []


def test_hidden_nodes_are_no_jump():
    poses = np.tile([[0.0, 0], [50, 0], [100, 0], [100, 9]], (60, 1, 1))
    poses[30:35, 2:] = np.nan
    assert ts.check(ts.Tracks(frame=range(60), id=[1] * 60, keypoints=poses)).suspects.is_empty()


def test_points_far_apart_in_height_are_no_duplicates():
    def kinds(height):
        points = [(frame, 0, z) for z in (0, height) for frame in range(50)]
        tracks = ts.Tracks(frame=[*range(50)] * 2, id=[1] * 50 + [2] * 50, points=points)
        return ts.check(tracks).suspects["kind"].to_list()

    assert (kinds(0), kinds(100)) == (["duplicate"], [])


def test_too_many_and_too_few():
    rows = without(apart(), "a", range(20, 29)) + walk("c", (10, 60), frames=range(60, 64))
    rows = [row for row in rows if row[0] != 25]
    suspects = ts.check(tracks_of(rows), animals=2).suspects.head(2)
    assert suspects.select("kind", "frame", "track", "reason").rows() == [
        ("too-few", 20, "a", "Frames 20 to 28: 0 to 1 tracks for 2 animals. Track a is lost."),
        ("too-many", 60, "c", "Frames 60 to 63: 3 tracks for 2 animals. Track c appears."),
    ]
    assert found(apart(), animals=2) == []
    assert found(apart(), animals=3) == [("too-few", 1, None, None)]


@pytest.mark.parametrize("seed", range(40))
def test_any_small_input_gives_sound_tables(seed):
    random = np.random.default_rng(seed)
    frames, ids = random.integers(1, (30, 6), endpoint=True)
    places = [(frame, id) for frame in range(frames) for id in range(ids) if random.random() < 0.7] or [
        (0, 0)
    ]
    spread = random.choice([0, 3, 60])
    rows = [(*place, *30 + spread * random.random(2), random.choice([0, 4, 10, 10])) for place in places]
    checked = ts.check(tracks_of(rows, GEOMETRIES[seed % 4]), animals=[None, 2, 3][seed % 3])
    scores = checked.suspects["score"].to_list()
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)
    assert checked.tracks["length"].sum() == len(rows)
    assert sum((last - first + 1) * count for _, first, last, count in checked.counts.rows()) >= len(rows)
    assert checked.joins["track"].is_unique().all()
    assert "nan" not in repr(checked) + checked.to_json()


@pytest.mark.parametrize("geometry", ["xywh", "points"])
@pytest.mark.parametrize("slowed", [1, 10])
def test_a_swap_shows_through_jitter_at_any_frame_rate(slowed, geometry):
    random, frames = np.random.default_rng(0), range(200 * slowed)
    rows = [
        (frame, track, *random.normal((x, y), 0.2), size)
        for name, way in (("a", 1), ("b", -1))
        for frame, track, x, y, size in walk(name, (0, -100 * way), (1 / slowed, way / slowed), frames)
    ]
    assert found(rows, geometry) == []
    kind, frame, *_ = found(renamed(rows, EXCHANGED, 100 * slowed), geometry)[0]
    assert kind == "swap"
    assert abs(frame / slowed - 100) <= 3
