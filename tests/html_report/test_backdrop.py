"""The reader's own images and video behind the boxes."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

import trackscore as ts

RED, GREEN, BLUE = range(3)
BOXES = ts.Tracks(frame=[1, 2, 3], id=[1, 1, 1], xywh=[[2, 2, 10, 10]] * 3)
# The strongest of red, green and blue in the middle of the player.
STRONGEST = """() => {
  const canvas = document.querySelector(".screen canvas");
  const pixel = canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data.slice(0, 3);
  return pixel.findIndex((value) => value > 200);
}"""


def picture(channel):
    pixels = np.zeros((48, 64, 3), dtype=np.uint8)
    pixels[..., 2 - channel] = 255
    return pixels


def colour_at(page, frame):
    page.fill("#frame", str(frame))
    page.keyboard.press("Enter")
    expect(page.locator("#screens")).to_have_attribute("data-frame", str(frame))
    return page.evaluate(STRONGEST)


@pytest.fixture
def page(opened):
    page = opened(BOXES, BOXES)
    page.click("#backdrop summary")
    return page


def test_a_folder_of_images_goes_by_the_numbers_in_their_names(page, tmp_path):
    (folder := tmp_path / "images").mkdir()
    for number, channel in ((9, RED), (11, GREEN), (12, BLUE)):
        cv2.imwrite(str(folder / f"frame{number}.png"), picture(channel))
    page.set_input_files("#backdrop-folder", folder)
    expect(page.locator("#backdrop-status")).to_have_text("Showing 3 images.")
    assert [colour_at(page, frame) for frame in (3, 1, 2)] == [GREEN, RED, -1]
    expect(page.locator("#backdrop-status")).to_contain_text("No picture for frame 2")
    page.fill("#first-frame", "0")
    assert colour_at(page, 3) == BLUE


def test_a_video_follows_the_frame_rate(page, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "clip.webm"), cv2.VideoWriter.fourcc(*"VP80"), 10, (64, 48))
    for channel in (RED, GREEN, BLUE):
        video.write(picture(channel))
    video.release()
    page.set_input_files("#backdrop-files", tmp_path / "clip.webm")
    expect(page.locator("#backdrop-status")).to_have_text("Showing clip.webm.")
    assert colour_at(page, 2) == RED
    page.fill("#frame-rate", "10")
    assert [colour_at(page, frame) for frame in (3, 1, 2)] == [BLUE, RED, GREEN]


def test_a_file_that_is_no_video_is_named(page):
    page.set_input_files("#backdrop-files", {"name": "notes.mp4", "mimeType": "video/mp4", "buffer": b"text"})
    expect(page.locator("#backdrop-status")).to_contain_text("cannot show notes.mp4")


def test_under_global_identities_each_video_has_its_own_pictures(opened, tmp_path):
    videos = {"day": BOXES, "night": BOXES}
    page = opened(videos, videos, "#sequence=global&video=night", identities="global")
    page.click("#backdrop summary")
    cv2.imwrite(str(tmp_path / "1.png"), picture(GREEN))
    page.set_input_files("#backdrop-files", tmp_path / "1.png")
    expect(page.locator("#backdrop-status")).to_have_text("Showing 1.png.")
    assert colour_at(page, 1) == GREEN
    page.select_option("#video-choice", "day")
    expect(page.locator("#backdrop summary")).to_have_text("Your video or images for day")
    assert colour_at(page, 1) == -1


def test_half_val_lines_up_with_the_whole_video(opened, tmp_path):
    """Of six frames, the fifth and sixth are scored, as 1 and 2."""
    gt = tmp_path / "gt.txt"
    gt.write_text("".join(f"{frame},1,2,2,10,10,1,1,1\n" for frame in range(1, 7)))
    (folder := tmp_path / "images").mkdir()
    for number, channel in enumerate((RED, RED, RED, RED, GREEN, BLUE), start=1):
        cv2.imwrite(str(folder / f"{number}.png"), picture(channel))
    pred = ts.Tracks(frame=[1, 2], id=[1, 1], xywh=[[2, 2, 10, 10]] * 2)
    page = opened(gt, pred, protocol="mot17-halfval")
    page.click("#backdrop summary")
    page.set_input_files("#backdrop-folder", folder)
    expect(page.locator("#backdrop-status")).to_have_text("Showing 6 images.")
    assert [colour_at(page, frame) for frame in (2, 1)] == [BLUE, GREEN]
