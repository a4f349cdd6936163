"""A JSON document's faults are named with their line and cause."""

import pytest

import trackscore as ts

DOCUMENT = b"""[
{"videoName": "v", "frameIndex": 0, "extra": 0, "labels": [
{"id": "1", "category": "car", "box2d": {"x1": 0, "y1": 0, "x2": 9, "y2": 9}}]}
]
"""


def test_a_byte_order_mark_and_a_bare_nan_are_read(read):
    content = b"\xef\xbb\xbf" + DOCUMENT.replace(b'"extra": 0', b'"extra": NaN')
    assert read(content, "a.json").xywh.tolist() == [[0, 0, 9, 9]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"9}}", b"9,}}", r"line 3, column \d+: this is not valid JSON \(trailing comma\)"),
        (b"\n]\n", b"\n", r"line 4, column 1: .*Was the file cut off"),
        (b"car", b"c\xe9", "line 3: this is not UTF-8"),
        (b'"extra": 0', b'"extra": ' + b"[" * 999, r"line 2, column \d+: the JSON is nested too deeply"),
        (b'"extra": 0', b'"extra": ' + b"9" * 9999, r"line 2, column \d+: .*an endless number"),
    ],
    ids=["comma", "cut-off", "encoding", "nesting", "number"],
)
def test_a_fault_is_named(old, new, message, read):
    content = DOCUMENT.replace(b'"extra": 0, "labels": [', b'"labels": [], "extra": 0, "more": [')
    with pytest.raises(ts.InputError, match=rf"a\.json, {message}"):
        read(content.replace(old, new), "a.json")
