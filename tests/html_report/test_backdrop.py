"""The reader's own images and video behind the shapes. Each picture's colour tells its number."""

import av
import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from support.player import expect_frame, type_frame

import trackscore as ts

MIDDLE = """() => {
  const canvas = document.querySelector(".screen canvas");
  return [...canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data];
}"""


def picture(number):
    """Blue, green and red are the three digits of a number under 125, in base 5."""
    digits = np.array([number // 25 % 5, number // 5 % 5, number % 5])
    return np.full((48, 64, 3), 70 + 40 * digits, dtype=np.uint8)


def picture_at(page, frame):
    type_frame(page, frame)
    expect_frame(page, frame)
    red, green, blue = np.rint((np.array(page.evaluate(MIDDLE)[:3]) - 70) / 40).astype(int).tolist()
    return None if blue < 0 else 25 * blue + 5 * green + red


def images(folder, pattern, numbers):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        cv2.imwrite(str(folder / pattern.format(number)), picture(number))
    return folder


def video(path, pictures, rate):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"VP80"), rate, (64, 48))
    for number in range(pictures):
        writer.write(picture(number))
    writer.release()
    return path


def boxes(*frames):
    return ts.Tracks(frame=frames, id=[1] * len(frames), xywh=[[2, 2, 10, 10]] * len(frames))


def mot_sequence(folder, length, rate=30):
    (folder / "gt").mkdir(parents=True)
    (folder / "seqinfo.ini").write_text(
        f"[Sequence]\nname={folder.name}\nseqLength={length}\nframeRate={rate}\n"
    )
    (folder / "gt/gt.txt").write_text(
        "".join(f"{frame},1,2,2,10,10,1,1,1\n" for frame in range(1, length + 1))
    )
    return folder


def choose(page, path):
    page.set_input_files("#backdrop-folder" if path.is_dir() else "#backdrop-files", path)
    expect(page.locator("#backdrop-status")).not_to_be_empty()


def test_a_missing_first_image_and_a_stray_one_shift_nothing(opened, tmp_path):
    page = opened(boxes(1, 2, 3, 4), boxes(1))
    folder = images(tmp_path / "img1", "{:06}.png", [2, 4])
    cv2.imwrite(str(folder / "cover.jpg"), picture(99))
    choose(page, folder)
    expect(page.locator("#backdrop-status")).to_have_text("No picture for frame 1 in 2 images")
    assert [picture_at(page, frame) for frame in (2, 1, 3, 4)] == [2, None, None, 4]
    expect(page.locator("#backdrop-status")).to_have_text("Showing 000004.png")
    expect(page.locator("#backdrop-doubts")).to_have_text("Not used: cover.jpg.")
    page.click("#backdrop summary")
    expect(page.locator("#first-picture")).to_have_text("000002.png")
    page.fill("#first-frame", "1")
    assert picture_at(page, 3) == 4


def test_deeplabcuts_labeled_data_serves_each_of_its_videos(opened, tmp_path):
    rows = [f"labeled-data/{name}/img{frame:03}.png,5,5\n" for name in ("mice", "rats") for frame in (7, 48)]
    (labels := tmp_path / "labels.csv").write_text(
        "scorer,me,me\nbodyparts,nose,nose\ncoords,x,y\n" + "".join(rows)
    )
    page = opened(labels, labels, radius=2)
    images(tmp_path / "labeled-data/mice", "img{:03}.png", [7, 20, 48])
    images(tmp_path / "labeled-data/mice_labeled", "img{:03}_bodypart.png", [1, 2, 3, 7])
    images(tmp_path / "labeled-data/rats", "img{:03}.png", [48])
    choose(page, tmp_path / "labeled-data")
    assert [picture_at(page, frame) for frame in (48, 7, 8)] == [48, 7, None]
    page.select_option("#scene-choice", label="rats")
    expect(page.locator("#backdrop-status")).to_have_text("No picture for frame 7 in img048.png")
    assert picture_at(page, 48) == 48


def test_a_kitti_class_that_starts_late_shares_the_pictures_of_its_video(opened, tmp_path):
    shape = "0 0 0 2 2 12 40 -1 -1 -1 -1000 -1000 -1000 -10"
    lines = [f"{frame} 1 Car {shape}" for frame in (2, 3)] + [
        f"{frame} 2 Pedestrian {shape}" for frame in (4, 5)
    ]
    (tmp_path / "0000.txt").write_text("\n".join(lines))
    (tmp_path / "run.txt").write_text("\n".join(f"{line} 1" for line in lines))
    page = opened(tmp_path / "0000.txt", tmp_path / "run.txt")
    choose(page, video(tmp_path / "drive.webm", 8, 10))
    assert picture_at(page, 3) == 3
    page.select_option("#scene-choice", "1")
    expect_frame(page, 4)
    assert picture_at(page, 5) == 5


