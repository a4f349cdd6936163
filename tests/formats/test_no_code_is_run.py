"""No reader runs code from a file, or reads a file that it was not given."""

import json
import pickle
import zipfile
from contextlib import suppress

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sleap_io as sio
from PIL import Image, PngImagePlugin

import trackscore as ts
from trackscore.formats.discovery.detection import read_file
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions


@pytest.fixture
def marker(tmp_path):
    path = tmp_path / "marker"
    yield path
    assert not path.exists()


@pytest.fixture
def payload(marker):
    """A pickle that makes the marker, a folder."""
    return b"cos\nmkdir\n(V" + str(marker).encode("raw-unicode-escape").replace(b"\\", b"/") + b"\ntR."


def deeplabcut(path, layout="table", dtype=float):
    columns = pd.MultiIndex.from_product(
        [["net"], ["nose"], ["x", "y"]], names=["scorer", "bodyparts", "coords"]
    )
    pd.DataFrame([[1.0, 2.0]], columns=columns, dtype=dtype).to_hdf(path, key="df", format=layout)
    return path


def sleap(path):
    video, skeleton = sio.Video("clip.mp4", open_backend=False), sio.Skeleton(["nose"])
    instance = sio.Instance.from_numpy(np.array([[1.0, 2.0]]), skeleton, track=sio.Track("a"))
    sio.save_slp(sio.Labels([sio.LabeledFrame(video, 0, [instance])]), str(path))
    return path


@pytest.fixture(params=["a.h5", "a.slp"])
def hdf(request, tmp_path):
    return (deeplabcut if request.param == "a.h5" else sleap)(tmp_path / request.param)


def test_without_a_suffix_the_content_tells_the_program(hdf, tmp_path):
    piped = InputPath(tmp_path / "pipe", piped=hdf.read_bytes())
    [rows] = read_file(piped, ReadOptions()).values()
    assert (rows.origin.format, len(rows)) == ("sleap" if hdf.suffix == ".slp" else "deeplabcut", 1)


def test_the_payload_works(payload, marker):
    pickle.loads(payload)
    marker.rmdir()


@pytest.mark.parametrize("layout", ["fixed", "table"])
def test_a_pickle_in_each_attribute(layout, payload, tmp_path):
    path = deeplabcut(tmp_path / "a.h5", layout)
    clean, nodes = path.read_bytes(), ["/"]
    with h5py.File(path) as file:
        file.visit(nodes.append)
        places = [(node, name) for node in nodes if "_i_" not in node for name in file[node].attrs]
    for node, name in places:
        path.write_bytes(clean)
        with h5py.File(path, "r+") as file:
            file[node].attrs[name] = np.bytes_(payload)
        with suppress(ts.InputError):
            assert ts.read(path).keypoints.tolist() == [[[1, 2]]]


@pytest.mark.parametrize("name", ["a.h5", "a.hdf5", "a.dat", "a.zip"])
def test_the_refusal_names_the_code(name, payload, tmp_path):
    path = deeplabcut(tmp_path / "a.h5")
    with h5py.File(path, "r+") as file:
        file["df"].attrs["non_index_axes"] = np.bytes_(payload)
    if name == "a.zip":
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.write(path, "a.h5")
    else:
        path.rename(tmp_path / name)
    with pytest.raises(ts.InputError, match=r"asks for 'os\.mkdir', and code from a file is never run"):
        ts.read(tmp_path / name)


@pytest.mark.filterwarnings("ignore::pandas.errors.PerformanceWarning")
def test_a_pickle_as_the_values(payload, tmp_path):
    path = deeplabcut(tmp_path / "a.h5", "fixed", object)
    with h5py.File(path, "r+") as file:
        file["df/block0_values"][0] = np.frombuffer(payload, np.uint8)
    with pytest.raises(ts.InputError, match="never run"):
        ts.read(path)


@pytest.mark.parametrize("way", ["link", "virtual", "storage"])
def test_other_files_are_not_read(hdf, way, tmp_path):
    other = str(tmp_path / "other")
    with h5py.File(hdf, "r+") as file:
        if way == "link":
            file["deep/more"] = h5py.ExternalLink(other, "/")
        elif way == "storage":
            file.create_dataset("deep/more", (4,), "u1", external=[(other, 0, 4)])
        else:
            layout = h5py.VirtualLayout((4,), "u1")
            layout[:] = h5py.VirtualSource(other, "x", (4,))
            file.create_virtual_dataset("more", layout)
    with pytest.raises(ts.InputError, match=r"more' is .*other file.*only the file that you name"):
        ts.read(hdf)


