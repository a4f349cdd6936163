"""The picture behind each frame of a filmstrip, and videos that do not fit."""

import numpy as np
import pytest
from PIL import Image
from support.command import trackscore
from support.filming import SIZE, picture, pictures_shown, write_images, write_video
from support.small import lanes

import trackscore as ts
from trackscore import plots


def explained(length, **options):
    return ts.explain(lanes("a" * length), lanes("1" * length), **{"image_size": SIZE} | options)


def mot_sequence(folder, length, rate=25):
    (folder / "gt").mkdir(parents=True)
    (folder / "gt/gt.txt").write_text(
        "".join(f"{frame},1,5,5,10,10,1,1,1\n" for frame in range(1, length + 1))
    )
    (folder / "seqinfo.ini").write_text(
        f"[Sequence]\nname={folder.name}\nframeRate={rate}\nseqLength={length}\nimWidth=240\nimHeight=48\n"
    )
    return ts.explain(folder, lanes("1" * length))


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        *(("a.mp4", "libx264"), ("a.mkv", "libx264"), ("a.avi", "libx264")),
        *(("a.avi", "mpeg4"), ("a.ts", "libx264"), ("http: 50%d.mov", "mpeg4")),
    ],
)
def test_each_frame_gets_its_own_picture(tmp_path, name, codec):
    video, frames = write_video(tmp_path / name, 700, codec=codec), [1, 2, 41, 330, 331, 699, 700]
    assert pictures_shown(plots.frames(explained(700), video=video, at=frames)) == [
        each - 1 for each in frames
    ]


def test_a_video_that_dropped_frames_is_counted_not_timed(tmp_path):
    video = write_video(tmp_path / "a.mp4", 400, times=[at + 30 * (at > 50) for at in range(400)])
    assert pictures_shown(plots.frames(explained(400), video=video, at=[50, 60, 390])) == [49, 59, 389]