def test_sparse_labels_go_by_their_frames_at_the_videos_own_rate(opened, tmp_path):
    frames = [310, 1204, 2999]
    poses = np.full((3000, 1, 1, 2), np.nan)
    poses[frames] = 5
    labels = ts.Tracks.from_array(poses)
    page = opened(labels, labels, radius=2)
    choose(page, video(tmp_path / "flies.webm", 3000, 29.97))
    assert [picture_at(page, frame) for frame in reversed(frames)] == [
        frame % 125 for frame in reversed(frames)
    ]
    expect(page.locator("#frame-rate")).to_have_value("29.97")
    expect(page.locator("#backdrop-doubts")).to_be_hidden()


def test_an_mp4_is_counted_picture_by_picture_past_dropped_frames(opened, tmp_path):
    with av.open(tmp_path / "camera.mp4", "w") as file:
        stream = file.add_stream("libx264", rate=30, width=64, height=48, options={"crf": "10"})
        for number in range(40):
            frame = av.VideoFrame.from_ndarray(picture(number), format="bgr24")
            frame.pts = number + 7 * (number >= 10)
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    page = opened(mot_sequence(tmp_path / "yard", 40), boxes(1))
    choose(page, tmp_path / "camera.mp4")
    assert [picture_at(page, frame) for frame in (11, 10, 40, 1)] == [10, 9, 39, 0]
    expect(page.locator("#backdrop-doubts")).to_be_hidden()


def test_under_global_identities_each_video_has_its_own_pictures_and_rate(opened, tmp_path):
    """Both were filmed at 30 pictures a second, and the second was labelled at 10."""
    mot_sequence(tmp_path / "gt/day", 9, rate=30)
    mot_sequence(tmp_path / "gt/night", 9, rate=10)
    page = opened(tmp_path / "gt", {"day": boxes(1), "night": boxes(1)}, identities="global")
    choose(page, video(tmp_path / "first.webm", 9, 30))
    assert picture_at(page, 5) == 4
    page.select_option("#video-choice", "night")
    expect(page.locator("#backdrop summary")).to_have_text("Your video or images for night")
    assert picture_at(page, 2) is None
    choose(page, video(tmp_path / "second.webm", 27, 30))
    assert picture_at(page, 5) == 13
    expect(page.locator("#backdrop-doubts")).to_be_hidden()


def test_a_video_whose_length_does_not_fit_is_named_and_can_be_placed(opened, tmp_path):
    page = opened(mot_sequence(tmp_path / "yard", 12), boxes(1))
    choose(page, video(tmp_path / "clip.webm", 6, 30))
    expect(page.locator("#backdrop-doubts")).to_have_text(
        "clip.webm has 6 frames, but the ground truth has 12."
    )
    assert [picture_at(page, frame) for frame in (6, 7)] == [5, None]
    page.click("#backdrop summary")
    page.fill("#first-frame", "7")
    assert picture_at(page, 9) == 2
    page.fill("#frame-rate", "10")
    assert picture_at(page, 8) == 4


def test_half_val_lines_up_with_the_whole_video_or_a_cut_one(opened, tmp_path):
    """Of twelve frames, the last five are scored, as 1 to 5."""
    page = opened(mot_sequence(tmp_path / "yard", 12) / "gt/gt.txt", boxes(1, 2), protocol="mot17-halfval")
    for source, name, second in [
        (images(tmp_path / "img1", "{}.png", range(1, 13)), "8.png", 9),
        (video(tmp_path / "whole.webm", 12, 25), "whole.webm", 8),
        (video(tmp_path / "cut.webm", 5, 25), "cut.webm", 1),
    ]:
        type_frame(page, 1)
        choose(page, source)
        expect(page.locator("#backdrop-status")).to_have_text(f"Showing {name}")
        assert picture_at(page, 2) == second
        expect(page.locator("#backdrop-doubts")).to_be_hidden()


@pytest.mark.parametrize("first", [1_200, 1_700_000_000_000])
def test_timestamps_find_their_moment(opened, tmp_path, first):
    frames = [first, first + 100, first + 300]
    page = opened(boxes(*frames), boxes(*frames), fps=1000)
    choose(page, video(tmp_path / "clip.webm", 20, 10))
    assert picture_at(page, frames[2]) == (15 if first == 1_200 else 3)


def test_files_that_cannot_be_placed_are_refused_with_the_reason(opened, tmp_path):
    page = opened({"yard": boxes(1, 2)}, {"yard": boxes(1)})
    doubts = page.locator("#backdrop-doubts")
    page.set_input_files("#backdrop-files", {"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"text"})
    expect(doubts).to_contain_text("cannot show notes.mp4")
    for name in ("left", "right"):
        images(tmp_path / "all" / name, "{}.png", [1, 2])
    page.set_input_files("#backdrop-folder", tmp_path / "all")
    expect(doubts).to_contain_text("several folders, and none is named yard")
    page.set_input_files("#backdrop-folder", images(tmp_path / "plain", "arena.png", [1]))
    expect(doubts).to_contain_text("must hold its number")
    choose(page, images(tmp_path / "camera", "IMG_{}.png", [4501, 4502, 4503]))
    expect(doubts).to_have_text("IMG_4503.png would be frame 4503, but the ground truth ends at 2.")