def test_sizes_are_checked_before_reading(hdf):
    with h5py.File(hdf, "r+") as file:
        file.create_dataset("more", (2**40,), "f8", chunks=(1024,))
    with pytest.raises(ts.InputError, match="bytes gained by unpacking is past the limit"):
        ts.read(hdf)


def test_bytes_are_not_taken_for_objects(hdf):
    kind = h5py.h5t.create(h5py.h5t.OPAQUE, 8)
    kind.set_tag(b"NUMPY:|O")
    with h5py.File(hdf, "r+") as file:
        h5py.h5d.create(file.id, b"more", kind, h5py.h5s.create_simple((1,)))
    with pytest.raises(ts.InputError, match="Python objects"):
        ts.read(hdf)


def test_a_sleap_project(payload, marker, tmp_path):
    path = sleap(tmp_path / "a.slp")
    call = {"py/reduce": [{"py/function": "os.mkdir"}, {"py/tuple": [str(marker)]}]}
    with h5py.File(path, "r+") as file:
        metadata = json.loads(file["metadata"].attrs["json"])
        metadata["provenance"] = metadata["skeletons"][0]["description"] = call
        file["metadata"].attrs.update(json=np.bytes_(json.dumps(metadata)), more=np.bytes_(payload))
    assert len(ts.read(path)) == 1


def test_parquet(payload, tmp_path):
    columns = {name: [1] for name in ("frame", "id", "x1", "y1", "x2", "y2")}
    extension = {"ARROW:extension:name": "arrow.py_extension_type", "ARROW:extension:metadata": payload}
    schema = pa.schema(
        [*((name, pa.int64()) for name in columns), pa.field("note", pa.int64(), metadata=extension)]
    )
    pq.write_table(
        pa.table(columns | {"note": [1]}, schema.with_metadata({"pandas": payload})), tmp_path / "a.parquet"
    )
    assert len(ts.read(tmp_path / "a.parquet")) == 1


@pytest.mark.parametrize("kind", ["_POLARS_PYTHON_OBJECT", "POLARS_EXTENSION_TYPE"])
@pytest.mark.parametrize("padding", range(0, 12, 4))
def test_parquet_bytes_are_not_taken_for_objects(kind, padding, tmp_path):
    marks = {"ARROW:extension:name": kind, "ARROW:extension:metadata": "1" * padding}
    schema = pa.schema([pa.field("id", pa.binary(8), metadata=marks)], {"note": "x" * padding})
    pq.write_table(pa.table({"id": [bytes(8)]}, schema), tmp_path / "a.parquet")
    with pytest.raises(ts.InputError, match="Python objects"):
        ts.read(tmp_path / "a.parquet")


def test_a_png_is_only_read_as_a_png(payload, tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("note", payload.decode("latin-1"))
    Image.new("L", (2, 2), 1).save(tmp_path / "0.png", pnginfo=notes)
    assert len(ts.read(tmp_path)) == 1
    # Pillow would hand this format to Ghostscript.
    Image.new("L", (2, 2), 1).save(tmp_path / "0.png", format="EPS")
    with pytest.raises(ts.InputError, match="cannot be read as a PNG"):
        ts.read(tmp_path)


def test_xml_reads_no_other_file(marker, read):
    with pytest.raises(ts.InputError, match="entities"):
        read(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{marker.as_uri()}">]><annotations>&e;</annotations>', "a.xml")


@pytest.mark.parametrize(
    "suffix", ["pkl", "npy", "pt", "txt", "json", "xml", "pq", "h5", "slp", "zip", "toml", "dat"]
)
def test_a_pickle_under_any_suffix(suffix, payload, tmp_path):
    path = tmp_path / f"a.{suffix}"
    path.write_bytes(payload)
    with pytest.raises(ts.InputError):
        ts.evaluate(path, path, protocol=path if suffix == "toml" else "auto")
