"""DeepLabCut's H5 gives what pandas reads from it."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from support.shared import SHARED, needs_shared

import trackscore as ts
from trackscore.formats.deeplabcut.pickled_data import plain_data

pytestmark = pytest.mark.filterwarnings("ignore::pandas.errors.PerformanceWarning")


def poses(animals=("m2", "mé"), axes=("x", "y", "likelihood"), rows=5):
    levels = {"scorer": ["net"], "individuals": animals, "bodyparts": ["tail", "鼻"], "coords": axes}
    levels = {name: values for name, values in levels.items() if values}
    columns = pd.MultiIndex.from_tuples(itertools.product(*levels.values()), names=list(levels))
    values = np.random.default_rng(0).random((rows, len(columns)))
    values[1:2, 0] = np.nan
    return pd.DataFrame(values, columns=columns)


def with_types(table, *types):
    return table.astype(dict(zip(table.columns, itertools.cycle(types))))


def assert_as_pandas_reads(path):
    ours, theirs = ts.read(path), ts.Tracks.from_table(pd.read_hdf(path))
    [ours] = ours.values() if isinstance(ours, dict) else [ours]
    for name in ("frame", "id", "keypoints", "nodes", "score"):
        np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name))


TABLES = {
    "several animals": poses(),
    "one animal": poses(animals=()),
    "one row": poses(rows=1),
    "3D": poses(axes="xyz"),
    "float32": poses().astype("f4"),
    "blocks": with_types(poses().fillna(0) * 50, "f8", "f4", "i8", "f4"),
    "images": poses(axes="xy").set_axis([f"labeled-data/vidéo/img{n}.png" for n in range(5)]),
    "NumPy's strings": poses(animals=tuple(np.array(["a", "b"]))),
    "numbered animals": poses(animals=(3, 1)),
}


@pytest.mark.parametrize("layout", ["fixed", "table"])
@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("options", [{"key": "df"}, {"key": "any/key", "complib": "zlib", "complevel": 5}])
def test_layouts(name, layout, options, tmp_path):
    TABLES[name].to_hdf(tmp_path / "a.h5", format=layout, **options)
    assert_as_pandas_reads(tmp_path / "a.h5")


@pytest.mark.parametrize(
    "table",
    [
        poses().astype(object),
        with_types(poses(), object, "f8"),
        poses(rows=0),
        poses().set_axis(pd.MultiIndex.from_product([["data"], ["v"], [f"img{n}.png" for n in range(5)]])),
    ],
)
def test_what_only_the_fixed_layout_holds(table, tmp_path):
    table.to_hdf(tmp_path / "a.h5", key="df")
    assert_as_pandas_reads(tmp_path / "a.h5")


@needs_shared
def test_real_files():
    paths = list((SHARED / "data/dlc").rglob("*.h5"))
    assert paths
    for path in paths:
        assert_as_pandas_reads(path)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_plain_data(protocol):
    data = {1: [("é", 2.5, None, True), (), -(2**70)], "b": {"c": [np.float32(0.5), np.str_("nose")]}}
    assert plain_data(pickle.dumps(data, protocol)) == data
    array = np.asfortranarray(np.array([[1.5, None, 2], [np.float64(3), 4, "a"]], dtype=object))
    assert plain_data(pickle.dumps(array, protocol)).tolist() == array.tolist()


@pytest.mark.parametrize("library", ["blosc", "bzip2"])
def test_compression_that_needs_a_plug_in(library, tmp_path):
    poses().to_hdf(tmp_path / "a.h5", key="df", complib=library, complevel=5)
    with pytest.raises(ts.InputError, match=f'compressed with {library}.*complib="zlib"'):
        ts.read(tmp_path / "a.h5")


def test_several_tables(tmp_path):
    for key in "ab":
        poses().to_hdf(tmp_path / "a.h5", key=key)
    with pytest.raises(ts.InputError, match="several tables, 'a' and 'b'"):
        ts.read(tmp_path / "a.h5")


@pytest.mark.parametrize("layout", ["fixed", "table"])
def test_times_are_not_frames(layout, tmp_path):
    poses().set_axis(pd.date_range("2020", periods=5)).to_hdf(tmp_path / "a.h5", key="df", format=layout)
    with pytest.raises(ts.InputError, match=r"Number the frames|Use DeepLabCut's CSV"):
        ts.read(tmp_path / "a.h5")
