"""Input past each limit is refused by a process that has 2 GiB to do it in."""

import json
import subprocess
import sys
import zipfile

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from trackscore import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")

ROW = b"1,1,0,0,5,5\n"
BOX = {"frame": 1, "x": 0, "y": 0, "w": 5, "h": 5}
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
import trackscore as ts
for path in sys.argv[1:]:
    try:
        outcome = str(ts.evaluate(path, path, jobs=1)["HOTA"])
    except ts.InputError as error:
        outcome = str(error)
    print(json.dumps(outcome), flush=True)
"""


def sparse(path):
    with path.open("wb") as file:
        file.truncate(limits.STREAMED_BYTES + 1)


def zip_bomb(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(members):
            archive.writestr(f"{number}.txt", ROW)
            # Only the declared size is looked at, so there is no need to pack a gigabyte.
            archive.filelist[-1].file_size = limits.UNPACKED_BYTES + 1


def bzip2(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", ROW)


def repeated(path, rows, **columns):
    table = pl.select(pl.repeat(value, rows).alias(name) for name, value in (BOX | columns).items())
    table.write_parquet(path)


def long_names(path):
    names = pa.DictionaryArray.from_arrays([0] * 40_000, ["x" * 100_000])
    pq.write_table(pa.table({name: [value] * 40_000 for name, value in BOX.items()} | {"id": names}), path)


def long_lists(path):
    table = pa.table({"frame": [1], "bbox": pa.ListArray.from_arrays([0, 2**24], pa.nulls(2**24, pa.int8()))})
    with pq.ParquetWriter(path, table.schema) as writer:
        for _ in range(9):
            writer.write_table(table)


def writes(make):
    return lambda path: path.write_bytes(make())


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
CASES = {
    "rows.txt": (writes(lambda: ROW + b"\n" * limits.ROWS), "rows is past the limit of 50,000,000. Cut"),
    "cells.txt": (writes(lambda: b"1," * 999 + b"1\n" + ROW * 10**6), "cells is past the limit"),
    "text.txt": (writes(lambda: b"1;" * 99 + b"1\n" + ROW * 3 * 10**6), "cells of text is past the limit"),
    "ragged.txt": (writes(lambda: b"1," * 999 + b"1\n" + ROW * 10**5), "irregular cells is past the limit"),
    "bytes.txt": (sparse, "bytes is past the limit"),
    "line.txt": (writes(lambda: ROW + b"," * 10**7), "line 2: the line is past the limit"),
    "columns.txt": (writes(lambda: ROW + b"1," * 5000), "line 2: 5,001 columns is past the limit"),
    "comments.txt": (writes(lambda: b"#\n" * 10**6), "lines before the first row is past the limit"),
    "pairs.txt": (writes(lambda: b"".join(b"1,%d,0,0,5,5\n" % n for n in range(20_000))), "more pairs than"),
    "member.zip": (lambda path: zip_bomb(path, 1), "unpacked bytes is past the limit"),
    "members.zip": (lambda path: zip_bomb(path, 5), "gained by unpacking is past the limit"),
    "bzip2.zip": (bzip2, "other than deflate"),
    "rows.parquet": (lambda path: repeated(path, limits.ROWS + 1), "rows is past the limit"),
    "names.parquet": (long_names, "unpacked bytes is past the limit"),
    "lists.parquet": (long_lists, "unpacked bytes is past the limit"),
    "rows.jsonl": (writes(lambda: b"{}\n" * (limits.LOOSE_ROWS + 1)), "objects is past the limit"),
    "object.jsonl": (writes(lambda: b'{"a":[' + b"[]," * 10**7 + b"0]}"), "within the limit"),
    "nesting.jsonl": (writes(lambda: b'{"a":' * 10**5), "expected a JSON object"),
    "nesting.xml": (writes(lambda: b"<annotations>" * 10**6), "nested past the limit"),
    "entities.xml": (
        writes(lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><annotations>&e12;</annotations>'.encode()),
        "entities",
    ),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, (make, _) in CASES.items():
        make(folder / name)
    run = subprocess.run([sys.executable, "-c", CAPPED, *CASES], cwd=folder, capture_output=True, text=True)
    for name in CASES:
        (folder / name).unlink()
    assert run.returncode == 0, run.stdout + run.stderr
    return dict(zip(CASES, map(json.loads, run.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("name", CASES)
def test_refused_within_the_memory_cap(name, outcomes):
    assert CASES[name][1] in outcomes[name]
