"""A small scene that every reader must give back unchanged."""

import pandas as pd
import pytest

import trackscore as ts


@pytest.fixture
def table():
    """Three tracks over eight frames, with numbers that every way of saving keeps exactly."""
    rows = [
        (frame, 10 + track, 400.25 * track + 4 * frame, 120.5 + frame, 40.0 + track, 82.75, 0.5 + track / 8)
        for frame in range(1, 9)
        for track in (1, 2, 3)
    ]
    return pd.DataFrame(rows, columns=["frame", "id", "left", "top", "width", "height", "score"])


@pytest.fixture
def text(table):
    return table.to_csv(header=False, index=False, lineterminator="\n")


@pytest.fixture
def is_clean(table):
    def check(tracks):
        assert tracks.frame.tolist() == table["frame"].tolist()
        assert tracks.id.tolist() == table["id"].tolist()
        assert tracks.xywh.tolist() == table.iloc[:, 2:6].to_numpy().tolist()
        assert tracks.score.tolist() == table["score"].tolist()
        return True

    return check


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, name="pred.txt", **options: ts.read(write(name, content), **options)
