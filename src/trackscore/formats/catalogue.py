"""The table of file formats, and how a file is matched to one."""

import re
from dataclasses import dataclass
from importlib import import_module

from trackscore.errors import InputError
from trackscore.forks import require_polars
from trackscore.formats.files.hdf import hdf_suffix
from trackscore.formats.files.paths import InputPath
from trackscore.formats.read_options import ReadOptions
from trackscore.tracks.reasons import reason
from trackscore.tracks.rows import Rows

NOT_A_BOX = reason("not-a-box", "of other shapes")
SUPERSEDED = reason("superseded", "replaced by a user's instance")
UNIQUE_PARTS = reason("unique-parts", "of DeepLabCut's unique body parts")
_GLANCE = 4096
_FIRST_ROW = rb"\A(?:\xef\xbb\xbf)?(?:\s|#[^\r\n]*[\r\n])*"


@dataclass(frozen=True)
class Format:
    reader: str  # "module.function" in this package, imported on first use because some libraries are slow to load
    suffixes: str
    mark: bytes = b""  # a pattern that must be found in the file's first bytes
    many: bool = False  # one file may hold several sequences, and so is read as soon as it is found
    by_video: bool = False  # its sequences come under their videos' paths, from which names are made
    stem_has_video: bool = False  # a sequence that the file does not name has its video's name in the file's


TEXT = Format("text.reader.read_text", ".txt .csv .tsv")
_PARQUET = Format("tables.parquet.read_parquet", ".parquet .pq", many=True)
_READ_BY_POLARS = (TEXT.suffixes, _PARQUET.suffixes)
# The first that fits is taken.
FORMATS = (
    Format(
        "deeplabcut.text.read_csv",
        TEXT.suffixes,
        rb'(?i)(?:\A|[\r\n])(?:\xef\xbb\xbf)?[ "]*(?:scorer|bodyparts)[ "]*[,;\t|]',
        many=True,
        stem_has_video=True,
    ),
    Format(
        "benchmarks.kitti.read_kitti",
        TEXT.suffixes,
        _FIRST_ROW + rb"(?:[-+.\d]+[ \t,]+){2}[A-Za-z]\w*(?:[ \t,]+[-+.\w]+){14}",
    ),
    Format(
        "benchmarks.mots.read_mots",
        TEXT.suffixes,
        _FIRST_ROW
        + rb"(?:-?\d+[ \t]+){5}(?!\d+(?:[eE]\d+)?(?:\s|\Z))[0-o]+(?:[ \t]+[-.\d]+)?[ \t]*(?:[\r\n]|\Z)",
    ),
    TEXT,
    _PARQUET,
    Format(
        "coco.reader.read_coco",
        ".json",
        rb'(?s)\A[^\[{]*\{.*"(?:videos|images|annotations|categories)"\s*:\s*\[\s*[{\]]',
        many=True,
    ),
    Format("coco.mmtracking.read_mmtracking", ".json", rb'\A[^\[{]*\{\s*"track_(?:bboxes|masks)"', many=True),
    Format(
        "benchmarks.bdd.read_bdd",
        ".json",
        rb'(?s)\A(?=.*"(?:frameIndex|index|box2d)"\s*:)(?=.*"(?:labels|videoName)"\s*:)'
        rb'[^\[{]*(?:\[|\{.*?"frames"\s*:)',
        many=True,
    ),
    Format(
        "coco.reader.read_results",
        ".json",
        rb'(?s)\A[^\[{]*\[\s*(?:\]|\{.*"(?:image_id|segmentations?|bboxes)"\s*:)',
        many=True,
    ),
    Format("tables.json_lines.read_json_lines", ".jsonl .ndjson .json"),
    Format("tools.cvat.read_cvat", ".xml"),
    Format("sleap.reader.read_sleap", ".slp", many=True, by_video=True),
    Format("deeplabcut.reader.read_hdf", ".h5 .hdf5", many=True, stem_has_video=True),
)
SUFFIXES = tuple(dict.fromkeys(suffix for each in FORMATS for suffix in each.suffixes.split()))

# A pipe has no suffix, so its first bytes stand in for one.
_STARTS = {
    b"PAR1": ".parquet",
    b"{": ".json",
    b"[": ".json",
    b"<?xml": ".xml",
    b"<annotations": ".xml",
    b"PK\3": ".zip",
}
_UNREAD = {
    suffix: kind
    for suffixes, kind in {
        "xlsx xls ods numbers": "a spreadsheet; save it as CSV",
        "gz tgz tar bz2 xz 7z rar zip": "an archive that we do not open; unpack it",
        "npy npz pkl pickle pt mat feather": "a binary format that we do not read; save it as CSV or Parquet",
        "mp4 avi mov mkv jpg png": "a video or an image; give the boxes that a tracker found in it",
    }.items()
    for suffix in suffixes.split()
}


def read_file(entry: InputPath, reading: ReadOptions) -> dict[str, Rows]:
    """The sequences in a file; just one, named "", unless the file names them."""
    format = format_of(entry)
    if format.suffixes in _READ_BY_POLARS:
        require_polars(f"Reading {entry}")
    module, _, function = format.reader.rpartition(".")
    return getattr(import_module(f"trackscore.formats.{module}"), function)(entry, reading)


def format_of(entry: InputPath) -> Format:
    suffix = entry.suffix
    start = b"" if suffix[1:] in _UNREAD else entry.read(_GLANCE)
    if suffix not in SUFFIXES:
        opening = start.removeprefix(b"\xef\xbb\xbf").lstrip()
        suffix = next((each for magic, each in _STARTS.items() if opening.startswith(magic)), suffix)
        if start.startswith(b"\x89HDF"):
            suffix = hdf_suffix(entry)
    if suffix[1:] in _UNREAD:
        raise InputError(f"{entry}: this is {_UNREAD[suffix[1:]]}.")
    suffix = suffix if suffix in SUFFIXES else ".txt"
    return next(each for each in FORMATS if suffix in each.suffixes.split() and re.search(each.mark, start))
