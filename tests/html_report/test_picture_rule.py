"""The scripts place pictures as Python does."""

from importlib.resources import files

import numpy as np
import pytest

from trackscore.analysis.pictures.numbering import PictureNumbering
from trackscore.analysis.pictures.series import image_series
from trackscore.html_report.clock import numbering_document

NUMBERINGS = [
    PictureNumbering(first, image, length, declared, rate, cut)
    for first, image, length, cut in [(0, 0, 6, None), (1, 1, 6, None), (0, 1, 6, None), (-3, 1, 7, 3)]
    for declared in (False, True)
    for rate in (None, 5, 30, 1000)
]


@pytest.fixture(scope="module")
def in_browser(browser):
    """Calls a function on each case."""
    scripts = files("trackscore.html_report") / "scripts"
    source = "".join(
        (scripts / f"{name}.js").read_text("utf-8") for name in ("picture-numbering", "image-series")
    )
    page = browser.new_page()
    yield lambda function, cases: page.evaluate(
        f"(cases) => {{ {source}; return cases.map({function}); }}", cases
    )
    page.close()


def test_images(in_browser):
    random = np.random.default_rng(0)
    sets = [sorted(random.choice(9, random.integers(1, 9), replace=False).tolist()) for _ in range(60)]
    cases = [(numbering, numbers) for numbering in NUMBERINGS[::4] for numbers in sets]
    assert in_browser(
        "([numbering, numbers]) => framesOfImages(numbering, numbers.map(BigInt)).map(Number)",
        [[numbering_document(numbering), numbers] for numbering, numbers in cases],
    ) == [numbering.frames_of_images(numbers) for numbering, numbers in cases]


def test_videos(in_browser):
    cases = [
        (each, count, rate) for each in NUMBERINGS for count in (1, 3, 5, 6, 9, 36) for rate in (5, 29.97)
    ]
    placed = [numbering.placed_video(count, rate) for numbering, count, rate in cases]
    assert in_browser(
        "(given) => { const it = placedVideo(...given); return [Number(it.firstFrame), it.rate, it.frames, it.fits]; }",
        [[numbering_document(numbering), count, rate] for numbering, count, rate in cases],
    ) == [[each.first_frame, each.rate, each.frames, each.fits] for each in placed]


def test_series(in_browser):
    names = [
        "cover.jpg",
        "._1.png",
        "1.png",
        "01.jpg",
        "2.PNG",
        "img3.png",
        "img3_x.png",
        "yard_4.png",
        "a1_b20.png",
    ]
    names.append("f_7_jpg.rf.9c1e.jpg")
    paths = [folder + name for folder in ("", "all/yard/", "all/lane/") for name in names]
    random = np.random.default_rng(0)
    cases = [random.choice(paths[: random.choice([10, 30])], 4, replace=False).tolist() for _ in range(300)]
    assert in_browser(
        "(paths) => [...imageSeries(paths, 'yard')].map(([number, path]) => [Number(number), path])", cases
    ) == [[list(each) for each in image_series(paths, "yard").items()] for paths in cases]