def test_the_rate_of_the_labels_counts_only_where_the_length_calls_for_it(tmp_path):
    explanation = mot_sequence(tmp_path / "walk", 20, rate=5)
    for count, first_of_each in ((20, [0, 10]), (100, [0, 50])):
        shown = pictures_shown(
            plots.frames(explanation, video=write_video(tmp_path / "a.mp4", count), at=[1, 11])
        )
        assert [at - at % (count // 20) for at in shown] == first_of_each


def test_a_phone_video_is_turned_upright(tmp_path):
    video = write_video(tmp_path / "a.mp4", 3, rotation=90)
    figure = plots.frames(explained(3, image_size=SIZE[::-1]), video=video, at=[2, 3])
    # Turned to the left, the lowest bit is at the foot.
    assert figure.axes[0].images[0].get_array()[[0, -1], 0, 0].tolist() == pytest.approx([0, 255], abs=20)


def test_a_tag_that_is_not_utf8_does_not_matter(tmp_path):
    video = write_video(tmp_path / "a.mp4", 3)
    stored = video.read_bytes()
    assert stored.count(b"VideoHandler") == 1
    video.write_bytes(stored.replace(b"VideoHandler", "VidéoHandler".encode("latin-1")))
    assert pictures_shown(plots.frames(explained(3), video=video, at=[2, 3])) == [1, 2]


def test_images_go_by_their_numbers(tmp_path):
    write_images(tmp_path, [2, 3, 5, 9, 10])
    picture(999).save(tmp_path / "cover.jpg")
    assert pictures_shown(plots.frames(explained(10), video=tmp_path, at=[2, 5, 10])) == [2, 5, 10]
    with pytest.raises(ts.InputError, match=r"no image for frame 4.*000002.png \(frame 2\)"):
        plots.frames(explained(10), video=tmp_path, at=[2, 4])


def test_a_format_that_counts_from_0_has_its_own_first_picture(tmp_path):
    late = "".join(f"{frame} 1 Car 0 0 0 5 5 45 45 1 1 1 1 1 1 0\n" for frame in range(3, 8))
    (tmp_path / "gt.txt").write_text(late)
    (tmp_path / "pred.txt").write_text(late)
    explanation = ts.explain(tmp_path / "gt.txt", tmp_path / "pred.txt")
    for video in (write_images(tmp_path / "images", range(8)), write_video(tmp_path / "a.mp4", 8)):
        assert pictures_shown(plots.frames(explanation, video=video, at=[3, 7])) == [3, 7]


def test_a_close_up_of_a_smaller_copy_shows_the_object(tmp_path):
    image = np.zeros((200, 400), dtype=np.uint16)
    image[100:120, 250:260] = 4000  # of a camera with 12 bits
    for frame in (1, 2):
        Image.fromarray(image).save(tmp_path / f"{frame}.png")
    gt, pred = (ts.Tracks(frame=[1, 2], id=ids, xywh=[(500, 200, 20, 40)] * 2) for ids in ([1, 1], [1, 2]))
    [shown] = plots.frames(ts.explain(gt, pred, image_size=(800, 400)), video=tmp_path).axes[0].images
    (left, right, bottom, top), bright = shown.get_extent(), shown.get_array()[..., 0] > 127
    y, x = np.nonzero(bright)
    places = np.column_stack([x, y]) / bright.shape[::-1] * (right - left, bottom - top) + (left, top)
    assert [*places.min(axis=0), *places.max(axis=0)] == pytest.approx([500, 200, 520, 240], abs=1)


def test_the_video_tells_the_sequence(tmp_path):
    gt, pred = {"one": lanes("aaaa"), "other": lanes("aaa")}, {"one": lanes("1122"), "other": lanes("111")}
    explanation = ts.explain(gt, pred, image_size=SIZE)
    write_images(tmp_path / "all/one/img1", range(1, 5))
    other = write_video(tmp_path / "all/other.mp4", 3)
    assert pictures_shown(plots.frames(explanation, video=tmp_path / "all", whole=True)) == [2, 3, 4]
    assert pictures_shown(plots.frames(explanation, video=tmp_path / "all/one/img1", at=[1, 4])) == [1, 4]
    assert pictures_shown(plots.frames(explanation, "other", video=tmp_path / "all")) == [0, 1, 2]
    assert pictures_shown(plots.frames(explanation, video=other)) == [0, 1, 2]
    with pytest.raises(ts.InputError, match="named after other, not one"):
        plots.frames(explanation, "one", video=other)
    with pytest.raises(ts.InputError, match="does not tell which sequence"):
        plots.frames(explanation, video=other.rename(tmp_path / "camera.mp4"))


@pytest.mark.parametrize(
    "make",
    [
        lambda path, count: write_video(path / "a.mp4", count),
        lambda path, count: write_images(path / "i", range(count)),
    ],
)
@pytest.mark.parametrize(("count", "remedy", "shown"), [(8, 1, [0, 4]), (30, 1, [0, 4]), (30, -9, [10, 14])])
def test_another_length_is_refused_with_a_remedy_that_works(tmp_path, make, count, remedy, shown):
    explanation, video = mot_sequence(tmp_path / "walk", 20), make(tmp_path, count)
    with pytest.raises(ts.InputError, match=f"it has {count} .* has 20 frames.*--first-frame {remedy}"):
        plots.frames(explanation, video=video)
    assert pictures_shown(plots.frames(explanation, video=video, first_frame=remedy, at=[1, 5])) == shown


def test_a_frame_outside_a_part_of_the_video_is_refused(tmp_path):
    with pytest.raises(ts.InputError, match="no picture for frame 4: it shows frames 5 to 9"):
        plots.frames(explained(20), video=write_video(tmp_path / "a.mp4", 5), first_frame=5, at=[4, 6])


def test_another_size_is_refused(tmp_path):
    video = write_video(tmp_path / "a.mp4", 3, size=(64, 48))
    with pytest.raises(ts.InputError, match="are 64x48, but the sequence's are 240x48"):
        plots.frames(explained(3), video=video)
    wide = lanes("aaa", "bbb")
    with pytest.raises(ts.InputError, match=r"50% of the boxes lie outside.*--image-size"):
        plots.frames(ts.explain(wide, wide), video=video)


def test_shapes_in_space_take_no_video(tmp_path):
    points = ts.Tracks(frame=[1], id=[1], points=[(1, 2, 3)])
    with pytest.raises(ts.InputError, match="from above"):
        plots.frames(ts.explain(points, points, radius=1), video=write_images(tmp_path, [1]))


@pytest.mark.parametrize("command", [["plot", "frames"], ["clip"]])
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.mp4", "no such video"),
        ("empty.mp4", "cannot be read as a video"),
        ("cut.mp4", "cannot be read as a video"),
        ("odd.mkv", "cannot decode its codec"),
        ("gt.txt", "a video"),
        ("nothing", "holds no video"),
        ("broken", "000002.png cannot be read as an image"),
        ("broken/000001.png", "is one image"),
    ],
)
def test_what_is_no_video_gets_one_line_and_no_file(tmp_path, command, name, message):
    lanes("111").to_mot(tmp_path / "gt.txt")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "nothing").mkdir()
    odd = write_video(tmp_path / "odd.mkv", 3)
    odd.write_bytes(odd.read_bytes().replace(b"V_MPEG4/ISO/AVC", b"V_NO_SUCH_CODEC"))
    (tmp_path / "cut.mp4").write_bytes(write_video(tmp_path / "whole.mp4", 3).read_bytes()[:600])
    (write_images(tmp_path / "broken", [1, 3]) / "000002.png").write_text("no picture")
    output = tmp_path / ("out.mp4" if command == ["clip"] else "out.png")
    finished = trackscore(*command, *[tmp_path / "gt.txt"] * 2, "--video", tmp_path / name, "-o", output)
    assert (finished.status, finished.err.count("\n"), output.exists()) == (2, 1, False)
    assert message in finished.err
