"""Whatever a file holds, the outcome is a result or `InputError`."""

import io
import json
import zipfile
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import trackscore as ts

ROWS = "1,1,0,0,10,10,1,1,1\n1,2,20.5,0,10,10,1,1,1\n2,1,1,0,10,10,1,1,1\n"
RECORDS = [
    {"frame": f, "id": 1, "bbox": [0, 0, 10, 10], "score": 1, "label": "a", "seq": "s"} for f in (1, 2)
]
CVAT = '<annotations><track id="1" label="a"><box frame="1" xtl="0" ytl="0" xbr="9" ybr="9"/></track></annotations>'


def zipped(content):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(zipfile.ZipInfo("out/a.txt"), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


SAMPLES = {
    "mot.txt": ROWS.encode(),
    "spaces.txt": ROWS.replace(",", " ").encode(),
    "named.csv": ("frame,id,x,y,w,h,conf,class,video\n" + ROWS).encode(),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)).encode(),
    "a.xml": CVAT.encode(),
    "a.zip": zipped(ROWS),
    "labels/v_1.txt": b"0 0.5 0.5 0.1 0.1 0.9 1\n0 0.2 0.2 0.1 0.1 0.8 2\n",
    "a/seqinfo.ini": b"[Sequence]\nseqLength=2\nimWidth=99\nimHeight=99\nframeRate=30\n",
}
PIECES = [
    *'\n\r\t\0 ,;.-"#[]{}<>&:=0é\ufeff\x1c\u0663²',
    *[
        "",
        "nan",
        "inf",
        "null",
        "true",
        "1e999",
        "1e-400",
        "-1",
        "9" * 19,
        "9" * 400,
        "frame",
        "[1]",
        '"\\ud800"',
    ],
]
piece = st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=2)
edits = st.lists(st.tuples(st.integers(0, 400), st.integers(0, 6), piece), min_size=1, max_size=4)
with_fixtures = settings(max_examples=60, suppress_health_check=list(HealthCheck))


def edited(content, changes):
    for at, length, new in changes:
        at %= len(content) + 1
        content = content[:at] + new + content[at + length :]
    return content


def scores(path):
    """HOTA with the file on each side in turn, or the message with which it is refused."""
    other, outcomes = ts.Tracks(frame=[1], id=[1], xywh=[[0, 0, 10, 10]]), []
    for sides in ((other, path), (path, other)):
        try:
            outcomes.append(ts.evaluate(*sides, image_size="99x99", pred_frame_offset=0, jobs=1)["HOTA"])
        except ts.InputError as error:
            outcomes.append(str(error))
    return outcomes


def scores_or_refuses(path):
    """A refusal must name the file."""
    return all(str(path) in each if isinstance(each, str) else 0 <= each <= 1 for each in scores(path))


def saved(name, content, write):
    write("a/gt.txt", ROWS)
    path = write(name, content)
    return path.parent if "/" in name else path


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_is_scored_before_it_is_edited(name, write):
    # Only the Ultralytics labels lie elsewhere in the image than the other side's box.
    outcomes = scores(saved(name, SAMPLES[name], write))
    assert outcomes == [0, 0] if name.startswith("labels") else all(hota > 0.3 for hota in outcomes)


@pytest.mark.parametrize("name", SAMPLES)
@with_fixtures
@given(changes=edits)
def test_an_edited_file(name, changes, write):
    assert scores_or_refuses(saved(name, edited(SAMPLES[name], changes), write))


@with_fixtures
@given(content=st.text().map(str.encode) | st.lists(piece).map(b"".join))
def test_any_text(content, write):
    assert scores_or_refuses(write("any.txt", content))


@pytest.mark.parametrize("name", ["mot.txt", "spaces.txt", "named.csv"])
@with_fixtures
@given(changes=edits)
def test_the_fast_path_never_changes_the_outcome(name, changes, write):
    path = write(name, content := edited(SAMPLES[name], changes))
    # Polars passes over a carriage return that ends a cell, where the careful path sees a broken row.
    assume(b"\r," not in content and b"\r " not in content)

    def outcome():
        with suppress(ts.InputError):
            found = ts.read(path)
            return [each.to_mot() for each in (found.values() if isinstance(found, dict) else [found])]

    fast = outcome()
    with patch("trackscore.formats.text.reader.number_grid", return_value=None):
        assert outcome() == fast
        with patch("trackscore.formats.text.regular.regular_cells", return_value=None):
            assert outcome() == fast
