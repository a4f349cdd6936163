"""The MP4, read back."""

import subprocess
import sys

import av
import numpy as np
import pytest
from support.command import trackscore
from support.filming import SIZE, index_in, write_video
from support.scenes import TWO_PLAYERS
from support.small import lanes

import trackscore as ts
from trackscore import plots

BLUE, ORANGE = (0, 114, 178), (230, 159, 0)


def played(path):
    with av.open(str(path)) as container:
        [stream] = container.streams
        assert (stream.codec_context.name, stream.codec_context.pix_fmt) == ("h264", "yuv420p")
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(stream)], stream.average_rate


def has_colour(pixels, colour):
    return (np.abs(pixels.astype(int) - colour).max(axis=2) < 16).sum() > 50


def test_a_clip_plays_two_seconds_on_either_side_over_the_video(tmp_path):
    explanation = ts.explain(lanes("a" * 30), lanes("1" * 14 + "2" * 16), image_size=SIZE)
    video = write_video(tmp_path / "in.mp4", 30, rate=3)
    plots.clip(explanation, tmp_path / "out.mp4", video=video, whole=True, speed=0.5)
    pictures, rate = played(tmp_path / "out.mp4")
    assert ([index_in(each[: len(each) * 3 // 4]) + 1 for each in pictures], rate) == (
        list(range(8, 22)),
        1.5,
    )


def test_trackers_play_side_by_side_and_a_switch_changes_the_colour(tmp_path):
    runs = {name: ts.explain(lanes("aaaa"), lanes(ids)) for name, ids in (("one", "1122"), ("other", "1111"))}
    plots.clip(runs, tmp_path / "out.mp4")
    pictures, _ = played(tmp_path / "out.mp4")
    halves = [np.split(each[:-60], 2, axis=1) for each in pictures]
    assert [[has_colour(half, ORANGE) for half in each] for each in halves] == [
        [0, 0],
        [0, 0],
        [1, 0],
        [1, 0],
    ]
    assert all(has_colour(right, BLUE) for _, right in halves)


@pytest.mark.parametrize(
    "shapes",
    [
        {"points": [(1, 2)] * 2},
        {"keypoints": [[(0, 0), (30, 10)]] * 2, "skeleton": [(0, 1)]},
        {"masks": np.pad(np.ones((2, 9, 9), dtype=bool), ((0, 0), (9, 9), (9, 9)))},
        {"boxes3d": [(0, 0, 0, 4, 2, 1, 0.5)] * 2},
    ],
    ids=lambda shapes: next(iter(shapes)),
)
def test_every_geometry_plays(tmp_path, shapes):
    gt, pred = (ts.Tracks(frame=[1, 2], id=ids, **shapes) for ids in ([1, 1], [1, 2]))
    plots.clip(ts.explain(gt, pred, **{"radius": 1} if "points" in shapes else {}), tmp_path / "out.mp4")
    assert [has_colour(each, ORANGE) for each in played(tmp_path / "out.mp4")[0]] == [False, True]


def test_the_command(tmp_path):
    finished = trackscore("clip", *TWO_PLAYERS, "--between", "2-4", "--fps", 10, "-o", tmp_path / "out.mp4")
    pictures, rate = played(tmp_path / "out.mp4")
    assert (finished.status, len(pictures), rate, "frames 2 to 4" in finished.err) == (0, 3, 10, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "out.gif"], "must end in .mp4"),
        (["-o", "in.mp4", "--video", "in.mp4"], "one of the inputs"),
        (["-o", "out.mp4", "--speed", "0"], "--speed must be"),
        (["-o", "out.mp4", "--at", "1,3"], "--between"),
    ],
)
def test_bad_options(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    before = write_video(tmp_path / "in.mp4", 2).read_bytes()
    finished = trackscore("clip", *TWO_PLAYERS, *arguments)
    assert (finished.status, message in finished.err) == (2, True)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_without_pyav_a_clip_names_the_extra_and_a_filmstrip_is_drawn(tmp_path):
    def run(*arguments, absent=("av",)):
        code = f"import sys; sys.modules |= dict.fromkeys({absent}); from trackscore.cli.main import main; main()"
        return subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True, check=False
        )

    finished = run("clip", *TWO_PLAYERS, "-o", tmp_path / "a.mp4")
    assert (finished.returncode, 'trackscore[video], run: pip install "av' in finished.stderr) == (2, True)
    assert run("plot", "frames", *TWO_PLAYERS, "-o", tmp_path / "a.png").returncode == 0
    bare = run("clip", *TWO_PLAYERS, "-o", tmp_path / "a.mp4", absent=["av", "matplotlib"])
    assert "trackscore[video]" in bare.stderr
